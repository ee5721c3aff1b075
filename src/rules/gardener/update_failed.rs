use super::machines::Machines;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("update-failed"),
    cause: "A failed or timed-out machine stays, and counts twice against `maxUnavailable`",
    fix: "Repair or delete it, or raise `maxUnavailable`",
};

pub fn finding(machines: &Machines<'_>, max_unavailable: i64) -> Finding {
    let message = format!(
        "The update of {} failed or timed out. {} 2 of maxUnavailable ({max_unavailable}).",
        machines.names,
        machines.agree(
            "It is not retried, rolled back or replaced, and uses",
            "They are not retried, rolled back or replaced, and each uses"
        )
    );
    RULE.warning(
        message,
        "Repair the node, so that its updater reports success.",
    )
    .way_out(
        "Delete the Machine.",
        "It is replaced by a new VM, and its local data is lost.",
    )
    .way_out(
        "Raise maxUnavailable by 2 for each failed machine.",
        "The update that failed reaches more machines.",
    )
    .about(machines.rows)
}
