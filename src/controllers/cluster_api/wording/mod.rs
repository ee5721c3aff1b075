//! A Cluster's upgrade in English.

mod findings;
mod machines;

use super::engine::{
    Cause, Deferral, Hold, Member, Obstacle, PartState, Scale, TopologyEngine, WorkerKind,
};
use super::kinds;
use super::rollout::{Gap, LoadedCluster};
use super::version::Version;
use crate::controllers::{self, Wording};
use crate::engine::{Stall, Verb, Write};
use crate::report::{Action, Fact, Finding, Phase, Target};
use crate::words;

type Assessment<'e> = controllers::Assessment<'e, TopologyEngine>;

impl<'a> Wording for LoadedCluster<'a> {
    const NOUN: &'static str = "target";

    fn strategy(&self) -> String {
        let Some(topology) = &self.engine.topology else {
            return String::new();
        };
        format!(
            "to {}, control plane first, then {} at a time",
            topology.target,
            words::count(topology.concurrency, "worker")
        )
    }

    fn gap(&self, gap: &Gap<'a>) -> Finding {
        findings::gap(self, gap)
    }

    fn stall(&self, stall: &Stall<Obstacle>, about: &[Target], state: &Assessment<'_>) -> Finding {
        findings::stall(self, &stall.kind, about, &state.step.after.settled)
            .at(self.object, "spec.topology")
    }

    fn hazards(&self, state: &Assessment<'_>) -> Vec<Finding> {
        let is_running = state.phase != Phase::Deleting;
        Vec::from_iter(machines::removed(self).filter(|_| is_running))
    }

    fn action(&self, write: &Write<Cause>, action: Action) -> Action {
        let Cause {
            version,
            scale,
            is_only_scale,
        } = &write.cause;
        let cause = match scale {
            _ if write.verb == Verb::Delete => {
                Some("it has left the topology, and its machines go with it".into())
            }
            Some(scale) if *is_only_scale => Some(replicas(*scale)),
            Some(scale) => Some(format!("with {}", replicas(*scale))),
            None => None,
        };
        Action {
            version: version.as_ref().map(Version::to_string),
            cause,
            ..action
        }
    }

    fn target(&self, target: &PartState, row: Target, _: &Assessment<'_>) -> Target {
        let failure = self.parts[target.id]
            .failure
            .clone()
            .filter(|_| target.is_selected());
        let heading = if target.detail.is_busy { "to " } else { "" };
        let version = target
            .detail
            .version
            .as_ref()
            .map(|version| format!("{heading}{version}"));
        let parts: Vec<String> = [
            failure,
            version,
            target.detail.hold.map(|hold| self.hold(hold)),
        ]
        .into_iter()
        .flatten()
        .collect();
        Target {
            detail: Some(parts.join(", ")).filter(|text| !text.is_empty()),
            ..row
        }
    }

    fn story(&self, target: &PartState, _: &Assessment<'_>) -> Vec<Fact> {
        if !target.is_selected() {
            return Vec::new();
        }
        let kind = self.parts[target.id]
            .kind
            .map_or("the control plane", |kind| kinds::of_worker(kind).name);
        let worker = self
            .engine
            .topology
            .as_ref()
            .zip(target.detail.worker)
            .map(|(topology, id)| &topology.workers[id]);
        let laggards = worker.into_iter().flat_map(|worker| worker.laggards());
        let mut facts = vec![Fact::new("Kind", kind)];
        facts.extend(laggards.map(|member| Fact::new(&member.name, versions(member))));
        facts
    }

    fn facts(&self, state: &Assessment<'_>) -> Vec<Fact> {
        let (mut facts, steps) = (Vec::new(), &state.step.after.settled.steps);
        let Some(topology) = &self.engine.topology else {
            return facts;
        };
        for (label, versions) in [
            ("Control plane steps", &steps.control_plane),
            ("Worker steps", &steps.workers),
        ] {
            if !versions.is_empty() && !steps.is_guess {
                let versions: Vec<String> = versions.iter().map(Version::to_string).collect();
                facts.push(Fact::new(label, versions.join(" → ")));
            }
        }
        for kind in WorkerKind::ALL
            .into_iter()
            .filter(|kind| topology.entries.iter().any(|entry| entry.kind == *kind))
        {
            let in_use = format!(
                "{} of {} in use",
                topology.slots_in_use(kind),
                topology.concurrency
            );
            facts.push(Fact::new(
                format!("{} slots", kinds::of_worker(kind).name),
                in_use,
            ));
        }
        facts
    }

    fn assumptions(&self, state: &Assessment<'_>) -> Vec<String> {
        let mut lines = Vec::new();
        if !state.step.after.settled.holds.is_empty() {
            lines.push("Nothing is written to a held target: its replicas, labels and templates land with its new version, so that its machines roll once.".into());
        }
        if self.engine.topology.is_some() && self.hook_signs.annotation().is_some() {
            lines.push("The RuntimeSDK feature gate is on, as a hook annotation is set.".into());
        }
        lines.push("A hook that the Cluster's condition names still blocks, and all others pass. Changes from the class's patches are not seen.".into());
        lines
    }
}

impl LoadedCluster<'_> {
    fn hold(&self, hold: Hold) -> String {
        match hold {
            Hold::Busy => "further steps are held until it is through".into(),
            Hold::Hook(hook) => format!("the hook {hook} blocks"),
            Hold::ForWorkers => "waits for the workers".into(),
            Hold::ForControlPlane => "waits for the control plane".into(),
            Hold::NoSlot => "waits for a slot".into(),
            Hold::Deferred(Deferral::DeferUpgrade(entry)) => {
                format!("by defer-upgrade on {}", self.names[entry])
            }
            Hold::Deferred(Deferral::HoldSequence(entry)) => {
                format!("by hold-upgrade-sequence on {}", self.names[entry])
            }
        }
    }
}

fn replicas(Scale { from, to }: Scale) -> String {
    format!("replicas {from} → {to}")
}

fn versions(member: &Member) -> String {
    member.versions.join(", kubelet ")
}
