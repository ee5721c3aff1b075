use jiff::Timestamp;

use crate::k8s::Object;
use crate::projects::ocm::placement::drift::Stale;
use crate::projects::ocm::replica_set::observations;
use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("decisions-stale"),
    cause: "For five minutes, the PlacementDecisions have differed from what the Placement selects",
    fix: "Check the placement controller",
};

/// `field` is where the rollout names its Placements.
pub fn finding(rollout: &Object, field: &'static str, stale: &Stale, now: Timestamp) -> Finding {
    let Stale { change, since } = stale;
    let message = format!(
        "{}, {} after the last edit of it or of a cluster. The placement controller is not acting.",
        words::capitalise(&observations::how_stale(stale)),
        words::span(now.duration_since(*since))
    );
    let mut fix = "Check that the hub's placement controller runs.".to_owned();
    if !change.left.is_empty() {
        fix += " Once it does, the ManifestWorks on the clusters that leave are deleted.";
    }
    RULE.error(message, fix)
        .targets(change.joined.iter().chain(&change.left))
        .since(Some(*since))
        .at(rollout, field)
}
