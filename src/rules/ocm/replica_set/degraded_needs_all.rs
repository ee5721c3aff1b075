use super::health_rules::at_most;
use super::no_deadline;
use crate::k8s::workload::ReleaseStep;
use crate::projects::ocm::replica_set::rollout::{Assessment, LoadedReplicaSet};
use crate::projects::ocm::work::DEGRADED;
use crate::report::{Code, Finding, Rule, Severity};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("degraded-needs-all"),
    cause: "Several objects have a Degraded rule, so a cluster fails only if all of them are Degraded, and there is no deadline",
    fix: "Set `progressDeadline`",
};

pub fn finding(rollout: &LoadedReplicaSet<'_>, state: &Assessment<'_>) -> Option<Finding> {
    if !rollout.engine.release.reads_progressing() {
        return None;
    }
    let ruled: Vec<_> = rollout.evaluation.rules(DEGRADED).collect();
    let mut refs = rollout.engine.setup.each_ref();
    let (id, _) = refs.find(|(_, it)| it.strategy.deadline.is_none())?;
    if ruled.len() < 2 || !ruled.iter().any(|(it, _)| it.moves(ReleaseStep::Install)) {
        return None;
    }
    let titles: Vec<&String> = ruled.iter().map(|(subject, _)| &subject.title).collect();
    let severity = at_most(rollout, &state.step, Severity::Warning);
    let message = format!(
        "{} each have a Degraded rule, and a ManifestWork is Degraded only if all of them are. With no progressDeadline, a cluster where only one is broken stays Progressing forever.",
        words::few(&titles)
    );
    let fix = "Set a progressDeadline.";
    let finding = RULE
        .finding(severity, message, fix)
        .edits(no_deadline::edit(rollout, id));
    Some(finding.at(&rollout.set.object, rollout.setting(id, "progressDeadline")))
}
