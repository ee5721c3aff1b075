//! The parameters that a generator gives each Application, and the plain `{{ }}` that read them.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::controller::delivery::Place;
use crate::engine::Revision;

/// Holds a digest of the values that are not kept.
pub const REST: &str = "mwrs/rest";
/// A cluster's address is not always known, so the parameter `server` is this and its name.
pub const SERVER_OF: &str = "mwrs-cluster:";

#[derive(Clone, Default)]
pub struct Parameters {
    /// Nested values have dotted names.
    pub values: BTreeMap<String, String>,
    /// The cluster that it is about, if its generator gives clusters.
    pub place: Option<Place>,
    /// Stands for any number of Applications, which stay the same while this does.
    pub unknown: Option<Revision>,
    /// Changes with whatever else goes into the Application.
    pub content: Vec<String>,
    /// The template of its generator, which overrides the set's.
    pub template: Option<Value>,
}

impl Parameters {
    pub fn unknown(identity: &impl std::hash::Hash) -> Self {
        Self {
            unknown: Some(Revision::of(identity)),
            ..Self::default()
        }
    }

    pub fn set(&mut self, name: &str, value: &str) {
        match name {
            REST => self.content.push(value.into()),
            _ => drop(self.values.insert(name.into(), value.into())),
        }
    }

    /// The values of `other` win.
    pub fn join(&self, other: &Self) -> Self {
        let mut both = self.clone();
        both.values.extend(other.values.clone());
        both.place = both.place.or_else(|| other.place.clone());
        both.template = both.template.or_else(|| other.template.clone());
        both.content.extend(other.content.iter().cloned());
        if other.unknown.is_some() {
            both.unknown = Some(Revision::of(&(self.unknown, other.unknown)));
        }
        both
    }

    /// What is more than a parameter's name stays in braces.
    pub fn render(&self, template: &str) -> String {
        let mut parts = template.split("{{");
        let mut text = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (action, rest) = part.split_once("}}").unwrap_or((part, ""));
            let name = action.trim_matches([' ', '-']).trim_start_matches('.');
            let name = if name == "path.path" { "path" } else { name };
            match self.values.get(name) {
                Some(value) => text += value,
                None => text += &format!("{{{{{name}}}}}"),
            }
            text += rest;
        }
        text
    }

    /// The values that any of these names read.
    pub fn read_by(&self, names: &BTreeSet<String>) -> Vec<(&String, &String)> {
        self.values
            .iter()
            .filter(|(name, _)| is_among(name, names))
            .collect()
    }
}

/// Every dotted word inside `{{ }}`.
pub fn names_in(text: &str) -> BTreeSet<String> {
    let actions = text
        .split("{{")
        .skip(1)
        .filter_map(|it| Some(it.split_once("}}")?.0));
    let is_part = |c: char| c.is_alphanumeric() || "._-/[]".contains(c);
    let words = actions.flat_map(|action| action.split(|c| !is_part(c)));
    let names = words.map(|word| word.trim_matches(['.', '-']));
    names.filter(|it| !it.is_empty()).map(Into::into).collect()
}

/// Whether the parameter, or a map that holds it, is named.
pub fn is_among(name: &str, names: &BTreeSet<String>) -> bool {
    let mut ends = name.match_indices('.').map(|it| it.0).chain([name.len()]);
    ends.any(|end| names.contains(&name[..end]))
}

pub fn flattened(value: &Value) -> BTreeMap<String, String> {
    let mut all = BTreeMap::new();
    for (key, child) in value.as_object().into_iter().flatten() {
        match child {
            Value::Object(_) => {
                let inner = flattened(child).into_iter();
                all.extend(inner.map(|(name, value)| (format!("{key}.{name}"), value)));
            }
            Value::String(text) => drop(all.insert(key.clone(), text.clone())),
            other => drop(all.insert(key.clone(), other.to_string())),
        }
    }
    all
}
