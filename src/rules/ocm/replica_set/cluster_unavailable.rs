use super::stalled::{RESTORE, Stalled};
use crate::report::{Code, Finding, Phase, Rule};
use crate::rules::ocm::evidence::few;

pub const RULE: Rule = Rule {
    code: Code("cluster-unavailable"),
    cause: "A ManagedCluster that has not reported yet is unavailable",
    fix: "Restore the cluster, or its agent",
};

pub fn finding(stalled: &Stalled<'_, '_>) -> Finding {
    let message = format!(
        "The hub has lost its connection to {}, so it gets no status from there.",
        few(stalled.about)
    );
    let deadlines: Option<Vec<_>> = stalled.rows.iter().map(|row| row.detail.timer).collect();
    let last_deadline = deadlines
        .into_iter()
        .flatten()
        .max()
        .filter(|_| stalled.state.phase != Phase::Stuck);
    let finding = RULE.warning(message, RESTORE).clears_at(last_deadline);
    stalled.blocking(finding)
}

pub fn of_removal(stalled: &Stalled<'_, '_>) -> Finding {
    stalled.undeletable(&RULE, "the cluster is not available")
}
