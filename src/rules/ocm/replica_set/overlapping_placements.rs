use crate::engine::TargetId;
use crate::projects::ocm::replica_set::engine::RefId;
use crate::projects::ocm::replica_set::rollout::{LoadedReplicaSet, ref_path};
use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("overlapping-placements"),
    cause: "Two refs select the same cluster, so the controller never stops writing",
    fix: "Make the Placements disjoint",
};

pub fn finding(
    rollout: &LoadedReplicaSet<'_>,
    repeated: Option<RefId>,
    shared: &[TargetId],
) -> Finding {
    let shared = rollout.names(shared);
    let (message, path) = match repeated {
        Some(id) => (
            format!(
                "Placement {} is named twice, so two strategies act on the same ManifestWorks, and the status counts them twice.",
                rollout.ref_name(id)
            ),
            ref_path(id).key("name"),
        ),
        None => {
            let effect = match rollout.engine.release.generates_names() {
                true => "keeps creating ManifestWorks there for as long as they are ToApply",
                false => "keeps changing the ManifestWork's placementRef label forever",
            };
            let message = format!(
                "More than one placementRef selects {}. The controller {effect}, and counts the cluster twice.",
                words::few(&shared)
            );
            (message, "spec.placementRefs".into())
        }
    };
    let fix = "Make sure that no cluster is in two of the Placements, or use one Placement with decision groups. A cluster that leaves a Placement loses that ManifestWork, so preview the change with `mwrs diff` first.";
    RULE.error(message, fix)
        .targets(shared)
        .at(&rollout.set.object, path)
}
