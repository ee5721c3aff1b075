//! Cuts a YAML stream into documents, and a large List into items, without parsing it.

use std::io::BufRead;
use std::mem;

use serde_json::Value;

use crate::source::limits;
use crate::source::piece::{Cut, ITEMS_MARK, Part, Sink, Stop};
use crate::source::syntax::{SyntaxError, SyntaxErrorKind};

const BOM: &str = "\u{feff}";
/// NEL, LS and PS, at which the parser ends a line too.
pub const UNICODE_BREAKS: [char; 3] = ['\u{85}', '\u{2028}', '\u{2029}'];

enum Section {
    /// Collecting a document, or the part of a List that stands before its items.
    Document,
    /// Inside `items`, whose dashes stand at this column.
    Items { indent: usize },
    /// Collecting the part of a List that follows its items.
    Trailer,
}

struct Splitter<'a> {
    sink: &'a mut dyn Sink,
    section: Section,
    /// The document, less any items that were cut out.
    document: Cut,
    item: Cut,
    whole_list_bytes: usize,
    /// Whether the document has outgrown `whole_list_bytes`.
    is_large: bool,
}

/// A List is left whole if it ends within `whole_list_bytes`.
pub fn split(
    mut input: impl BufRead,
    first_line: usize,
    whole_list_bytes: usize,
    sink: &mut dyn Sink,
) -> Result<(), Stop> {
    let document = Cut::at(first_line);
    let mut splitter = Splitter {
        sink,
        section: Section::Document,
        document,
        item: Cut::default(),
        whole_list_bytes,
        is_large: false,
    };
    let mut number = first_line;
    loop {
        let block = ordinary_lines(input.fill_buf()?);
        for line in lines_with_ends(block) {
            splitter.line(&line[..line.len() - 1], number)?;
            number += 1;
        }
        let taken = block.len();
        input.consume(taken);
        let Some(text) = read_line(&mut input, number)? else {
            return splitter.end_document(0);
        };
        let text = text.strip_suffix('\n').unwrap_or(&text);
        // To YAML a carriage return ends a line by itself, and so a comment too.
        for line in text.strip_suffix('\r').unwrap_or(text).split('\r') {
            splitter.line(line, number)?;
            number += 1;
        }
    }
}

/// The whole lines at the start of `bytes` that are text, with no carriage return. Checking them
/// together costs far less than `read_line` on each.
fn ordinary_lines(bytes: &[u8]) -> &str {
    let unusual = memchr::memchr2(b'\0', b'\r', bytes).unwrap_or(bytes.len());
    let end = memchr::memrchr(b'\n', &bytes[..unusual]).map_or(0, |at| at + 1);
    str::from_utf8(&bytes[..end]).unwrap_or_default()
}

/// `None` at the end of the input.
fn read_line(input: impl BufRead, number: usize) -> Result<Option<String>, Stop> {
    let mut bytes = Vec::new();
    let most = limits::OBJECT_BYTES as u64 + 1;
    if input.take(most).read_until(b'\n', &mut bytes)? == 0 {
        return Ok(None);
    }
    if bytes.len() > limits::OBJECT_BYTES {
        return Err(Stop::TooLarge(number));
    }
    match String::from_utf8(bytes) {
        Ok(text) if !text.contains('\0') => Ok(Some(text)),
        _ => Err(Stop::NotText(number)),
    }
}

/// As `split_inclusive('\n')`, at a fraction of its cost for each line.
pub(super) fn lines_with_ends(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end = memchr::memchr(b'\n', text.as_bytes()).map_or(text.len(), |at| at + 1);
        let (line, rest) = text.split_at(end);
        text = rest;
        (!line.is_empty()).then_some(line)
    })
}

/// The column of a line's content, unless that is beyond `most`.
pub(super) fn column_within(line: &str, most: usize) -> Option<usize> {
    line.bytes()
        .take(most.saturating_add(1))
        .position(|byte| byte != b' ')
}

