use crate::projects::ocm::add_on::races::Race;
use crate::projects::ocm::add_on::rollout::LoadedAddOn;
use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("decision-shuffle"),
    cause: "A cluster that moves between PlacementDecisions can briefly be in none, and have the add-on uninstalled",
    fix: "Merge when a short outage is acceptable",
};

pub fn finding(rollout: &LoadedAddOn<'_>, race: &Race) -> Finding {
    let (entry, few) = (rollout.entry(race.entry), words::few(&race.clusters));
    let message = format!(
        "{few} will move between the PlacementDecisions of {}, which are rewritten one by one. If a cluster is in none of them for a moment, the add-on is uninstalled there and installed again.",
        entry.id()
    );
    let fix = "Merge this when a short outage of the add-on is acceptable, and pass --waive decision-shuffle.";
    rollout.at(RULE.warning(message, fix), &entry.path)
}
