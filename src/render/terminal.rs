//! A page for a terminal. Colour is always written; the output stream strips it where unwanted.

use anstyle::{AnsiColor, Style};
use comfy_table::{Attribute, Cell, Color, ColumnConstraint, ContentArrangement, Table, presets};

use super::page::{Block, Page, Span, Tone, text};
use super::timeline;
use crate::words;

/// Between two columns.
const GUTTER: usize = 2;
/// A column that wraps is hard to read below this width.
const NARROWEST: usize = 18;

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
                // A line break would split it when it is pasted, so the terminal folds it.
                Block::Command(command) => self.unwrapped("    ", command),
                Block::FailedGates(lines) => lines.iter().for_each(|it| self.line(0, it)),
                Block::Table { header, rows } => self.table(header, rows),
                Block::Diff(lines) => {
                    for line in lines {
                        match self.width {
                            Some(_) => self.wrapped((2, 8), std::slice::from_ref(line)),
                            None => self.unwrapped("  ", line),
                        }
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

    fn unwrapped(&mut self, indent: &str, span: &Span) {
        let style = style(span.tone);
        self.push(&format!("{indent}{style}{}{style:#}", span.text()));
    }

    fn line(&mut self, indent: usize, spans: &[Span]) {
        self.wrapped((2 * indent, 2 * indent + 2), spans);
    }

    /// The first line starts at column `first`, and the others at `rest`.
    fn wrapped(&mut self, (first, rest): (usize, usize), spans: &[Span]) {
        let width = self.width.map_or(usize::MAX, usize::from);
        // Blanks are written only before a word, so that none is left at the end of a line.
        let (mut line, mut column, mut blanks) = (String::new(), 0, first);
        for span in spans {
            let style = style(span.tone);
            line.push_str(&style.to_string());
            for piece in unbreakable(span.text()) {
                let word = piece.trim_end_matches(' ');
                let length = word.chars().count();
                if length > 0 {
                    if column + blanks + length > width && column > rest {
                        line.push('\n');
                        (column, blanks) = (0, rest);
                    }
                    line += &format!("{:blanks$}{word}", "");
                    column += std::mem::take(&mut blanks) + length;
                }
                blanks += piece.len() - word.len();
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
        let widths = Vec::from_iter(
            table
                .column_max_content_widths()
                .into_iter()
                .map(usize::from),
        );
        let has_words = |at: usize| {
            rows.iter()
                .any(|row| row.get(at).is_some_and(|it| it.text().contains(' ')))
        };
        let room = self.width.map_or(usize::MAX, usize::from);
        let Some(wrapping) = columns_to_wrap(&widths, has_words, room) else {
            return rows.iter().for_each(|row| self.record(header, row));
        };
        for (index, column) in table.column_iter_mut().enumerate() {
            column.set_padding((
                0,
                if index + 1 < widths.len() {
                    GUTTER as u16
                } else {
                    0
                },
            ));
            if !wrapping.contains(&index) {
                column.set_constraint(ColumnConstraint::ContentWidth);
            }
        }
        if let Some(width) = self.width.filter(|_| !wrapping.is_empty()) {
            table
                .set_content_arrangement(ContentArrangement::Dynamic)
                .set_width(width);
        }
        table.lines().for_each(|line| self.push(&line));
    }

    /// One row of a table that is too wide: `shop/web  kind: Cluster, phase: Stuck`. Zeros are left out.
    fn record(&mut self, header: &[Span], row: &[Span]) {
        let cells = header
            .iter()
            .zip(row)
            .skip(1)
            .filter(|(_, cell)| !["", "0"].contains(&cell.text()));
        let mut spans = Vec::from_iter(row.first().map(|it| Tone::Strong.on(it.text())));
        for (index, (title, cell)) in cells.enumerate() {
            let separator = if index == 0 { "  " } else { ", " };
            let title = Tone::Dim.on(format!("{}: ", title.text().to_lowercase()));
            spans.extend([text(separator), title, cell.clone()]);
        }
        self.line(0, &spans);
    }
}

/// The fewest columns of words that must wrap, widest first. `None` if that is not enough.
fn columns_to_wrap(
    widths: &[usize],
    has_words: impl Fn(usize) -> bool,
    room: usize,
) -> Option<Vec<usize>> {
    let mut candidates =
        Vec::from_iter((1..widths.len()).filter(|at| widths[*at] > NARROWEST && has_words(*at)));
    candidates.sort_by_key(|at| std::cmp::Reverse(widths[*at]));
    let whole = widths.iter().sum::<usize>() + GUTTER * widths.len().saturating_sub(1);
    let fits = |count: &usize| {
        let saved: usize = candidates[..*count]
            .iter()
            .map(|at| widths[*at] - NARROWEST)
            .sum();
        whole - saved <= room
    };
    let count = (0..=candidates.len()).find(fits)?;
    Some(candidates[..count].to_vec())
}

/// Words with the blank after them. What stands in backticks is one word, so that it can be pasted.
fn unbreakable(text: &str) -> impl Iterator<Item = &str> {
    let mut pairs = text.matches('`').count() / 2 * 2;
    let mut is_inside = false;
    text.split_inclusive(move |c| {
        if c == '`' && pairs > 0 {
            (pairs, is_inside) = (pairs - 1, !is_inside);
        }
        c == ' ' && !is_inside
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at_40(page: &Page) -> String {
        anstream::adapter::strip_str(&render(page, Some(40))).to_string()
    }

    #[test]
    fn a_command_stays_on_one_line() {
        let command = "kubectl patch placements/fleet -n shop --type json -p '[ ]'";
        let mut page = Page::default();
        page.line(0, [text(format!("To go on, run `{command}` and wait."))]);
        page.blocks.push(Block::Command(text(command)));
        assert_eq!(
            at_40(&page),
            format!("To go on, run\n  `{command}`\n  and wait.\n    {command}\n")
        );
    }

    #[test]
    fn no_table_is_wider_than_the_terminal() {
        let long = "error: no such key: readyReplicas in status";
        let rows = [
            vec!["a", long, "yes"],
            vec!["a-long-name-of-a-cluster", long, "Progressing"],
        ];
        for row in rows {
            let mut page = Page::default();
            page.table(
                &["name", "rule", "hub"],
                vec![row.iter().map(text).collect()],
            );
            let shown = at_40(&page);
            assert!(
                shown.lines().all(|line| line.chars().count() <= 40),
                "{shown}"
            );
            assert!(
                row.iter()
                    .flat_map(|it| it.split(' '))
                    .all(|word| shown.contains(word))
            );
        }
    }
}
