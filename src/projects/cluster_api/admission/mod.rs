//! What the API server and the webhook refuse in a Cluster.

pub mod class;
mod update;

use serde_json::Value;

use super::api::fields::{class_of, list};
use super::api::kinds;
use crate::controller::admission::{Request, items};
use crate::controller::{Admission, Context};
use crate::k8s::schema::Change::{Check, Mistaken, Rule};
use crate::k8s::schema::Consequence::{Refused, RefusedByWebhook};
use crate::k8s::schema::{Amendment, Fault, Issue, Table, choice, repeats};
use crate::k8s::{FieldPath, Object};
use crate::words;

/// Cluster API sets these on a Machine itself.
const OWN_CONDITIONS: [&str; 5] = [
    "Ready",
    "Available",
    "HealthCheckSucceeded",
    "OwnerRemediated",
    "ExternallyRemediated",
];

// A `Mistaken` key is looked for only where it is unknown, so each holds for one version.
const AMENDMENTS: &[Amendment] = &[
    ("topology.version", Check(semantic_version)),
    (
        "unhealthyMachineConditions[].type",
        Check(machine_condition),
    ),
    ("machineDeployments", Rule(distinct_names)),
    ("machinePools", Rule(distinct_names)),
    (
        "topology",
        Mistaken("class", "In v1beta2, write it as name under classRef."),
    ),
    (
        "topology",
        Mistaken(
            "classNamespace",
            "In v1beta2, write it as namespace under classRef.",
        ),
    ),
    (
        "topology",
        Mistaken(
            "classRef",
            "In v1beta1, write its name as class, and its namespace as classNamespace.",
        ),
    ),
];

static CLUSTER: [(&str, Table); 2] = [
    (
        "v1beta2",
        Table::new(include_str!("cluster.v1beta2.txt"), AMENDMENTS),
    ),
    (
        "v1beta1",
        Table::new(include_str!("cluster.v1beta1.txt"), AMENDMENTS),
    ),
];

pub fn admit(cx: &Context<'_>, object: &Object) -> Admission {
    let mut admission = Request::new(cx, object, &CLUSTER).admit(|spec| {
        let Some(topology) = spec.get("topology") else {
            return Vec::new();
        };
        let mut issues = Vec::from_iter(concurrency(object));
        if let Some(class) = class(cx, object) {
            issues.extend(unlisted_version(topology, &class));
            issues.extend(unknown_classes(topology, &class));
        }
        issues
    });
    update::check(cx, object, &mut admission);
    if let Some((_, of_class)) = class::refusal(cx, object) {
        admission.refused_updates.extend(of_class.refused_updates);
    }
    admission
}

fn class(cx: &Context<'_>, object: &Object) -> Option<Value> {
    let cluster: Value = object.decode().ok()?;
    let (namespace, name) = class_of(&cluster, &object.namespace);
    cx.store.get(&kinds::CLASS, namespace, name)?.decode().ok()
}

fn concurrency(cluster: &Object) -> Option<Issue> {
    let text = cluster
        .meta()
        .ok()?
        .annotations
        .remove(kinds::CONCURRENCY)?;
    if text.parse::<i64>().is_ok_and(|number| number >= 1) {
        return None;
    }
    let fault = Fault::invalid_text(
        &text,
        "an integer of 1 or more, in quotes",
        RefusedByWebhook,
    );
    let path = FieldPath::from("metadata.annotations").key(kinds::CONCURRENCY);
    Some(Issue::new(path, fault))
}

fn unlisted_version(topology: &Value, class: &Value) -> Option<Issue> {
    let listed = list(class, "/spec/kubernetesVersions").filter_map(Value::as_str);
    let listed: Vec<&str> = listed.collect();
    let version = topology["version"].as_str()?;
    let is_same = |other: &&str| other.trim_start_matches('v') == version.trim_start_matches('v');
    if listed.is_empty() || listed.iter().any(is_same) {
        return None;
    }
    let wanted = format!(
        "a version that the ClusterClass lists: {}",
        words::list(&listed, 10)
    );
    let fault = Fault::invalid_text(version, wanted, RefusedByWebhook);
    Some(Issue::new("spec.topology.version", fault))
}

fn unknown_classes(topology: &Value, class: &Value) -> Vec<Issue> {
    let mut issues = Vec::new();
    // A class that says nothing of workers may be only an excerpt.
    if class["spec"].get("workers").is_none() {
        return issues;
    }
    for group in ["machineDeployments", "machinePools"] {
        let defined = class["spec"]["workers"][group]
            .as_array()
            .into_iter()
            .flatten();
        let defined: Vec<&str> = defined
            .filter_map(|worker| worker["class"].as_str())
            .collect();
        let path = FieldPath::from("spec.topology.workers").key(group);
        for (worker, path) in items(&topology["workers"][group], path) {
            let near = worker["class"]
                .as_str()
                .and_then(|name| choice(name, &defined));
            let wanted = match near {
                None => continue,
                Some(_) if defined.is_empty() => {
                    format!("a class, after you add one to the ClusterClass under workers.{group}")
                }
                Some(near) => format!("a class of the ClusterClass: {near}"),
            };
            let fault = Fault::invalid(&worker["class"], wanted, RefusedByWebhook);
            issues.push(Issue::new(path.key("class"), fault));
        }
    }
    issues
}

/// The webhook adds a missing `v`.
fn semantic_version(value: &Value) -> Option<Fault> {
    let text = value.as_str()?;
    let rest = text.strip_prefix('v').unwrap_or(text);
    let (core, suffix) = rest.split_at(rest.find(['-', '+']).unwrap_or(rest.len()));
    let is_number = |part: &str| {
        part.parse::<u64>()
            .is_ok_and(|number| number.to_string() == part)
    };
    let is_identifier = |part: &str| {
        !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
    };
    let is_full = core.split('.').count() == 3
        && core.split('.').all(is_number)
        && suffix
            .get(1..)
            .is_none_or(|rest| rest.split(['.', '+']).all(is_identifier));
    let consequence = if text.is_empty() {
        Refused
    } else {
        RefusedByWebhook
    };
    (!is_full).then(|| Fault::invalid(value, "a full version, such as v1.33.4", consequence))
}

fn machine_condition(value: &Value) -> Option<Fault> {
    let wanted = format!("a condition other than {}", OWN_CONDITIONS.join(", "));
    OWN_CONDITIONS
        .contains(&value.as_str()?)
        .then(|| Fault::invalid(value, wanted, Refused))
}

fn distinct_names(workers: &Value, path: &FieldPath) -> Vec<Issue> {
    let workers = workers.as_array().map_or(&[][..], Vec::as_slice);
    repeats(workers, &["name"], path, RefusedByWebhook)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_are_sound() {
        crate::controller::admission::assert_sound(&[&CLUSTER]);
    }

    #[test]
    fn a_version_needs_all_three_numbers() {
        for text in ["v1.33.4", "1.33.4", "v1.33.4+rke2r1", "v1.34.0-rc.1+a.2"] {
            assert!(semantic_version(&text.into()).is_none(), "{text}");
        }
        for text in ["v1.33", "v1.33.x", "v1.033.4", "v1.33.4-", "latest", ""] {
            assert!(semantic_version(&text.into()).is_some(), "{text}");
        }
    }
}
