//! Finds secret values in messages, however they were escaped or wrapped.

use std::collections::HashSet;
use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use crate::k8s::secret::HIDDEN;
use crate::k8s::secret::values::{SHORTEST, Values};

/// A shorter value is often spelt by the end of one word and the start of the next.
const SHORTEST_ACROSS_WORDS: usize = 8;
const ENTITIES: [(&str, char); 6] = [
    ("&amp;", '&'),
    ("&lt;", '<'),
    ("&gt;", '>'),
    ("&quot;", '"'),
    ("&#34;", '"'),
    ("&#39;", '\''),
];

pub enum Echoes {
    None,
    Of(AhoCorasick),
    /// With too many values to search for, no message is known to be safe.
    TooMany,
}

impl Echoes {
    pub fn new(values: &Values, messages: &HashSet<String>) -> Self {
        let index = MessageIndex::of(messages);
        let mut wanted = HashSet::new();
        let mut bare = Vec::new();
        values.each_form(&mut |form| {
            let mut bytes = bare_bytes(form).map(|(byte, _)| byte);
            bare.clear();
            // Its start rules out nearly every value.
            bare.extend(bytes.by_ref().take(SHORTEST));
            if index.may_contain(&bare) {
                bare.extend(bytes.take(index.longest));
            }
            if index.may_contain(&bare) {
                wanted.insert(bare.clone());
            }
        });
        if wanted.is_empty() {
            return Self::None;
        }
        // The other kinds of automaton are faster to search, but take far more to build.
        AhoCorasick::builder()
            .kind(Some(AhoCorasickKind::NoncontiguousNFA))
            .build(&wanted)
            .map_or(Self::TooMany, Self::Of)
    }

    pub fn hide(&self, message: &str) -> String {
        let spans = match self {
            Self::None => Vec::new(),
            Self::Of(finder) => spans(message, finder),
            Self::TooMany => return HIDDEN.to_owned(),
        };
        let (mut scrubbed, mut shown_from) = (String::new(), 0);
        for span in spans {
            scrubbed.extend([&message[shown_from..span.start], HIDDEN]);
            shown_from = span.end;
        }
        scrubbed + &message[shown_from..]
    }
}

/// Echoes that overlap count as one, so that no tail shows.
fn spans(message: &str, finder: &AhoCorasick) -> Vec<Range<usize>> {
    let (bare, places): (Vec<u8>, Vec<Range<usize>>) = bare_bytes(message).unzip();
    let mut spans: Vec<Range<usize>> = Vec::new();
    // Matches come in the order of their ends, so one can overlap only the latest spans.
    for echo in finder.find_overlapping_iter(&bare) {
        let mut span = places[echo.start()].start..places[echo.end() - 1].end;
        if echo.len() < SHORTEST_ACROSS_WORDS && joins_words(message, &span) {
            continue;
        }
        let padding = message[span.end..].bytes().take(2);
        span.end += padding.take_while(|byte| *byte == b'=').count();
        while let Some(earlier) = spans.pop_if(|earlier| earlier.end > span.start) {
            span = span.start.min(earlier.start)..span.end.max(earlier.end);
        }
        spans.push(span);
    }
    spans
}

fn joins_words(message: &str, span: &Range<usize>) -> bool {
    let cuts_word = message[..span.start].ends_with(char::is_alphabetic)
        || message[span.end..].starts_with(char::is_alphabetic);
    cuts_word && message[span.clone()].contains(' ')
}

/// The text without its blanks and escapes, and where each byte came from.
fn bare_bytes(text: &str) -> impl Iterator<Item = (u8, Range<usize>)> {
    let mut at = 0;
    let units = std::iter::from_fn(move || {
        let (unit, length) = first_unit(text.get(at..)?)?;
        at += length;
        Some((unit, at - length..at))
    });
    units.flat_map(|(unit, place)| {
        let mut bytes = [0; 4];
        let length = match unit {
            // JSON writes a character above U+FFFF in halves, which are dropped.
            Unit::Char(c) if c.is_whitespace() || c == '\\' || c > '\u{ffff}' => 0,
            Unit::Char(c) => c.encode_utf8(&mut bytes).len(),
            Unit::Byte(byte) => {
                bytes[0] = byte;
                1
            }
        };
        let bytes = bytes.into_iter().take(length);
        bytes.map(move |byte| (byte, place.clone()))
    })
}

enum Unit {
    Char(char),
    Byte(u8),
}

impl Unit {
    fn of_byte(code: u32) -> Self {
        match code.to_le_bytes() {
            [byte, ..] if byte.is_ascii() => Self::Char(byte.into()),
            [byte, ..] => Self::Byte(byte),
        }
    }

    fn of_char(code: u32) -> Self {
        Self::Char(char::from_u32(code).unwrap_or(' '))
    }
}

/// What the text starts with, and how many bytes spell it.
fn first_unit(text: &str) -> Option<(Unit, usize)> {
    let first = text.chars().next()?;
    let escaped = match first {
        '\\' => Some(backslashed(text)),
        '%' => hex(&text[1..], 2).map(|code| (Unit::of_byte(code), 3)),
        '&' => ENTITIES
            .iter()
            .find(|(entity, _)| text.starts_with(entity))
            .map(|(entity, c)| (Unit::Char(*c), entity.len())),
        _ => None,
    };
    escaped.or(Some((Unit::Char(first), first.len_utf8())))
}

/// Each round of quoting doubles the backslashes, so their number does not matter.
fn backslashed(text: &str) -> (Unit, usize) {
    let rest = text.trim_start_matches('\\');
    let coded = |digits, unit: fn(u32) -> Unit| Some((unit(hex(&rest[1..], digits)?), digits + 1));
    let escape = match rest.chars().next() {
        Some('n' | 'r' | 't') => Some((Unit::Char(' '), 1)),
        Some('x') => coded(2, Unit::of_byte),
        Some('u') => coded(4, Unit::of_char),
        Some('U') => coded(8, Unit::of_char),
        _ => None,
    };
    let (unit, length) = escape.unwrap_or((Unit::Char(' '), 0));
    (unit, text.len() - rest.len() + length)
}

fn hex(text: &str, digits: usize) -> Option<u32> {
    u32::from_str_radix(text.get(..digits)?, 16).ok()
}

/// Rules out values that no message holds, which is nearly all of them. An automaton takes
/// dozens of bytes for each byte of a value, and a hub may hold a certificate for each cluster.
#[derive(Default)]
struct MessageIndex {
    longest: usize,
    /// Every run of a few bytes in any message.
    fragments: HashSet<[u8; SHORTEST]>,
}

impl MessageIndex {
    fn of(messages: &HashSet<String>) -> Self {
        let mut index = Self::default();
        for message in messages {
            let bare: Vec<u8> = bare_bytes(message).map(|(byte, _)| byte).collect();
            index.longest = index.longest.max(bare.len());
            index.fragments.extend(bare.array_windows::<SHORTEST>());
        }
        index
    }

    fn may_contain(&self, bare: &[u8]) -> bool {
        let mut fragments = bare.array_windows::<SHORTEST>();
        (SHORTEST..=self.longest).contains(&bare.len())
            && fragments.all(|fragment| self.fragments.contains(fragment))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_that_no_message_can_hold_are_ruled_out() {
        let index = MessageIndex::of(&HashSet::from(["aaaaaa, and more".to_owned()]));
        assert!(index.may_contain(b"andmore"));
        assert!(!index.may_contain(b"andless"));
        assert!(!index.may_contain(&[b'a'; 17]));
    }
}
