use super::places::at_placement;
use crate::engine::TargetId;
use crate::projects::ocm::replica_set::engine::RefId;
use crate::projects::ocm::replica_set::rollout::LoadedReplicaSet;
use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("group-index-gap"),
    cause: "A gap in the group indexes hides the last groups, and their works are deleted",
    fix: "Number them from 0",
};

pub fn finding(rollout: &LoadedReplicaSet<'_>, id: RefId, hidden: &[TargetId]) -> Finding {
    let indexes: Vec<String> = rollout.groups[id]
        .iter()
        .map(|group| group.index.to_string())
        .collect();
    let hidden = rollout.names(hidden);
    let message = format!(
        "The group indexes of Placement {} ({}) have a gap, so the controller does not see {}, and deletes any ManifestWork there.",
        rollout.ref_name(id),
        words::list(&indexes, 8),
        words::few(&hidden)
    );
    let fix = "Number the PlacementDecisions' groups from 0 with no gap, or restore the missing decision.";
    at_placement(rollout, RULE.error(message, fix).targets(hidden), id)
}
