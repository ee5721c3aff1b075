//! Hands what an API server makes of an object to the rule that words it.

use serde_json::Map;

use super::{invalid_value, unknown_field, update_refused};
use crate::controller::Admission;
use crate::controller::admission::{Excess, is_latent};
use crate::k8s::schema::{ConformedSpec, Correction, Fault, Issue};
use crate::k8s::{FieldPath, Object};
use crate::report::{Finding, Operation, Patch};

pub fn of_admission(object: &Object, admission: &Admission) -> Vec<Finding> {
    let specs = admission.spec.iter();
    let issues = specs.flat_map(|spec| findings(object, spec, |_| true));
    let updates = admission.refused_updates.iter();
    issues
        .chain(updates.map(update_refused::finding))
        .chain(admission.excess.iter().map(|it| of_excess(object, it)))
        .collect()
}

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

pub fn finding(object: &Object, spec: &ConformedSpec, issue: &Issue) -> Finding {
    let Issue { path, fault, .. } = issue;
    let mut finding = match fault {
        Fault::Unknown { meant, .. } if spec.is_stored => {
            unknown_field::stored(path, meant.as_ref())
        }
        Fault::Unknown { meant, known } => {
            unknown_field::written(object, path, meant.as_ref(), known)
        }
        Fault::UnknownInSecret => unknown_field::in_secret(path),
        Fault::TooNew(since) => unknown_field::too_new(path, *since, spec.conform.version),
        Fault::Missing => invalid_value::missing(object, path),
        Fault::Overflow(what) => invalid_value::overflow(path, *what),
        Fault::WrongType { wanted, wants_text } => {
            invalid_value::wrong_type(path, wanted, *wants_text)
        }
        Fault::Invalid {
            value,
            wanted,
            consequence,
        } => invalid_value::unwanted(path, value, wanted, *consequence),
        Fault::Repeated(what) => invalid_value::repeated(path, *what),
        Fault::Broken {
            how,
            fix,
            consequence,
        } => invalid_value::broken(path, how, fix, *consequence),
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

fn of_excess(object: &Object, Excess { field, most }: &Excess) -> Finding {
    let message = format!("{field} is over {most}, the most that mwrs can plan for.");
    Finding::incomplete(message, "Check the number: the API server accepts it.").at(object, field)
}
