use jiff::Timestamp;

use super::machines::Machines;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("drain-stalled"),
    cause: "A drain has lasted over `--stuck-after`",
    fix: "Relax the PodDisruptionBudget, wait, or force the drain",
};

pub fn finding(machines: &Machines<'_>, forced: Option<Timestamp>) -> Finding {
    RULE.warning(
        format!("The drain of {} has not finished.", machines.names),
        "Relax the PodDisruptionBudget that blocks it, or wait for drainTimeout.",
    )
    .way_out(
        "Label the Machine force-drain=True.",
        "Its pods are deleted, regardless of their disruption budgets.",
    )
    .about(machines.rows)
    .clears_at(forced)
}
