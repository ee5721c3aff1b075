//! Which API versions of a kind a cluster serves.

use serde_json::Value;

use super::types::{TYPES, Type};
use super::{Flaw, Outcome, is_stand_in, text};
use crate::k8s::group_of;

/// Any other kind in Kubernetes' own groups may be newer than the table.
const REMOVED: [(&str, &str); 2] = [
    ("policy", "PodSecurityPolicy"),
    ("extensions", "PodSecurityPolicy"),
];

/// `None` for a kind that only its cluster knows.
pub fn type_of(manifest: &Value) -> Result<Option<&'static Type>, Flaw> {
    let (version, kind) = (text(&manifest["apiVersion"]), text(&manifest["kind"]));
    if [version, kind]
        .iter()
        .any(|it| it.is_empty() || is_stand_in(it))
    {
        return Ok(None);
    }
    let group = group_of(version);
    // The group of a CRD always has a dot.
    let may_be_custom = group.contains('.');
    let mut served = Vec::new();
    for of in TYPES.values() {
        match of.served.filter(|(_, name)| *name == kind) {
            Some((own, _)) if own == version => return Ok(Some(of)),
            Some((own, _)) if !may_be_custom || group_of(own) == group => served.push(own),
            _ => {}
        }
    }
    let problem = match served.iter().max() {
        Some(newest) => format!("is not one that Kubernetes serves now; a {kind} is {newest}"),
        None if REMOVED.contains(&(group, kind)) => "was removed in Kubernetes 1.25".into(),
        None if may_be_custom => return Ok(None),
        None => "has no such kind".into(),
    };
    Err(Flaw {
        path: "apiVersion".into(),
        problem,
        outcome: Outcome::Refused,
    })
}
