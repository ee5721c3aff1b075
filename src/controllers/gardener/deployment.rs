//! A MachineDeployment with the InPlaceUpdate strategy, and its MachineSets.

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use super::kinds;
use crate::k8s::{Ignored, IntOrString, LabelSelector, Labels, Meta, Object, Store, View};
use crate::problem::Problem;

/// An edit of these starts no rollout.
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
    selector: LabelSelector,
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum Orchestration {
    Auto,
    Manual,
    #[default]
    #[serde(other)]
    Invalid,
}

#[derive(Clone, Copy)]
pub struct Limits {
    pub orchestration: Orchestration,
    pub replicas: i64,
    pub surge: i64,
    pub unavailable: i64,
}

#[derive(Clone)]
pub struct Set {
    pub name: String,
    pub replicas: i64,
    /// `status.replicas`.
    pub observed: i64,
    /// The deployment's replicas when the set was last resized.
    pub desired: Option<i64>,
    pub is_new: bool,
    pub is_scale_up_disabled: bool,
    pub is_frozen: bool,
    pub match_labels: Labels,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SetStatus {
    replicas: u16,
}

pub fn is_in_place(deployment: &Object) -> bool {
    deployment
        .decode_spec::<Value>()
        .is_ok_and(|spec| spec["strategy"]["type"] == "InPlaceUpdate")
}

impl Spec {
    /// The numbers, or why the controller skips the deployment. There are no defaults.
    pub fn limits(&self) -> Result<Limits, &'static str> {
        let InPlaceUpdate {
            orchestration_type: orchestration,
            max_surge,
            max_unavailable,
        } = &self.strategy.in_place_update;
        let replicas = i64::from(self.replicas);
        let scaled = |value: &Option<IntOrString>, round| value.as_ref()?.scaled(replicas, round);
        let labels = Labels::deserialize(&self.template["metadata"]["labels"]).unwrap_or_default();
        let has = |key: &str| {
            self.template["spec"]["class"][key]
                .as_str()
                .is_some_and(|text| !text.is_empty())
        };
        if *orchestration == Orchestration::Invalid {
            return Err("orchestrationType must be Auto or Manual");
        } else if !self
            .selector
            .match_labels
            .iter()
            .all(|(key, value)| labels.get(key) == Some(value))
        {
            return Err("the template must carry the selector's labels");
        } else if !has("name") || !has("kind") {
            return Err("the template's class needs a name and a kind");
        }
        let surge =
            scaled(max_surge, f64::ceil).ok_or("maxSurge must be an integer or a percentage")?;
        let unavailable = scaled(max_unavailable, f64::floor)
            .ok_or("maxUnavailable must be an integer or a percentage")?;
        let surge = if *orchestration == Orchestration::Manual {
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
            orchestration: *orchestration,
            replicas,
            surge,
            unavailable: unavailable.min(replicas),
        })
    }

    /// The deployment's sets, oldest first.
    pub fn sets(
        &self,
        store: &Store,
        deployment: &Object,
        meta: &Meta,
    ) -> Result<Vec<Set>, Problem> {
        let mut sets: Vec<(Option<Timestamp>, Set)> = Vec::new();
        for object in store.in_namespace(&kinds::SET, &deployment.namespace) {
            let View::<Self, SetStatus> {
                metadata,
                spec,
                status,
            } = object.decode()?;
            let is_own = match metadata
                .owner_references
                .iter()
                .find(|owner| owner.controller)
            {
                Some(owner) => {
                    owner.name == deployment.name && (meta.uid.is_empty() || owner.uid == meta.uid)
                }
                None => {
                    self.selector != LabelSelector::default()
                        && self.selector.matches(&object.labels)
                }
            };
            let set = Set {
                name: object.name.clone(),
                replicas: spec.replicas.into(),
                observed: status.replicas.into(),
                desired: metadata
                    .annotations
                    .get(kinds::DESIRED_REPLICAS)
                    .and_then(|replicas| replicas.parse().ok()),
                is_new: essence(&spec.template) == essence(&self.template),
                is_scale_up_disabled: object.label(kinds::SCALE_UP_DISABLED).is_some(),
                is_frozen: object.label("freeze") == Some("True"),
                match_labels: spec.selector.match_labels,
            };
            sets.extend(is_own.then_some((metadata.creation_timestamp, set)));
        }
        sets.sort_by_key(|(created, _)| *created);
        let mut has_new = false;
        let first_only = |(_, set): (_, Set)| Set {
            is_new: set.is_new && !std::mem::replace(&mut has_new, true),
            ..set
        };
        Ok(sets.into_iter().map(first_only).collect())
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
