//! Leaves an object's spec as text, so that thousands of equal specs are parsed once.

use std::fmt;

use serde::Deserializer as _;
use serde::de::{self, MapAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

/// The object without its spec, and the spec's text. `None` unless it has exactly one.
pub fn parse_but_spec(text: &str) -> Option<(Value, &str)> {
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
