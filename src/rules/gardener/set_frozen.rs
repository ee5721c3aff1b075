use crate::projects::gardener::engine::{Pool, SetId};
use crate::report::{Code, Finding, Rule, Target};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("set-frozen"),
    cause: "A frozen MachineSet lacks machines, and has too many Terminating ones to unfreeze",
    fix: "Let those deletions finish",
};

pub fn finding(name: &str, set: SetId, pool: &Pool, terminating: &[Target]) -> Finding {
    let message = format!(
        "MachineSet {name} lacks {}, and creates none while it is frozen. It is unfrozen once it has fewer than {} Machines; it now has {}, including those that are Terminating.",
        words::count(pool.shortfall(set) as usize, "machine"),
        pool.limits.overshoot,
        pool.size_of(set)
    );
    let fix = "Let the deletions finish: the lastOperation of each Terminating Machine says what blocks it.";
    RULE.error(message, fix).about(terminating)
}
