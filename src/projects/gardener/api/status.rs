//! What a deployment's own status must say before the rollout counts as done.

use serde::Deserialize;

use super::deployment::Spec;
use crate::k8s::{Conditions, Object, View};
use crate::problem::Problem;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Status {
    pub observed_generation: i64,
    replicas: i64,
    updated_replicas: i64,
    available_replicas: i64,
    pub conditions: Conditions,
}

/// A clause on what the status lacks. No condition tells one rollout from the last, but the counts do.
pub fn lacks(deployment: &Object) -> Result<Option<String>, Problem> {
    let View::<Spec, Status> {
        metadata,
        spec,
        status,
    } = deployment.decode()?;
    if status.observed_generation < metadata.generation {
        return Ok(Some(format!(
            "the controller has not yet observed generation {}",
            metadata.generation
        )));
    }
    let counts = [
        ("replicas", status.replicas),
        ("updatedReplicas", status.updated_replicas),
        ("availableReplicas", status.available_replicas),
    ];
    let mut counts = counts.into_iter();
    let other = counts.find(|(_, count)| *count != i64::from(spec.replicas));
    Ok(other.map(|(field, count)| format!("status.{field} is {count}, not {}", spec.replicas)))
}
