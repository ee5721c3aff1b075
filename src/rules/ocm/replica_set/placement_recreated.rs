use super::places;
use crate::projects::ocm::replica_set::observations::Race;
use crate::projects::ocm::replica_set::rollout::LoadedReplicaSet;
use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("placement-recreated"),
    cause: "Creating a Placement that existing works already name deletes those works, and then rolls them out again",
    fix: "Orphan the workload first",
};

pub fn finding(rollout: &LoadedReplicaSet<'_>, race: &Race) -> Finding {
    let name = rollout.ref_name(race.reference);
    let few = words::few(&rollout.names(&race.clusters));
    let message = format!(
        "Placement {name} is created while the ManifestWorks on {few} already name it. The hub can see the Placement before its PlacementDecisions exist, and then deletes all those ManifestWorks before it rolls them out again."
    );
    // The controller stops at a missing Placement, so a template would not reach the works.
    let fix = "First patch deleteOption.propagationPolicy: Orphan into each of those ManifestWorks. The workload then stays if its ManifestWork is deleted.";
    places::of_race(RULE.warning(message, fix), rollout, race)
}
