use crate::engine::TargetId;
use crate::projects::ocm::add_on::engine::EntryId;
use crate::projects::ocm::add_on::rollout::LoadedAddOn;
use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("overlapping-placements"),
    cause: "The last Placement that selects a cluster wins it, and an earlier one that goes by group waits for it forever",
    fix: "Make the Placements disjoint",
};

pub fn finding(rollout: &LoadedAddOn<'_>, id: EntryId, taken: &[TargetId]) -> Finding {
    let (entry, names) = (rollout.entry(id), rollout.names_of(taken.iter().copied()));
    let message = format!(
        "A later Placement also selects {}, and the last one wins. The rollout of Placement {} goes by group, and waits forever at a group that contains such a cluster.",
        words::few(&names),
        entry.id()
    );
    let fix = format!(
        "Change Placement {} so that it leaves those clusters out.",
        entry.id()
    );
    let finding = RULE.warning(message, fix).targets(names);
    rollout.at(finding, &entry.path)
}
