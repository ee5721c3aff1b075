//! A Cluster's upgrade in English.

mod findings;
mod machines;
mod targets;

use super::api::kinds;
use super::api::version::Version;
use super::engine::{
    CONTROL_PLANE, Cause, Deferral, Hold, Member, Obstacle, PartState, Scale, TopologyEngine,
    WorkerKind,
};
use super::rollout::{Gap, LoadedCluster};
use crate::controller as controllers;
use crate::controller::{Detection, Wording, wording};
use crate::engine::{Stall, Verb, Write};
use crate::report::{Action, Fact, Finding, Next, Phase, Target};
use crate::words;

type Assessment<'e> = controllers::Assessment<'e, TopologyEngine>;

impl Wording for LoadedCluster<'_> {
    const NOUN: &'static str = "target";
    const RELEASE: &'static str = "the change";
    const FAILURE: &'static str = "its new machines never join the cluster";

    fn overview(
        &self,
        state: &crate::controller::Assessment<'_, Self::Engine>,
    ) -> crate::controller::Overview {
        crate::controller::Overview {
            strategy: self.strategy(),
            facts: self.facts(state),
            assumptions: self.assumptions(state),
            waiting: self.waiting(state),
            hub_status: None,
        }
    }

    fn action(&self, write: &Write<Cause>, action: Action) -> Action {
        let Cause {
            version,
            scale,
            is_only_scale,
            goes_with_cluster,
        } = &write.cause;
        let cause = match scale {
            _ if *goes_with_cluster => Some("the rollout is deleted".into()),
            _ if write.verb == Verb::Delete => Some(
                "it was removed from the topology, and its machines are deleted with it".into(),
            ),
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
        facts.extend(
            laggards.filter_map(|member| Some(Fact::new(member.name.as_ref()?, versions(member)))),
        );
        facts
    }
}

impl LoadedCluster<'_> {
    fn hold(&self, hold: Hold) -> String {
        match hold {
            Hold::Busy => "further steps wait until it has finished".into(),
            Hold::Hook(hook) => format!("the hook {hook} blocks"),
            Hold::ForWorkers => "waits for the workers".into(),
            Hold::ForControlPlane => "waits for the control plane".into(),
            Hold::NoSlot => "waits for an upgrade concurrency slot".into(),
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
    let kubelet = member
        .kubelet
        .iter()
        .map(|version| format!("kubelet {version}"));
    Vec::from_iter(member.version.clone().into_iter().chain(kubelet)).join(", ")
}

/// `None` for a machine that a simulation made.
fn describe(member: &Member) -> Option<String> {
    Some(format!("{} ({})", member.name.as_ref()?, versions(member)))
}

impl crate::controller::Rules for LoadedCluster<'_> {
    fn stall(&self, stall: &Stall<Obstacle>, about: &[Target], state: &Assessment<'_>) -> Finding {
        findings::stall(self, &stall.kind, about, state)
    }

    fn observation(
        &self,
        seen: &Finding,
        _: &crate::controller::Assessment<'_, Self::Engine>,
    ) -> Finding {
        seen.clone()
    }

    fn hazards(&self, state: &Assessment<'_>) -> Vec<Finding> {
        if state.phase == Phase::Deleting {
            return Vec::new();
        }
        let mut findings = machines::slow(self, state);
        findings.extend(machines::removed(self));
        findings
    }
}

impl LoadedCluster<'_> {
    pub fn strategy(&self) -> String {
        let Some(topology) = &self.engine.topology else {
            return String::new();
        };
        format!(
            "to {}, control plane first, then {} at a time",
            topology.target,
            words::count(topology.concurrency, "worker")
        )
    }

    pub fn gap(&self, gap: &Gap<'_>) -> Finding {
        findings::gap(self, gap)
    }

    pub fn facts(&self, state: &Assessment<'_>) -> Vec<Fact> {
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

    pub fn assumptions(&self, state: &Assessment<'_>) -> Vec<String> {
        let mut lines = Vec::new();
        if !state.step.after.settled.holds.is_empty() {
            lines.push("Nothing is written to a held target: its replicas, labels and templates are applied with its new version, so that its machines are replaced only once.".into());
        }
        if self.engine.topology.is_some() && self.hook_signs.annotation().is_some() {
            lines.push("The RuntimeSDK feature gate is assumed to be on, because a hook annotation is set.".into());
        }
        if self.engine.setup.is_failing && !self.cx.store.edits.is_empty() {
            lines.push(
                "The failure that the hub reports is assumed to remain after the edits.".into(),
            );
        }
        let slow = state.targets.iter().filter(|target| target.is_overdue);
        let slow: Vec<&String> = slow.map(|target| &self.names[target.id]).collect();
        if !slow.is_empty() {
            lines.push(format!(
                "Whatever is only slow now ({}) is assumed to finish.",
                words::few(&slow)
            ));
        }
        lines.push("A hook that the Cluster's condition names still blocks, and all others pass. Changes from the class's patches are not seen.".into());
        lines
    }

    pub fn waiting(&self, state: &Assessment<'_>) -> Option<Next> {
        wording::waiting(&self.names, state).or_else(|| {
            let settling = state.targets.iter().filter(|target| target.is_in_flight());
            let names: Vec<&String> = settling.map(|target| &self.names[target.id]).collect();
            (state.reported_phase() == Phase::Progressing && !names.is_empty()).then(|| {
                Next::new(
                    format!("Waiting for the machines of {}.", words::few(&names)),
                    None,
                )
            })
        })
    }

    pub fn to_move_detection(&self, end: &TopologyEngine, reached: &[bool]) -> Detection<Finding> {
        let holds = end.topology.as_ref().filter(|topology| {
            topology
                .control_plane
                .iter()
                .any(|plane| plane.is_busy() && reached[CONTROL_PLANE])
                || (topology.existing_workers()).any(|it| it.has_laggards() && reached[it.id])
        });
        let Some(topology) = holds else {
            return Detection::Misses(
                "only an old machine makes other targets wait; new machines that never join do not"
                    .into(),
            );
        };
        let has_workers_left = reached[CONTROL_PLANE]
            && topology
                .existing_workers()
                .any(|worker| !reached[worker.id]);
        let of_workers = match has_workers_left {
            true => format!(
                " A release that breaks only workers gets past the control plane, and takes {} of each kind.",
                words::count(topology.concurrency, "upgrade concurrency slot")
            ),
            false => String::new(),
        };
        Detection::Overlooks(format!(
            "an upgrade has no timeout, and only machines that never join stop it.{of_workers} Readiness is not checked, so a release whose machines join reaches every target"
        ))
    }
}
