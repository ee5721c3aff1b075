//! What a view produces: blocks of text, with no decision yet on colour or markup.

use jiff::Timestamp;

use super::gist;
use crate::report::{Phase, Severity, TargetStatus};
use crate::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Strong,
    Dim,
    Good,
    Busy,
    Warn,
    Bad,
}

/// Text that is safe to print: the only way to make one escapes control characters.
#[derive(Clone, Debug)]
pub struct Span {
    pub tone: Tone,
    text: String,
    /// Whether it may quote an agent or an API server, at any length.
    is_quote: bool,
}

/// A quote is shortened beyond this many characters.
const LONGEST_QUOTE: usize = 500;

/// Shows control characters instead of letting a terminal act on them.
pub fn plain(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\n' | '\t' => out.push(' '),
            _ if words::is_unsafe(c) => out.extend(c.escape_default()),
            _ => out.push(c),
        }
    }
    out
}

impl Tone {
    pub fn on(self, text: impl ToString) -> Span {
        Span {
            tone: self,
            text: plain(&text.to_string()),
            is_quote: false,
        }
    }
}

impl Span {
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn quoting(self) -> Self {
        Self {
            is_quote: true,
            ..self
        }
    }

    fn shorten(&mut self) {
        if self.is_quote && self.text.chars().count() > LONGEST_QUOTE {
            self.text = gist::of(&self.text, LONGEST_QUOTE) + " (-o wide shows all of it)";
        }
    }
}

pub fn text(text: impl ToString) -> Span {
    Tone::Plain.on(text)
}

impl From<Phase> for Span {
    fn from(phase: Phase) -> Self {
        match phase {
            Phase::Complete | Phase::Delivered => Tone::Good,
            Phase::Progressing => Tone::Busy,
            Phase::Deleting | Phase::Unknown | Phase::CompleteWithFailures => Tone::Warn,
            Phase::Stuck => Tone::Bad,
        }
        .on(phase)
    }
}

impl From<TargetStatus> for Span {
    fn from(status: TargetStatus) -> Self {
        match status {
            TargetStatus::Succeeded => Tone::Good,
            TargetStatus::Progressing => Tone::Busy,
            TargetStatus::Removing => Tone::Warn,
            TargetStatus::Failed | TargetStatus::TimeOut => Tone::Bad,
            TargetStatus::ToApply => Tone::Plain,
        }
        .on(status)
    }
}

impl From<Severity> for Span {
    fn from(severity: Severity) -> Self {
        match severity {
            Severity::Error => Tone::Bad,
            Severity::Warning => Tone::Warn,
            Severity::Note => Tone::Dim,
        }
        .on(severity.name())
    }
}

/// One row of a timeline.
#[derive(Clone, Debug)]
pub struct Bar {
    /// Only numbers and fixed words, so that it is safe in a chart's own syntax.
    pub waves: String,
    pub start: Timestamp,
    /// `None` if it never ends.
    pub end: Option<Timestamp>,
    pub cells: Vec<Span>,
}

#[derive(Clone, Debug)]
pub enum Block {
    Gap,
    Heading(Vec<Span>),
    Line {
        indent: usize,
        spans: Vec<Span>,
    },
    /// A list that Markdown gives in full, and a terminal cuts to `most`.
    Names {
        label: Span,
        names: Vec<Span>,
        most: usize,
    },
    Table {
        header: Vec<Span>,
        rows: Vec<Vec<Span>>,
    },
    /// A line to paste into a shell.
    Command(Span),
    /// Lines that start with `+`, `-`, `~`, `@` or a space.
    Diff(Vec<Span>),
    Timeline {
        header: Vec<Span>,
        bars: Vec<Bar>,
        end: Timestamp,
    },
    /// Detail that Markdown folds away.
    Fold {
        summary: Span,
        blocks: Vec<Block>,
    },
    /// Markdown puts it first, whole, and a terminal leaves it where it is.
    FailedGates(Vec<Vec<Span>>),
    /// What no size limit may cut.
    Essential(Vec<Block>),
}

#[derive(Clone, Debug, Default)]
pub struct Page {
    pub blocks: Vec<Block>,
}

pub fn header(titles: &[&str]) -> Vec<Span> {
    titles
        .iter()
        .map(|title| Tone::Strong.on(title.to_uppercase()))
        .collect()
}

impl Page {
    pub fn gap(&mut self) {
        self.blocks.push(Block::Gap);
    }

    pub fn heading(&mut self, spans: impl Into<Vec<Span>>) {
        self.blocks.push(Block::Heading(spans.into()));
    }

    pub fn line(&mut self, indent: usize, spans: impl Into<Vec<Span>>) {
        self.blocks.push(Block::Line {
            indent,
            spans: spans.into(),
        });
    }

    /// A heading that no size limit may cut.
    pub fn verdict(&mut self, spans: impl Into<Vec<Span>>) {
        self.essential(|page| page.heading(spans));
    }

    /// A line in one tone, with no indent.
    pub fn say(&mut self, tone: Tone, text: impl ToString) {
        self.line(0, [tone.on(text)]);
    }

    /// `Label: text`.
    pub fn field(&mut self, indent: usize, label: &str, value: impl ToString) {
        self.line(
            indent,
            [Tone::Strong.on(format!("{label}:")), text(" "), text(value)],
        );
    }

    /// As `field`, for text that may quote an agent.
    pub fn quote(&mut self, indent: usize, label: &str, value: impl ToString) {
        let label = Tone::Strong.on(format!("{label}:"));
        self.line(indent, [label, text(" "), text(value).quoting()]);
    }

    pub fn shorten_quotes(&mut self) {
        fn shorten(block: &mut Block) {
            match block {
                Block::Heading(spans) | Block::Line { spans, .. } => {
                    spans.iter_mut().for_each(Span::shorten)
                }
                Block::Fold { blocks, .. } | Block::Essential(blocks) => {
                    blocks.iter_mut().for_each(shorten)
                }
                _ => {}
            }
        }
        self.blocks.iter_mut().for_each(shorten);
    }

    /// Columns that are empty in every row are left out.
    pub fn table(&mut self, titles: &[&str], rows: Vec<Vec<Span>>) {
        let used: Vec<bool> = (0..titles.len())
            .map(|at| {
                rows.iter()
                    .any(|row| row.get(at).is_some_and(|cell| !cell.text.is_empty()))
            })
            .collect();
        let keep = |row: Vec<Span>| {
            row.into_iter()
                .zip(&used)
                .filter(|(_, used)| **used)
                .map(|(cell, _)| cell)
                .collect()
        };
        if !rows.is_empty() {
            self.gap();
            self.blocks.push(Block::Table {
                header: keep(header(titles)),
                rows: rows.into_iter().map(keep).collect(),
            });
            self.gap();
        }
    }

    pub fn fold(&mut self, summary: impl ToString, fill: impl FnOnce(&mut Self)) {
        let blocks = Self::filled(fill);
        if blocks.iter().any(|block| !matches!(block, Block::Gap)) {
            self.blocks.push(Block::Fold {
                summary: text(summary),
                blocks,
            });
        }
    }

    pub fn essential(&mut self, fill: impl FnOnce(&mut Self)) {
        self.blocks.push(Block::Essential(Self::filled(fill)));
    }

    fn filled(fill: impl FnOnce(&mut Self)) -> Vec<Block> {
        let mut inner = Self::default();
        fill(&mut inner);
        inner.blocks
    }
}
