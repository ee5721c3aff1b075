//! Which objects another one names or selects, found by the usual shapes of a reference.

use std::collections::HashMap;

use serde_json::Value;

use crate::k8s::{Object, builtin};

/// What lies under these keys is sent to other clusters, so its references do not mean the hub's objects.
const SHIPPED: [&str; 4] = ["metadata", "policy-templates", "template", "workload"];

/// By kind and name. An empty name stands for any.
#[derive(Default)]
pub struct References<'a>(HashMap<(String, String), Vec<Reference<'a>>>);

struct Reference<'a> {
    holder: &'a Object,
    /// Empty for any.
    namespace: String,
}

impl<'a> References<'a> {
    pub fn of(holders: impl Iterator<Item = &'a Object>) -> Self {
        let mut all = Self::default();
        for holder in holders {
            for (key, value) in holder.content().as_object().into_iter().flatten() {
                all.add(holder, key, value);
            }
        }
        all
    }

    fn add(&mut self, holder: &'a Object, key: &str, value: &Value) {
        // A workload is propagated together with what its pods read.
        let is_pods =
            key == "template" && builtin::scope(holder.group(), holder.kind_name()).is_some();
        if SHIPPED.contains(&key) && !is_pods {
            return;
        }
        if let Value::Array(items) = value {
            return items.iter().for_each(|item| self.add(holder, key, item));
        }
        if let Some(target) = target(key, value) {
            let own = if holder.may_be_anywhere() {
                ""
            } else {
                &holder.namespace
            };
            let namespace = value["namespace"].as_str().unwrap_or(own).to_owned();
            (self.0.entry(target).or_default()).push(Reference { holder, namespace });
        }
        for (key, child) in value.as_object().into_iter().flatten() {
            self.add(holder, key, child);
        }
    }

    /// The objects that may mean `object`.
    pub fn holders_of(&self, object: &Object) -> Vec<&'a Object> {
        let lookup = |name: &str| {
            self.0
                .get(&(object.kind_name().to_owned(), name.to_owned()))
        };
        let found = [&*object.name, "", "*"]
            .into_iter()
            .filter_map(lookup)
            .flatten();
        let is_near = |it: &&Reference<'a>| {
            it.namespace.is_empty()
                || object.namespace.is_empty()
                || object.may_be_in(&it.namespace)
        };
        found.filter(is_near).map(|it| it.holder).collect()
    }
}

/// The kind and the name, if the value under `key` is a reference.
fn target(key: &str, value: &Value) -> Option<(String, String)> {
    let by_key = || {
        let key = key.to_lowercase();
        let means = |kind: &&str| {
            let rest = key.rsplit_once(&kind.to_lowercase()).map(|(_, rest)| rest);
            rest.is_some_and(|rest| ["", "ref", "name", "keyref"].contains(&rest))
        };
        ["ConfigMap", "Secret"].into_iter().find(means)
    };
    let kind = value["kind"].as_str().or_else(by_key)?;
    let any = (key == "resourceSelectors").then_some("");
    let name = value.as_str().or(value["name"].as_str()).or(any)?;
    Some((kind.to_owned(), name.to_owned()))
}
