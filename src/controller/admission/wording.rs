//! `unknown-field` and `invalid-value`: what the schema says of an object.

use serde_json::Map;

use super::loss;
use crate::k8s::schema::{
    ConformedSpec, Consequence, Correction, Fault, Issue, Meant, Node, Shape, Version,
};
use crate::k8s::{FieldPath, Object};
use crate::report::{Code, Finding, Fix, Operation, Patch};
use crate::words;

const DROPPED: &str =
    "kubectl rejects the object; clients without strict validation drop the field";
const MOST_FIELDS_NAMED: usize = 12;

pub fn findings(
    object: &Object,
    spec: &ConformedSpec,
    is_wanted: impl Fn(&Issue) -> bool,
) -> Vec<Finding> {
    // A hub that stores a field knows it, whatever release it was taken for and whatever is in it.
    let is_harmless = |issue: &Issue| {
        spec.is_stored && (matches!(issue.fault, Fault::TooNew(_)) || is_latent(spec, issue))
    };
    let issues = spec.issues.iter();
    issues
        .filter(|issue| is_wanted(issue) && !is_harmless(issue))
        .map(|issue| finding(object, spec, issue))
        .collect()
}

/// A misnamed field is checked as the one that was meant, so that one run shows everything.
pub fn is_latent(spec: &ConformedSpec, issue: &Issue) -> bool {
    !issue.fault.is_unknown() && spec.is_in_unknown_field(&issue.path)
}

pub fn finding(object: &Object, spec: &ConformedSpec, issue: &Issue) -> Finding {
    let Issue { path, fault, .. } = issue;
    let invalid = |message: String, fix: Fix| Finding::error(Code::INVALID_VALUE, message, fix);
    let mut finding = match fault {
        Fault::Unknown { meant, .. } if spec.is_stored => unknown_to_mwrs(path, meant.as_ref()),
        Fault::Unknown { meant, known } => unknown(object, path, meant.as_ref(), known),
        Fault::UnknownInSecret => Finding::error(
            Code::UNKNOWN_FIELD,
            format!(
                "{path} has a key that is not a field (not shown, as this may be a Secret). {DROPPED}."
            ),
            "Correct its spelling, or move it: a Secret's own data belongs under data or stringData, at the same level as metadata.",
        ),
        Fault::TooNew(since) => too_new(path, *since, spec.conform.version),
        Fault::Missing => invalid(
            format!("{path} is required: the API server rejects the object."),
            missing(object, path),
        ),
        Fault::Overflow(what) => invalid(
            format!("{path} is over 292 years. {}", consequence(*what)),
            "Shorten it.".into(),
        ),
        Fault::WrongType(wanted) => invalid(
            format!("{path} has the wrong type: the API server rejects the object."),
            retype(wanted),
        ),
        Fault::Invalid {
            value,
            wanted,
            consequence: what,
        } => invalid(
            format!("{path} is {value}. {}", consequence(*what)),
            format!("Write {wanted}.").into(),
        )
        .particular_to(value),
        Fault::Repeated(what) => invalid(
            format!("{path} repeats an earlier item. {}", consequence(*what)),
            Fix::Remove(path.clone()),
        ),
        Fault::Broken {
            how,
            fix,
            consequence: what,
        } => invalid(
            format!("{path} {how}. {}", consequence(*what)),
            fix.as_str().into(),
        )
        .particular_to(how),
    };
    if is_latent(spec, issue) {
        finding
            .message
            .insert_str(0, "After the name is fixed, this problem remains: ");
    } else if let Some(correction) = &issue.correction {
        finding = finding.edits(edits(path, correction));
    }
    finding.at(object, path)
}

fn edits(path: &FieldPath, correction: &Correction) -> Vec<Patch> {
    match correction.clone() {
        Correction::Value(value) => vec![Patch::replace(path.clone(), value)],
        Correction::Move { to, new_parent } => {
            let parent = new_parent.map(|parent| Patch::add(parent, Map::new()));
            let moved = Patch::new(to, Operation::Move { from: path.clone() });
            parent.into_iter().chain([moved]).collect()
        }
    }
}

fn missing(object: &Object, path: &FieldPath) -> Fix {
    if *path == "spec".into() && object.kind.name == "Placement" {
        return "Set spec. An empty one selects every cluster of the sets that are bound.".into();
    }
    Fix::Set(path.clone())
}

fn retype(wanted: &Node) -> Fix {
    let quote = match wanted.shape {
        Shape::Text => {
            " Quote it if YAML reads it as a number or a boolean; a duration needs a unit."
        }
        _ => "",
    };
    format!("Make it {wanted}.{quote}").into()
}

