use super::stalled::Stalled;
use crate::report::{Code, Finding, Rule};
use crate::rules::ocm::evidence::few;

pub const RULE: Rule = Rule {
    code: Code("apply-failed"),
    cause: "The agent cannot apply the work. From 1.2 the cluster stays ToApply: it keeps its slot, never times out and never counts as failed",
    fix: "Fix what the agent's message names",
};

pub fn finding(stalled: &Stalled<'_, '_>) -> Finding {
    let message = format!(
        "The work agent cannot apply the template on {}.",
        few(stalled.about)
    );
    let fix = "Fix the error that the work agent reports, on the cluster or in the template; the agent retries automatically.";
    stalled.blocking(RULE.error(message, fix))
}
