//! A Cluster's schema, with the rules of the webhook that need only the spec.

use serde_json::Value;

use crate::k8s::FieldPath;
use crate::k8s::schema::Change::{Check, Mistaken, Rule};
use crate::k8s::schema::Consequence::{Refused, RefusedByWebhook};
use crate::k8s::schema::{Amendment, Fault, Issue, Table, repeats};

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

pub static CLUSTER: [(&str, Table); 2] = [
    (
        "v1beta2",
        Table::new(include_str!("cluster.v1beta2.txt"), AMENDMENTS),
    ),
    (
        "v1beta1",
        Table::new(include_str!("cluster.v1beta1.txt"), AMENDMENTS),
    ),
];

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
