//! The rollout controller's passes, as of Azure/fleet v0.18.9 (`pkg/controllers/rollout`).

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::binding::{Binding, State};
use super::placement::{Pick, Placement, scale};
use crate::report::{Action, Verb};

#[derive(Clone)]
pub struct Engine<'a> {
    pub placement: &'a Placement,
    /// By name.
    pub bindings: Vec<Binding>,
    pub now: Timestamp,
    /// False if there is no newest snapshot, or the overrides cannot be resolved.
    pub has_target: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub wanted: i64,
    pub up: i64,
    pub occupied: i64,
    pub max_unavailable: i64,
    pub max_surge: i64,
    pub take_down: i64,
    pub bring_up: i64,
}

/// Two bindings for one cluster, which stop every pass.
pub enum Clash {
    BothLive(String),
    OneDeleting(String),
}

impl Engine<'_> {
    pub fn is_ready(&self, binding: &Binding) -> bool {
        binding.is_ready(self.placement.waiting_period, self.now)
    }

    pub fn budget(&self) -> Budget {
        let count = |wanted: &dyn Fn(&Binding) -> bool| {
            self.bindings
                .iter()
                .filter(|binding| wanted(binding))
                .count() as i64
        };
        let policy = &self.placement.policy;
        let wanted = match policy.placement_type {
            Pick::N => i64::from(policy.number_of_clusters),
            Pick::Fixed => policy.cluster_names.len() as i64,
            Pick::All => count(&|binding| binding.state != State::Unscheduled),
        };
        let up = count(&|binding| {
            binding.state != State::Scheduled && binding.deleted.is_none() && self.is_ready(binding)
        });
        let occupied = count(&|binding| {
            binding.state != State::Scheduled && !binding.is_broken() && !binding.is_diff_only()
        });
        let (max_unavailable, max_surge) = (
            scale(&self.placement.max_unavailable, wanted),
            scale(&self.placement.max_surge, wanted),
        );
        let (take_down, bring_up) = (
            (up - (wanted - max_unavailable)).max(0),
            (wanted + max_surge - occupied).max(0),
        );
        Budget {
            wanted,
            up,
            occupied,
            max_unavailable,
            max_surge,
            take_down,
            bring_up,
        }
    }

    pub fn clash(&self) -> Option<Clash> {
        let mut clusters: BTreeMap<&String, (usize, usize)> = BTreeMap::new();
        for binding in &self.bindings {
            let (live, deleting) = clusters.entry(&binding.cluster).or_default();
            *if binding.deleted.is_some() {
                deleting
            } else {
                live
            } += 1;
        }
        clusters
            .into_iter()
            .find_map(|(cluster, counts)| match counts {
                (2.., _) => Some(Clash::BothLive(cluster.clone())),
                (1, 1..) => Some(Clash::OneDeleting(cluster.clone())),
                _ => None,
            })
    }

    pub fn runs(&self) -> bool {
        !self.placement.meta.is_deleting() && !self.placement.is_external
    }

    /// Patches the apply strategy into every binding at once, outside any budget. Returns their clusters.
    pub fn align_apply_strategy(&mut self) -> Vec<String> {
        let (wanted, runs) = (&self.placement.apply_strategy, self.runs());
        let stale = self.bindings.iter_mut().filter(|binding| {
            runs && binding.deleted.is_none() && binding.apply_strategy != *wanted
        });
        stale
            .map(|binding| {
                binding.apply_strategy.clone_from(wanted);
                binding.touch();
                binding.cluster.clone()
            })
            .collect()
    }

    /// Passes follow each other at once, so the wave is all that they write.
    pub fn settle(&mut self) -> Vec<Action> {
        let mut actions = Vec::new();
        while self.runs() && self.has_target && self.clash().is_none() {
            let written = self.pass();
            if written.is_empty() {
                break;
            }
            actions.extend(written);
        }
        actions
    }

    fn pass(&mut self) -> Vec<Action> {
        let Budget {
            mut take_down,
            mut bring_up,
            ..
        } = self.budget();
        let spend = |left: &mut i64| (*left > 0).then(|| *left -= 1).is_some();
        let mut actions = Vec::new();
        let (mut doomed, mut now_bound) = (Vec::new(), Vec::new());
        for (index, binding) in self.bindings.iter().enumerate() {
            if binding.state == State::Unscheduled
                && binding.deleted.is_none()
                && spend(&mut take_down)
            {
                actions.push(
                    Action::new(Verb::Delete, &binding.cluster).because("no longer scheduled"),
                );
                doomed.push(index);
            }
        }
        for (index, binding) in self.bindings.iter().enumerate() {
            // A broken binding costs nothing to update.
            let verb = match binding.state {
                State::Bound
                    if binding.is_live()
                        && binding.is_outdated
                        && (binding.is_broken() || spend(&mut take_down)) =>
                {
                    Verb::Update
                }
                State::Scheduled if spend(&mut bring_up) => Verb::Create,
                _ => continue,
            };
            actions.push(Action::new(verb, &binding.cluster));
            now_bound.push(index);
        }
        for index in now_bound {
            let binding = &mut self.bindings[index];
            (binding.state, binding.is_outdated) = (State::Bound, false);
            binding.touch();
        }
        doomed
            .into_iter()
            .rev()
            .for_each(|index| self.delete(index));
        actions
    }

    pub fn delete(&mut self, index: usize) {
        let binding = &mut self.bindings[index];
        binding.deleted = Some(self.now);
        binding.touch();
        if !binding.has_finalizer {
            self.bindings.remove(index);
        }
    }

    /// What follows once the bindings that are being deleted are gone.
    pub fn after_removal(&self) -> Vec<Action> {
        let mut later = self.clone();
        later.bindings.retain(|binding| binding.deleted.is_none());
        later.settle()
    }
}
