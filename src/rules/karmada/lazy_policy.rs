use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("lazy-policy"),
    cause: "A Lazy policy takes effect with the next edit of its resource, even of an image, and may then move it",
    fix: "Expect that, or remove `activationPreference`",
};

pub fn waits(resource: &str) -> Finding {
    let message = format!(
        "The policy is Lazy, so this changes nothing yet. The next edit of {resource}, even of its image, brings the placement in, and may move or delete it."
    );
    RULE.warning(
        message,
        "To have it take effect now, remove activationPreference.",
    )
}

pub fn lands(resource: &str, lost: &[String]) -> Finding {
    let message = format!(
        "This edit of {resource} also brings in the placement of its Lazy policy, which deletes it from {}.",
        words::few(lost)
    );
    RULE.warning(
        message,
        "If that move is not due yet, restore the policy's earlier placement first.",
    )
    .targets(lost)
}
