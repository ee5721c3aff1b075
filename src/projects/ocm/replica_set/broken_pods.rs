//! The StatefulSets that an earlier release has left with a pod that is not ready.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};

use super::engine::Reports;
use super::rollout::{Assessment, LoadedReplicaSet};
use super::vocabulary::Reason;
use crate::k8s::Truth;
use crate::k8s::workload::ReleaseStep;
use crate::projects::ocm::api::template::Template;
use crate::projects::ocm::api::work_status::WorkStatus;
use crate::projects::ocm::work::{self, DEGRADED, Delta, Evaluation, PROGRESSING, Subject};

/// Kubernetes gives a Deployment as long before it calls it stuck.
const LONGEST_START: SignedDuration = SignedDuration::from_mins(10);

/// The indexes of the StatefulSets that would not take this update of a work with this status.
pub fn wedged(
    (template, evaluation, delta): (&Template, &Evaluation, &Delta),
    status: &WorkStatus,
    now: Timestamp,
) -> Vec<usize> {
    let reports = Reports::new(&status.conditions);
    let [progressing, degraded] = [reports.progressing, reports.degraded]
        .map(|report| report.filter(|it| it.status == Truth::True));
    let age = progressing.map(|it| now.duration_since(it.since));
    if !age.is_some_and(|age| age >= LONGEST_START || degraded.is_some()) {
        return Vec::new();
    }
    let waits = Vec::from_iter(template.manifests().map(work::waits_for_every_pod));
    let wedged = delta.moving(evaluation).filter(|(subject, step)| {
        waits[subject.index] && *step == ReleaseStep::Update && may_be_cause(status, subject)
    });
    wedged.map(|(subject, _)| subject.index).collect()
}

/// By the index of its manifest, the clusters on which a StatefulSet would not take its update.
pub fn blocking<'r>(
    rollout: &'r LoadedReplicaSet<'_>,
    state: &Assessment<'_>,
) -> BTreeMap<usize, Vec<&'r str>> {
    let mut found: BTreeMap<usize, Vec<&str>> = BTreeMap::new();
    for row in state
        .targets
        .iter()
        .filter(|row| row.reason == Reason::Outdated)
    {
        let Some(work) = row.detail.work.as_deref().filter(|it| it.is_wedged) else {
            continue;
        };
        let release = (
            &rollout.set.template,
            &rollout.evaluation,
            &rollout.deltas[work.delta],
        );
        let status = rollout.work_status(row).unwrap_or_default();
        for index in wedged(release, &status, state.step.now) {
            found
                .entry(index)
                .or_default()
                .push(&rollout.clusters[row.id]);
        }
    }
    found
}

pub fn wedged_clusters<'r>(rollout: &'r LoadedReplicaSet<'_>) -> Vec<&'r str> {
    let engine = &rollout.engine;
    rollout
        .names((engine.clusters()).filter(|it| engine.works[*it].iter().any(|work| work.is_wedged)))
}

/// Any workload may be, unless the agent names the ones that are.
fn may_be_cause(status: &WorkStatus, subject: &Subject) -> bool {
    let mut named = (status.of_manifests())
        .filter(|(_, it)| [PROGRESSING, DEGRADED].contains(&it.kind.as_str()) && it.is_true())
        .peekable();
    named.peek().is_none() || named.any(|(title, _)| title == subject.title)
}
