use super::places;
use crate::projects::ocm::replica_set::observations::Race;
use crate::projects::ocm::replica_set::rollout::LoadedReplicaSet;
use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("decision-shuffle"),
    cause: "A cluster that moves between PlacementDecisions can briefly be in none, and lose its work or what another [consumer](deliveries.md#placements) deployed",
    fix: "Orphan the workload first",
};

pub fn finding(rollout: &LoadedReplicaSet<'_>, race: &Race) -> Finding {
    let name = rollout.ref_name(race.reference);
    let few = words::few(&rollout.names(&race.clusters));
    let message = format!(
        "{few} will move between the PlacementDecisions of {name}, which are rewritten one by one. A cluster that is in none of them for a moment has its ManifestWork deleted and created again."
    );
    let fix = "First set deleteOption.propagationPolicy: Orphan in the template, and wait until every cluster has it. The workload then stays if its ManifestWork is deleted.";
    places::of_race(RULE.warning(message, fix), rollout, race)
}
