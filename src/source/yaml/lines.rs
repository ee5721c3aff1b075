//! Finds the line of each key, for findings and errors. JSON is read the same way.

use std::fmt;

use serde::de::{self, DeserializeSeed, Visitor};

use super::value::offset;
use crate::k8s::Lines;

/// Only for text that has already parsed, so that its aliases are known to be bounded.
pub fn lines(text: &str, first_line: usize) -> Lines {
    let breaks: Vec<usize> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
    LineVisitor {
        text,
        breaks: &breaks,
        first_line,
    }
    .deserialize(serde_yaml::Deserializer::from_str(text))
    .map(|(lines, _)| lines)
    .unwrap_or_default()
}

#[derive(Clone, Copy)]
struct LineVisitor<'a> {
    text: &'a str,
    breaks: &'a [usize],
    first_line: usize,
}

/// A node's lines, and its text if it is a string and so may be a key.
type Found<'de> = (Lines, &'de str);

impl<'de> DeserializeSeed<'de> for LineVisitor<'_> {
    type Value = Found<'de>;

    fn deserialize<D: de::Deserializer<'de>>(
        self,
        deserializer: D,
    ) -> Result<Found<'de>, D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! no_line {
    ($($method:ident($($kind:ty)?)),*) => {
        $(fn $method<E>(self $(, _: $kind)?) -> Result<Found<'de>, E> {
            Ok(Found::default())
        })*
    };
}

impl<'de> Visitor<'de> for LineVisitor<'_> {
    type Value = Found<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any YAML value")
    }

    no_line!(
        visit_unit(),
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_f64(f64),
        visit_str(&str)
    );

    fn visit_borrowed_str<E>(self, text: &'de str) -> Result<Found<'de>, E> {
        let line = offset(self.text, text).map_or(0, |at| {
            self.first_line + self.breaks.partition_point(|end| *end < at)
        });
        Ok((
            Lines {
                line,
                ..Lines::default()
            },
            text,
        ))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut seq: A) -> Result<Found<'de>, A::Error> {
        let mut lines = Lines::default();
        while let Some((item, _)) = seq.next_element_seed(self)? {
            lines
                .children
                .insert(lines.children.len().to_string(), item);
        }
        Ok((lines, ""))
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Found<'de>, A::Error> {
        let mut lines = Lines::default();
        while let Some((Lines { line, .. }, key)) = map.next_key_seed(self)? {
            let (Lines { children, .. }, _) = map.next_value_seed(self)?;
            if lines.line == 0 {
                lines.line = line;
            }
            lines
                .children
                .insert(key.to_owned(), Lines { line, children });
        }
        Ok((lines, ""))
    }
}
