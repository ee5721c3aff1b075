//! A ManifestWorkReplicaSet, read through the schema.

use std::rc::Rc;
use std::sync::Arc;

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use super::rollout_strategy::{self, RolloutStrategy};
use super::schema;
use super::template::{Template, list};
use crate::k8s::schema::{ConformedSpec, Version};
use crate::k8s::{Conditions, Ignored, Meta, Object, View};
use crate::problem::Problem;
use crate::report::{HubStatus, HubSummary};

pub struct ReplicaSet {
    pub object: Arc<Object>,
    pub meta: Meta,
    pub status: ReplicaSetStatus,
    pub template: Template,
    pub refs: Vec<PlacementRef>,
    pub spec: ConformedSpec,
}

pub struct PlacementRef {
    pub name: String,
    pub strategy: Rc<RolloutStrategy>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ReplicaSetStatus {
    pub summary: HubSummary,
    pub conditions: Conditions,
}

impl ReplicaSet {
    pub fn new(object: &Arc<Object>, crds: Version) -> Result<Self, Problem> {
        let head: View<Ignored, ReplicaSetStatus> = object.decode_head()?;
        let spec = ConformedSpec::new(object, &schema::REPLICA_SET, crds)?;
        let reference = |entry: &Value| PlacementRef {
            name: entry["name"].as_str().unwrap_or_default().to_owned(),
            strategy: Rc::new(RolloutStrategy::new(&entry["rolloutStrategy"])),
        };
        Ok(Self {
            object: object.clone(),
            meta: head.metadata,
            status: head.status,
            template: Template::new(spec.value["manifestWorkTemplate"].clone(), spec.conform),
            refs: placement_refs(&spec.value).map(reference).collect(),
            spec,
        })
    }

    pub fn stored_status(&self) -> HubStatus {
        let known = [
            "PlacementVerified",
            "PlacementRolledOut",
            "ManifestworkApplied",
        ];
        let conditions = known
            .iter()
            .filter_map(|kind| self.status.conditions.get(kind));
        HubStatus {
            summary: self.status.summary,
            conditions: conditions
                .map(|condition| (condition.kind.clone(), condition.reason.clone()))
                .collect(),
        }
    }

    /// The last time that it is known to have changed.
    pub fn last_change(&self) -> Option<Timestamp> {
        let transitions = self
            .status
            .conditions
            .0
            .iter()
            .filter_map(|condition| condition.last_transition_time);
        transitions
            .chain(self.meta.spec_written())
            .chain(self.meta.creation_timestamp)
            .max()
    }

    /// The template as its file has it, where applying the file changed it.
    pub fn written_template(&self) -> Option<Template> {
        let template = self
            .object
            .written_spec()?
            .get_mut("manifestWorkTemplate")?
            .take();
        Some(Template::new(template, self.spec.conform))
    }
}

fn placement_refs(spec: &Value) -> impl Iterator<Item = &Value> {
    list(&spec["placementRefs"])
}

/// The names of the Placements that an object refers to, however malformed it is otherwise.
pub fn placement_names(object: &Object) -> Vec<String> {
    let spec: Value = object.decode_spec().unwrap_or_default();
    let names = placement_refs(&spec).filter_map(|reference| reference["name"].as_str());
    names.map(str::to_owned).collect()
}

/// The controller's informer cannot decode such an object, and so never starts.
pub fn has_unreadable_soak(object: &Object) -> bool {
    let spec: Value = object.decode_spec().unwrap_or_default();
    placement_refs(&spec).any(|it| rollout_strategy::has_unreadable_soak(&it["rolloutStrategy"]))
}
