use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("upgrade-plan-unknown"),
    cause: "An extension plans the steps, and the status does not show them",
    fix: "Plan again later",
};

pub fn finding() -> Finding {
    let message = "An extension decides the upgrade plan, and the Cluster's status does not show one that ends at the target version. The order of targets is known, but not the version of each step.";
    let fix = "Plan again once status.controlPlane.upgradePlan is set.";
    RULE.warning(message, fix)
}
