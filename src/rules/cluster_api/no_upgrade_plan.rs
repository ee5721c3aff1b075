use crate::projects::cluster_api::engine::BadStep;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("no-upgrade-plan"),
    cause: "A step skips a minor version, downgrades, or changes only a build suffix (`+rke2r1` to `+rke2r2`)",
    fix: "Upgrade one minor version at a time, or list `kubernetesVersions`",
};

pub fn finding(step: BadStep, from: &str, to: &str) -> Finding {
    let why = match step {
        BadStep::NoOrder => format!(
            "the workers' {from} and the next step differ only in their build metadata, which has no order"
        ),
        BadStep::NotNewer => format!("{to} is not newer than {from}"),
        BadStep::SkipsMinor => format!("going from {from} to {to} skips a minor version"),
        BadStep::NotListed => {
            format!("the class's kubernetesVersions do not lead from {from} to {to}")
        }
    };
    let message = format!("There is no valid upgrade plan, so every reconcile stops early: {why}.");
    let fix = "Go one minor at a time, or list the steps in the class's kubernetesVersions. If you change the build metadata, change the patch number too.";
    RULE.error(message, fix).particular_to(why)
}
