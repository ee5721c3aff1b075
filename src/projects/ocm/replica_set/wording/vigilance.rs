//! Whether the hub would see that a release is bad.

use std::collections::BTreeSet;

use super::{dormant, rules};
use crate::controller::Detection;
use crate::engine::{Health, TargetStatus};
use crate::k8s::workload::Moment;
use crate::projects::ocm::replica_set::engine::{CourseId, ReplicaSetEngine};
use crate::projects::ocm::replica_set::rollout::LoadedReplicaSet;
use crate::projects::ocm::work as agent;
use crate::projects::ocm::work::{AT_REST, Delta, Lapse, PROGRESSING, Subject};
use crate::words;

/// `end` is the engine after a bad release, which has reached these clusters.
pub fn of(
    rollout: &LoadedReplicaSet<'_>,
    end: &ReplicaSetEngine,
    reached: &[bool],
) -> Detection<crate::report::Finding> {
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
    let mut courses: BTreeSet<CourseId> = works
        .filter(|it| it.is_up_to_date)
        .map(|it| it.course)
        .collect();
    if courses.is_empty() {
        courses.insert(CourseId::UPDATE);
    }
    let status = |id: &CourseId| {
        setup.courses[*id]
            .passage(release, Health::Broken)
            .end
            .status()
    };
    let delta = |id: &CourseId| match &rollout.deltas[*id] {
        delta if delta.changes_nothing() => &rollout.deltas[CourseId::UPDATE],
        delta => delta,
    };
    if let Some(id) = courses
        .iter()
        .find(|id| status(id) == TargetStatus::Succeeded)
    {
        return Detection::Misses(why_missed(rollout, delta(id)));
    }
    let moving = || {
        courses
            .iter()
            .flat_map(|id| delta(id).moving(&rollout.evaluation))
    };
    let mut unproven = moving().filter(|(subject, _)| subject.is_unproven());
    if let Some(finding) =
        unproven.find_map(|(it, _)| rules::not_run(rollout, it, it.rule(PROGRESSING)?))
    {
        let premise = "a rule that was not run is correct";
        return Detection::Unproven(premise, finding);
    }
    let updates = || courses.iter().filter(|id| **id > CourseId::UPDATE);
    if let Some(finding) = updates().find_map(|id| dormant::finding(rollout, &rollout.deltas[*id]))
    {
        let premise = "the part of the change that no pod uses during the rollout is correct";
        return Detection::Unproven(premise, finding);
    }
    let lacks_deadline = setup.refs.iter().any(|it| it.strategy.deadline.is_none());
    if lacks_deadline && courses.iter().any(|id| status(id) != TargetStatus::Failed) {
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
    if courses
        .iter()
        .all(|id| rollout.deltas[*id].changes_nothing())
    {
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
        .flat_map(|id| unseen_by_pods(rollout, &rollout.deltas[*id]))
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
    let pods = dormant::Pods::new(rollout, delta);
    let unseen = delta
        .unseen(&rollout.evaluation)
        .filter(|it| !pods.restarted_use(it));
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
    let faults = agent::faults(evaluation, release);
    let of_moving = |(subject, step): (&Subject, _)| {
        let is_under_way = |(own, moment): &agent::Stand| {
            *own == step && [Moment::Starting, Moment::Broken].contains(moment)
        };
        let mut own = faults
            .iter()
            .filter(|it| it.subject.index == subject.index && it.stands.iter().any(is_under_way));
        let title = &subject.title;
        own.find_map(|fault| match fault.lapse {
            Lapse::RuleError if fault.rule?.condition == PROGRESSING => Some(format!(
                "the Progressing rule of {title} fails, which counts as a success"
            )),
            Lapse::Unwatched => Some(format!("{title} has no Progressing rule")),
            Lapse::Lenient => Some(format!(
                "the Progressing rule of {title} is False before its new pods are ready"
            )),
            Lapse::Outvoted => {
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
                let titles: Vec<&String> = super::updates::unseen(rollout, delta).collect();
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
