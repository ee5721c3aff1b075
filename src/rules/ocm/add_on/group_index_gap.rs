use crate::engine::TargetId;
use crate::projects::ocm::add_on::api::management::ENTRIES;
use crate::projects::ocm::add_on::engine::Presence;
use crate::projects::ocm::add_on::rollout::LoadedAddOn;
use crate::projects::ocm::api::kinds::GROUP_INDEX;
use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("group-index-gap"),
    cause: "A gap in the group indexes hides the last groups, whose clusters get the default configs at once",
    fix: "Number them from 0",
};

pub fn finding(rollout: &LoadedAddOn<'_>) -> Option<Finding> {
    let setup = &rollout.engine.setup;
    let is_known = setup.is_known();
    let all = TargetId::each(&setup.clusters);
    let hidden =
        all.filter(|(_, it)| is_known && it.presence == Presence::Required && it.entry.is_none());
    let names = rollout.names_of(hidden.map(|(id, _)| id));
    names.first()?;
    let message = format!(
        "A gap in the indexes of the decision groups hides {} from the strategy. The add-on stays there, and gets the default configs at once.",
        words::few(&names)
    );
    let fix =
        format!("Number the label {GROUP_INDEX} of the PlacementDecisions from 0, with no gap.");
    Some(rollout.at(RULE.error(message, fix).targets(names), ENTRIES))
}
