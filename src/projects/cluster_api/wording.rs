//! A Cluster's upgrade in English.

use super::api::kinds::WorkerKind;
use super::api::version::Version;
use super::engine::{Cause, Deferral, Hold, PartState, Rework};
use super::rollout::{Assessment, LoadedCluster};
use crate::controller::version::Held;
use crate::controller::{Overview, Wording, wording};
use crate::engine::{Verb, Write};
use crate::report::{Action, Fact, Next, Phase, Target};
use crate::words;

impl Wording for LoadedCluster<'_> {
    const NOUN: &'static str = "target";
    const OWN_WAY_BACK: Option<&'static str> = Some(
        "Revert the edit of the Cluster or its templates, which replaces the machines again. Kubernetes itself cannot be downgraded.",
    );
    const RUN_ASSUMPTIONS: &'static [&'static str] = &[
        "That time is for each batch of machines: one for a control plane, and maxSurge plus maxUnavailable for a MachineDeployment.",
    ];
    const RELEASE: &'static str = "the change";
    const FAILURE: &'static str = "its new machines never join the cluster";

    fn overview(&self, state: &Assessment<'_>) -> Overview {
        let topology = &self.engine.topology;
        let workers = words::count(topology.concurrency, "worker");
        let strategy = match self.engine.cluster.lacks_version {
            true => String::new(),
            false if topology.is_unmanaged => "no topology, so every target changes at once".into(),
            false => format!(
                "to {}, control plane first, then {workers} at a time",
                topology.target
            ),
        };
        Overview {
            versions: Held::by(
                state,
                |it| Some(it.detail.version.as_ref()?.to_string()),
                |name| {
                    Held::named(
                        name,
                        topology.is_unmanaged || *name == topology.target.to_string(),
                    )
                },
            ),
            strategy,
            facts: self.facts(state),
            assumptions: self.assumptions(state),
            waiting: wording::waiting(&self.names, state).or_else(|| self.settling(state)),
            hub_status: None,
            ..Overview::default()
        }
    }

    fn action(&self, write: &Write<Cause>, mut action: Action) -> Action {
        let cause = &write.cause;
        action.version = cause.version.as_ref().map(Version::to_string);
        let rework = cause.rework.map(|rework| match rework {
            Rework::InPlace => "changes its settings in place, which replaces no machine",
            Rework::MayReplace => "may replace its machines",
            Rework::Replace => "replaces its machines",
        });
        // A new version replaces the machines in any case.
        if let Some(rework) = rework.filter(|_| cause.version.is_none()) {
            let scale = cause
                .scale
                .map(|scale| format!("; {scale}"))
                .unwrap_or_default();
            return action.because(format!("{rework}{scale}"));
        }
        match cause.scale {
            _ if cause.goes_with_cluster => action.because("the rollout is deleted"),
            _ if write.verb == Verb::Delete => action
                .because("it was removed from the topology, and its machines are deleted with it"),
            Some(scale) if cause.is_only_scale => action.because(scale.to_string()),
            Some(scale) => action.because(format!("with {scale}")),
            None => action,
        }
    }

    fn story(&self, target: &PartState, _: &Assessment<'_>) -> Vec<Fact> {
        if !target.is_selected() {
            return Vec::new();
        }
        let kind = self.parts[target.id].kind;
        let kind = kind.map_or("the control plane", |kind| kind.kind().name);
        let workers = target.detail.worker.into_iter();
        let old = workers.flat_map(|id| self.engine.topology.workers[id].old_machines());
        let mut facts = vec![Fact::new("Kind", kind)];
        facts.extend(old.filter_map(|it| Some(Fact::new(it.name.as_ref()?, it.versions()))));
        facts
    }

    fn target(&self, target: &PartState, row: Target, _: &Assessment<'_>) -> Target {
        let (detail, mut phrases) = (&target.detail, Vec::new());
        if target.is_selected() {
            phrases.extend(self.parts[target.id].failure.clone());
        }
        let heading = if detail.is_busy { "to " } else { "" };
        phrases.extend(detail.version.as_ref().map(|it| format!("{heading}{it}")));
        phrases.extend(detail.hold.map(|hold| self.hold(hold)));
        Target {
            detail: (!phrases.is_empty()).then(|| phrases.join(", ")),
            ..row
        }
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

    fn facts(&self, state: &Assessment<'_>) -> Vec<Fact> {
        let (mut facts, steps) = (Vec::new(), &state.step.after.settled.steps);
        let topology = &self.engine.topology;
        for (label, versions) in [
            ("Control plane steps", &steps.control_plane),
            ("Worker steps", &steps.workers),
        ] {
            if !versions.is_empty() && !steps.is_guess {
                let versions: Vec<String> = versions.iter().map(Version::to_string).collect();
                facts.push(Fact::new(label, versions.join(" → ")));
            }
        }
        for kind in WorkerKind::ALL {
            if !topology.is_unmanaged && topology.entries.iter().any(|entry| entry.kind == kind) {
                let (used, all) = (topology.slots_in_use(kind), topology.concurrency);
                let label = format!("{} slots", kind.kind().name);
                facts.push(Fact::new(label, format!("{used} of {all} in use")));
            }
        }
        facts
    }

    fn assumptions(&self, state: &Assessment<'_>) -> Vec<String> {
        let mut lines = Vec::new();
        if !state.step.after.settled.holds.is_empty() {
            lines.push("Nothing is written to a held target: its replicas, labels and templates are applied with its new version, so that its machines are replaced only once.".into());
        }
        if !self.engine.cluster.lacks_version && self.hooks.annotation().is_some() {
            lines.push("The RuntimeSDK feature gate is assumed to be on, because a hook annotation is set.".into());
        }
        if self.engine.cluster.is_failing && !self.cx.store.edits.is_empty() {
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
        if !self.engine.topology.is_unmanaged {
            lines.push(
                "A hook that the Cluster's condition names still blocks, and all others pass."
                    .into(),
            );
        }
        lines
    }

    /// Targets at the version may still have machines that come or go.
    fn settling(&self, state: &Assessment<'_>) -> Option<Next> {
        let settling = state.targets.iter().filter(|target| target.is_in_flight());
        let names: Vec<&String> = settling.map(|target| &self.names[target.id]).collect();
        let message = format!("Waiting for the machines of {}.", words::few(&names));
        (state.reported_phase() == Phase::Progressing && !names.is_empty())
            .then(|| Next::new(message, None))
    }
}
