//! What the scheduler and the rollout read of a MemberCluster.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;

use crate::k8s::{Conditions, Ignored, Labels, Object, View};
use crate::problem::Problem;

/// How long the scheduler tolerates a missing heartbeat, or an unhealthy agent.
const TOLERANCE: SignedDuration = SignedDuration::from_mins(5);

pub struct Member {
    pub labels: Arc<Labels>,
    pub taints: Vec<Taint>,
    pub is_deleting: bool,
    pub is_eligible: bool,
    pub has_status: bool,
    /// The last heartbeat, if that is too old.
    pub silent_since: Option<Timestamp>,
    /// The member's namespaces, if it reports them.
    namespaces: Option<BTreeMap<String, Ignored>>,
}

/// The MemberClusters, by name.
pub type Members<'a> = BTreeMap<&'a str, Member>;

#[derive(Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Taint {
    pub key: String,
    pub value: String,
    pub effect: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Spec {
    taints: Vec<Taint>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Status {
    agent_status: Vec<Agent>,
    conditions: Conditions,
    namespaces: Option<BTreeMap<String, Ignored>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Agent {
    r#type: String,
    last_received_heartbeat: Option<Timestamp>,
    conditions: Conditions,
}

impl Member {
    pub fn new(object: &Object, now: Timestamp) -> Result<Self, Problem> {
        let view: View<Spec, Option<Status>> = object.decode()?;
        let has_status = view.status.is_some();
        let status = view.status.unwrap_or_default();
        let is_recent = |time: Timestamp| now.duration_since(time) <= TOLERANCE;
        let agent = (status.agent_status.iter()).find(|agent| agent.r#type == "MemberAgent");
        let heartbeat = agent.and_then(|agent| agent.last_received_heartbeat);
        let is_sound = agent.is_some_and(|Agent { conditions, .. }| {
            conditions.is_true("Joined")
                && conditions.get("Healthy").is_some_and(|healthy| {
                    healthy.is_true() || healthy.last_transition_time.is_some_and(is_recent)
                })
        });
        let is_deleting = view.metadata.is_deleting();
        let collects = status.conditions.get("NamespaceCollectionSucceeded");
        Ok(Self {
            labels: object.labels.clone(),
            taints: view.spec.taints,
            is_deleting,
            is_eligible: !is_deleting && is_sound && heartbeat.is_some_and(is_recent),
            has_status,
            silent_since: heartbeat.filter(|time| !is_recent(*time)),
            namespaces: collects.map(|_| status.namespaces.unwrap_or_default()),
        })
    }

    pub fn may_have_namespace(&self, name: &str) -> bool {
        (self.namespaces.as_ref()).is_none_or(|all| all.contains_key(name))
    }
}