/// Takes the last of `count` items that were cut out of a List and then parsed.
pub fn last_item(items: Value, count: usize) -> Result<Value, SyntaxError> {
    match items {
        Value::Array(mut items) if items.len() == count => Ok(items.pop().unwrap_or_default()),
        _ => Err(SyntaxError {
            line: 1,
            kind: SyntaxErrorKind::TwoItemsOnALine,
        }),
    }
}

fn is_blank(line: &str) -> bool {
    let line = line.trim_ascii_start();
    line.is_empty() || line.starts_with('#')
}

fn continues_item(line: &str) -> bool {
    line.starts_with([' ', '\t']) || is_blank(line) || line.starts_with(UNICODE_BREAKS)
}

/// The column of the dash, if the line starts an item of a block sequence.
fn dash(line: &str) -> Option<usize> {
    let rest = line.trim_start_matches(' ');
    (rest == "-" || rest.starts_with("- ")).then(|| line.len() - rest.len())
}

impl Splitter<'_> {
    fn line(&mut self, line: &str, number: usize) -> Result<(), Stop> {
        // Files joined with `cat` keep their byte order marks.
        let line = line.strip_prefix(BOM).unwrap_or(line);
        if let Some(rest) = line.strip_prefix("---") {
            if !is_blank(rest) {
                return Err(Stop::Syntax(number, "only a comment may follow `---`"));
            }
            self.is_large = false;
            return self.end_document(number + 1);
        } else if self.is_large {
            return self.feed(line, number);
        }
        self.document.push_line(line)?;
        self.is_large = self.document.text.len() > self.whole_list_bytes;
        if self.is_large {
            let first = self.document.line;
            let so_far = mem::replace(&mut self.document, Cut::at(first));
            for (line, number) in so_far.text.split_terminator('\n').zip(first..) {
                self.feed(line, number)?;
            }
        }
        Ok(())
    }

    fn feed(&mut self, line: &str, number: usize) -> Result<(), Stop> {
        match self.section {
            Section::Document => match dash(line).filter(|_| self.follows_items_key()) {
                Some(indent) => {
                    self.sink.begin_list(&self.document)?;
                    self.document.push_line(&format!(" {ITEMS_MARK}"))?;
                    self.section = Section::Items { indent };
                    self.item = Cut::at(number);
                    self.item.push_line(line)
                }
                None => self.document.push_line(line),
            },
            Section::Items { indent }
                if column_within(line, indent).is_some() && dash(line) == Some(indent) =>
            {
                self.sink.piece(
                    Part::YamlItem,
                    mem::replace(&mut self.item, Cut::at(number)),
                )?;
                self.item.push_line(line)
            }
            Section::Items { .. } if continues_item(line) => self.item.push_line(line),
            Section::Items { .. } => {
                self.sink.piece(Part::YamlItem, mem::take(&mut self.item))?;
                self.section = Section::Trailer;
                self.document.resume_at(number);
                self.document.push_line(line)
            }
            Section::Trailer => self.document.push_line(line),
        }
    }

    fn follows_items_key(&self) -> bool {
        let last = self
            .document
            .text
            .lines()
            .rev()
            .find(|line| !is_blank(line));
        ["items:", "\"items\":", "'items':"].iter().any(|key| {
            last.and_then(|line| line.strip_prefix(key))
                .is_some_and(is_blank)
        })
    }

    fn end_document(&mut self, next_line: usize) -> Result<(), Stop> {
        let document = mem::replace(&mut self.document, Cut::at(next_line));
        match mem::replace(&mut self.section, Section::Document) {
            Section::Document if document.text.lines().all(is_blank) => Ok(()),
            Section::Document => self.sink.piece(Part::YamlDocument, document),
            Section::Items { .. } => {
                self.sink.piece(Part::YamlItem, mem::take(&mut self.item))?;
                self.sink.piece(Part::YamlEnvelope, document)
            }
            Section::Trailer => self.sink.piece(Part::YamlEnvelope, document),
        }
    }
}
