use crate::report::{Code, Finding, Rule, Target};

pub const RULE: Rule = Rule {
    code: Code("scale-to-zero-stuck"),
    cause: "The placement scales to zero and no cluster is ready, so none is removed",
    fix: "Set `maxUnavailable` to an integer above 0, or evict the clusters",
};

pub fn finding(about: &[Target]) -> Finding {
    let message =
        "The placement scales to zero, and no cluster is ready, so nothing may be removed.";
    let fix = "Set maxUnavailable to an integer above 0, or evict the clusters.";
    RULE.error(message, fix).about(about).particular_to(())
}
