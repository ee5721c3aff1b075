use crate::projects::ocm::add_on::races::Race;
use crate::projects::ocm::add_on::rollout::LoadedAddOn;
use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("placement-recreated"),
    cause: "A Placement is created in the merge that makes the add-on depend on it, so the hub may uninstall the add-on first",
    fix: "Create the Placement in an earlier merge",
};

pub fn finding(rollout: &LoadedAddOn<'_>, race: &Race) -> Finding {
    let (entry, few) = (rollout.entry(race.entry), words::few(&race.clusters));
    let message = format!(
        "Placement {} is created in the same change that makes the add-on on {few} depend on it. If the hub reconciles the add-on before the PlacementDecisions exist, it uninstalls the add-on there.",
        entry.id()
    );
    let fix =
        "Create the Placement in an earlier merge, and wait until it has its PlacementDecisions.";
    rollout.at(RULE.warning(message, fix), &entry.path)
}
