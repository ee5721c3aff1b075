use crate::projects::gardener::api::kinds::DESIRED_REPLICAS;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("replicas-changed-mid-rollout"),
    cause: "`spec.replicas` changed while two MachineSets are active, so the controller does nothing",
    fix: "Restore the value, or set `desired-replicas`",
};

pub fn finding(replicas: i64) -> Finding {
    let message = "spec.replicas has changed during the rollout. The controller now only resizes, and with two active MachineSets it never does anything.";
    let fix = format!(
        "Restore the old value, or set the annotation {DESIRED_REPLICAS} to {replicas} on every active MachineSet."
    );
    RULE.error(message, fix)
}
