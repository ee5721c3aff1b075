use jiff::Timestamp;

use super::machines::Machines;
use crate::projects::gardener::api::deployment::Limits;
use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("machines-unavailable"),
    cause: "Unavailable machines use up `maxUnavailable`. Only a warning while the health timeout can still replace them",
    fix: "Repair or delete them",
};

pub fn finding(
    machines: &Machines<'_>,
    max_unavailable: i64,
    replaced: Option<Timestamp>,
) -> Finding {
    let mut message = format!(
        "{} {} not available, which uses up maxUnavailable ({max_unavailable}).",
        machines.names,
        machines.agree("is", "are")
    );
    if replaced.is_some() {
        message += machines.agree(
            " Unless it recovers in time, the controller replaces it.",
            " Unless they recover in time, the controller replaces them.",
        );
    }
    let fix = "Repair the machine. Or delete it, which drains it and replaces its VM.";
    RULE.warning(message, fix)
        .about(machines.rows)
        .clears_at(replaced)
}

/// No machine is to blame: there are too few, or `maxUnavailable` is too low.
pub fn no_room(available: i64, limits: Limits) -> Finding {
    let (replicas, unavailable) = (limits.replicas, limits.unavailable);
    let message = format!(
        "{available} of {} {} available, which leaves no room under maxUnavailable ({unavailable}).",
        words::count(replicas as usize, "machine"),
        if available == 1 { "is" } else { "are" }
    );
    let fix = if available < replicas {
        "Restore the missing machines, or raise maxUnavailable."
    } else {
        "Raise maxUnavailable. Surge machines are added only when the new MachineSet is created."
    };
    RULE.error(message, fix)
        .particular_to((available, replicas, unavailable))
}
