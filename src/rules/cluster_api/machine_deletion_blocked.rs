use super::machines::SlowMachines;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("machine-deletion-blocked"),
    cause: "A Machine has been in deletion for `--stuck-after`",
    fix: "Fix what its condition `Deleting` names",
};

/// Each step of a deletion: words in its condition's type or reason, what to say of it, and the fix.
const STEPS: [(&[&str], &str, &str); 4] = [
    (
        &["Hook"],
        ", blocked by a deletion hook",
        "Make sure that the controller that owns the hook finishes. It then removes its annotation.",
    ),
    (
        &["Drain"],
        ", and the drain does not finish",
        "Let the Pods be evicted: relax their PodDisruptionBudget, or fix what keeps them from terminating.",
    ),
    (
        &["Volume"],
        ", with volumes still attached",
        "Find out from the storage driver why the volumes do not detach.",
    ),
    (
        &["Infrastructure", "Bootstrap"],
        ", and the provider has not finished",
        "Read the conditions of the provider's object, and its controller's log.",
    ),
];

pub fn finding(slow: &SlowMachines<'_>) -> Finding {
    let step = slow.reasons.first().and_then(|(_, condition)| {
        let names = |word: &&str| condition.reason.contains(word) || condition.kind.contains(word);
        STEPS
            .into_iter()
            .find(|(words, ..)| words.iter().any(names))
    });
    let otherwise = "Read the Machine's condition Deleting, and resolve what blocks the deletion.";
    let (step, fix) = step.map_or(("", otherwise), |(_, step, fix)| (step, fix));
    let message = format!("{} still being deleted{step}.", slow.subject("is", "are"));
    slow.describe(RULE.warning(message, fix))
}
