//! Recognises templates that have not been rendered yet.

use serde_json::Value;

use crate::k8s::{FieldPath, Kind, Segment};
use crate::problem::{Origin, Problem, ProblemKind};

pub fn problem(origin: Origin) -> Problem {
    Problem::new(
        "this is a template: render this first",
        "Pass the command that renders it, as in `--render 'helm template .'` or `--render 'envsubst < FILE'`, or pipe its output to `-f -`.",
    )
    .of_kind(ProblemKind::Unrendered)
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

/// The line at which the parser gave up, if a placeholder is there, as in `"{{ include "name" . }}"`.
pub fn at_fault(text: &str, line: usize) -> Option<usize> {
    let content = text.lines().nth(line.checked_sub(1)?)?;
    is_placeholder(content).then_some(line)
}

fn is_placeholder(text: &str) -> bool {
    let between = |open, close| {
        text.split_once(open)
            .is_some_and(|(_, rest): (_, &str)| rest.contains(close))
    };
    between("${", "}") || between("{{", "}}")
}

/// Whether it uses what only Helm provides, so that it cannot be meant for another renderer.
fn is_for_helm(text: &str) -> bool {
    const OBJECTS: [&str; 4] = [".Values.", ".Release.", ".Chart.", ".Capabilities."];
    let mut actions = text
        .split("{{")
        .skip(1)
        .filter_map(|it| it.split("}}").next());
    actions.any(|action| {
        let mut words = action.split([' ', '(', '$', '-']);
        words.any(|word| OBJECTS.iter().any(|object| word.starts_with(object)))
    })
}

/// Whether it is one word with a `${VAR}`, and so no shell command. Flatcar fills in its own on the node.
fn is_for_envsubst(text: &str) -> bool {
    let mut names = text.split("${").skip(1);
    !text.contains(char::is_whitespace)
        && names.any(|name| {
            !["COREOS_", "AFTERBURN_"]
                .iter()
                .any(|own| name.starts_with(own))
        })
}

/// The path of a placeholder in a field that names or selects something.
///
/// Free text, such as a script in a ConfigMap, is left alone: `${VAR}` is at home there.
pub fn in_object(kind: &Kind, value: &Value) -> Option<FieldPath> {
    let innermost_first = find(kind, value, "", &mut Vec::new(), false)?;
    Some(innermost_first.into_iter().rev().collect())
}

/// Inside a manifest, only its name and namespace are looked at.
fn identifies_manifest(parent: &str, key: &str) -> bool {
    matches!(
        (parent, key),
        ("", "metadata") | ("metadata", "name" | "namespace")
    )
}

/// The steps from a placeholder out to `value`, which stands under `key`. `keys` are all that lead to it.
fn find<'v>(
    kind: &Kind,
    value: &'v Value,
    key: &str,
    keys: &mut Vec<&'v str>,
    in_manifest: bool,
) -> Option<Vec<Segment>> {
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
        Value::String(text) => {
            let is_unrendered = is_placeholder(text)
                && (!(kind.is_final_text)(keys) || is_for_helm(text) || is_for_envsubst(text));
            is_unrendered.then(Vec::new)
        }
        Value::Array(items) => items.iter().enumerate().find_map(|(index, item)| {
            let mut steps = find(kind, item, "", keys, in_manifest || key == "manifests")?;
            steps.push(Segment::Index(index));
            Some(steps)
        }),
        Value::Object(fields) => fields
            .iter()
            .filter(|(name, _)| !in_manifest || identifies_manifest(key, name))
            .find_map(|(name, child)| {
                keys.push(name);
                let found = find(kind, child, name, keys, in_manifest);
                keys.pop();
                let mut steps = found?;
                steps.push(Segment::Key(name.as_str().into()));
                Some(steps)
            }),
        _ => None,
    }
}
