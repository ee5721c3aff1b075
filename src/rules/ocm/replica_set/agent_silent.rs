use super::stalled::Stalled;
use crate::controller::Patience;
use crate::projects::ocm::replica_set::engine::Work;
use crate::report::{Code, Finding, Rule};
use crate::rules::ocm::evidence::few;
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("agent-silent"),
    cause: "A cluster has not applied or removed its ManifestWork for `--stuck-after`. It keeps its slot",
    fix: "Check the agent on that cluster",
};

pub fn finding(stalled: &Stalled<'_, '_>) -> Finding {
    let period = match stalled.state.patience {
        Patience::StuckAfter(limit) => format!(" for over {}", words::span(limit)),
        Patience::RunEnded => String::new(),
    };
    let message = format!(
        "The work agent on {} has not reported on the current template{period}.",
        few(stalled.about)
    );
    let fix =
        "Look at the work agent's pod and logs there (namespace open-cluster-management-agent).";
    let mut finding = RULE.warning(message, fix);
    let any_work = |wanted: fn(&Work) -> bool| {
        stalled
            .rows
            .iter()
            .any(|row| row.detail.work.as_deref().is_some_and(wanted))
    };
    if any_work(|work| work.written.is_none()) {
        finding.evidence.push("The input does not show when the ManifestWork was last updated, so this counts from the last change seen anywhere in the rollout. A dump with --show-managed-fields has that time.".into());
    }
    if any_work(|work| work.deleted.is_some()) {
        finding.evidence.push(
            "A ManifestWork is terminating: the hub creates it again only once the work agent has removed its finalizer."
                .into(),
        );
    }
    if any_work(Work::is_reported) {
        finding.evidence.push("The work agent has applied the ManifestWork, but has not evaluated its Progressing rule for this generation. An agent older than OCM 1.1 never does.".into());
    }
    stalled.blocking(finding)
}

pub fn of_removal(stalled: &Stalled<'_, '_>) -> Finding {
    stalled.undeletable(&RULE, "the work agent has not cleaned up")
}
