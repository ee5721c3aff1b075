//! What the splitters hand on: pieces of text that can be parsed apart from each other.

use std::io;

use super::limits;

/// Takes the place of a List's items. If the rest parses with this as its `items`, the cut was sound.
pub const ITEMS_MARK: &str = "mwrs-items-were-here";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    YamlDocument,
    /// A sequence of one item.
    YamlItem,
    /// What is left of a List without its items.
    YamlEnvelope,
    JsonDocument,
    JsonItem,
    JsonEnvelope,
}

impl Part {
    pub fn is_json(self) -> bool {
        matches!(
            self,
            Self::JsonDocument | Self::JsonItem | Self::JsonEnvelope
        )
    }

    pub fn is_item(self) -> bool {
        matches!(self, Self::YamlItem | Self::JsonItem)
    }

    pub fn is_envelope(self) -> bool {
        matches!(self, Self::YamlEnvelope | Self::JsonEnvelope)
    }
}

/// Text cut from a file, with the line that it starts on.
#[derive(Clone, Debug, Default)]
pub struct Cut {
    pub text: String,
    pub line: usize,
    /// Where items were cut out: the lines of `text` before the gap, and the file's line after.
    gap: Option<(usize, usize)>,
}

impl Cut {
    pub fn at(line: usize) -> Self {
        Self {
            line,
            ..Self::default()
        }
    }

    pub fn with_text(text: String, line: usize) -> Self {
        Self {
            text,
            line,
            gap: None,
        }
    }

    /// kubectl ends every line, the last one too, which shows in a final block scalar.
    pub fn push_line(&mut self, line: &str) -> Result<(), Stop> {
        if self.text.len() + line.len() > limits::OBJECT_BYTES {
            return Err(Stop::TooLarge(self.line));
        }
        self.text.push_str(line);
        self.text.push('\n');
        Ok(())
    }

    pub fn resume_at(&mut self, line: usize) {
        self.gap = Some((self.text.matches('\n').count(), line));
    }

    /// The file's line for a line of `text`, counted from 1.
    pub fn file_line(&self, line: usize) -> usize {
        let index = line.min(self.text.lines().count()).saturating_sub(1);
        match self.gap {
            Some((before, resumed)) if index >= before => resumed + index - before,
            _ => self.line + index,
        }
    }
}

/// Why a file could not be read to its end, with the line.
#[derive(Debug)]
pub enum Stop {
    Io(io::Error),
    NotText(usize),
    TooLarge(usize),
    CutShort(usize),
    Syntax(usize, &'static str),
    /// Enough faults have been found already.
    Enough,
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

pub trait Sink {
    /// Items follow, then their envelope. `header` is the List's text up to the first item.
    fn begin_list(&mut self, header: &Cut) -> Result<(), Stop>;
    fn piece(&mut self, part: Part, cut: Cut) -> Result<(), Stop>;
}
