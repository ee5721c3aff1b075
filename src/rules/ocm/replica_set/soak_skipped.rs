use crate::engine::{Health, TargetStatus};
use crate::k8s::Truth;
use crate::projects::ocm::replica_set::engine::{ClusterState, is};
use crate::projects::ocm::replica_set::rollout::{Assessment, LoadedReplicaSet};
use crate::projects::ocm::replica_set::vocabulary::Reason;
use crate::projects::ocm::work::DeltaId;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("soak-skipped"),
    cause: "If `Progressing` stays False during an update, the soak does not restart. On 1.0 it counts from the work's creation",
    fix: "Use a [correct rule](health.md#rules-to-paste)",
};

pub fn findings(rollout: &LoadedReplicaSet<'_>, state: &Assessment<'_>) -> Vec<Finding> {
    let release = rollout.engine.release;
    let update = rollout.engine.setup.forecasts[DeltaId::UPDATE].readings(release, Health::Healthy);
    let misses_updates = update.starting.is_success();
    let skips = |target: &ClusterState| match target.detail.work.as_deref() {
        Some(work)
            if !rollout.deltas[work.delta].changes_nothing() || !release.reads_progressing() =>
        {
            if target.reason == Reason::Outdated {
                return !release.reads_progressing()
                    || (misses_updates && is(work.reports.progressing, Truth::False));
            }
            let soak_began_earlier = work
                .written
                .is_some_and(|written| work.observed(release).since < written);
            target.status == TargetStatus::Succeeded && work.generation > 1 && soak_began_earlier
        }
        _ => false,
    };
    let (why, fix) = match release.reads_progressing() {
        true => (
            "where Progressing stays False across an update, its transition time is old and the soak time is already over",
            "Make every change restart a workload whose Progressing rule is True until its new pods are ready. `mwrs health` shows whether a rule does that.",
        ),
        false => (
            "on this OCM version the soak time counts from a ManifestWork's creation, so an update has none",
            "Upgrade the hub to OCM 1.2 or later.",
        ),
    };
    let mut findings = Vec::new();
    for (id, _) in rollout
        .staged()
        .filter(|(_, reference)| reference.strategy.soak.is_positive())
    {
        let skipping = state
            .targets
            .iter()
            .filter(|target| target.detail.reference == Some(id) && skips(target));
        let names = rollout.names(skipping.map(|target| target.id));
        if !names.is_empty() {
            let finding = RULE.warning(format!("minSuccessTime can be skipped: {why}."), fix);
            findings.push(
                finding
                    .targets(names)
                    .particular_to(release.reads_progressing())
                    .at(&rollout.set.object, rollout.setting(id, "minSuccessTime")),
            );
        }
    }
    findings
}
