//! Recognises templates that have not been rendered yet.

use serde_json::Value;

use crate::problem::{Origin, Problem};

pub const MESSAGE: &str = "this is a template: render this first";

pub fn problem(origin: Origin) -> Problem {
    Problem::new(
        MESSAGE,
        "Pipe the result in, as in `helm template . | mwrs check -f -` or `envsubst < FILE | mwrs check -f -`.",
    )
    .at(origin)
}

/// In text that does not parse: the first line, from 1, with `{{` or `{%` outside quotes.
pub fn in_text(text: &str) -> Option<usize> {
    let mut block_above = None;
    let index = text.lines().position(|line| {
        let content = line.trim_start();
        let indent = line.len() - content.len();
        // A block scalar may hold templates for some other program.
        if content.is_empty() || block_above.is_some_and(|above| indent > above) {
            return false;
        }
        block_above = line
            .trim_end_matches(['-', '+', ' '])
            .ends_with(['|', '>'])
            .then_some(indent);
        let start = line.find("{{").or_else(|| line.find("{%"));
        start.is_some_and(|at| !line[..at].contains(['"', '\'', '#']))
    });
    index.map(|index| index + 1)
}

fn is_placeholder(text: &str) -> bool {
    let between = |open, close| {
        text.split_once(open)
            .is_some_and(|(_, rest): (_, &str)| rest.contains(close))
    };
    between("${", "}") || between("{{", "}}")
}

/// The path of a placeholder in a field that names or selects something.
///
/// Free text, such as a script in a ConfigMap, is left alone: `${VAR}` is at home there.
pub fn in_object(value: &Value) -> Option<String> {
    find(value, "", false).map(|path| path.trim_start_matches('.').to_owned())
}

fn find(value: &Value, key: &str, in_manifest: bool) -> Option<String> {
    const FREE_TEXT: [&str; 7] = [
        "annotations",
        "celExpressions",
        "message",
        "messageExpression",
        "overrideRules",
        "variables",
        "selectedResources",
    ];
    match value {
        _ if FREE_TEXT.contains(&key) => None,
        Value::String(text) => is_placeholder(text).then(String::new),
        Value::Array(items) => items.iter().enumerate().find_map(|(index, item)| {
            Some(format!(
                "[{index}]{}",
                find(item, "", in_manifest || key == "manifests")?
            ))
        }),
        Value::Object(fields) => fields
            .iter()
            .filter(|(name, _)| {
                !in_manifest
                    || matches!(
                        (key, name.as_str()),
                        ("", "metadata") | ("metadata", "name" | "namespace")
                    )
            })
            .find_map(|(name, child)| Some(format!(".{name}{}", find(child, name, in_manifest)?))),
        _ => None,
    }
}
