//! What a merge does to one binding: who claims its resource, and whether it is scheduled again.

use std::sync::Arc;

use serde_json::Value;

use super::placement::{Division, Members};
use super::policy::{Match, Policies, Policy};
use super::resource::{self, Binding, SchedulerName};
use super::scheduler::{Failure, Scheduler, Shares};
use crate::k8s::{Labels, Object};

/// What the input and the merge say of a resource itself.
#[derive(Default)]
pub struct Resource {
    /// Its newest form, if it is in the input.
    pub manifest: Option<Value>,
    pub labels: Option<Labels>,
    pub fate: Fate,
    /// Whether its file used to set replicas, which then go back to 1 if they are left out.
    pub had_replicas: bool,
    /// Whether a MultiClusterService gives it up.
    pub is_released: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Fate {
    #[default]
    Untouched,
    Edited,
    Removed,
}

/// What is worth a finding.
pub enum Trap {
    NotScheduled(Failure),
    /// A Lazy policy has another placement than the binding, which the next edit brings in.
    LazyWaits,
    /// This edit of the resource is that edit, and these clusters lose the resource.
    LazyLands(Vec<String>),
    /// No policy holds the resource, so its edit reaches no cluster.
    EditStays,
    /// These clusters lose the resource although dispatching is suspended.
    SuspendedDeletion(Vec<String>),
}

pub struct Step {
    pub after: Binding,
    pub policy: Option<Arc<Object>>,
    /// Whether the Works get the resource's new content.
    pub is_updated: bool,
    pub is_estimate: bool,
    pub traps: Vec<Trap>,
}

/// Both sides of a merge.
pub struct Plane<'a> {
    pub policies: [Policies<'a>; 2],
    pub members: [Members; 2],
    /// The clusters whose labels or spec the merge changes.
    pub edited_members: Vec<String>,
}

/// Words for what decides, and is not known.
pub type Unknown = &'static str;

impl<'a> Plane<'a> {
    fn is_written(&self, policy: &Policy<'_>) -> bool {
        (self.policies[0].all.get(&policy.key())).is_none_or(|old| old.spec != policy.spec)
    }

    /// The policy that holds the resource after the merge, and whether that acts on it now.
    fn claim(
        &self,
        binding: &Binding,
        resource: &Resource,
    ) -> Result<Option<(&Policy<'a>, bool)>, Unknown> {
        const LABELS: Unknown =
            "a policy selects by labels, and the resource's manifest is not in the input";
        let [before, after] = &self.policies;
        let candidates = after.selecting(&binding.resource, resource.labels.as_ref());
        let claim = binding.claim.as_ref().filter(|_| !resource.is_released);
        if let Some(holder) = claim.and_then(|key| after.all.get(key)) {
            let is_written = self.is_written(holder);
            let earlier = before.all.get(&holder.key());
            let is_reselected = earlier
                .is_none_or(|it| it.spec.resource_selectors != holder.spec.resource_selectors);
            let how = holder.matches(&binding.resource, resource.labels.as_ref());
            let preempts = |it: &Policy<'_>| {
                it.would_preempt(holder)
                    && (self.is_written(it) || earlier.is_some_and(|old| !it.would_preempt(old)))
            };
            match how {
                _ if candidates.iter().any(|(it, _)| preempts(it)) => {
                    return Err(
                        "another policy takes the resource only if the feature gate PropagationPolicyPreemption is on",
                    );
                }
                Match::Perhaps if is_reselected => return Err(LABELS),
                Match::No if is_written => {}
                // The claim stays, but the policy passes over what it no longer selects.
                Match::No => return Ok(None),
                _ => return Ok(Some((holder, is_written))),
            }
        } else if claim.is_some_and(|key| !before.all.contains_key(key)) {
            // The binding has a copy of the placement, which is enough while only Clusters change.
            return match resource.fate == Fate::Untouched
                && !candidates.iter().any(|(it, _)| self.is_written(it))
            {
                true => Ok(None),
                false => Err("the policy that holds the resource is not in the input"),
            };
        }
        let is_released = binding.claim.is_some() || resource.is_released;
        let is_due =
            |it: &Policy<'_>| is_released || resource.fate == Fate::Edited || self.is_written(it);
        match candidates.first() {
            _ if !candidates.iter().any(|(it, _)| is_due(it)) => Ok(None),
            Some((_, Match::Perhaps)) => Err(LABELS),
            best => Ok(best.map(|(it, _)| (*it, true))),
        }
    }

