//! The spec of a MachineDeployment with the InPlaceUpdate strategy, or of one of its MachineSets.

use serde::Deserialize;
use serde_json::Value;

use super::machine::{Settings, Timeouts};
use crate::engine::Revision;
use crate::k8s::{Ignored, IntOrString, LabelSelector, Labels, Object};

/// How far beyond its surge a set may grow before it is frozen.
const SAFETY_MARGIN: i64 = 2;

/// An edit of these fields of the template starts no rollout.
const MACHINE_SETTINGS: [&str; 9] = [
    "nodeTemplate",
    "drainTimeout",
    "healthTimeout",
    "creationTimeout",
    "inPlaceUpdateTimeout",
    "machinePreserveTimeout",
    "disableHealthTimeout",
    "maxEvictRetries",
    "nodeConditions",
];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Spec {
    pub replicas: u16,
    pub paused: bool,
    pub rollback_to: Option<Ignored>,
    pub selector: LabelSelector,
    template: Value,
    strategy: Strategy,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Strategy {
    in_place_update: InPlaceUpdate,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct InPlaceUpdate {
    orchestration_type: Orchestration,
    max_surge: Option<IntOrString>,
    max_unavailable: Option<IntOrString>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
pub enum StrategyType {
    InPlaceUpdate,
    RollingUpdate,
    Recreate,
    #[default]
    #[serde(other)]
    Invalid,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum Orchestration {
    Auto,
    Manual,
    #[default]
    #[serde(other)]
    Invalid,
}

/// The strategy, with its percentages resolved.
#[derive(Clone, Copy, Default)]
pub struct Limits {
    pub orchestration: Orchestration,
    pub replicas: i64,
    pub surge: i64,
    pub unavailable: i64,
    /// A frozen set stays so while it has this many machines.
    pub overshoot: i64,
}

/// The rule that a spec breaks, so that the controller skips the deployment.
pub type InvalidSpec = &'static str;

pub fn strategy_type(deployment: &Object) -> StrategyType {
    let spec: Value = deployment.decode_spec().unwrap_or_default();
    StrategyType::deserialize(&spec["strategy"]["type"]).unwrap_or_default()
}

pub fn is_in_place(deployment: &Object) -> bool {
    strategy_type(deployment) == StrategyType::InPlaceUpdate
}

impl Spec {
    /// The numbers, or why the controller skips the deployment. There are no defaults.
    pub fn limits(&self) -> Result<Limits, InvalidSpec> {
        let (settings, replicas) = (&self.strategy.in_place_update, i64::from(self.replicas));
        let orchestration = settings.orchestration_type;
        if orchestration == Orchestration::Invalid {
            return Err("orchestrationType must be Auto or Manual");
        }
        self.validate_template()?;
        let scaled = |value: &Option<IntOrString>, round| value.as_ref()?.scaled(replicas, round);
        let surge = scaled(&settings.max_surge, f64::ceil)
            .ok_or("maxSurge must be an integer or a percentage")?;
        let unavailable = scaled(&settings.max_unavailable, f64::floor)
            .ok_or("maxUnavailable must be an integer or a percentage")?;
        let overshoot = (replicas + SAFETY_MARGIN).saturating_add(surge);
        let surge = if orchestration == Orchestration::Manual {
            0
        } else {
            surge
        };
        let unavailable = if surge == 0 && unavailable == 0 {
            1
        } else {
            unavailable
        };
        Ok(Limits {
            orchestration,
            replicas,
            surge,
            unavailable: unavailable.min(replicas),
            overshoot,
        })
    }

    fn validate_template(&self) -> Result<(), InvalidSpec> {
        let labels = Labels::deserialize(&self.template["metadata"]["labels"]).unwrap_or_default();
        let has = |key: &str| {
            self.template["spec"]["class"][key]
                .as_str()
                .is_some_and(|text| !text.is_empty())
        };
        if !self
            .selector
            .match_labels
            .iter()
            .all(|(key, value)| labels.get(key) == Some(value))
        {
            Err("the template must have the selector's labels")
        } else if !has("name") || !has("kind") {
            Err("the template's class needs a name and a kind")
        } else {
            Ok(())
        }
    }

    pub fn timeouts(&self) -> Timeouts {
        let settings = Settings::deserialize(&self.template["spec"]);
        settings.unwrap_or_default().timeouts()
    }

    pub fn revision(&self) -> Revision {
        Revision::of(&essence(&self.template))
    }
}

/// The part of a template that tells the new set from the old ones.
fn essence(template: &Value) -> Value {
    fn prune(value: &mut Value) {
        if let Value::Object(fields) = value {
            fields.values_mut().for_each(prune);
            fields.retain(|_, child| {
                *child != "" && !child.as_object().is_some_and(|map| map.is_empty())
            });
        }
    }
    let mut template = template.clone();
    for (pointer, keys) in [
        ("/metadata/labels", &["machine-template-hash"][..]),
        ("/spec/class", &["kind"]),
        ("/spec", &MACHINE_SETTINGS),
    ] {
        if let Some(Value::Object(fields)) = template.pointer_mut(pointer) {
            fields.retain(|key, _| !keys.contains(&key.as_str()));
        }
    }
    prune(&mut template);
    template
}
