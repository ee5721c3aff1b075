//! Finds any of many long values in a text.
//!
//! An automaton takes dozens of bytes for each byte of a value, and a hub may hold keys for each
//! of its clusters. So this searches a sorted list.

use std::ops::Range;

use foldhash::HashSet;

use crate::k8s::secret::values::SHORTEST;

/// Inside a word, a shorter value is there by chance.
pub const SHORTEST_PART: usize = 8;

pub struct Finder {
    sorted: Vec<Box<str>>,
    starts: HashSet<[u8; SHORTEST]>,
}

impl Finder {
    pub fn new(values: impl Iterator<Item = String>) -> Self {
        let mut sorted = Vec::from_iter(values.map(String::into_boxed_str));
        sorted.sort_unstable();
        sorted.dedup();
        let starts = sorted.iter().filter_map(|it| it.as_bytes().first_chunk());
        Self {
            starts: starts.copied().collect(),
            sorted,
        }
    }

    /// The longest value at each place, so they may overlap.
    pub fn spans(&self, text: &str) -> impl Iterator<Item = Range<usize>> {
        let bytes = if self.sorted.is_empty() {
            &[]
        } else {
            text.as_bytes()
        };
        let places = bytes.array_windows().enumerate();
        let starts = places.filter(|(_, start)| self.starts.contains(*start));
        let found = starts.filter_map(|(at, _)| Some(at..at + self.longest_at(&bytes[at..])?));
        found.filter(|span| {
            span.len() >= SHORTEST_PART
                || !(text[..span.start].ends_with(char::is_alphanumeric)
                    || text[span.end..].starts_with(char::is_alphanumeric))
        })
    }

    fn longest_at(&self, mut text: &[u8]) -> Option<usize> {
        loop {
            let past = self.sorted.partition_point(|it| it.as_bytes() <= text);
            let nearest = self.sorted[..past].last()?;
            let pairs = nearest.bytes().zip(text);
            let shared = pairs.take_while(|(own, other)| own == *other).count();
            if shared == nearest.len() {
                return Some(shared);
            }
            // Any value that the text starts with is a start of the nearest one too.
            text = &text[..shared];
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Finder;

    #[test]
    fn the_longest_value_is_found_and_a_short_one_only_as_a_word() {
        let values = [
            "abcdefgh",
            "abcdefgh-1",
            "abcdefgh-20",
            "s3cr3t",
            "zzzzzzzzé",
        ];
        let finder = Finder::new(values.into_iter().map(String::from));
        let found = |text: &'static str| Vec::from_iter(finder.spans(text).map(|it| &text[it]));
        assert_eq!(found("xabcdefgh-21 abcdefgh-1"), ["abcdefgh", "abcdefgh-1"]);
        assert_eq!(found("é:s3cr3t@db xs3cr3t s3cr3tx"), ["s3cr3t"]);
        assert_eq!(found("zzzzzzzzè zzzzzzzzé abcdefg"), ["zzzzzzzzé"]);
    }
}
