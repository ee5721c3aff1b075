//! A ClusterResourcePlacement or ResourcePlacement, with its defaults.

use std::collections::BTreeSet;
use std::sync::Arc;

use jiff::SignedDuration;
use serde::Deserialize;
use serde_json::Value;

use super::api::policy::{PlacementType, Policy};
use super::engine::{Mode, Resources, Setup};
use super::resources::{Selection, Selector};
use crate::controller::fields;
use crate::controller::observation::is_outdated;
use crate::engine::Revision;
use crate::k8s::{
    Condition, Conditions, Edit, Ignored, IntOrString, Meta, Object, Store, Truth, View,
};
use crate::problem::Problem;

pub struct Placement {
    pub object: Arc<Object>,
    pub meta: Meta,
    pub status: Status,
    pub policy: Policy,
    selectors: Vec<Selector>,
    pub is_external: bool,
    max_unavailable: IntOrString,
    max_surge: IntOrString,
    pub waiting_period: SignedDuration,
    pub apply_strategy: Value,
    /// Whether its delete strategy asks to leave the resources. No controller reads that.
    pub asks_to_abandon: bool,
    /// What an overlay does to the policy that the hub has.
    pub policy_edit: PolicyEdit,
    /// Whether an overlay changes the selectors.
    pub is_reselected: bool,
    /// Whether an overlay adds a selector, which can take objects of the hub that are not in the input.
    pub has_new_selector: bool,
    pub selectors_revision: Revision,
    /// Whether the hub reports invalid selectors, in which case it makes no snapshot.
    pub has_invalid_selectors: bool,
    /// Whether the hub has yet to schedule the spec that it has.
    pub is_unscheduled: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Status {
    pub conditions: Conditions,
    pub observed_resource_index: String,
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

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PolicyEdit {
    None,
    /// Only `numberOfClusters` changes, so the picked clusters stay.
    Resizes,
    Reschedules,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Spec {
    policy: Policy,
    resource_selectors: Vec<Selector>,
    strategy: Strategy,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Strategy {
    r#type: StrategyType,
    rolling_update: RollingUpdate,
    apply_strategy: Value,
    delete_strategy: Value,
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

pub fn is_external(placement: &Object) -> bool {
    (placement.decode_spec::<Value>()).is_ok_and(|spec| spec["strategy"]["type"] == "External")
}

impl Placement {
    pub fn new(store: &Store, object: &Arc<Object>) -> Result<Self, Problem> {
        let defaulted = object.with_defaults()?;
        let spec: Spec = defaulted.decode_spec()?;
        let head: View<Ignored, Status> = object.decode_head()?;
        let mut placement = Self {
            object: object.clone(),
            meta: head.metadata,
            status: head.status,
            policy: spec.policy,
            selectors: spec.resource_selectors,
            is_external: spec.strategy.r#type == StrategyType::External,
            max_unavailable: spec.strategy.rolling_update.max_unavailable,
            max_surge: spec.strategy.rolling_update.max_surge,
            waiting_period: SignedDuration::from_secs(
                spec.strategy.rolling_update.unavailable_period_seconds,
            ),
            apply_strategy: without_false(spec.strategy.apply_strategy),
            asks_to_abandon: spec.strategy.delete_strategy["propagationPolicy"] == "Abandon",
            policy_edit: PolicyEdit::None,
            is_reselected: false,
            has_new_selector: false,
            selectors_revision: Revision::default(),
            has_invalid_selectors: false,
            is_unscheduled: false,
        };
        if let Some(Edit::Changed { before, .. }) = store.edits.of_object(object).next() {
            placement.compare(
                &before.with_defaults()?.decode_spec()?,
                &defaulted.decode_spec()?,
            );
        }
        let is_unanswered =
            |it: &Condition| it.status == Truth::Unknown || is_outdated(store, object, it);
        placement.is_unscheduled = placement
            .any_condition("Scheduled")
            .is_some_and(is_unanswered);
        let scheduled = placement.any_condition("Scheduled");
        placement.has_invalid_selectors = !placement.is_reselected
            && scheduled.is_some_and(|it| {
                it.is_false()
                    && it.reason == "InvalidResourceSelectors"
                    && !is_outdated(store, object, it)
            });
        if placement.selection().reserved_namespace().is_some() {
            placement.has_invalid_selectors = true;
            (placement.is_reselected, placement.has_new_selector) = (false, false);
        }
        Ok(placement)
    }

    fn compare(&mut self, old: &Value, new: &Value) {
        let rest = |spec: &Value| fields::without(&spec["policy"], &["numberOfClusters"]);
        self.policy_edit = match old["policy"] == new["policy"] {
            true => PolicyEdit::None,
            false if rest(old) == rest(new) => PolicyEdit::Resizes,
            false => PolicyEdit::Reschedules,
        };
        let [old, new] = [old, new].map(|spec| {
            let selectors = spec["resourceSelectors"].as_array().into_iter().flatten();
            selectors.map(Value::to_string).collect::<BTreeSet<_>>()
        });
        (self.is_reselected, self.has_new_selector) = (old != new, !new.is_subset(&old));
        if self.has_new_selector {
            self.selectors_revision = Revision::of(&new);
        }
    }

    pub fn selection(&self) -> Selection<'_> {
        Selection {
            selectors: &self.selectors,
            own_namespace: &self.object.namespace,
        }
    }

    /// Finds a condition of any generation. `kind` lacks the prefix, which is the placement's kind.
    pub fn any_condition(&self, kind: &str) -> Option<&Condition> {
        (self.status.conditions).get(&format!("{}{kind}", self.object.kind.name))
    }

    /// Finds a condition of the present generation.
    pub fn condition(&self, kind: &str) -> Option<&Condition> {
        (self.any_condition(kind)).filter(|it| it.observed_generation == self.meta.generation)
    }

    pub fn setup(&self, resources: Resources) -> Setup {
        let mode = match self.is_external {
            _ if self.meta.is_deleting() => Mode::Deleting,
            true => Mode::External,
            false => Mode::RollingUpdate,
        };
        Setup {
            mode,
            pick: self.policy.placement_type,
            picks: match self.policy.placement_type {
                PlacementType::Fixed => self.policy.cluster_names.len() as i64,
                PlacementType::N | PlacementType::All => self.policy.number_of_clusters.into(),
            },
            max_unavailable: self.max_unavailable.clone(),
            max_surge: self.max_surge.clone(),
            waiting_period: self.waiting_period,
            resources,
            ..Setup::default()
        }
    }
}
