use crate::report::{Code, Finding, Rule, Target};

pub const RULE: Rule = Rule {
    code: Code("cluster-not-registered"),
    cause: "A named cluster does not exist",
    fix: "Correct the name, or join the cluster",
};

pub fn finding(about: &[Target]) -> Finding {
    let names = Target::few(about);
    let message = format!("Karmada has no cluster named {names}.");
    let fix = "Correct the name, or join the cluster.";
    RULE.warning(message, fix).about(about)
}
