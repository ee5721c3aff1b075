//! Leaves an object's spec as text, so that thousands of equal specs are parsed once.

use std::collections::VecDeque;
use std::fmt;

use serde::Deserializer as _;
use serde::de::{self, MapAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

const SPEC_KEY: &str = "\"spec\":";
const RECENT_SPECS: usize = 8;

/// Remembers the latest specs, as comparing with one is far quicker than scanning for its end.
#[derive(Default)]
pub struct SpecSkipper {
    recent: VecDeque<Box<str>>,
}

impl SpecSkipper {
    /// The object without its spec, and the spec's text. `None` unless it has exactly one.
    pub fn parse<'a>(&mut self, text: &'a str) -> Option<(Value, &'a str)> {
        self.skip_recent(text).or_else(|| {
            let (value, spec) = parse_but_spec(text)?;
            self.recent.truncate(RECENT_SPECS - 1);
            self.recent.push_front(spec.into());
            Some((value, spec))
        })
    }

    fn skip_recent<'a>(&self, text: &'a str) -> Option<(Value, &'a str)> {
        let key = memchr::memmem::find(text.as_bytes(), SPEC_KEY.as_bytes())?;
        let onward = text[key + SPEC_KEY.len()..].trim_start_matches(' ');
        let before = &text[..text.len() - onward.len()];
        let known = self
            .recent
            .iter()
            .find(|spec| onward.starts_with(&***spec))?;
        let (spec, after) = onward.split_at(known.len());
        let rest = [before, "{}", after].concat();
        let (value, stand_in) = parse_but_spec(&rest)?;
        // The key that was found may be that of some inner object.
        let is_sound = stand_in.as_ptr() == rest[before.len()..].as_ptr();
        is_sound.then_some((value, spec))
    }
}

fn parse_but_spec(text: &str) -> Option<(Value, &str)> {
    let mut reader = serde_json::Deserializer::from_str(text);
    let (rest, spec) = reader.deserialize_map(ObjectVisitor).ok()?;
    reader.end().ok()?;
    Some((rest.into(), spec?.get()))
}

struct ObjectVisitor;

impl<'de> Visitor<'de> for ObjectVisitor {
    type Value = (Map<String, Value>, Option<&'de RawValue>);

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
        let (mut rest, mut spec) = (Map::new(), None);
        while let Some(key) = fields.next_key::<String>()? {
            if key != "spec" {
                rest.insert(key, fields.next_value()?);
            } else if spec.replace(fields.next_value()?).is_some() {
                return Err(de::Error::duplicate_field("spec"));
            }
        }
        Ok((rest, spec))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::SpecSkipper;

    #[test]
    fn a_recent_spec_is_skipped_only_where_it_is_the_objects_own() {
        let mut skipper = SpecSkipper::default();
        let text = r#"{"a": 1, "spec": {"v": 1}, "z": 2}"#;
        let parts = Some((json!({"a": 1, "z": 2}), r#"{"v": 1}"#));
        assert_eq!(skipper.parse(text), parts);
        assert_eq!(skipper.skip_recent(text), parts);
        assert_eq!(
            skipper.parse(r#"{"a": {"spec": {"v": 1}}, "spec": {}}"#),
            Some((json!({"a": {"spec": {"v": 1}}}), "{}"))
        );
    }
}
