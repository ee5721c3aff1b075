//! `unknown-field` and `invalid-value`: what the schema says of a spec.

use super::{Assessment, ref_path};
use crate::controllers::ocm::engine::Obstacle;
use crate::controllers::ocm::rollout::LoadedReplicaSet;
use crate::controllers::ocm::vocabulary::Code;
use crate::k8s::schema::{self, ConformedSpec, Consequence, Fault, Issue, Meant, Type};
use crate::k8s::{FieldPath, Object};
use crate::report::{Finding, Fix};

/// The bad value that an obstacle comes of, if the ManifestWorkReplicaSet has one.
pub fn behind<'r>(rollout: &'r LoadedReplicaSet<'_>, obstacle: &Obstacle) -> Option<&'r Issue> {
    let spec = &rollout.set.spec;
    let mut bad_values = spec
        .issues
        .iter()
        .filter(|issue| issue.fault.consequence().is_some() && !is_latent(spec, issue));
    match obstacle {
        Obstacle::ControllerDown => {
            bad_values.find(|issue| issue.fault.consequence() == Some(Consequence::StopsController))
        }
        Obstacle::NoRefs => {
            bad_values.find(|issue| issue.path.is_within(&"spec.placementRefs".into()))
        }
        Obstacle::RefSkipped(id) => {
            let kind = ref_path(*id).join("rolloutStrategy.type");
            let settings = ["maxFailures", "progressDeadline", "maxConcurrency"]
                .map(|key| rollout.setting(*id, key));
            bad_values.find(|issue| issue.path == kind || settings.contains(&issue.path))
        }
        _ => None,
    }
}

pub fn of_issue(rollout: &LoadedReplicaSet<'_>, issue: &Issue) -> Finding {
    finding(&rollout.set.object, &rollout.set.spec, issue)
}

/// Those that no stall has told of.
pub fn invalid_values(rollout: &LoadedReplicaSet<'_>, state: &Assessment<'_>) -> Vec<Finding> {
    let told: Vec<&Issue> = state
        .stalls
        .iter()
        .filter_map(|stall| behind(rollout, &stall.kind))
        .collect();
    let is_untold = |issue: &Issue| !told.iter().any(|told| std::ptr::eq(*told, issue));
    findings(&rollout.set.object, &rollout.set.spec, |issue| {
        issue.fault.consequence().is_some() && is_untold(issue)
    })
}

pub fn unknown_fields(rollout: &LoadedReplicaSet<'_>) -> Vec<Finding> {
    findings(&rollout.set.object, &rollout.set.spec, |issue| {
        issue.fault.consequence().is_none()
    })
}

pub fn findings(
    object: &Object,
    spec: &ConformedSpec,
    is_wanted: impl Fn(&Issue) -> bool,
) -> Vec<Finding> {
    let outside = schema::outside_spec(object);
    // A hub that stores a field knows it, whatever release it was taken for.
    let is_harmless = |issue: &Issue| spec.is_stored && matches!(issue.fault, Fault::TooNew(_));
    let issues = outside
        .iter()
        .chain(&spec.issues)
        .filter(|issue| is_wanted(issue) && !is_harmless(issue));
    issues.map(|issue| finding(object, spec, issue)).collect()
}

/// A misnamed field is checked as the one that was meant, so that one run shows everything.
fn is_latent(spec: &ConformedSpec, issue: &Issue) -> bool {
    let is_unknown = |issue: &Issue| matches!(issue.fault, Fault::Unknown(_));
    !is_unknown(issue) && spec.is_in_unknown_field(&issue.path)
}

fn finding(object: &Object, spec: &ConformedSpec, issue: &Issue) -> Finding {
    let Issue { path, fault } = issue;
    let invalid = |message: String, fix: Fix| Finding::error(Code::InvalidValue, message, fix);
    let mut finding = match fault {
        Fault::Unknown(meant) if spec.is_stored => unknown_to_mwrs(path, meant.as_ref()),
        Fault::Unknown(meant) => unknown(path, meant.as_ref()),
        Fault::TooNew(since) => {
            let release = spec.conform.version;
            let message = format!(
                "{path} needs OCM {since}. On {release}, kubectl refuses the object and lenient clients drop the field."
            );
            Finding::error(
                Code::UnknownField,
                message,
                "Remove it, or upgrade the hub.",
            )
        }
        Fault::Missing => invalid(
            format!("{path} is required: the API server refuses the object."),
            Fix::Set(path.clone()),
        ),
        Fault::Overflow(what) => invalid(
            format!("{path} is over 292 years. {}", consequence(*what)),
            "Shorten it.".into(),
        ),
        Fault::WrongType(wanted) => {
            let quote = match wanted {
                Type::Text(_) => {
                    " Quote it if YAML reads it as a number or a boolean; a duration needs a unit."
                }
                _ => "",
            };
            invalid(
                format!("{path} has the wrong type: the API server refuses the object."),
                format!("Make it {wanted}.{quote}").into(),
            )
        }
        Fault::Invalid {
            value,
            wanted,
            consequence: what,
        } => invalid(
            format!("{path} is {value}. {}", consequence(*what)),
            format!("Write {wanted}.").into(),
        )
        .particular_to(value),
    };
    if is_latent(spec, issue) {
        finding
            .message
            .insert_str(0, "Once the name is mended, this remains: ");
    }
    finding.at(object, path)
}

/// The hub has accepted it, so unless it looks like a slip of the hand, the hub is newer.
fn unknown_to_mwrs(path: &FieldPath, meant: Option<&Meant>) -> Finding {
    let (fact, fix) = match meant {
        None => (
            format!("The hub stores {path}, which mwrs does not know."),
            "Upgrade mwrs.".into(),
        ),
        Some(meant) => (
            format!("{path} is not a field that mwrs knows. Did you mean {meant}?"),
            format!("If it was edited in by hand, write {meant}."),
        ),
    };
    Finding::note(
        Code::UnknownField,
        format!("{fact} The plan takes no account of it."),
        fix,
    )
}

fn unknown(path: &FieldPath, meant: Option<&Meant>) -> Finding {
    let (guess, fix) = match meant {
        Some(meant) => (
            format!(" Did you mean {meant}?"),
            Fix::Rename(path.clone(), meant.clone()),
        ),
        None => (String::new(), Fix::Remove(path.clone())),
    };
    let effect = if_dropped(meant.map_or("", Meant::name), path);
    let message = format!(
        "{path} is not a field.{guess} kubectl refuses the object; lenient clients drop the field, {effect}."
    );
    Finding::error(Code::UnknownField, message, fix)
}

pub fn consequence(consequence: Consequence) -> &'static str {
    match consequence {
        Consequence::Refused => "The API server refuses the object.",
        Consequence::SkipsEntry => {
            "The API server accepts that, but the controller then skips this placementRef, and can report PlacementRolledOut: Complete with nothing deployed."
        }
        Consequence::StopsController => {
            "The API server accepts that, but once it is stored the controller stops for every ManifestWorkReplicaSet on the hub."
        }
        Consequence::SelectsNothing => {
            "The API server accepts that, but the Placement then selects no cluster, and its works are deleted."
        }
    }
}

/// What the object means without the field that was meant.
fn if_dropped(meant: &str, path: &FieldPath) -> &'static str {
    match meant {
        "type" if path.has_key("rolloutStrategy") => "which leaves type All: every cluster at once",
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
