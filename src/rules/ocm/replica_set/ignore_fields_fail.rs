use super::applying::Editable;
use super::applying::to_on_spoke_change;
use super::field_lost;
use crate::projects::ocm::work::Shipped;
use crate::report::{Code, Finding, Rule, Severity};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("ignore-fields-fail"),
    cause: "`ignoreFields` makes the apply fail: a jq expression is wrong, or a required field such as an image is left out",
    fix: "Correct the expression, or set `OnSpokeChange`",
};

pub fn path(shipped: &Shipped<'_>, expression: &str) -> Finding {
    let message = format!(
        "The jq expression `{}` under ignoreFields fails on {}, so the work agent cannot apply it.",
        words::clip(expression, 120),
        shipped.manifest.title()
    );
    let fix = "Start the path with a dot, put a key that has a dash or a slash in double quotes, and write []? for a list that may be absent.";
    RULE.error(message, fix)
}

/// `is_due` says that an update which fails is on its way.
pub fn required(
    editable: Editable<'_>,
    shipped: &Shipped<'_>,
    field: &str,
    is_due: bool,
) -> Finding {
    let message = format!(
        "{} ignores {field} with OnSpokePresent. Every update is sent without it, which Kubernetes refuses, unless another field manager has written it.",
        shipped.manifest.title()
    );
    RULE.finding(Severity::error_if(is_due), message, field_lost::FIX)
        .edits(to_on_spoke_change(editable, shipped))
}
