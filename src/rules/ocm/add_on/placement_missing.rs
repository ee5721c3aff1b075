use super::selection::{respelling, uninstalls};
use crate::projects::ocm::add_on::engine::EntryId;
use crate::projects::ocm::add_on::load;
use crate::projects::ocm::add_on::rollout::{Assessment, LoadedAddOn};
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("placement-missing"),
    cause: "A Placement does not exist, so the add-on is uninstalled from its clusters, and no cluster gets new configs",
    fix: "Correct the name, or create the Placement first",
};

pub fn finding(rollout: &LoadedAddOn<'_>, id: EntryId, state: &Assessment<'_>) -> Finding {
    let entry = rollout.entry(id);
    let is_certain = load::is_surely_missing(rollout.inventory.cx.store, entry);
    let fact = match is_certain {
        true => "does not exist, so it selects no cluster",
        false => {
            "is not in the input. It may only have been left out; if it does not exist, it selects no cluster"
        }
    };
    let (uninstalls, names) = uninstalls(rollout, state);
    let message = format!(
        "Placement {} {fact}.{uninstalls} Until it exists, no cluster gets new configs, from any Placement.",
        entry.id()
    );
    let fix = respelling(rollout, id)
        .unwrap_or("Create the Placement before the add-on names it.".into());
    let finding = RULE.error(message, fix).targets(names);
    rollout.at(
        finding.presumed_if(!is_certain).identified_by(entry.id()),
        entry.path.key("name"),
    )
}
