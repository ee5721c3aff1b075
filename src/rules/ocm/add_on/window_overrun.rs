use super::entry_wave::EntryWave;
use crate::engine::{TargetStatus, Verb};
use crate::projects::ocm::add_on::engine::Cause;
use crate::projects::ocm::strategy::{Halt, StrategyType};
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("window-overrun"),
    cause: "Progressive takes clusters in name order, so those that sort first can exceed `maxConcurrency` and `maxFailures`. A first install can too",
    fix: "Use ProgressivePerGroup",
};

pub fn finding(wave: &EntryWave<'_, '_>) -> Option<Finding> {
    of_update(wave).or_else(|| of_install(wave))
}

fn of_update(wave: &EntryWave<'_, '_>) -> Option<Finding> {
    let decision = wave.staging.decision.filter(|it| !it.is_mandatory_turn)?;
    let slots = decision.slots?;
    let own = wave.rollout.clusters_of(wave.id);
    let busy = own
        .filter(|it| wave.status_after(*it) == TargetStatus::Progressing)
        .count();
    let limit = if decision.halt == Some(Halt::BudgetBreached) {
        "although maxFailures is exceeded".to_owned()
    } else if busy > slots {
        format!("so {busy} clusters are in progress where maxConcurrency allows {slots}")
    } else {
        return None;
    };
    // A cluster that times out as it is updated was not past the limit before.
    let mut clusters = wave.written(|it| it.cause == Cause::Turn);
    clusters.retain(|it| wave.status_after(*it) != TargetStatus::TimeOut);
    wave.about(clusters, "maxConcurrency", |few| {
        RULE.warning(
            format!("The hub processes the clusters in name order, and {few} sort before those that are in progress or have timed out. They are updated now, {limit}."),
            "Let a rollout finish before you change it, or use ProgressivePerGroup.",
        )
    })
}

fn of_install(wave: &EntryWave<'_, '_>) -> Option<Finding> {
    let slots = wave.staging.decision?.slots?;
    let created = wave.written(|it| it.verb == Verb::Create);
    let has_queue = created
        .iter()
        .any(|it| wave.status_after(*it) == TargetStatus::ToApply);
    if wave.staging.strategy.kind != StrategyType::Progressive
        || !has_queue
        || created.len() <= slots
    {
        return None;
    }
    wave.about(created, "maxConcurrency", |few| {
        RULE.warning(
            format!("The add-ons on {few} are created in random order, and the hub processes them in name order. More than {slots} can be installed at once."),
            "For a first install in fixed steps, use ProgressivePerGroup.",
        )
    })
}
