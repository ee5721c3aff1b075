use super::places::at_placement;
use crate::engine::TargetId;
use crate::projects::ocm::replica_set::engine::RefId;
use crate::projects::ocm::replica_set::rollout::LoadedReplicaSet;
use crate::report::{Code, Finding, Rule, Severity};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("placement-empty"),
    cause: "The Placement selects no cluster, so the rollout's works are deleted",
    fix: "See why with `mwrs placement`",
};

pub fn finding(rollout: &LoadedReplicaSet<'_>, id: RefId, deleted: &[TargetId]) -> Finding {
    let (name, namespace) = (rollout.ref_name(id), &rollout.set.object.namespace);
    let effect = match deleted.len() {
        0 => "nothing is deployed for it".into(),
        count => format!(
            "its ManifestWorks on {} are deleted",
            words::count(count, "cluster")
        ),
    };
    let severity = Severity::error_if(!deleted.is_empty());
    let message = format!("Placement {name} selects no cluster, so {effect}.");
    let fix = format!(
        "To see why each cluster is left out, run this on the same hub and files: `mwrs placement {name} -n {namespace}`"
    );
    let finding = RULE.finding(severity, message, fix);
    at_placement(rollout, finding.targets(rollout.names(deleted)), id)
}
