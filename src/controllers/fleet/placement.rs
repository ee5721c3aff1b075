//! A ClusterResourcePlacement or ResourcePlacement, with its defaults.

use std::sync::Arc;

use jiff::SignedDuration;
use serde::Deserialize;
use serde_json::{Value, json};

use super::engine::{Mode, Pick, Resources, Setup};
use crate::k8s::{Conditions, Ignored, IntOrString, Meta, Object, View, apply, each};
use crate::problem::Problem;

pub struct Placement {
    pub object: Arc<Object>,
    meta: Meta,
    pub status: Status,
    policy: Policy,
    pub is_external: bool,
    max_unavailable: IntOrString,
    max_surge: IntOrString,
    pub waiting_period: SignedDuration,
    pub apply_strategy: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Status {
    pub conditions: Conditions,
    placement_statuses: Vec<ClusterStatus>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ClusterStatus {
    /// Empty where the scheduler has found none.
    cluster_name: String,
}

impl Status {
    pub fn clusters(&self) -> impl Iterator<Item = &String> {
        let names = self.placement_statuses.iter().map(|one| &one.cluster_name);
        names.filter(|name| !name.is_empty())
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Policy {
    placement_type: Pick,
    number_of_clusters: u32,
    cluster_names: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Spec {
    policy: Policy,
    strategy: Strategy,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Strategy {
    r#type: StrategyType,
    rolling_update: RollingUpdate,
    apply_strategy: Value,
}

#[derive(Default, PartialEq, Deserialize)]
enum StrategyType {
    #[default]
    #[serde(alias = "")]
    RollingUpdate,
    External,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct RollingUpdate {
    max_unavailable: IntOrString,
    max_surge: IntOrString,
    unavailable_period_seconds: i64,
}

pub fn fill_defaults(spec: &mut Value) {
    apply::fill(
        spec,
        json!({
            "policy": {"placementType": "PickAll"},
            "revisionHistoryLimit": 10,
            "strategy": {
                "type": "RollingUpdate",
                "rollingUpdate": {"maxUnavailable": "25%", "maxSurge": "25%", "unavailablePeriodSeconds": 60},
                "applyStrategy": {
                    "type": "ClientSideApply",
                    "comparisonOption": "PartialComparison",
                    "whenToApply": "Always",
                    "whenToTakeOver": "Always",
                },
            },
        }),
    );
    if let Some(strategy) = spec
        .pointer_mut("/strategy/applyStrategy")
        .filter(|strategy| strategy["type"] == "ServerSideApply")
    {
        apply::fill(strategy, json!({"serverSideApplyConfig": {}}));
    }
    for selector in each(spec, "/resourceSelectors") {
        apply::fill(
            selector,
            json!({"selectionScope": "NamespaceWithResources"}),
        );
    }
}

/// To Go, `false` and absent are the same.
pub fn without_false(mut strategy: Value) -> Value {
    if let Value::Object(fields) = &mut strategy {
        fields.retain(|_, value| *value != false);
        fields
            .values_mut()
            .for_each(|value| *value = without_false(value.take()));
    }
    strategy
}

impl Placement {
    pub fn new(object: &Arc<Object>) -> Result<Self, Problem> {
        let Spec { policy, strategy } = object.with_defaults()?.decode_spec()?;
        let head: View<Ignored, Status> = object.decode_head()?;
        Ok(Self {
            object: object.clone(),
            meta: head.metadata,
            status: head.status,
            policy,
            is_external: strategy.r#type == StrategyType::External,
            max_unavailable: strategy.rolling_update.max_unavailable,
            max_surge: strategy.rolling_update.max_surge,
            waiting_period: SignedDuration::from_secs(
                strategy.rolling_update.unavailable_period_seconds,
            ),
            apply_strategy: without_false(strategy.apply_strategy),
        })
    }

    /// Those that PickFixed names.
    pub fn cluster_names(&self) -> &[String] {
        &self.policy.cluster_names
    }

    pub fn setup(&self, resources: Resources, is_uncertain: bool) -> Setup {
        let mode = match self.is_external {
            _ if self.meta.is_deleting() => Mode::Deleting,
            true => Mode::External,
            false => Mode::RollingUpdate,
        };
        Setup {
            mode,
            pick: self.policy.placement_type,
            picks: match self.policy.placement_type {
                Pick::Fixed => self.policy.cluster_names.len() as i64,
                Pick::N | Pick::All => self.policy.number_of_clusters.into(),
            },
            max_unavailable: self.max_unavailable.clone(),
            max_surge: self.max_surge.clone(),
            waiting_period: self.waiting_period,
            resources,
            is_uncertain,
        }
    }
}
