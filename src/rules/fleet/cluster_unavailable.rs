use super::grammar::agree;
use crate::report::{Code, Finding, Rule, Target};

pub const RULE: Rule = Rule {
    code: Code("cluster-unavailable"),
    cause: "A cluster that is updating or in the next wave has sent no heartbeat for 5m",
    fix: "Restore the cluster, or its agent",
};

pub fn finding(is_next: bool, about: &[Target]) -> Finding {
    let them = agree(about.len(), "it", "them");
    let so = match is_next {
        true => format!("The next wave still includes {them}, and then waits for {them}."),
        false => format!("The rollout waits for {them}, with no deadline."),
    };
    let message = format!(
        "The member {} of {} {} sent no heartbeat for over 5m. {so}",
        agree(about.len(), "agent", "agents"),
        Target::few(about),
        agree(about.len(), "has", "have")
    );
    let fix = "Restore the member agent, or its connection to the hub.";
    RULE.warning(message, fix).about(about)
}
