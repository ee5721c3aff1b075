//! ClusterResourcePlacementEvictions, as they are stored.

use std::sync::Arc;

use jiff::Timestamp;
use serde::Deserialize;

use super::api::kinds::EVICTION;
use crate::k8s::{Object, OnlyConditions, Store, View};
use crate::problem::Problem;

#[derive(Clone)]
pub struct StoredEviction<'a> {
    pub object: &'a Arc<Object>,
    pub placement: String,
    pub cluster: String,
    /// Whether the controller has carried it out, or found it invalid.
    pub is_finished: bool,
    /// The controller's message, if it has refused the eviction.
    pub refusal: Option<String>,
    created: Timestamp,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Spec {
    placement_name: String,
    cluster_name: String,
}

/// The oldest first.
pub fn read(store: &Store) -> Result<Vec<StoredEviction<'_>>, Problem> {
    let mut evictions = Vec::new();
    for object in store.all(&EVICTION) {
        let View::<Spec, OnlyConditions> {
            metadata,
            spec,
            status,
        } = object.decode()?;
        let valid = status.conditions.get("Valid");
        let is_invalid = valid.is_some_and(|valid| {
            valid.is_false() && valid.observed_generation == metadata.generation
        });
        let executed = status.conditions.get("Executed");
        let refusal = executed.filter(|it| it.is_false());
        let created = metadata.creation_timestamp.unwrap_or(Timestamp::MAX);
        evictions.push(StoredEviction {
            object,
            placement: spec.placement_name,
            cluster: spec.cluster_name,
            is_finished: executed.map_or(is_invalid, |it| !it.is_false()),
            refusal: refusal.map(|it| it.message.clone()),
            created,
        });
    }
    evictions.sort_by_key(|eviction| eviction.created);
    Ok(evictions)
}
