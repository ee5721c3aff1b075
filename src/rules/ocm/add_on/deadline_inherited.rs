use super::entry_wave::EntryWave;
use crate::engine::{TargetStatus, Verb};
use crate::projects::ocm::add_on::engine::{Cause, Verdict};
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("deadline-inherited"),
    cause: "A cluster is still Progressing from the last configs, so its deadline does not restart",
    fix: "Wait until the new configs are applied",
};

pub fn finding(wave: &EntryWave<'_, '_>) -> Option<Finding> {
    wave.staging.strategy.deadline?;
    let mut clusters = wave.written(|it| it.verb == Verb::Update && it.cause == Cause::Turn);
    clusters.retain(|cluster| {
        let progressing = wave.state.step.before.add_ons[*cluster]
            .as_ref()
            .and_then(|it| it.progressing);
        progressing.is_some_and(|it| it.verdict == Verdict::Progressing)
    });
    let effect = match clusters
        .iter()
        .any(|it| wave.status_after(*it) == TargetStatus::TimeOut)
    {
        true => "That deadline has already passed, so they count as timed out until they succeed",
        false => "Those clusters have less time than progressDeadline says",
    };
    wave.about(clusters, "progressDeadline", |few| {
        RULE.warning(
            format!("The add-on is still Progressing on {few}, so this update keeps the old deadline. {effect}."),
            "No action is needed if the new configs apply: the rollout continues once those clusters succeed.",
        )
    })
}
