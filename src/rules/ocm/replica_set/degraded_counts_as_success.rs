use crate::controller::wording;
use crate::k8s::Truth;
use crate::projects::ocm::api::template::Template;
use crate::projects::ocm::replica_set::engine::{ClusterState, is};
use crate::projects::ocm::replica_set::rollout::{Assessment, LoadedReplicaSet};
use crate::projects::ocm::replica_set::vocabulary::Reason;
use crate::report::{Code, Finding, Rule, Target};
use crate::rules::ocm::evidence::{few, with_evidence};

pub const RULE: Rule = Rule {
    code: Code("degraded-counts-as-success"),
    cause: "`Progressing` False with `Degraded` True counts as a success",
    fix: "Keep the Progressing rule true until healthy",
};

pub fn finding(rollout: &LoadedReplicaSet<'_>, state: &Assessment<'_>) -> Option<Finding> {
    let is_degraded = |target: &&ClusterState| {
        matches!(target.reason, Reason::Degraded | Reason::Soaking)
            && target
                .detail
                .work
                .as_deref()
                .is_some_and(|work| is(work.reports.degraded, Truth::True))
    };
    let about: Vec<Target> = state
        .targets
        .iter()
        .filter(is_degraded)
        .map(|target| wording::row(rollout, target, state))
        .collect();
    if about.is_empty() {
        return None;
    }
    let (why, fix) = match rollout.engine.release.reads_progressing() {
        true => (
            "Progressing is False",
            "Keep the Progressing rule true until the workload is healthy.",
        ),
        false => ("the objects exist", "Upgrade the hub to OCM 1.2 or later."),
    };
    let message = format!(
        "The workload on {} is Degraded, but {why}, so the hub counts a success and continues.",
        few(&about)
    );
    let finding = with_evidence(RULE.warning(message, fix), &about);
    Some(finding.at(&rollout.set.object, Template::configs_path()))
}
