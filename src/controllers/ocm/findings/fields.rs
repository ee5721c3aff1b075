//! `unknown-field` and `invalid-value`: what the schema says of a spec.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::controllers::ocm::Release;
use crate::controllers::ocm::replica_set::Checked;
use crate::controllers::ocm::schema::{Effect, Fault, Issue};
use crate::controllers::ocm::vocabulary::Code;
use crate::k8s::Object;
use crate::report::Finding;
use crate::words;

const TOP_LEVEL: [&str; 5] = ["apiVersion", "kind", "metadata", "spec", "status"];
const METADATA: [&str; 13] = [
    "name",
    "namespace",
    "labels",
    "annotations",
    "finalizers",
    "ownerReferences",
    "generateName",
    "uid",
    "generation",
    "creationTimestamp",
    "deletionTimestamp",
    "deletionGracePeriodSeconds",
    "managedFields",
];

pub fn findings(object: &Object, spec: &Checked, release: Release) -> Vec<Finding> {
    let outside = outside_spec(object);
    let issues = outside.iter().chain(&spec.issues);
    let is_unknown = |issue: &Issue| matches!(issue.fault, Fault::Unknown(_));
    let misnamed: BTreeSet<&str> = spec
        .issues
        .iter()
        .filter(|i| is_unknown(i))
        .map(|i| i.path.as_str())
        .collect();
    // A misnamed field is checked as the one that was meant, so that one run shows everything.
    let is_latent = |issue: &Issue| {
        let outer = issue
            .path
            .match_indices(['.', '['])
            .map(|(at, _)| &issue.path[..at]);
        !is_unknown(issue)
            && outer
                .chain([issue.path.as_str()])
                .any(|path| misnamed.contains(path))
    };
    let located = |issue: &Issue| {
        let mut finding = finding(issue, spec.is_stored, release)?.at(object, &issue.path);
        if is_latent(issue) {
            finding
                .message
                .insert_str(0, "Once the name is mended, this remains: ");
        }
        Some(finding)
    };
    issues.filter_map(located).collect()
}

/// The hub never sees such an object, so a plan for it would be of a state that cannot arise.
pub fn refusal(object: &Object, spec: &Checked) -> Option<Finding> {
    let path = spec.refused_field()?;
    let message = format!(
        "The API server refuses {} as written, so its rollout is not predicted.",
        object.title()
    );
    Some(
        Finding::incomplete(
            message,
            format!("Correct {path}. Until then the hub keeps what it has."),
        )
        .at(object, path),
    )
}

fn outside_spec(object: &Object) -> Vec<Issue> {
    let head: Value = object.decode_head().unwrap_or_default();
    let mut issues = Vec::new();
    for (prefix, fields, known) in [
        ("", &head, &TOP_LEVEL[..]),
        ("metadata.", &head["metadata"], &METADATA[..]),
    ] {
        let unknown = fields
            .as_object()
            .into_iter()
            .flatten()
            .map(|(key, _)| key)
            .filter(|key| !known.contains(&key.as_str()));
        issues.extend(unknown.map(|key| Issue {
            path: format!("{prefix}{key}"),
            fault: Fault::Unknown(words::closest(key, known.iter().copied()).map(str::to_owned)),
        }));
    }
    let versions: Vec<String> = object
        .kind
        .versions
        .iter()
        .map(|version| format!("{}/{version}", object.kind.group))
        .collect();
    if !object.stored
        && !versions
            .iter()
            .any(|version| head["apiVersion"] == **version)
    {
        let fault = Fault::Invalid {
            value: head["apiVersion"].to_string(),
            wanted: versions.join(" or "),
            effect: Effect::Refused,
        };
        issues.push(Issue {
            path: "apiVersion".into(),
            fault,
        });
    }
    issues
}

