use crate::controller::Patience;
use crate::projects::ocm::add_on::hub_status;
use crate::projects::ocm::add_on::rollout::{Assessment, LoadedAddOn};
use crate::projects::ocm::replica_set::observations::LONGEST_LAG;
use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("hub-behind"),
    cause: "A wave is due, and nothing has changed for five minutes",
    fix: "Check the hub's add-on manager and its log",
};

pub fn finding(rollout: &LoadedAddOn<'_>, state: &Assessment<'_>) -> Option<Finding> {
    let is_due = !state.step.wave.writes.is_empty() && state.patience != Patience::RunEnded;
    if !is_due || state.has_gaps || !hub_status::is_as_on_hub(rollout) {
        return None;
    }
    let quiet = state
        .step
        .now
        .duration_since(hub_status::last_event(rollout, state)?);
    let message = format!(
        "The next wave should have started, and the last change seen is {} old. Unless something has only just changed, the hub's add-on manager is not acting.",
        words::span(quiet)
    );
    let fix = "Check that the hub's addon-manager-controller runs, and read its log.";
    (quiet >= LONGEST_LAG).then(|| rollout.at(RULE.warning(message, fix), "status"))
}
