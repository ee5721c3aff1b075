use super::staging::{RolloutKind, Staging, who};
use crate::report::{Code, Finding, Phase, Rule, Target};
use crate::rules::ocm::evidence::with_evidence;
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("cluster-failed"),
    cause: "Clusters have failed or timed out without stopping the rollout",
    fix: "Fix them",
};

/// The caller says where it is, since a cluster can have an add-on and no strategy.
pub fn tolerated(rollout: RolloutKind, about: &[Target], phase: Phase) -> Finding {
    let failed = match rollout {
        RolloutKind::ReplicaSet => "failed or timed out",
        RolloutKind::AddOn => rollout.failed(),
    };
    let outcome = match phase {
        Phase::Progressing => "The rollout continues",
        _ => "That does not block any other cluster",
    };
    let message = format!("{} {failed}. {outcome}.", who(about));
    with_evidence(RULE.warning(message, rollout.repair()), about)
}

/// At the end of a simulation, these clusters will be Progressing for ever.
pub fn never_healthy(staging: &Staging<'_>, about: &[Target]) -> Finding {
    let message = format!(
        "{} never became healthy. With no Degraded rule and no progressDeadline, the hub shows {} as Progressing forever.",
        who(about),
        words::count(about.len(), "cluster")
    );
    let finding = RULE.warning(message, "Add a Degraded rule or a progressDeadline.");
    staging.at(finding, about, "progressDeadline")
}
