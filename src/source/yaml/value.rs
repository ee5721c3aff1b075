//! Parses one YAML document into a JSON value by kubectl's rules.
//!
//! serde hides whether a scalar was quoted. The parser lends slices of the input, though, so
//! the bytes around a slice tell. That is why its version is pinned and tested below.

use std::cell::Cell;
use std::fmt;

use base64::Engine as _;
use serde::de::{self, DeserializeSeed, VariantAccess as _, Visitor};
use serde_json::{Map, Value};

use super::{scalar, tag};
use crate::source::limits;
use crate::source::syntax::{Limit, SyntaxError, SyntaxErrorKind};

const NODE_COST: usize = 32;
const MAP_COST: usize = 640;

pub fn parse(text: &str) -> Result<Value, SyntaxError> {
    if let Some(line) = too_deep(text) {
        return Err(SyntaxError::over_limit(Limit::Depth, line));
    }
    SyntaxError::check_size(text)?;
    let room = text.len().saturating_mul(1000).saturating_add(256 << 10);
    let document = Document {
        text,
        may_have_tags: text.contains('!'),
        room: Cell::new(room.min(limits::EXPANDED_BYTES)),
        refusal: Cell::new(None),
    };
    let parsed = ValueVisitor(&document).deserialize(serde_yaml::Deserializer::from_str(text));
    parsed.map_err(|error| {
        let refusal = document.refusal.take();
        SyntaxError {
            line: error.location().map_or(1, |location| location.line()),
            kind: refusal.unwrap_or_else(|| SyntaxErrorKind::classify(&error)),
        }
    })
}

/// The line at which too many brackets are open. Quotes count only inside brackets.
fn too_deep(text: &str) -> Option<usize> {
    memchr::memchr2_iter(b'[', b'{', text.as_bytes()).nth(limits::FLOW_DEPTH)?;
    let (mut depth, mut line, mut quote, mut last) = (0_usize, 1, None, b'\n');
    let mut bytes = text.bytes();
    while let Some(byte) = bytes.next() {
        line += usize::from(byte == b'\n');
        match (quote, byte) {
            (Some(b'"'), b'\\') => line += usize::from(bytes.next() == Some(b'\n')),
            (Some(end), _) => quote = quote.filter(|_| byte != end),
            (None, b'"' | b'\'') if depth > 0 && b"[{,: \n'".contains(&last) => quote = Some(byte),
            (None, b'#') if depth > 0 && last.is_ascii_whitespace() => quote = Some(b'\n'),
            (None, b'[' | b'{') if depth == limits::FLOW_DEPTH => return Some(line),
            (None, b'[' | b'{') => depth += 1,
            (None, b']' | b'}') => depth = depth.saturating_sub(1),
            _ => {}
        }
        last = byte;
    }
    None
}

/// Where `slice` starts in `text`, if it was lent from it.
pub(super) fn offset(text: &str, slice: &str) -> Option<usize> {
    slice
        .as_ptr()
        .addr()
        .checked_sub(text.as_ptr().addr())
        .filter(|at| *at <= text.len())
}

struct Document<'a> {
    text: &'a str,
    may_have_tags: bool,
    room: Cell<usize>,
    /// Why the visitor gave up, since serde's errors carry only text.
    refusal: Cell<Option<SyntaxErrorKind>>,
}

enum ScalarStyle {
    Plain,
    Text,
    Binary,
}

