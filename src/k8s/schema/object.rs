//! A whole object against its kind's table.

use std::collections::HashSet;

use serde_json::Value;

use super::{Conform, Consequence, Fault, Issue, Table, Version, metadata};
use crate::k8s::{FieldPath, Object};
use crate::problem::Problem;

/// A spec as the API server would store it, and what is wrong with its object as it was written.
pub struct ConformedSpec {
    pub value: Value,
    pub issues: Vec<Issue>,
    /// Whether it comes straight from a hub, which has thus accepted it.
    pub is_stored: bool,
    /// How it was conformed, for values that are compared with it.
    pub conform: Conform,
    unknown_fields: HashSet<FieldPath>,
}

impl ConformedSpec {
    pub fn new(object: &Object, table: &'static Table, version: Version) -> Result<Self, Problem> {
        Self::served_as(object, table, version, object.kind.versions)
    }

    /// `served` are the API versions in which the kind may be written.
    pub fn served_as(
        object: &Object,
        table: &'static Table,
        version: Version,
        served: &[&str],
    ) -> Result<Self, Problem> {
        let written = object.written_spec();
        let is_stored = object.stored && written.is_none();
        let conform = Conform {
            version,
            keeps_unknown: is_stored,
        };
        let (path, root) = (FieldPath::from("spec"), table.root());
        let mut issues = metadata::of_object(object, root.map(|root| &root.of), served);
        if is_stored {
            issues.retain(|issue| issue.fault.is_unknown());
        }
        let mut value: Value = object.decode_spec()?;
        let of_spec = conform.apply(table, &mut value, &path);
        match written {
            Some(mut written) => {
                issues.extend(of_overlay(
                    conform.apply(table, &mut written, &path),
                    of_spec,
                ));
            }
            None if object.spec.is_some() || is_stored => issues.extend(of_spec),
            None if root.is_some_and(|root| root.is_required) => {
                issues.push(Issue::new(path, Fault::Missing));
            }
            None => issues.extend(of_spec.into_iter().map(without_spec)),
        }
        let unknown = issues.iter().filter(|issue| issue.fault.is_unknown());
        Ok(Self {
            unknown_fields: unknown.map(|issue| issue.path.clone()).collect(),
            value,
            issues,
            is_stored,
            conform,
        })
    }

    /// Whether the path is that of an unknown field, or lies inside one.
    pub fn is_in_unknown_field(&self, path: &FieldPath) -> bool {
        let mut outer = (1..=path.segments().len())
            .map(|length| path.segments()[..length].iter().cloned().collect());
        outer.any(|outer: FieldPath| self.unknown_fields.contains(&outer))
    }

    /// A value that cannot be read at all, so that any plan would rest on a guess.
    pub fn unreadable(&self, object: &Object) -> Option<Problem> {
        self.issues.iter().find_map(|Issue { path, fault, .. }| {
            let wanted = match fault {
                Fault::WrongType { wanted, .. } => wanted,
                Fault::Overflow(_) => "under 292 years",
                _ => return None,
            };
            let message = format!("{}: {path} must be {wanted}", object.title());
            let hint = "Correct it. `mwrs check` lists every error, and what the hub does with it.";
            Some(Problem::new(message, hint).at(object.origin_at(path)))
        })
    }

    /// The first field for which the API server would refuse it. A lenient client does not help there.
    pub fn refused_field(&self) -> Option<&FieldPath> {
        let refused = self.issues.iter().find(|issue| issue.fault.refuses());
        refused.filter(|_| !self.is_stored).map(|issue| &issue.path)
    }
}

/// A file that is laid over an object need not repeat what is required. Nor does it answer for
/// what only the object under it has.
fn of_overlay(mut of_file: Vec<Issue>, of_merged: Vec<Issue>) -> Vec<Issue> {
    let doubted: HashSet<FieldPath> = of_file
        .extract_if(.., |issue| issue.fault.is_of_the_whole())
        .map(|issue| issue.path)
        .collect();
    let remains = |issue: &Issue| issue.fault.is_of_the_whole() && doubted.contains(&issue.path);
    of_merged
        .into_iter()
        .filter(remains)
        .chain(of_file)
        .collect()
}

/// What a spec requires, the API server does not ask of an object that has none.
fn without_spec(issue: Issue) -> Issue {
    let fix = format!("Write a spec, with {}.", issue.path.last_field());
    let fault = Fault::broken(
        "is missing, because there is no spec",
        fix,
        Consequence::Idle,
    );
    Issue { fault, ..issue }
}
