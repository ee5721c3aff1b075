use jiff::Timestamp;

use super::machines::Machines;
use crate::projects::gardener::api::kinds;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("machine-preserved"),
    cause: "A failed Machine is preserved, so it is not replaced and counts as unavailable",
    fix: "Set its `preserve` annotation to `false`",
};

pub fn finding(machines: &Machines<'_>, max_unavailable: i64, until: Option<Timestamp>) -> Finding {
    let message = format!(
        "{} {} not replaced before the preservation expires. That uses up maxUnavailable ({max_unavailable}).",
        machines.names,
        machines.agree(
            "has failed and is preserved, so it is",
            "have failed and are preserved, so they are"
        )
    );
    let fix = format!(
        "Once you no longer need the VM, set the annotation {} to false: on the Node if the annotation is there, otherwise on the Machine. The VM is then deleted.",
        kinds::PRESERVE
    );
    RULE.warning(message, fix)
        .about(machines.rows)
        .clears_at(until)
}
