use super::grammar::agree;
use crate::report::{Code, Finding, Rule, Target};

pub const RULE: Rule = Rule {
    code: Code("agent-silent"),
    cause: "A cluster has not applied its Work for `--stuck-after`, and keeps its slot",
    fix: "Check the agent on that cluster",
};

pub fn finding(about: &[Target]) -> Finding {
    let message = format!(
        "The member {} of {} {} reported neither success nor failure. The rollout waits, with no deadline.",
        agree(about.len(), "agent", "agents"),
        Target::few(about),
        agree(about.len(), "has", "have")
    );
    let fix = "Look at the member agent's logs, and at the cluster's Work in its fleet-member namespace on the hub.";
    RULE.warning(message, fix).about(about)
}