fn too_new(path: &FieldPath, since: Version, release: Version) -> Finding {
    // One number stands for every release before 1.0, and for vendors' builds that lag as they do.
    let message = if release.major == 0 {
        format!("{path} is not a field in this hub's release. {DROPPED}.")
    } else {
        format!(
            "{path} needs OCM {since}. On {release}, kubectl rejects the object and clients without strict validation drop the field."
        )
    };
    let loss = loss::if_dropped(&path.last_field().to_string(), path);
    let fix = format!(
        "Upgrade the hub. Until then the object is accepted only without the field, {}.",
        loss.unwrap_or("so that it has no effect")
    );
    Finding::error(Code::UNKNOWN_FIELD, message, fix)
}

/// The hub has accepted it, so unless it looks like a slip of the hand, the hub is newer.
fn unknown_to_mwrs(path: &FieldPath, meant: Option<&Meant>) -> Finding {
    let (fact, fix) = match meant.filter(|meant| meant.name().is_some()) {
        None => (
            format!("The hub stores {path}, which mwrs does not know."),
            "Upgrade mwrs.".into(),
        ),
        Some(meant) => (
            format!("{path} is not a field that mwrs knows. Did you mean {meant}?"),
            format!("If it was added by hand, write {meant}."),
        ),
    };
    Finding::note(
        Code::UNKNOWN_FIELD,
        format!("{fact} The plan ignores it."),
        fix,
    )
}

fn unknown(object: &Object, path: &FieldPath, meant: Option<&Meant>, known: &[&str]) -> Finding {
    let at_stake = loss::at_stake(object.kind.name, path);
    let (guess, effect) = match meant.map(|meant| (meant, meant.name())) {
        Some((meant @ Meant::Present(_), _)) => (format!(" Did you mean {meant}?"), None),
        Some((meant, Some(name))) => (
            format!(" Did you mean {meant}?"),
            loss::if_dropped(name, path).map(str::to_owned),
        ),
        Some((_, None)) => (String::new(), Some(format!("so that {at_stake}"))),
        None => (String::new(), None),
    };
    let effect = effect.as_deref().unwrap_or("so that it has no effect");
    let fix = match meant {
        Some(meant) => Fix::Rename(path.clone(), meant.clone()),
        None => Fix::Advice(format!(
            "Replace {} with fields that exist here: {}. If you only remove it, {at_stake}.",
            path.last_field(),
            words::list(known, MOST_FIELDS_NAMED)
        )),
    };
    let message = format!("{path} is not a field.{guess} {DROPPED}, {effect}.");
    Finding::error(Code::UNKNOWN_FIELD, message, fix)
}

pub fn consequence(consequence: Consequence) -> &'static str {
    match consequence {
        Consequence::Refused => "The API server rejects the object.",
        Consequence::RefusedByWebhook => "The admission webhook rejects the object.",
        Consequence::SkipsEntry => {
            "The API server accepts that, but the controller then skips this placementRef, and can report PlacementRolledOut: Complete with nothing deployed."
        }
        Consequence::StopsController => {
            "The API server accepts that, but once it is stored the controller stops for every ManifestWorkReplicaSet on the hub."
        }
        Consequence::HaltsAddOn => {
            "The API server accepts that, but then no cluster gets new configs of this add-on, from any Placement. Installs and uninstalls continue."
        }
        Consequence::StopsAddOnManager => {
            "The API server accepts that as v1alpha1, but once it is stored the add-on manager stops for every add-on on the hub."
        }
        Consequence::Undecodable => {
            "The API server accepts that, but the controller then cannot decode the object."
        }
        Consequence::StopsScheduler => {
            "The API server accepts that, but the hub's scheduler then panics on it, and the Placement's decisions stay as they are."
        }
        Consequence::SelectsNothing => {
            "The API server accepts that, but the Placement then selects no cluster, and its ManifestWorks are deleted."
        }
        Consequence::Idle => "The API server accepts that, but nothing is rolled out.",
        Consequence::EmptiesSet => {
            "The API server accepts that, but no cluster can then be selected through this set."
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_release_before_the_first_is_not_given_a_number() {
        let (since, release) = (
            Version { major: 1, minor: 0 },
            Version {
                major: 0,
                minor: 16,
            },
        );
        let finding = too_new(&"spec.conditionRules".into(), since, release);
        assert!(finding.message.contains("this hub's release") && !finding.message.contains("16"));
        assert!(finding.fix.to_string().contains("no health rule"));
    }
}
