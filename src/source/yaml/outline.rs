//! Reads the block maps and lists that kubectl prints, several times as fast as the parser.
//!
//! It knows only indentation, plain keys and the simplest values. Any other value goes to the
//! parser, together with its key. Any other layout, and any fault, gives `None`.

use serde_json::{Map, Value};

use super::split::UNICODE_BREAKS;
use super::{scalar, value};
use crate::source::limits;

/// Well within the parser's own limit, which therefore judges all that is deeper.
const MOST_DEPTH: usize = 64;
/// YAML allows no key of over 1,024 bytes without `?`.
const MOST_KEY_BYTES: usize = 1000;

/// If this gives a value, `parse` gives the same.
pub fn parse_outline(text: &str) -> Option<Value> {
    if text.len() > limits::PARALLEL_OBJECT_BYTES {
        return None;
    }
    let mut cursor = Cursor {
        line: Line::first_of(text),
    };
    let value = cursor.collection(MOST_DEPTH)?;
    cursor.line.is_none().then_some(value)
}

#[derive(Clone, Copy)]
struct Line<'a> {
    indent: usize,
    content: &'a str,
    /// The text from `content` to the end of the document.
    onward: &'a str,
}

impl<'a> Line<'a> {
    fn first_of(text: &'a str) -> Option<Self> {
        let indent = text.bytes().take_while(|byte| *byte == b' ').count();
        let onward = &text[indent..];
        let end = memchr::memchr(b'\n', onward.as_bytes()).unwrap_or(onward.len());
        let content = &onward[..end];
        (!text.is_empty()).then_some(Self {
            indent,
            content,
            onward,
        })
    }

    fn next(self) -> Option<Self> {
        Self::first_of(self.onward.get(self.content.len() + 1..)?)
    }

    /// What follows the dash, if the line starts an item of a list.
    fn item(self) -> Option<Self> {
        Some(Self {
            indent: self.indent + 2,
            content: self.content.strip_prefix("- ")?,
            onward: &self.onward[2..],
        })
    }

    /// The key and what follows it, if the line starts an entry of a map with a plain key.
    fn entry(self) -> Option<(&'a str, &'a str)> {
        let (key, rest) = self.content.split_at(plain_length(self.content)?);
        let rest = rest.strip_prefix(':')?;
        let is_text = key.len() <= MOST_KEY_BYTES && is_plain_text(key);
        is_text.then(|| (key, rest.strip_prefix(' ').unwrap_or(rest)))
    }

    fn belongs_to(self, parent: Self) -> bool {
        self.indent > parent.indent || self.content.is_empty()
    }
}

struct Cursor<'a> {
    /// `None` at the end of the text.
    line: Option<Line<'a>>,
}

impl<'a> Cursor<'a> {
    /// `room` is how many levels it may have.
    fn collection(&mut self, room: usize) -> Option<Value> {
        let (first, room) = (self.line?, room.checked_sub(1)?);
        match first.item() {
            Some(_) => self.list(first.indent, room),
            None => self.map(first.indent, room),
        }
    }

    fn line_at(&self, indent: usize) -> Option<Line<'a>> {
        self.line.filter(|line| line.indent == indent)
    }

    fn list(&mut self, indent: usize, room: usize) -> Option<Value> {
        let mut items = Vec::new();
        while let Some(line) = self.line_at(indent)
            && let Some(item) = line.item()
        {
            items.push(if item.item().is_some() || item.entry().is_some() {
                self.line = Some(item);
                self.collection(room)?
            } else {
                self.leaf(line, item.content, room)?
            });
        }
        Some(Value::Array(items))
    }

    fn map(&mut self, indent: usize, room: usize) -> Option<Value> {
        let mut fields = Map::new();
        while let Some(line) = self.line_at(indent) {
            let (key, text) = line.entry()?;
            let is_child = |next: &Line<'_>| {
                next.indent > indent || (next.indent == indent && next.item().is_some())
            };
            let value = if text.is_empty()
                && let Some(child) = line.next().filter(is_child)
            {
                self.line = Some(child);
                self.collection(room)?
            } else {
                self.leaf(line, text, room)?
            };
            fields.insert(key.to_owned(), value);
        }
        Some(Value::Object(fields))
    }

    /// The value that starts with `text`, after the key or the dash of `line`.
    fn leaf(&mut self, line: Line<'a>, text: &str, room: usize) -> Option<Value> {
        self.line = line.next();
        let mut last = line;
        while let Some(next) = self.line.filter(|next| next.belongs_to(line)) {
            (last, self.line) = (next, next.next());
        }
        let is_one_line = last.onward.len() == line.onward.len();
        if is_one_line && let Some(value) = simple_value(text) {
            return Some(value);
        }
        let after = last
            .onward
            .get(last.content.len() + 1..)
            .unwrap_or_default();
        let lines = &line.onward[..line.onward.len() - after.len()];
        parse_alone(&(" ".repeat(line.indent) + lines)).filter(|value| depth(value) <= room)
    }
}