impl Document<'_> {
    fn refuse<E: de::Error>(&self, why: SyntaxErrorKind) -> E {
        let error = E::custom(&why);
        self.refusal.set(Some(why));
        error
    }

    fn spend<E: de::Error>(&self, bytes: usize) -> Result<(), E> {
        let Some(left) = self.room.get().checked_sub(bytes) else {
            return Err(self.refuse(SyntaxErrorKind::OverLimit(Limit::Expansion)));
        };
        self.room.set(left);
        Ok(())
    }

    fn style(&self, slice: &str) -> ScalarStyle {
        let Some((before, rest)) =
            offset(self.text, slice).and_then(|at| self.text.split_at_checked(at))
        else {
            return ScalarStyle::Text;
        };
        let quoted = matches!(rest.as_bytes().get(slice.len()), Some(b'"' | b'\''));
        let after = rest.get(slice.len()..).unwrap_or_default();
        let tag = self
            .may_have_tags
            .then(|| tag::between(before, after))
            .flatten();
        if matches!(tag, Some("!!binary" | "!<tag:yaml.org,2002:binary>")) {
            ScalarStyle::Binary
        } else if quoted || tag.is_some() {
            ScalarStyle::Text
        } else {
            ScalarStyle::Plain
        }
    }
}

#[derive(Clone, Copy)]
struct ValueVisitor<'a>(&'a Document<'a>);

/// Stands for an unquoted `<<` until it is known to be a key.
const MERGE_KEY: &str = "\0<<";

impl<'de> DeserializeSeed<'de> for ValueVisitor<'_> {
    type Value = Value;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        self.0.spend(NODE_COST)?;
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for ValueVisitor<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any YAML value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i128<E: de::Error>(self, value: i128) -> Result<Value, E> {
        self.visit_f64(value as f64)
    }

    fn visit_u128<E: de::Error>(self, value: u128) -> Result<Value, E> {
        self.visit_f64(value as f64)
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Value, E> {
        scalar::number(value).ok_or_else(|| self.0.refuse(SyntaxErrorKind::NotFinite))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Value, E> {
        self.0.spend(text.len())?;
        Ok(text.into())
    }

    fn visit_borrowed_str<E: de::Error>(self, text: &'de str) -> Result<Value, E> {
        self.0.spend(text.len())?;
        match self.0.style(text) {
            ScalarStyle::Text => Ok(text.into()),
            ScalarStyle::Plain if text == "<<" => Ok(MERGE_KEY.into()),
            ScalarStyle::Plain => Ok(scalar::resolve(text).unwrap_or_else(|| text.into())),
            ScalarStyle::Binary => match base64::engine::general_purpose::STANDARD.decode(text) {
                Ok(bytes) => Ok(String::from_utf8_lossy(&bytes).into()),
                Err(_) => Err(self.0.refuse(SyntaxErrorKind::NotBase64)),
            },
        }
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut seq: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = seq.next_element_seed(self)? {
            items.push(not_a_key(item));
        }
        Ok(Value::Array(items))
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        self.0.spend(MAP_COST)?;
        let mut map = Map::new();
        while let Some(key) = entries.next_key_seed(self)? {
            let key = match key {
                Value::String(key) => key,
                Value::Bool(_) | Value::Number(_) => key.to_string(),
                _ => return Err(self.0.refuse(SyntaxErrorKind::KeyNotScalar)),
            };
            let value = not_a_key(entries.next_value_seed(self)?);
            if key != MERGE_KEY {
                map.insert(key, value);
                continue;
            }
            // kubectl merges in document order, and the first of several maps wins.
            let sources = if let Value::Array(sources) = value {
                sources
            } else {
                vec![value]
            };
            for source in sources.into_iter().rev() {
                let Value::Object(source) = source else {
                    return Err(self.0.refuse(SyntaxErrorKind::MergeOfNoMap));
                };
                map.extend(source);
            }
        }
        Ok(Value::Object(map))
    }

    /// A local tag such as `!vault`, under which kubectl reads any scalar as a string.
    fn visit_enum<A: de::EnumAccess<'de>>(self, tagged: A) -> Result<Value, A::Error> {
        let (de::IgnoredAny, content) = tagged.variant()?;
        content.newtype_variant_seed(self).map(|value| match value {
            Value::Bool(_) | Value::Number(_) => value.to_string().into(),
            other => other,
        })
    }
}

