//! A ClusterResourcePlacement or ResourcePlacement, with its defaults.

use std::sync::Arc;

use jiff::SignedDuration;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::k8s::{IntOrString, Meta, Object, apply, each};
use crate::problem::Problem;

pub struct Placement {
    pub object: Arc<Object>,
    pub meta: Meta,
    pub policy: Policy,
    pub is_external: bool,
    pub max_unavailable: IntOrString,
    pub max_surge: IntOrString,
    pub waiting_period: SignedDuration,
    pub apply_strategy: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Policy {
    pub placement_type: Pick,
    pub number_of_clusters: u32,
    pub cluster_names: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum Pick {
    #[default]
    #[serde(rename = "PickAll", alias = "")]
    All,
    #[serde(rename = "PickN")]
    N,
    #[serde(rename = "PickFixed")]
    Fixed,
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

/// Percentages round up, and a number in quotes comes to 0.
pub fn scale(value: &IntOrString, total: i64) -> i64 {
    value.scaled(total, f64::ceil).unwrap_or(0)
}

impl Placement {
    pub fn new(object: &Arc<Object>) -> Result<Self, Problem> {
        let Spec { policy, strategy } = object.with_defaults()?.decode_spec()?;
        Ok(Self {
            object: object.clone(),
            meta: object.meta()?,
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

    pub fn describe(&self, wanted: i64) -> String {
        let pick = match self.policy.placement_type {
            Pick::All => "PickAll".to_owned(),
            Pick::N => format!("PickN {wanted}"),
            Pick::Fixed => format!("PickFixed {wanted}"),
        };
        if self.is_external {
            return format!("{pick}, External");
        }
        let number = |value: &IntOrString| value.describe(scale(value, wanted));
        format!(
            "{pick}, RollingUpdate, maxUnavailable {}, maxSurge {}",
            number(&self.max_unavailable),
            number(&self.max_surge)
        )
    }
}
