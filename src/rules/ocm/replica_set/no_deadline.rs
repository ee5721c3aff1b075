use serde_json::json;

use crate::k8s::workload::{ReleaseStep, WorkloadKind};
use crate::projects::ocm::replica_set::engine::RefId;
use crate::projects::ocm::replica_set::rollout::{LoadedReplicaSet, ref_path};
use crate::projects::ocm::work::{DEGRADED, PROGRESSING};
use crate::report::{Code, Finding, Patch, Rule, Severity};

pub const RULE: Rule = Rule {
    code: Code("no-deadline"),
    cause: "No Degraded rule can tell that a cluster has failed, as with a StatefulSet, a DaemonSet or several workloads, and there is no deadline. A note",
    fix: "`mwrs fix` sets `progressDeadline`",
};

/// Three times what a Deployment allows itself, so that a slow release does not count as failed.
const DEADLINE: &str = "30m";

pub fn finding(rollout: &LoadedReplicaSet<'_>) -> Option<Finding> {
    let evaluation = &rollout.evaluation;
    let watched = evaluation.rules(PROGRESSING).map(|(subject, _)| subject);
    let watched = Vec::from_iter(watched.filter(|it| it.starts_pods(ReleaseStep::Install)));
    let unreported = watched.iter().find(|it| {
        let is_mute = matches!(
            it.kind,
            Some(WorkloadKind::StatefulSet | WorkloadKind::DaemonSet)
        );
        it.rule(DEGRADED).is_none() && (is_mute || watched.len() > 1)
    })?;
    // With more Degraded rules, `degraded-needs-all` asks for the deadline.
    if !rollout.engine.release.reads_progressing() || evaluation.rules(DEGRADED).count() > 1 {
        return None;
    }
    let (id, _) = rollout
        .staged()
        .find(|(_, it)| it.strategy.deadline.is_none())?;
    let message = format!(
        "No Degraded rule can report that {} is broken. With no progressDeadline, such a cluster stays Progressing forever, and never counts as failed.",
        unreported.title
    );
    let fix = format!(
        "Set a progressDeadline that is longer than a good release takes. `mwrs fix` sets {DEADLINE}."
    );
    let finding = RULE
        .finding(Severity::Note, message, fix)
        .edits(edit(rollout, id));
    Some(finding.at(&rollout.set.object, rollout.setting(id, "progressDeadline")))
}

/// There is no edit while a mistake in the strategy may hide a deadline that was meant.
pub fn edit(rollout: &LoadedReplicaSet<'_>, id: RefId) -> Option<Patch> {
    let (strategy, path) = (&rollout.set.refs[id].strategy, ref_path(id));
    let is_settled = strategy.is_staged()
        && strategy.is_usable
        && strategy.ignored.is_empty()
        && !rollout
            .set
            .spec
            .issues
            .iter()
            .any(|it| it.path.is_within(&path));
    let block = path.key("rolloutStrategy").key(strategy.kind.block());
    is_settled.then(|| match strategy.has_own_block {
        true => Patch::add(block.key("progressDeadline"), DEADLINE),
        false => Patch::add(block, json!({"progressDeadline": DEADLINE})),
    })
}
