use super::machines::Machines;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("updated-node-unhealthy"),
    cause: "An updated machine's Node has been unhealthy for over `--stuck-after`. No timeout applies",
    fix: "Repair the Node, or delete the Machine",
};

pub fn finding(machines: &Machines<'_>, max_unavailable: i64) -> Finding {
    let mut message = format!(
        "{} {} not healthy. No timeout applies to that state, and it uses up maxUnavailable ({max_unavailable}).",
        machines.names,
        machines.agree(
            "was updated, but its Node is",
            "were updated, but their Nodes are"
        )
    );
    if let [only] = machines.rows
        && let Some(detail) = &only.detail
    {
        message += &format!(" {detail}");
    }
    RULE.warning(message, "Repair the Node.")
        .way_out(
            "Delete the Machine.",
            "It is replaced by a new VM, and its local data is lost.",
        )
        .about(machines.rows)
}