    pub fn step(&self, binding: &Binding, resource: &Resource) -> Result<Step, Unknown> {
        let is_edited = resource.fate == Fate::Edited;
        let mut step = Step {
            after: binding.clone(),
            policy: None,
            is_updated: is_edited,
            is_estimate: false,
            traps: Vec::new(),
        };
        if resource.fate == Fate::Removed {
            step.after = Binding::default();
            return Ok(step);
        }
        let mut was_lazy = false;
        match self.claim(binding, resource)? {
            Some((policy, acts)) => {
                step.policy = Some(policy.object.clone());
                let differs = binding.settings != policy.spec.settings;
                if is_edited || (acts && !policy.is_lazy()) {
                    was_lazy = policy.is_lazy() && differs;
                    step.after.settings = policy.spec.settings.clone();
                    step.after.claim = Some(policy.key());
                    self.read_manifest(&mut step.after, resource)?;
                } else if acts && (differs || binding.object.is_none()) {
                    step.traps.push(Trap::LazyWaits);
                }
                if binding.object.is_none() && !is_edited && (policy.is_lazy() || !acts) {
                    return Ok(step);
                }
            }
            // A dependency has no policy of its own, and its edits do reach the clusters.
            None if binding.claim.is_none() && binding.clusters.is_empty() => return Ok(step),
            None => {
                step.is_updated = false;
                step.traps.extend(is_edited.then_some(Trap::EditStays));
            }
        }
        if self.is_scheduled_again(binding, &step.after, step.is_updated) {
            self.schedule(binding, &mut step)?;
        }
        let lost = binding
            .clusters
            .keys()
            .filter(|it| !step.after.clusters.contains_key(*it));
        let lost = Vec::from_iter(lost.cloned());
        let is_suspended = |it: &String| step.after.settings.suspends(it);
        if !lost.is_empty()
            && lost
                .iter()
                .chain(step.after.clusters.keys())
                .any(is_suspended)
        {
            step.traps.push(Trap::SuspendedDeletion(lost.clone()));
        }
        step.traps
            .extend((was_lazy && !lost.is_empty()).then_some(Trap::LazyLands(lost)));
        Ok(step)
    }

    fn read_manifest(&self, binding: &mut Binding, resource: &Resource) -> Result<(), Unknown> {
        let Some(manifest) = &resource.manifest else {
            return Ok(());
        };
        if resource.fate == Fate::Edited || binding.object.is_none() {
            let held = binding.demand.replicas.filter(|_| !resource.had_replicas);
            match resource::demand_of(manifest, held) {
                Some(demand) => binding.demand = demand,
                None if binding.settings.placement.division() == Division::Duplicated
                    && manifest["spec"]["replicas"] != 0 =>
                {
                    binding.demand.replicas = manifest["spec"]["replicas"]
                        .as_i64()
                        .or(binding.demand.replicas);
                }
                None => return Err("Karmada's interpreter for its kind decides its replicas"),
            }
        }
        if let Some(found) = resource::dependencies_of(manifest, &binding.resource.namespace) {
            binding.dependencies = found;
        }
        Ok(())
    }

    fn is_scheduled_again(&self, old: &Binding, new: &Binding, is_updated: bool) -> bool {
        let placement = &new.settings.placement;
        let is_changed = is_updated || old.settings != new.settings || old.object.is_none();
        let groups = placement.groups_from(&new.group);
        let touched = self.edited_members.iter().filter(|name| {
            let mut sides = self.members.iter().filter_map(|it| it.get(*name));
            old.clusters.contains_key(*name)
                || sides.any(|it| groups.first().is_some_and(|group| group.matches(it)))
        });
        let touched = Vec::from_iter(touched);
        if new.settings.suspends_scheduling() || (!is_changed && touched.is_empty()) {
            return false;
        }
        let is_gone = |name: &String| self.members[1].get(name).is_none_or(|it| it.is_deleting);
        let scheduled = old
            .clusters
            .values()
            .fold(0, |sum: i64, it| sum.saturating_add(*it));
        placement.division() == Division::Duplicated
            || new.demand.replicas != Some(scheduled)
            || old.applied.as_ref().unwrap_or(&old.settings.placement) != placement
            || old.clusters.keys().any(is_gone)
    }

    fn schedule(&self, old: &Binding, step: &mut Step) -> Result<(), Unknown> {
        let new = &step.after;
        if new.settings.scheduler_name != SchedulerName::default() {
            return Err("it has a scheduler of its own");
        }
        if old.is_evicting {
            return Err("it is being evicted from a cluster, and failover is not modelled");
        }
        if old
            .clusters
            .keys()
            .any(|it| !self.members[0].contains_key(it))
            || self.members[0].is_empty()
        {
            return Err("its Clusters are not all in the input");
        }
        let placement = &new.settings.placement;
        let scheduler = Scheduler {
            binding: old,
            placement,
            demand: &new.demand,
            members: &self.members[1],
        };
        let is_by_room = matches!(
            placement.division(),
            Division::Dynamic | Division::Aggregated
        ) || !placement.spread_constraints.is_empty();
        let is_tie_open =
            old.resource.uid.is_empty() && placement.division() != Division::Duplicated;
        step.is_estimate = new.demand.replicas.is_some() && (is_by_room || is_tie_open);
        match scheduler.run() {
            Ok(clusters) => step.after.clusters = clusters,
            Err(Failure::Unknown(why)) => return Err(why),
            Err(failure) => {
                if matches!(failure, Failure::NoClusterFits) {
                    step.after.clusters = Shares::new();
                }
                step.traps.push(Trap::NotScheduled(failure));
            }
        }
        Ok(())
    }
}
