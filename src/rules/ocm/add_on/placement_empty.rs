use super::selection::uninstalls;
use crate::projects::ocm::add_on::api::management::ENTRIES;
use crate::projects::ocm::add_on::rollout::{Assessment, LoadedAddOn};
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("placement-empty"),
    cause: "No Placement selects a cluster, so the add-on is uninstalled everywhere",
    fix: "See why with `mwrs placement`",
};

pub fn finding(rollout: &LoadedAddOn<'_>, state: &Assessment<'_>) -> Finding {
    let (uninstalls, names) = uninstalls(rollout, state);
    let fix = match rollout.management.entries.first().map(|it| &it.placement) {
        Some(key) => format!(
            "To see why each cluster is left out, run this on the same hub and files: `mwrs placement {} -n {}`",
            key.name(),
            key.namespace()
        ),
        None => "Name a Placement under installStrategy.placements, or set `type: Manual`.".into(),
    };
    let message = format!("No Placement of the add-on selects a cluster.{uninstalls}");
    let finding = RULE.error(message, fix).targets(names);
    rollout.at(finding, ENTRIES)
}
