use crate::projects::gardener::engine::{Pool, SetId};
use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("set-thawing"),
    cause: "A frozen MachineSet lacks machines, and unfreezes within a minute",
    fix: "Wait",
};

pub fn finding(name: &str, set: SetId, pool: &Pool) -> Finding {
    let message = format!(
        "MachineSet {name} lacks {}, and is still frozen. It is unfrozen within a minute.",
        words::count(pool.shortfall(set) as usize, "machine")
    );
    let fix = "Wait. If it stays frozen, check that the controller runs.";
    RULE.note(message, fix).clears_at(pool.sets[set].thaws)
}
