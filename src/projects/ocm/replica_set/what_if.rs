//! The engine as it would be after an edit by hand, with the commands that make that edit.

use std::rc::Rc;

use serde_json::{Value, json};

use super::engine::{RefId, ReplicaSetEngine, Setup, Works};
use super::load;
use super::rollout::LoadedReplicaSet;
use super::tweak::{self, Tweak};
use crate::engine::TargetId;
use crate::k8s::{FieldPath, Object};
use crate::projects::ocm::api::kinds;
use crate::projects::ocm::kubectl;
use crate::projects::ocm::strategy::RolloutStrategy;
use crate::report::{Patch, PlacementGroup};

/// No command is given for more clusters than a person would read through.
const MOST_NAMED: usize = 50;

pub struct WhatIf {
    pub engine: ReplicaSetEngine,
    pub commands: Vec<String>,
}

/// A rollout in the state that an edit starts from.
#[derive(Clone, Copy)]
pub struct Origin<'r, 'a> {
    pub rollout: &'r LoadedReplicaSet<'a>,
    pub engine: &'r ReplicaSetEngine,
    pub now: jiff::Timestamp,
}

impl Origin<'_, '_> {
    fn restart(self, setup: Setup, works: Vec<Works>) -> ReplicaSetEngine {
        let (release, unreachable) = (self.engine.release, self.engine.unreachable.clone());
        ReplicaSetEngine::new(Rc::new(setup), release, works, unreachable, self.now)
    }

    /// With each ref's `rolloutStrategy` changed.
    pub fn with_tweaks(self, refs: &[RefId], tweaks: &[Tweak]) -> WhatIf {
        let rollout = self.rollout;
        let (mut setup, mut patches) = (Setup::clone(&self.engine.setup), Vec::new());
        for &id in refs {
            let path = FieldPath::from("spec.placementRefs")
                .index(id.0)
                .key("rolloutStrategy");
            let mut value =
                rollout.set.spec.value["placementRefs"][id.0]["rolloutStrategy"].clone();
            if !value.is_object() {
                continue;
            }
            patches.extend(tweak::apply(tweaks, &mut value, &path));
            let strategy = Rc::new(RolloutStrategy::new(&value));
            let decided = load::decided(&rollout.selections[id]);
            setup.refs[id].groups = Rc::new(load::groups(&strategy, decided, &rollout.clusters));
            setup.refs[id].strategy = strategy;
        }
        WhatIf {
            engine: self.restart(setup, self.engine.works.clone()),
            commands: Vec::from_iter(kubectl::patch(&rollout.set.object, &patches)),
        }
    }

    /// With the clusters, which are in order, out of every Placement that selects them.
    pub fn without(self, clusters: &[TargetId]) -> WhatIf {
        let rollout = self.rollout;
        let (mut setup, mut commands) = (Setup::clone(&self.engine.setup), Vec::new());
        for (id, reference) in self.engine.setup.each_ref() {
            let selected = clusters.iter().filter(|it| reference.groups.selects(**it));
            let names: Vec<&String> = selected.map(|it| &rollout.clusters[*it]).collect();
            let Some(selection) = rollout.selections[id]
                .as_ref()
                .filter(|_| !names.is_empty())
            else {
                continue;
            };
            let decided = regroup(&selection.decisions.groups, &names);
            let groups = load::groups(&reference.strategy, &decided, &rollout.clusters);
            if let Some(placement) = &mut setup.refs[id].placement {
                placement.reported = groups.selected;
            }
            setup.refs[id].groups = Rc::new(groups);
            if reference.first == id {
                commands.push(self.exclusion(&selection.placement.object, &names));
            }
        }
        WhatIf {
            engine: self.restart(setup, self.engine.works.clone()),
            commands: commands
                .into_iter()
                .collect::<Option<_>>()
                .unwrap_or_default(),
        }
    }

    /// Edits the Placement, as a cluster's labels may matter to other Placements too.
    fn exclusion(self, placement: &Object, names: &[&String]) -> Option<String> {
        let inventory = &self.rollout.inventory;
        let has_name_label = |name: &&String| {
            let cluster = inventory.cx.store.get(&kinds::CLUSTER, "", name);
            cluster.is_some_and(|it| it.label("name") == Some(name))
        };
        let (keys, test) = if names.iter().all(has_name_label) {
            let test = json!({"key": "name", "operator": "NotIn", "values": names});
            (
                [
                    "requiredClusterSelector",
                    "labelSelector",
                    "matchExpressions",
                ],
                test,
            )
        } else if inventory.crds.major >= 1 {
            let test = format!("!(managedCluster.metadata.name in {})", json!(names));
            (
                ["requiredClusterSelector", "celSelector", "celExpressions"],
                test.into(),
            )
        } else {
            return None;
        };
        let spec: Value = placement.decode_spec().ok()?;
        if names.len() > MOST_NAMED
            || placement
                .meta()
                .ok()?
                .annotations
                .contains_key(kinds::SCHEDULING_DISABLED)
        {
            return None;
        }
        let path = FieldPath::from("spec.predicates");
        let patches = match spec["predicates"].as_array().filter(|all| !all.is_empty()) {
            None => vec![Patch::add(path, json!([nested(&keys, &test)]))],
            Some(all) => (all.iter().enumerate())
                .map(|(index, predicate)| append(predicate, path.index(index), &keys, &test))
                .collect(),
        };
        kubectl::patch(placement, &patches)
    }

    /// With the terminating works on the clusters gone at once.
    pub fn without_finalizers(self, clusters: &[TargetId]) -> WhatIf {
        let (mut works, mut commands) = (self.engine.works.clone(), Vec::new());
        for &cluster in clusters {
            for work in works[cluster].iter().filter(|work| work.deleted.is_some()) {
                let object = self
                    .rollout
                    .work_object(work)
                    .filter(|_| clusters.len() <= MOST_NAMED);
                let fields = json!({"metadata": {"finalizers": null}});
                commands.push(object.and_then(|object| kubectl::merge(object, &fields)));
            }
            works[cluster].retain(|work| work.deleted.is_none());
        }
        WhatIf {
            engine: self.restart(Setup::clone(&self.engine.setup), works),
            commands: commands
                .into_iter()
                .collect::<Option<_>>()
                .unwrap_or_default(),
        }
    }
}

/// The scheduler makes no group for no clusters, and numbers the rest from 0.
fn regroup(groups: &[PlacementGroup], leaving: &[&String]) -> Vec<PlacementGroup> {
    let mut groups = groups.to_vec();
    for group in &mut groups {
        group
            .clusters
            .retain(|name| leaving.binary_search(&name).is_err());
    }
    groups.retain(|group| !group.clusters.is_empty());
    for (index, group) in (0..).zip(&mut groups) {
        group.index = index;
    }
    groups
}

/// A list of the one item, inside maps with these keys.
fn nested(keys: &[&str], item: &Value) -> Value {
    keys.iter()
        .rfold(json!([item]), |inner, key| json!({*key: inner}))
}

/// Adds the item to the list under the keys, and whichever of those `value` lacks.
fn append(value: &Value, path: FieldPath, keys: &[&str], item: &Value) -> Patch {
    match keys.split_first() {
        None => Patch::add(
            path.index(value.as_array().map_or(0, Vec::len)),
            item.clone(),
        ),
        Some((key, rest)) if value[key].is_null() => Patch::add(path.key(key), nested(rest, item)),
        Some((key, rest)) => append(&value[key], path.key(key), rest, item),
    }
}
