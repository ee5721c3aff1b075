use crate::engine::TargetId;
use crate::projects::ocm::replica_set::engine::{Mode, Work};
use crate::projects::ocm::replica_set::rollout::{Assessment, LoadedReplicaSet};
use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("left-behind"),
    cause: "An outdated work on a cluster that has left is never deleted. On 1.0, the works of a removed ref also stay",
    fix: "Delete the work by hand",
};

pub fn finding(rollout: &LoadedReplicaSet<'_>, state: &Assessment<'_>) -> Option<Finding> {
    let after = &state.step.after;
    if after.setup.mode != Mode::Running || !after.setup.is_known() {
        return None;
    }
    let mut is_selected = vec![false; after.works.len()];
    for target in state.targets.iter().filter(|target| target.is_selected()) {
        is_selected[target.id] = true;
    }
    let is_stranded = |cluster: &TargetId| {
        !is_selected[*cluster] && after.works[*cluster].iter().any(Work::is_live)
    };
    let names = rollout.names(after.clusters().filter(is_stranded));
    let first = names.first()?;
    let fix = format!(
        "Delete each by hand, which removes its workload. On {first}: `kubectl delete manifestwork -n {first} -l {}`",
        rollout.owner_selector()
    );
    let message = format!(
        "The ManifestWork on {} is no longer selected, but the hub will never delete it: it sees only up-to-date ManifestWorks of its current placementRefs.",
        words::few(&names)
    );
    Some(
        RULE.warning(message, fix)
            .targets(names)
            .at(&rollout.set.object, "spec.placementRefs"),
    )
}
