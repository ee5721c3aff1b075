use super::entry_wave::EntryWave;
use crate::controller::Patience;
use crate::engine::{TargetId, TargetStatus};
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("soak-skipped"),
    cause: "On a first install the soak can count from the add-on's creation",
    fix: "Add clusters to the Placement in several merges",
};

pub fn finding(wave: &EntryWave<'_, '_>) -> Option<Finding> {
    if !wave.staging.strategy.soak.is_positive() || wave.state.patience == Patience::RunEnded {
        return None;
    }
    let is_first_install = |cluster: &TargetId| {
        wave.status_after(*cluster) == TargetStatus::ToApply
            && wave.state.step.after.add_ons[*cluster]
                .as_ref()
                .is_some_and(|it| !it.has_first_report)
    };
    let clusters = wave.rollout.clusters_of(wave.id).filter(is_first_install);
    wave.about(clusters.collect(), "minSuccessTime", |few| {
        RULE.warning(
            format!("On a first install the soak time can count from the creation of the add-on, so on {few} it may be over before the rollout reaches them."),
            "To install in steps with time between them, add clusters to the Placement in several merges.",
        )
    })
}
