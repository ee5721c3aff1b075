use crate::projects::ocm::add_on::races::Race;
use crate::projects::ocm::add_on::rollout::LoadedAddOn;
use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("placement-renamed"),
    cause: "A Placement that is new to the add-on briefly has no clusters, so they all get the default configs",
    fix: "Add the new Placement first, and remove the old one later",
};

pub fn finding(rollout: &LoadedAddOn<'_>, race: &Race) -> Finding {
    let (entry, names) = (rollout.entry(race.entry), &race.clusters);
    let message = format!(
        "Placement {} is new to this add-on, and gets no cluster until the hub lists it in status.installProgressions. Before that, {} may get the default configs at once: {}.",
        entry.id(),
        words::count(names.len(), "cluster"),
        words::few(names)
    );
    let fix = "Add the new Placement after the old one in one merge, and remove the old one in a later merge. Change configs in a separate merge.";
    rollout.at(RULE.error(message, fix), entry.path.key("name"))
}
