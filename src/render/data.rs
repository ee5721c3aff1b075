//! JSON and YAML output, and the JSON Schema that describes them.

use std::io::{self, Write};

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Serialize;
use serde_json::Value;

use crate::report::{Code, Reason};
use crate::source::yaml;
use crate::words;

pub fn json(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    let text = serde_json::to_string_pretty(value)?;
    // serde_json leaves some characters raw that a terminal would act on.
    let mut written = 0;
    for (at, c) in text
        .char_indices()
        .filter(|(_, c)| *c > '~' && words::is_unsafe(*c))
    {
        write!(out, "{}\\u{:04x}", &text[written..at], u32::from(c))?;
        written = at + c.len_utf8();
    }
    writeln!(out, "{}", &text[written..])
}

pub fn yaml(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    out.write_all(yaml::to_string(&serde_json::to_value(value)?).as_bytes())
}

pub fn schema<T: JsonSchema>(codes: &[Code], reasons: &[Reason]) -> Value {
    let mut schema = SchemaSettings::draft2020_12()
        .for_serialize()
        .into_generator()
        .into_root_schema_for::<T>()
        .to_value();
    let codes = codes.iter().map(|code| code.0).collect();
    let reasons = reasons.iter().map(|reason| reason.name).collect();
    for (name, values) in [("Code", codes), ("Reason", reasons)] {
        let values: std::collections::BTreeSet<&str> = values;
        if let Some(Value::Object(definition)) = schema.pointer_mut(&format!("/$defs/{name}")) {
            definition.insert("enum".into(), values.into_iter().collect());
        }
    }
    schema
}
