//! Whether the hub would see that a release is bad.

use std::collections::BTreeSet;

use super::engine::ReplicaSetEngine;
use super::health::UnrunRule;
use super::observations::Seen;
use super::rollout::LoadedReplicaSet;
use crate::controller::Detection;
use crate::engine::{Health, TargetStatus};
use crate::k8s::workload::Moment;
use crate::projects::ocm::work;
use crate::projects::ocm::work::{
    AT_REST, Delta, DeltaId, FaultKind, PROGRESSING, Pods, ReleaseMoment, Subject,
};
use crate::words;

/// `end` is the engine after a bad release, which has reached these clusters.
pub fn of(
    rollout: &LoadedReplicaSet<'_>,
    end: &ReplicaSetEngine,
    reached: &[bool],
) -> Detection<Seen> {
    let (setup, release) = (&end.setup, end.release);
    if !release.reads_progressing() {
        return Detection::Misses(
            "on OCM 1.0, an unhealthy workload whose objects exist counts as a success".into(),
        );
    }
    if !setup.rules.progressing {
        return Detection::Misses("the template has no Progressing rule".into());
    }
    let works = end
        .clusters()
        .filter(|it| reached[*it])
        .flat_map(|it| &end.works[it]);
    let mut ids: BTreeSet<DeltaId> = works
        .filter(|it| it.is_up_to_date)
        .map(|it| it.delta)
        .collect();
    if ids.is_empty() {
        ids.insert(DeltaId::UPDATE);
    }
    let status = |id: &DeltaId| {
        setup.forecasts[*id]
            .readings(release, Health::Broken)
            .end
            .status()
    };
    let delta = |id: &DeltaId| rollout.deltas[*id].or_next(&rollout.deltas);
    if let Some(id) = ids.iter().find(|id| status(id) == TargetStatus::Succeeded) {
        return Detection::Misses(why_missed(rollout, delta(id)));
    }
    let moving = || {
        ids.iter()
            .flat_map(|id| delta(id).moving(&rollout.evaluation))
    };
    let unrun = |(it, _): (&Subject, _)| UnrunRule::of(it, it.rule(PROGRESSING)?);
    if let Some(rule) = moving().find_map(unrun) {
        return Detection::Unproven("a rule that was not run is correct", Seen::RuleNotRun(rule));
    }
    let unwatched = |id: &DeltaId| pods(rollout, &rollout.deltas[*id]).first_unwatched();
    if let Some(change) = ids.iter().find_map(unwatched) {
        let premise = "the workload that no health rule watches is correct";
        return Detection::Unproven(premise, Seen::UntriedChange(change));
    }
    let updates = || {
        let known = ids.iter().filter(|id| **id > DeltaId::UPDATE);
        known.map(|id| &rollout.deltas[*id])
    };
    if let Some(change) = updates().find_map(|it| pods(rollout, it).first_untried()) {
        let premise = "the part of the change that no pod uses during the rollout is correct";
        return Detection::Unproven(premise, Seen::UntriedChange(change));
    }
    let lacks_deadline = setup.refs.iter().any(|it| it.strategy.deadline.is_none());
    if lacks_deadline && ids.iter().any(|id| status(id) != TargetStatus::Failed) {
        let why = if setup.rules.degraded {
            "the ManifestWork is not Degraded in that case, and there is no progressDeadline"
        } else {
            "there is no Degraded rule and no progressDeadline"
        };
        return Detection::Overlooks(format!(
            "{why}, so a broken cluster shows as Progressing forever"
        ));
    }
    let mut caveats = Vec::new();
    if ids.iter().all(|id| rollout.deltas[*id].changes_nothing()) {
        caveats.push("This change itself writes nothing on the clusters.".into());
    }
    let is_racy = |(subject, step): (&Subject, _)| {
        let reading = rollout
            .evaluation
            .read_alone(release, subject, (step, Moment::Unobserved));
        reading.is_success()
    };
    if moving().any(is_racy) {
        caveats.push(
            "A bad release can still pass if a work agent reads the workload before its controller has reconciled it.".into(),
        );
    }
    let beside: BTreeSet<&String> = updates()
        .flat_map(|it| unseen_by_pods(rollout, it))
        .collect();
    if !beside.is_empty() {
        caveats.push(format!(
            "But no health rule sees the change of {}.",
            words::few(&Vec::from_iter(beside))
        ));
    }
    Detection::Sees(caveats)
}

/// What changes beside the watched workloads, and is not named by their pods.
fn unseen_by_pods<'r>(rollout: &'r LoadedReplicaSet<'_>, delta: &'r Delta) -> Vec<&'r String> {
    let pods = pods(rollout, delta);
    let unseen = delta
        .unseen(&rollout.evaluation)
        .filter(|it| !pods.restarted_use(it.index));
    let deleted = delta.deleted().map(|pruned| &pruned.title);
    unseen
        .map(|subject| &subject.title)
        .chain(deleted)
        .collect()
}

fn why_missed(rollout: &LoadedReplicaSet<'_>, delta: &Delta) -> String {
    let (evaluation, release) = (&rollout.evaluation, rollout.engine.release);
    if let Some(lost) = delta.deleted().find(|it| it.holds_data) {
        return format!("a cluster reports success before it loses {}", lost.title);
    }
    if let Some(title) = delta.shrunk.first() {
        return format!("no health rule sees the PersistentVolumeClaims that {title} loses");
    }
    let faults = work::faults(evaluation, release);
    let of_moving = |(subject, step): (&Subject, _)| {
        let is_under_way = |(own, moment): &ReleaseMoment| {
            *own == step && [Moment::Starting, Moment::Broken].contains(moment)
        };
        let mut own = faults
            .iter()
            .filter(|it| it.subject.index == subject.index && it.times.iter().any(is_under_way));
        let title = &subject.title;
        own.find_map(|fault| match fault.kind {
            FaultKind::RuleError if fault.rule?.condition == PROGRESSING => Some(format!(
                "the Progressing rule of {title} fails, which counts as a success"
            )),
            FaultKind::Unwatched => Some(format!("{title} has no Progressing rule")),
            FaultKind::Lenient => Some(format!(
                "the Progressing rule of {title} is False before its new pods are ready"
            )),
            FaultKind::Outvoted => {
                Some("on OCM 1.1, one object that is not Progressing makes the whole ManifestWork a success".into())
            }
            _ => None,
        })
    };
    let has_error = evaluation.read(release, |_| AT_REST).has_error;
    delta
        .moving(evaluation)
        .find_map(of_moving)
        .unwrap_or_else(|| match has_error {
            true => "a Progressing rule fails, which counts as a success".into(),
            false => {
                let titles: Vec<&String> = delta.unseen_titles(evaluation).collect();
                match titles.is_empty() {
                    true => "no health rule checks this change".into(),
                    false => format!(
                        "no health rule can show whether {} works",
                        words::few(&titles)
                    ),
                }
            }
        })
}

fn pods<'r>(rollout: &'r LoadedReplicaSet<'_>, delta: &Delta) -> Pods<'r> {
    Pods::new(&rollout.set.template, &rollout.evaluation, delta)
}