/// Has the parser read a map of one entry, or a list of one item, and returns the value in it.
fn parse_alone(text: &str) -> Option<Value> {
    // What aliases may expand to is limited for the document as a whole.
    let may_expand = text.contains('&') && text.contains('*');
    if may_expand || text.contains('\r') || text.contains(UNICODE_BREAKS) {
        return None;
    }
    match value::parse(text).ok()? {
        Value::Object(fields) => fields.into_values().next(),
        Value::Array(items) => items.into_iter().next(),
        _ => None,
    }
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Object(fields) => 1 + fields.values().map(depth).max().unwrap_or(0),
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

fn simple_value(text: &str) -> Option<Value> {
    match text.as_bytes() {
        b"{}" => Some(Value::Object(Map::new())),
        b"[]" => Some(Value::Array(Vec::new())),
        b"true" => Some(true.into()),
        b"false" => Some(false.into()),
        [quote @ (b'"' | b'\''), inner @ .., last] if last == quote => {
            let is_literal =
                |byte: &u8| matches!(byte, b' '..=b'~') && ![*quote, b'\\'].contains(byte);
            inner
                .iter()
                .all(is_literal)
                .then(|| text[1..text.len() - 1].into())
        }
        _ if plain_length(text)? < text.len() => None,
        _ if is_plain_text(text) => Some(text.into()),
        // A leading zero makes it octal.
        [b'0'] | [b'1'..=b'9', ..] => text.parse::<u64>().ok().map(Value::from),
        _ => None,
    }
}

/// How far a plain scalar runs: to a colon that ends a key, or to the end. `None` if a comment
/// or anything but printable ASCII comes first.
fn plain_length(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    for (at, byte) in bytes.iter().enumerate() {
        match byte {
            b':' if matches!(bytes.get(at + 1), None | Some(b' ')) => return Some(at),
            b'#' => return None,
            b' '..=b'~' => {}
            _ => return None,
        }
    }
    Some(bytes.len())
}

/// Whether a plain scalar is certainly a string, just as it is written.
fn is_plain_text(text: &str) -> bool {
    let starts_safely = match text.as_bytes() {
        // A key of managedFields.
        b"." => true,
        bytes => bytes.first().is_some_and(u8::is_ascii_alphanumeric),
    };
    starts_safely && !text.ends_with(' ') && scalar::resolve(text).is_none()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::{parse_outline, value};

    #[test]
    fn what_kubectl_prints_is_read() {
        let text = r#"- metadata:
    annotations:
      last-applied: |
        {"a": 1}

      note: 'it''s: folded
        here'
    managedFields:
    - fieldsV1:
        .: {}
        k:{"type":"Applied"}: {}
      time: "2026-09-14T09:00:00Z"
  status:
    message: a long message, which
      is folded
    values:
    - - 0
      - 0644
    - yes
    - é
"#;
        assert_eq!(parse_outline(text), Some(value::parse(text).unwrap()));
    }

    fn line() -> impl Strategy<Value = String> {
        const STARTS: &str =
            "a: ¦b: ¦c: ¦a:¦b:¦- ¦- ¦- a: ¦- b:¦- - ¦¦-¦y: ¦1: ¦<<: ¦? ¦: ¦a b : ¦.: ";
        const WORDS: &str = "¦¦a¦a¦b¦0¦12¦012¦1_0¦1e3¦1.0¦0x1ffffffffffffffff¦18446744073709551616¦\
            no¦true¦null¦~¦.inf¦inf¦.¦...¦-¦ ¦\t¦#¦:¦,¦\"¦\"a\"¦'¦'a'¦'\"'¦\\¦{}¦[]¦[¦]¦|¦|+¦>-¦|2¦\
            &x ¦*x¦!t ¦!!binary ¦é¦\u{85}¦\u{feff}¦\u{7f}";
        let one_of = |all: &'static str| prop::sample::select(Vec::from_iter(all.split('¦')));
        let indent = prop::sample::select(vec!["", "", "", "", "  ", "  ", " ", "    "]);
        let words = prop::collection::vec(one_of(WORDS), 0..3);
        (indent, one_of(STARTS), words)
            .prop_map(|(indent, start, words)| format!("{indent}{start}{}\n", words.concat()))
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 20_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn the_parser_agrees_with_whatever_is_read(lines in prop::collection::vec(line(), 1..5)) {
            let text = lines.concat();
            if let Some(read) = parse_outline(&text) {
                prop_assert_eq!(Ok(read), value::parse(&text));
            }
        }
    }
}