fn finding(Issue { path, fault }: &Issue, is_stored: bool, release: Release) -> Option<Finding> {
    let name = path.rsplit('.').next().unwrap_or(path);
    Some(match fault {
        Fault::TooNew(_) if is_stored => return None,
        Fault::TooNew(since) => Finding::error(
            Code::UnknownField,
            format!(
                "{path} needs OCM {since}. On {release}, kubectl refuses the object and lenient clients drop the field."
            ),
            "Remove it, or upgrade the hub.",
        ),
        // The hub has accepted it, so unless it looks like a slip of the hand, the hub is newer.
        Fault::Unknown(None) if is_stored => Finding::note(
            Code::UnknownField,
            format!(
                "The hub stores {path}, which mwrs does not know. The plan takes no account of it."
            ),
            "Upgrade mwrs.",
        ),
        Fault::Unknown(Some(meant)) if is_stored => Finding::note(
            Code::UnknownField,
            format!(
                "{path} is not a field that mwrs knows. Did you mean {meant}? The plan takes no account of it."
            ),
            format!("If it was edited in by hand, write {meant}."),
        ),
        Fault::Unknown(meant) => Finding::error(
            Code::UnknownField,
            format!(
                "{path} is not a field.{} kubectl refuses the object; lenient clients drop the field, {}.",
                meant
                    .as_ref()
                    .map(|meant| format!(" Did you mean {meant}?"))
                    .unwrap_or_default(),
                if_dropped(meant.as_deref().unwrap_or_default(), path)
            ),
            meant.as_ref().map_or_else(
                || format!("Remove {name}."),
                |meant| format!("Write {meant} instead of {name}."),
            ),
        ),
        Fault::Missing => Finding::error(
            Code::InvalidValue,
            format!("{path} is required: the API server refuses the object."),
            format!("Set {name}."),
        ),
        Fault::Overflow(effect) => Finding::error(
            Code::InvalidValue,
            format!("{path} is over 292 years. {}", consequence(*effect)),
            "Shorten it.",
        ),
        Fault::WrongType(wanted) => {
            let quote = if *wanted == "a string" {
                " Quote it if YAML reads it as a number or a boolean; a duration needs a unit."
            } else {
                ""
            };
            let message = format!("{path} has the wrong type: the API server refuses the object.");
            Finding::error(
                Code::InvalidValue,
                message,
                format!("Make it {wanted}.{quote}"),
            )
        }
        Fault::Invalid {
            value,
            wanted,
            effect,
        } => Finding::error(
            Code::InvalidValue,
            format!("{path} is {value}. {}", consequence(*effect)),
            format!("Write {wanted}."),
        ),
    })
}

pub fn consequence(effect: Effect) -> &'static str {
    match effect {
        Effect::Refused => "The API server refuses the object.",
        Effect::SkipsRef => {
            "The API server accepts that, but the controller then skips this placementRef, and can report PlacementRolledOut: Complete with nothing deployed."
        }
        Effect::StopsHub => {
            "The API server accepts that, but once it is stored the controller stops for every ManifestWorkReplicaSet on the hub."
        }
        Effect::SelectsNobody => {
            "The API server accepts that, but the Placement then selects no cluster, and its works are deleted."
        }
    }
}

/// What the object means without the field that was meant.
fn if_dropped(meant: &str, path: &str) -> &'static str {
    let field = meant
        .split(' ')
        .next()
        .and_then(|path| path.rsplit('.').next())
        .unwrap_or_default();
    match field {
        "type" if path.contains("rolloutStrategy") => {
            "which leaves type All: every cluster at once"
        }
        "rolloutStrategy" => "which leaves type All: every cluster at once",
        "maxConcurrency" | "progressive" => "which leaves no limit on concurrency",
        "maxFailures" => "which leaves no failure allowed",
        "progressDeadline" => "which leaves no deadline",
        "minSuccessTime" => "which leaves no soak",
        "mandatoryDecisionGroups" => "so that no group goes first",
        "manifestConfigs" | "conditionRules" => "which leaves no health rule",
        "deleteOption" | "propagationPolicy" => "so that the workload is deleted with its work",
        "decisionStrategy" | "groupStrategy" | "decisionGroups" => "which leaves no named groups",
        "predicates"
        | "requiredClusterSelector"
        | "labelSelector"
        | "claimSelector"
        | "celSelector"
        | "matchLabels"
        | "matchExpressions"
        | "clusterSets"
        | "numberOfClusters" => "so that more clusters are selected than you meant",
        "tolerations" => "so that tainted clusters are left out",
        _ => "so that it has no effect",
    }
}
