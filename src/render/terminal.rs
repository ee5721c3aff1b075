//! A page for a terminal. Colour is always written; the output stream strips it where unwanted.

use anstyle::{AnsiColor, Style};
use comfy_table::{Attribute, Cell, Color, ColumnConstraint, ContentArrangement, Table, presets};

use super::page::{Block, Page, Span, Tone, text};
use super::timeline;
use crate::words;

/// With a `width`, long lines wrap. In a pipe they do not, so that grep sees them whole.
pub fn render(page: &Page, width: Option<u16>) -> String {
    let mut screen = Screen {
        out: String::new(),
        width,
        wants_gap: false,
    };
    screen.blocks(&page.blocks);
    screen.out
}

struct Screen {
    out: String,
    width: Option<u16>,
    wants_gap: bool,
}

fn style(tone: Tone) -> Style {
    match tone {
        Tone::Plain => Style::new(),
        Tone::Strong => Style::new().bold(),
        Tone::Dim => Style::new().dimmed(),
        Tone::Good => AnsiColor::Green.on_default(),
        Tone::Busy => AnsiColor::Cyan.on_default(),
        Tone::Warn => AnsiColor::Yellow.on_default(),
        Tone::Bad => AnsiColor::Red.on_default(),
    }
}

fn cell(span: &Span) -> Cell {
    let cell = Cell::new(span.text());
    match span.tone {
        Tone::Plain => cell,
        Tone::Strong => cell.add_attribute(Attribute::Bold),
        Tone::Dim => cell.add_attribute(Attribute::Dim),
        Tone::Good => cell.fg(Color::DarkGreen),
        Tone::Busy => cell.fg(Color::DarkCyan),
        Tone::Warn => cell.fg(Color::DarkYellow),
        Tone::Bad => cell.fg(Color::DarkRed),
    }
}

impl Screen {
    fn blocks(&mut self, blocks: &[Block]) {
        for block in blocks {
            match block {
                Block::Gap => self.wants_gap = !self.out.is_empty(),
                Block::Heading(spans) => self.line(0, spans),
                Block::Line { indent, spans } => self.line(*indent, spans),
                Block::Names { label, names, most } => {
                    let names: Vec<&str> = names.iter().map(Span::text).collect();
                    self.line(
                        1,
                        &[label.clone(), text(" "), text(words::list(&names, *most))],
                    );
                }
                Block::Command(command) => self.line(2, std::slice::from_ref(command)),
                Block::Table { header, rows } => self.table(header, rows),
                Block::Diff(lines) => {
                    for line in lines {
                        let style = style(line.tone);
                        self.push(&format!("  {style}{}{style:#}", line.text()));
                    }
                }
                Block::Timeline { header, bars, end } => {
                    self.table(header, &timeline::rows(bars, *end))
                }
                Block::Fold { blocks, .. } | Block::Essential(blocks) => self.blocks(blocks),
            }
        }
    }

    fn push(&mut self, line: &str) {
        if std::mem::take(&mut self.wants_gap) {
            self.out.push('\n');
        }
        self.out.push_str(line.trim_end());
        self.out.push('\n');
    }

    fn line(&mut self, indent: usize, spans: &[Span]) {
        let width = self.width.map_or(usize::MAX, usize::from);
        let mut line = "  ".repeat(indent);
        let mut column = line.len();
        for span in spans {
            let style = style(span.tone);
            line.push_str(&style.to_string());
            for word in span.text().split_inclusive(' ') {
                let length = word.chars().count();
                if column + length > width && column > 2 * indent + 2 && word != " " {
                    column = 2 * indent + 2;
                    line = format!("{}\n{:column$}", line.trim_end(), "");
                }
                line.push_str(word);
                column += length;
            }
            line.push_str(&style.render_reset().to_string());
        }
        self.push(&line);
    }

    fn table(&mut self, header: &[Span], rows: &[Vec<Span>]) {
        let mut table = Table::new();
        table
            .load_style(presets::NOTHING)
            .force_no_tty()
            .enforce_styling()
            .style_text_only();
        table
            .set_header(header.iter().map(cell))
            .add_rows(rows.iter().map(|row| row.iter().map(cell)));
        let widths = table.column_max_content_widths();
        let fixed: usize = widths
            .iter()
            .rev()
            .skip(1)
            .map(|width| usize::from(*width) + 2)
            .sum();
        for (index, column) in table.column_iter_mut().enumerate() {
            column.set_padding((0, 2));
            if index + 1 < header.len() {
                column.set_constraint(ColumnConstraint::ContentWidth);
            }
        }
        // Only the last column wraps, and only where that leaves it readable.
        if let Some(width) = self.width.filter(|width| usize::from(*width) >= fixed + 20) {
            table
                .set_content_arrangement(ContentArrangement::Dynamic)
                .set_width(width);
        }
        table.lines().for_each(|line| self.push(&line));
    }
}
