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
    pub status: EvictionStatus,
    /// The controller's message, if it has refused the eviction.
    pub refusal: String,
    created: Timestamp,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EvictionStatus {
    Pending,
    Refused,
    Finished,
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
        let status = match executed {
            Some(executed) if executed.is_false() => EvictionStatus::Refused,
            None if !is_invalid => EvictionStatus::Pending,
            _ => EvictionStatus::Finished,
        };
        let created = metadata.creation_timestamp.unwrap_or(Timestamp::MAX);
        evictions.push(StoredEviction {
            object,
            placement: spec.placement_name,
            cluster: spec.cluster_name,
            status,
            refusal: executed.map(|it| it.message.clone()).unwrap_or_default(),
            created,
        });
    }
    evictions.sort_by_key(|eviction| eviction.created);
    Ok(evictions)
}
