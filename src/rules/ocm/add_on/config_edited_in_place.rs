use crate::projects::ocm::add_on::races::InPlaceEdit;
use crate::projects::ocm::add_on::rollout::{Assessment, LoadedAddOn};
use crate::projects::ocm::add_on::{hash, races};
use crate::report::{Code, Finding, Rule, Severity};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("config-edited-in-place"),
    cause: "Works are rendered from a config's current content, so an edit can reach clusters that are still waiting",
    fix: "Put the change in a config with a new name",
};

pub fn finding(rollout: &LoadedAddOn<'_>, edit: &InPlaceEdit) -> Finding {
    let InPlaceEdit { name, waiting, .. } = edit;
    let (count, few) = (words::count(waiting.len(), "cluster"), words::few(waiting));
    let effect = match edit.may_leak {
        true => format!("so the edit may reach {count} at once, ahead of the strategy: {few}"),
        false => format!(
            "so the edit may already have reached {count} that the hub shows as waiting: {few}"
        ),
    };
    let message = format!(
        "{} is edited in place. ManifestWorks are rendered from a config's current content, {effect}.",
        name.title()
    );
    let fix = "Leave that config as it was. Put the change in a copy with a new name, and name the copy in the ClusterManagementAddOn.";
    let finding = RULE.finding(Severity::error_if(edit.may_leak), message, fix);
    let finding = finding.targets(waiting).identified_by(edit.config);
    match hash::object_of(rollout.inventory.cx.store, name) {
        Some(object) => finding.at(object, "spec"),
        None => rollout.at_config(finding, name),
    }
}

/// An edit that may still leak is a risk, and is reported as one.
pub fn hazards(rollout: &LoadedAddOn<'_>, state: &Assessment<'_>) -> Vec<Finding> {
    let edits = races::edited_in_place(rollout, state).into_iter();
    let held = edits.filter(|it| !it.may_leak);
    held.map(|edit| finding(rollout, &edit)).collect()
}
