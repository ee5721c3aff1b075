//! The StatefulSets that an earlier release has left with a pod that is not ready.

use std::collections::BTreeMap;

use jiff::SignedDuration;

use super::engine::{ClusterState, Work};
use super::rollout::{Assessment, LoadedReplicaSet};
use super::vocabulary::Reason;
use crate::k8s::Truth;
use crate::k8s::workload::ReleaseStep;
use crate::projects::ocm::work::{self, DEGRADED, PROGRESSING, Subject};

/// Kubernetes gives a Deployment as long before it calls it stuck.
const LONGEST_START: SignedDuration = SignedDuration::from_mins(10);

/// By the index of its manifest, the clusters on which a StatefulSet would not take its update.
pub fn blocking<'r>(
    rollout: &'r LoadedReplicaSet<'_>,
    state: &Assessment<'_>,
) -> BTreeMap<usize, Vec<&'r str>> {
    let manifests = rollout.set.template.manifests();
    let waits = Vec::from_iter(manifests.map(work::waits_for_every_pod));
    let is_unhealthy = |work: &Work| {
        let [progressing, degraded] = [work.reports.progressing, work.reports.degraded]
            .map(|report| report.filter(|it| it.status == Truth::True));
        let age = progressing.map(|it| state.step.now.duration_since(it.since));
        age.is_some_and(|age| age >= LONGEST_START || degraded.is_some())
    };
    let mut found: BTreeMap<usize, Vec<&str>> = BTreeMap::new();
    for row in (state.targets.iter()).filter(|row| row.reason == Reason::Outdated) {
        let Some(work) = row.detail.work.filter(is_unhealthy) else {
            continue;
        };
        for (subject, step) in rollout.deltas[work.delta].moving(&rollout.evaluation) {
            if waits[subject.index]
                && step == ReleaseStep::Update
                && may_be_cause(rollout, row, subject)
            {
                (found.entry(subject.index).or_default()).push(&rollout.clusters[row.id]);
            }
        }
    }
    found
}

/// Any workload may be, unless the agent names the ones that are.
fn may_be_cause(rollout: &LoadedReplicaSet<'_>, row: &ClusterState, subject: &Subject) -> bool {
    let status = rollout.work_status(row).unwrap_or_default();
    let mut named = (status.of_manifests())
        .filter(|(_, it)| [PROGRESSING, DEGRADED].contains(&it.kind.as_str()) && it.is_true())
        .peekable();
    named.peek().is_none() || named.any(|(title, _)| title == subject.title)
}