fn not_a_key(value: Value) -> Value {
    if value == MERGE_KEY {
        "<<".into()
    } else {
        value
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::SyntaxErrorKind::*;
    use super::{Limit, parse};

    #[test]
    fn scalars_mean_what_they_mean_to_kubectl() {
        for (yaml, want) in [
            (
                "[yes, No, ON, off, y, N, yEs]",
                json!([true, false, true, false, true, false, "yEs"]),
            ),
            (
                "['yes', \"no\", !!str on, '0644']",
                json!(["yes", "no", "on", "0644"]),
            ),
            (
                "[0644, 1_000, 0x1F, 0b11, 089, -0o7]",
                json!([420, 1000, 31, 3, 89, -7]),
            ),
            ("[1.0, 1e3, .5, 1_0.5]", json!([1, 1000, 0.5, 10.5])),
            (
                "[123e4567, 2026-01-02, 12:30, 1.2.3]",
                json!(["123e4567", "2026-01-02", "12:30", "1.2.3"]),
            ),
            (
                "[!!binary aGk=, !vault yes, !v 12, <<, ._5]",
                json!(["hi", "yes", "12", "<<", "._5"]),
            ),
            (
                "{on: 1, 2: 2, 'y': 3, a: 1, a: 2}",
                json!({"true": 1, "2": 2, "y": 3, "a": 2}),
            ),
            ("- |-\n  yes\n- 'it''s y'\n", json!(["yes", "it's y"])),
        ] {
            assert_eq!(parse(yaml).unwrap(), want, "{yaml}");
        }
    }

    #[test]
    fn a_tag_holds_wherever_it_stands_before_its_scalar() {
        for (yaml, want) in [
            (
                "[!!str &a yes, *a, &b !!str 1, *b]",
                json!(["yes", "yes", "1", "1"]),
            ),
            (
                "[!!binary &a aGk=, !v &b on, &c on]",
                json!(["hi", "on", true]),
            ),
            ("- !!str\t&a\t0644", json!(["0644"])),
            ("- !!str # why\n  &a\n\n  yes", json!(["yes"])),
            ("- !!str\r\n  yes", json!(["yes"])),
            ("- !<tag:yaml.org,2002:str> yes", json!(["yes"])),
            ("- # not !this\n  yes", json!([true])),
            (
                "a: so !loud\nyes: no",
                json!({"a": "so !loud", "true": false}),
            ),
            ("a: !!map\n  yes: no", json!({"a": {"true": false}})),
        ] {
            assert_eq!(parse(yaml).unwrap(), want, "{yaml}");
        }
    }

    #[test]
    fn merge_keys_apply_in_document_order() {
        let yaml = "a: &a {k: 1}\nb: &b {k: 2}\nc: {k: 0, <<: *a}\nd: {<<: [*a, *b]}\ne: {'<<': 1}";
        let value = parse(yaml).unwrap();
        assert_eq!(
            [&value["c"], &value["d"], &value["e"]],
            [&json!({"k": 1}), &json!({"k": 1}), &json!({"<<": 1})]
        );
    }

    #[test]
    fn errors_give_the_line_and_the_kind_and_never_the_value() {
        let grammar = Grammar("mapping values are not allowed in this context".into());
        for (line, kind) in [
            ("b: !!int hunter2", TagMismatch),
            ("b: hunter2: x", grammar),
            ("b: *hunter2", UnknownAnchor),
            ("b: .inf", NotFinite),
            ("b: !!binary hunter2", NotBase64),
            (
                &format!("b: {}{}", "[".repeat(200), "]".repeat(200)),
                OverLimit(Limit::Depth),
            ),
        ] {
            let error = parse(&format!("a: 1\n{line}\n")).unwrap_err();
            assert_eq!((error.line, error.kind), (2, kind), "{line}");
        }
        assert_eq!(parse("a: 1\n...\nb: 2\n").unwrap_err().kind, TextAfterEnd);
    }
}
