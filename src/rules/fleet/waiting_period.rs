use jiff::Timestamp;

use super::grammar::agree;
use crate::projects::fleet::loaded::LoadedPlacement;
use crate::report::{Code, Finding, Rule, Target};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("waiting-period"),
    cause: "Resources whose availability Fleet cannot track count as ready only after `unavailablePeriodSeconds`",
    fix: "Wait",
};

pub fn finding(loaded: &LoadedPlacement<'_>, ends: Option<Timestamp>, about: &[Target]) -> Finding {
    let message = format!(
        "{} {} resources whose availability cannot be tracked, and {} as ready {} after they are applied.",
        Target::few(about),
        agree(about.len(), "holds", "hold"),
        agree(about.len(), "counts", "count"),
        words::span(loaded.placement.waiting_period)
    );
    RULE.note(message, "No action is needed.")
        .about(about)
        .clears_at(ends)
}
