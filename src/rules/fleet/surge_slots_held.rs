use super::grammar::agree;
use crate::engine::TargetId;
use crate::projects::fleet::loaded::LoadedPlacement;
use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("surge-slots-held"),
    cause: "Unscheduled bindings that are not ready use up the surge slots",
    fix: "Evict one, or raise `maxSurge`",
};

pub fn finding(loaded: &LoadedPlacement<'_>, holders: &[TargetId], queued: &[TargetId]) -> Finding {
    let holders = loaded.names(holders);
    let message = format!(
        "{} {} no longer scheduled and not ready, but still {} up the maxSurge capacity needed for {}.",
        words::few(&holders),
        agree(holders.len(), "is", "are"),
        agree(holders.len(), "takes", "take"),
        words::few(&loaded.names(queued))
    );
    let fix = "Raise maxSurge. Or evict each such cluster, which removes the resources there.";
    RULE.warning(message, fix).targets(holders)
}
