//! What `ignoreFields` takes out of a manifest before the agent sends it.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::projects::ocm::api::template::list;

/// The words of jq that can start a path with no brackets after them.
const JQ_WORDS: &str = "recurse empty first last if try def reduce foreach label objects arrays strings numbers booleans nulls values scalars iterables";

/// One step that JSONPath and jq spell nearly alike. The names of the groups say which it is.
static STEP: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let test = r#"(?<field>(?:\.\w+)+)\s*(?<op>[=!]=)\s*["'](?<value>[^"']*)["']"#;
    let steps = [
        r#"\.?\[["'](?<quoted>[^"']*)["']\]|\."(?<string>[^"]*)""#,
        r"\.?\[(?<index>\d+)\]|(?<each>\.?\[\*?\]|\.\*)|\.(?<key>[\w/-]+)",
        &format!(r"(?:(?<filter>\[\?\(@)|select\(\s*){test}\s*\)\]?"),
    ];
    Regex::new(&format!(
        r"^[\s|]*(?:{})(?<optional>\?)?\s*",
        steps.join("|")
    ))
    .ok()
});

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PathFault {
    /// jq refuses the expression, or fails on this manifest, and the agent applies nothing.
    Fails(String),
    /// The path uses more of its language than mwrs reads.
    Unread(String),
}

enum Step {
    Key(String),
    Index(usize),
    Each {
        is_optional: bool,
    },
    Select {
        pointer: String,
        value: String,
        is_equal: bool,
    },
}

/// The manifest without its `OnSpokePresent` fields, and the paths that could not be followed.
pub fn strip(manifest: &Value, entries: &Value) -> (Value, Vec<PathFault>) {
    let (mut object, mut faults) = (manifest.clone(), Vec::new());
    for entry in list(entries).filter(|entry| entry["condition"] != "OnSpokeChange") {
        let paths = |key: &str| list(&entry[key]).filter_map(Value::as_str);
        faults.extend(paths("jsonPaths").filter_map(|it| by_json_path(&mut object, it)));
        paths("jsonPointers").for_each(|it| by_pointer(&mut object, it));
        faults.extend(paths("jqPathExpressions").filter_map(|it| by_jq(&mut object, it)));
    }
    (object, faults)
}

fn steps(mut text: &str) -> Option<Vec<Step>> {
    let mut steps = Vec::new();
    while !text.is_empty() {
        let found = STEP.as_ref()?.captures(text)?;
        let group = |name| found.name(name).map(|it| it.as_str());
        if group("each").or(group("filter")).is_some() {
            let is_optional = group("optional").is_some();
            steps.push(Step::Each { is_optional });
        }
        if let Some(key) = group("key").or(group("quoted")).or(group("string")) {
            steps.push(Step::Key(key.into()));
        } else if let Some(index) = group("index") {
            steps.push(Step::Index(index.parse().ok()?));
        } else if let Some(field) = group("field") {
            steps.push(Step::Select {
                pointer: field.replace('.', "/"),
                value: group("value")?.into(),
                is_equal: group("op")? == "==",
            });
        }
        text = &text[found.get(0)?.end()..];
    }
    Some(steps)
}

/// Whether `value` itself is what the steps name. Notes a loop over something that is no collection.
fn remove(value: &mut Value, steps: &[Step], cannot_loop: &mut bool) -> bool {
    let Some((step, rest)) = steps.split_first() else {
        return true;
    };
    let mut goes = |child: &mut Value| remove(child, rest, cannot_loop);
    match (step, value) {
        (
            Step::Select {
                pointer,
                value: wanted,
                is_equal,
            },
            value,
        ) => {
            let is_same = value.pointer(pointer).is_some_and(|it| it == wanted);
            return is_same == *is_equal && goes(value);
        }
        (Step::Key(key), Value::Object(fields)) if fields.contains_key(key) => {
            fields.retain(|own, child| own != key || !goes(child));
        }
        (Step::Index(index), Value::Array(items)) if *index < items.len() => {
            if goes(&mut items[*index]) {
                items.remove(*index);
            }
        }
        (Step::Each { .. }, Value::Object(fields)) => fields.retain(|_, child| !goes(child)),
        (Step::Each { .. }, Value::Array(items)) => items.retain_mut(|child| !goes(child)),
        (Step::Each { is_optional }, _) => *cannot_loop |= !is_optional,
        _ => drop(goes(&mut Value::Null)),
    }
    false
}

/// The agent takes all after the last dot for a key, and passes over a path that it cannot use.
fn by_json_path(object: &mut Value, path: &str) -> Option<PathFault> {
    let (parent, key) = path.strip_prefix('$').unwrap_or(path).rsplit_once('.')?;
    if !path.starts_with(['.', '$', '[']) || parent.ends_with('\\') || key.ends_with(']') {
        return None;
    }
    let Some(mut steps) = steps(parent) else {
        return Some(PathFault::Unread(path.into()));
    };
    steps.push(Step::Key(key.into()));
    remove(object, &steps, &mut false);
    None
}

fn by_pointer(object: &mut Value, pointer: &str) {
    let from_slash = pointer.find('/').map(|start| &pointer[start..]);
    let Some((parent, last)) = from_slash.and_then(|it| it.rsplit_once('/')) else {
        return;
    };
    if let Some(parent) = object.pointer_mut(parent) {
        let step = match last.parse() {
            Ok(index) if parent.is_array() => Step::Index(index),
            _ => Step::Key(last.replace("~1", "/").replace("~0", "~")),
        };
        remove(parent, &[step], &mut false);
    }
}

fn by_jq(object: &mut Value, expression: &str) -> Option<PathFault> {
    let mut fails = is_no_jq(expression.trim());
    if !fails {
        let paths: Option<Vec<_>> = expression.split(',').map(steps).collect();
        // A pipe after a comma applies to the paths on both sides of it.
        let is_mixed = expression.contains(',') && expression.contains('|');
        let Some(paths) = paths.filter(|_| !is_mixed) else {
            return Some(PathFault::Unread(expression.into()));
        };
        for steps in paths {
            remove(object, &steps, &mut fails);
        }
    }
    fails.then(|| PathFault::Fails(expression.into()))
}

/// The mistakes of someone who writes JSONPath, a pointer or a bare key in place of jq.
fn is_no_jq(expression: &str) -> bool {
    let unescaped = expression.replace("\\\\", "").replace("\\\"", "");
    let code: String = unescaped.split('"').step_by(2).collect();
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let (word, rest) = code.split_at(code.find(|c| !is_word(c)).unwrap_or(code.len()));
    let is_unknown_word =
        !word.is_empty() && !rest.starts_with('(') && !crate::words::lists(JQ_WORDS, word);
    let is_arithmetic = code.contains(['/', '-']) && !code.contains(['(', '[', ' ']);
    let is_open = |(open, close)| code.matches(open).count() != code.matches(close).count();
    code.is_empty()
        || is_unknown_word
        || is_arithmetic
        || code.starts_with(['$', '/', '{'])
        || ["'", "\\", "[*]", "[?"].iter().any(|it| code.contains(it))
        || unescaped.matches('"').count() % 2 == 1
        || [('(', ')'), ('[', ']')].into_iter().any(is_open)
}
