//! What the scheduler and the controllers read of a Cluster.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::api::kinds;
use super::engine::ClusterHealth;
use crate::k8s::{Condition, Conditions, Object, Store, View};
use crate::problem::Problem;

const KARMADAS_TAINTS: &str = "cluster.karmada.io/";

pub struct Cluster {
    pub health: ClusterHealth,
    pub ready: Option<Condition>,
    pub taint: Option<String>,
}

impl Cluster {
    pub fn all(store: &Store) -> Result<BTreeMap<String, Self>, Problem> {
        store
            .all(&kinds::CLUSTER)
            .map(|object| Ok((object.name.clone(), Self::new(object)?)))
            .collect()
    }

    fn new(object: &Object) -> Result<Self, Problem> {
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        struct ClusterStatus {
            conditions: Conditions,
            api_enablements: Vec<Value>,
        }
        let View::<Value, ClusterStatus> {
            metadata,
            spec,
            status,
        } = object.decode()?;
        let serves = |version: &str, kind: &str| {
            let groups = status
                .api_enablements
                .iter()
                .filter(|group| group["groupVersion"] == version);
            groups
                .filter_map(|group| group["resources"].as_array())
                .flatten()
                .any(|resource| resource["kind"] == kind)
        };
        let taints = spec["taints"].as_array().into_iter().flatten();
        let taints =
            taints.filter(|it| it["effect"] == "NoSchedule" || it["effect"] == "NoExecute");
        let taints: Vec<&str> = taints
            .map(|it| it["key"].as_str().unwrap_or_default())
            .collect();
        let ready = status.conditions.get("Ready");
        let health = ClusterHealth {
            is_deleting: metadata.is_deleting(),
            is_ready: ready.is_some_and(Condition::is_true),
            ready_since: ready.and_then(|ready| ready.last_transition_time),
            is_tainted: !taints.is_empty(),
            is_tainted_by_hand: taints.iter().any(|key| !key.starts_with(KARMADAS_TAINTS)),
            has_service_api: serves("v1", "Service"),
            lacks_endpoint_slice: !serves("discovery.k8s.io/v1", "EndpointSlice")
                && status.conditions.is_true("CompleteAPIEnablements"),
        };
        Ok(Self {
            health,
            ready: ready.cloned(),
            taint: taints.first().map(|key| (*key).to_owned()),
        })
    }
}
