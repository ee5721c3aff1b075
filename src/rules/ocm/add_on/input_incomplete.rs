//! What an add-on's plan needs, and the input lacks.

use super::selection::respelling;
use crate::engine::TargetId;
use crate::projects::ocm::add_on::api::config::ConfigName;
use crate::projects::ocm::add_on::api::kinds::ADD_ON;
use crate::projects::ocm::add_on::engine::EntryId;
use crate::projects::ocm::add_on::rollout::LoadedAddOn;
use crate::report::Finding;
use crate::rules::ocm::placement::unknown_selection;
use crate::words;

pub fn add_ons(rollout: &LoadedAddOn<'_>) -> Finding {
    let message = format!(
        "{} {}, so it is not known which clusters have this add-on.",
        ADD_ON.plural_name(),
        rollout.inventory.cx.store.why_not_loaded(&ADD_ON)
    );
    let fix = format!(
        "Add them (`kubectl get {} -A -o yaml`), or use the live hub, or `mwrs snapshot -A`.",
        ADD_ON.resource()
    );
    rollout.at(Finding::incomplete(message, fix), "")
}

pub fn placement(rollout: &LoadedAddOn<'_>, id: EntryId) -> Finding {
    if let Some(selection) = &rollout.selections[id] {
        return unknown_selection(&selection.placement.object, &selection.unknown);
    }
    let entry = rollout.entry(id);
    let message = format!(
        "Placement {} is not in the input, so the add-on's clusters are not known.",
        entry.id()
    );
    let advice = "Add it and its PlacementDecisions, or use the live hub, or `mwrs snapshot -A`.";
    let fix = respelling(rollout, id).unwrap_or(advice.into());
    rollout.at(Finding::incomplete(message, fix), &entry.path)
}

pub fn config(rollout: &LoadedAddOn<'_>, config: &ConfigName) -> Finding {
    let message = format!(
        "{} is not in the input and the hub has no hash for it, so it is not known whether it exists.",
        config.title()
    );
    let fix = match config.kind() {
        Some(_) => "Add it to the input.",
        None => {
            "Only the add-on's own manager can hash that kind. Check the name, and plan again once the hub has this change."
        }
    };
    rollout.at_config(Finding::incomplete(message, fix), config)
}

pub fn template_lost(rollout: &LoadedAddOn<'_>, clusters: &[TargetId]) -> Finding {
    let names = rollout.names_of(clusters.iter().copied());
    let message = format!(
        "The add-on on {} has an AddOnTemplate, and will have none after this change. Whether its agent is then removed, or stays with no updates, is not predicted.",
        words::few(&names)
    );
    let fix = "Name a template for those clusters. To uninstall the agent, take them out of the Placement.";
    rollout.at(Finding::incomplete(message, fix).targets(names), "spec")
}
