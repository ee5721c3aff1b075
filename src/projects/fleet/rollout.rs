//! What `analysis` learns of a placement beside its engine's waves and stalls.

use std::collections::BTreeSet;

use super::api::kinds::MEMBER;
use super::changes;
use super::engine::{PlacementEngine, RunState};
use super::loaded::{Gap, LoadedPlacement};
use super::resources::ResourceId;
use crate::controller::observation::is_outdated;
use crate::controller::{
    Assessment, Detection, LoadedRollout, Objection, Observation, Prunes, Risk, Weight,
};
use crate::engine::TargetId;
use crate::k8s::{Condition, Kind, Object};
use crate::report::{Change, SideEffect};
use crate::words;

pub enum Seen {
    Gap(Gap),
    /// The Scheduled condition says that the scheduler finds too few clusters.
    PolicyUnfulfilled(Condition),
    /// The scheduler drops clusters, from which the next update run deletes the resources.
    DroppedUntilNextRun,
    ApplyStrategyPatched(Vec<TargetId>),
}

impl LoadedRollout for LoadedPlacement<'_> {
    type Engine = PlacementEngine;
    type Seen = Seen;

    const TARGET_KIND: Option<&'static Kind> = Some(&MEMBER);

    fn object(&self) -> &Object {
        &self.placement.object
    }

    fn engine(&self) -> &PlacementEngine {
        &self.engine
    }

    fn target_names(&self) -> &[String] {
        &self.clusters
    }

    fn prunes(&self, updated: &BTreeSet<&String>) -> Prunes {
        Prunes {
            changes: changes::prunes(self, updated),
            unknown: self.why_prunes_are_unknown(updated),
        }
    }

    fn observations(&self, state: &Assessment<'_, PlacementEngine>) -> Vec<Observation<Seen>> {
        let unpredicted = self
            .unpredicted_rest()
            .filter(|_| state.step.before.has_run);
        let gaps = self.gaps.iter().cloned().chain(unpredicted);
        let mut all: Vec<_> = gaps.map(|gap| Observation::Gap(Seen::Gap(gap))).collect();
        all.extend(self.objection(state.phase.is_done()));
        // Without the bindings, the placement's own status is all that tells of a failure.
        let conditions = self.placement.status.conditions.0.iter();
        let failed = conditions.filter(|it| {
            self.bindings.is_empty() && it.is_false() && it.reason.ends_with("Failed")
        });
        let failed = failed.filter(|it| {
            !it.kind.ends_with("Scheduled") && !is_outdated(self.cx.store, self.object(), it)
        });
        all.extend(failed.map(|it| Observation::failure(Weight::Fails, it)));
        let (dropped, patched) = (&self.scheduling.dropped, &state.step.after.patched);
        if self.placement.is_external && self.engine.stages.is_none() && !dropped.is_empty() {
            let risk = Risk::new(SideEffect::MayDelete, dropped);
            all.push(Observation::Risk(risk, Seen::DroppedUntilNextRun));
        }
        if !patched.is_empty() {
            let risk = Risk::new(SideEffect::Changes, self.names(patched));
            let seen = Seen::ApplyStrategyPatched(patched.clone());
            all.push(Observation::Risk(risk, seen));
        }
        all
    }

    fn changes(&self, before: Option<&Self>, show_secrets: bool) -> Option<Vec<Change>> {
        changes::all(self, before, show_secrets)
    }

    fn detection(&self, _: &PlacementEngine, _: &[bool]) -> Detection<Seen> {
        let (release, agent_view) = (&self.release, self.engine.bindings.setup.agent_view);
        if agent_view.only_diffs {
            return Detection::Misses(
                "with ReportDiff nothing is applied, and a reported difference counts as ready"
                    .into(),
            );
        }
        if !agent_view.hides_faults {
            let caveat = "Fleet sees only whether the objects become available, so a release that starts and then misbehaves reaches every cluster.";
            return Detection::Sees(vec![caveat.into()]);
        }
        let is_gone = |id: &&ResourceId| release.removes(id);
        if let Some(gone) = release.unwatched().into_iter().find(is_gone) {
            let why = format!(
                "the release removes {}, and Fleet does not see what that breaks",
                gone.title()
            );
            return Detection::Misses(why);
        }
        let unwatched: Vec<_> = release.unwatched().iter().map(|id| id.title()).collect();
        Detection::Misses(match (words::few(&unwatched), release.is_known()) {
        _ if unwatched.is_empty() => {
            "the input does not show what is selected, and Fleet tracks the health of only a few kinds"
                .into()
        }
        (names, true) => format!("the release changes {names}, whose health Fleet does not track"),
        (names, false) => {
            format!("the release may change {names}, whose health Fleet does not track")
        }
    })
    }
}

impl LoadedPlacement<'_> {
    /// What the hub still has to do at the end of a simulation, in a way that is not predicted.
    fn unpredicted_rest(&self) -> Option<Gap> {
        let setup = &self.engine.bindings.setup;
        match setup.run {
            Some(RunState::Progressing | RunState::Waiting) => Some(Gap::RunInProgress),
            _ if setup.awaits_snapshot => Some(Gap::SnapshotDue),
            _ => setup.awaits_scheduler.then_some(Gap::SchedulingDue),
        }
    }

    /// What the placement's own conditions say against its bindings.
    fn objection(&self, is_done: bool) -> Option<Observation<Seen>> {
        let (store, placement) = (self.cx.store, &self.placement);
        let (object, scheduled) = (&placement.object, placement.any_condition("Scheduled"));
        let has_failed = |it: &&Condition| it.is_false() && !is_outdated(store, object, it);
        let unless_met = |it: &Condition| Observation::unless_met(store, object, it);
        match scheduled.filter(has_failed) {
            Some(short) if short.reason == "SchedulingPolicyUnfulfilled" => {
                let seen = Objection::Own(Seen::PolicyUnfulfilled(short.clone()));
                (is_done && !self.scheduling.is_predicted)
                    .then_some(Observation::Objection(Weight::Withholds, seen))
            }
            Some(_) if placement.is_reselected => None,
            Some(failure) => Some(Observation::failure(Weight::Fails, failure)),
            // The update run has the last word on the other conditions.
            None if placement.is_external => scheduled.and_then(unless_met),
            None => (placement.status.conditions.0.iter().find_map(unless_met))
                .or_else(|| self.status_of_older_snapshot()),
        }
    }

    fn status_of_older_snapshot(&self) -> Option<Observation<Seen>> {
        let observed = &self.placement.status.observed_resource_index;
        let newest = self.release.snapshot.as_ref()?.index()?;
        let but = format!(
            "its status describes resource snapshot {observed}, and the newest is {newest}."
        );
        (!observed.is_empty() && observed != newest).then(|| Observation::pending(&but, None))
    }
}

impl LoadedPlacement<'_> {
    fn why_prunes_are_unknown(&self, updated: &BTreeSet<&String>) -> Option<String> {
        let (release, mut bindings) = (&self.release, self.bindings.iter());
        let binding = bindings
            .find(|it| updated.contains(&it.cluster) && release.missing.contains(&it.snapshot))?;
        Some(format!(
            "{} has the resource snapshot {}, which cannot be compared with the newest as the input lacks all or part of one, so it is not known what the update deletes",
            binding.cluster, binding.snapshot
        ))
    }
}
