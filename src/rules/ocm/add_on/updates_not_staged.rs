use super::entry_wave::EntryWave;
use crate::engine::Write;
use crate::projects::ocm::add_on::engine::Cause;
use crate::report::{Code, Finding, Rule, Severity};

pub const RULE: Rule = Rule {
    code: Code("updates-not-staged"),
    cause: "An update only drops a config, goes back to the last applied one, or edits a cluster's own config, so the strategy does not stage it",
    fix: "Put the change in a config with a new name",
};

pub fn counts_at_once(wave: &EntryWave<'_, '_>) -> Option<Finding> {
    let is_extra = |it: &Write<Cause>| it.cause == Cause::CountsAtOnce { is_extra: true };
    let severity = match wave.written(is_extra).is_empty() {
        true => Severity::Note,
        false => Severity::Error,
    };
    let clusters = wave.written(|it| matches!(it.cause, Cause::CountsAtOnce { .. }));
    wave.about(clusters, "maxConcurrency", |few| {
        RULE.finding(
            severity,
            format!("This update only drops a config, or goes back to the one that was last applied. The hub counts each cluster as succeeded before it reports, so one wave updates them all: {few}."),
            "To stage the change, name a new config in the same merge, such as one that contains the defaults.",
        )
    })
}

pub fn own_configs(wave: &EntryWave<'_, '_>) -> Option<Finding> {
    let clusters = wave.written(|it| it.cause == Cause::OwnConfigEdited);
    wave.about(clusters, "maxConcurrency", |few| {
        RULE.warning(
            format!("The ManagedClusterAddOn on {few} has this config as its own, so the change is applied there at once, regardless of the strategy."),
            "To stage it, put the change in a config with a new name, and name that one instead.",
        )
    })
}
