//! What a Policy's hub templates read on the hub. The hub renders the Policy again when that changes.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};

/// The field of a slim Policy's spec that lists the objects and the cluster labels.
pub const READS: &str = "hubTemplateReads";
/// Stands for any of a cluster's labels and annotations.
pub const ANY_LABEL: &str = "*";

static TEMPLATE: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"(?s)\{\{-?hub(.*?)hub-?\}\}").ok());
/// A quoted text, a bracket or pipe, or a word.
static TOKEN: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r#""[^"]*"|`[^`]*`|[()|]|[^\s()|]+"#).ok());

/// A reference to each object, and the key of each cluster label. An empty name stands for any.
pub fn reads(spec: &Value) -> Vec<Value> {
    let mut texts = Vec::new();
    gather(&spec["policy-templates"], &mut texts);
    // Without a ServiceAccount, a hub template reads only in its Policy's namespace.
    let is_confined = spec["hubTemplateOptions"]["serviceAccountName"].is_null();
    let mut found = Vec::new();
    for template in
        (TEMPLATE.iter()).flat_map(|it| texts.iter().flat_map(|text| it.captures_iter(text)))
    {
        let code = template.get(1).map_or("", |code| code.as_str());
        let tokens = Vec::from_iter(
            TOKEN
                .iter()
                .flat_map(|it| it.find_iter(code))
                .map(|it| it.as_str()),
        );
        for (at, token) in tokens.iter().enumerate() {
            let rest = tokens.get(at + 1..).unwrap_or_default();
            found.extend(read(token, &arguments(rest), is_confined));
        }
    }
    found.sort_by_cached_key(Value::to_string);
    found.dedup();
    found
}

pub fn are_in(value: &Value) -> bool {
    let mut texts = Vec::new();
    gather(value, &mut texts);
    texts
        .iter()
        .any(|text| text.contains("hub}}") || text.contains("hub-}}") || text.contains("{{hub"))
}

fn gather<'v>(value: &'v Value, texts: &mut Vec<&'v str>) {
    match value {
        Value::String(text) if text.contains("hub") => texts.push(text),
        Value::Array(items) => items.iter().for_each(|item| gather(item, texts)),
        Value::Object(fields) => fields.values().for_each(|child| gather(child, texts)),
        _ => {}
    }
}

/// The arguments that the tokens start with. One that is computed is empty.
fn arguments<'t>(tokens: &[&'t str]) -> Vec<&'t str> {
    let (mut found, mut depth) = (Vec::new(), 0_usize);
    for token in tokens {
        match (*token, depth) {
            (")" | "|", 0) => break,
            ("(", _) => depth += 1,
            (")", _) => depth -= 1,
            _ => {}
        }
        if depth == 0 {
            let is_quoted = token.starts_with(['"', '`']);
            found.push(if is_quoted {
                token.trim_matches(['"', '`'])
            } else {
                ""
            });
        }
    }
    found
}

fn read(function: &str, arguments: &[&str], is_confined: bool) -> Option<Value> {
    let argument = |at: usize| arguments.get(at).copied().unwrap_or_default();
    if let Some((_, field)) = function.split_once(".ManagedClusterLabels") {
        let key = field.strip_prefix('.').unwrap_or(argument(0));
        return Some(json!({"clusterLabel": if key.is_empty() { ANY_LABEL } else { key }}));
    }
    let (kind, first) = match function {
        "fromConfigMap" | "copyConfigMapData" => ("ConfigMap", 0),
        "fromSecret" | "copySecretData" => ("Secret", 0),
        "lookup" if argument(1) == "ManagedCluster" => {
            return Some(json!({"clusterLabel": ANY_LABEL}));
        }
        "lookup" => (argument(1), 2),
        _ => return None,
    };
    // A name that is computed can be any, and an empty text would not be kept.
    let name = Some(argument(first + 1))
        .filter(|it| !it.is_empty())
        .unwrap_or("*");
    let mut reference = json!({"kind": kind, "name": name});
    if !is_confined {
        reference["namespace"] = argument(first).into();
    }
    Some(reference)
}
