use super::applying::Editable;
use super::applying::to_on_spoke_change;
use crate::projects::ocm::work::Shipped;
use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("field-lost"),
    cause: "A field under `ignoreFields` with `OnSpokePresent` is left out of the next apply, so Kubernetes removes it, and replicas fall to 1. Also a path that mwrs cannot follow",
    fix: "`mwrs fix` sets `OnSpokeChange`",
};

pub const FIX: &str = "Set the condition to OnSpokeChange, which sends the field with each release and leaves it alone in between. If something on the cluster sets the field, leave it out of the manifest.";

/// `is_due` says that an update which loses the fields is on its way.
pub fn finding(
    editable: Editable<'_>,
    shipped: &Shipped<'_>,
    fields: &[String],
    is_due: bool,
) -> Finding {
    let when = if is_due {
        "This update"
    } else {
        "Its next update"
    };
    let replicas = match fields.iter().any(|it| it == "spec.replicas") {
        true => format!(
            " Its replicas fall from {} to 1.",
            shipped.manifest.0["spec"]["replicas"]
        ),
        false => String::new(),
    };
    let message = format!(
        "{} ignores {} with OnSpokePresent. {when} is sent without that, so Kubernetes removes it, unless another field manager has written it.{replicas}",
        shipped.manifest.title(),
        words::few(fields)
    );
    RULE.warning(message, FIX)
        .edits(to_on_spoke_change(editable, shipped))
}

pub fn unread(shipped: &Shipped<'_>, path: &str) -> Finding {
    let message = format!(
        "mwrs cannot follow the path `{}` under ignoreFields, so it cannot tell which fields {} loses in an update.",
        words::clip(path, 120),
        shipped.manifest.title()
    );
    RULE.warning(message, "Write the path with keys, indexes and tests for equality, or set the condition to OnSpokeChange.")
}
