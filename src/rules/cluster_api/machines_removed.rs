use std::collections::BTreeSet;

use crate::engine::TargetId;
use crate::projects::cluster_api::rollout::LoadedCluster;
use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("machines-removed"),
    cause: "The topology asks for fewer replicas, or a pause or a fault delays the deletion of a worker. It fails `--fail-on deletes`",
    fix: "Waive it, if you intend that",
};

/// `left` has each target that shrinks, with the replicas that it keeps.
pub fn finding(loaded: &LoadedCluster<'_>, left: &[(TargetId, i64)]) -> Finding {
    let names: Vec<&String> = left.iter().map(|(id, _)| &loaded.names[*id]).collect();
    let when = match loaded.engine.cluster {
        cluster if cluster.is_paused => " once the Cluster is no longer paused",
        cluster if cluster.is_halted() => " once the hub reconciles the Cluster again",
        _ => "",
    };
    let message = format!(
        "The topology asks for fewer machines in {}, so some are drained and deleted{when}.",
        words::few(&names)
    );
    let fix = "If that is intended, --waive machines-removed lets the gate on deletions pass.";
    let sizes = BTreeSet::from_iter(left.iter().map(|(id, size)| (&loaded.names[*id], size)));
    let mut finding = RULE.note(message, fix).identified_by(sizes);
    finding.comes_with_writes = true;
    finding.at(loaded.object, "spec.topology")
}
