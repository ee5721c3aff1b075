use crate::engine::TargetId;
use crate::projects::ocm::api::kinds::PLACEMENT_REF;
use crate::projects::ocm::replica_set::engine::{Mode, RefId};
use crate::projects::ocm::replica_set::rollout::{Assessment, LoadedReplicaSet};
use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("left-behind"),
    cause: "An outdated work on a cluster that has left its ref is never deleted. On 1.0, the works of a removed ref also stay",
    fix: "Delete the work by hand",
};

pub fn finding(rollout: &LoadedReplicaSet<'_>, state: &Assessment<'_>) -> Option<Finding> {
    let after = &state.step.after;
    if after.setup.mode != Mode::Running || !after.setup.is_known() {
        return None;
    }
    let stranded = |cluster: TargetId| {
        let is_wanted = |id: RefId| after.setup.refs[id].groups.selects(cluster);
        let mut works = after.works[cluster].iter();
        works.find(|work| work.is_live() && !work.reference.is_some_and(is_wanted))
    };
    // Where works have the rollout's name, the ref that selects the cluster takes the work over.
    let is_taken_over = |it| !after.release.generates_names() && after.selects(it);
    let clusters = after.clusters().filter(|it| !is_taken_over(*it));
    let clusters = Vec::from_iter(clusters.filter(|it| stranded(*it).is_some()));
    let (names, first) = (rollout.names(&clusters), *clusters.first()?);
    let mut selector = rollout.owner_selector();
    if let Some(id) = stranded(first)?.reference.filter(|_| after.selects(first)) {
        selector += &format!(",{PLACEMENT_REF}={}", rollout.ref_name(id));
    }
    let first = &rollout.clusters[first];
    let fix = format!(
        "Delete each by hand, which removes its workload. On {first}: `kubectl delete manifestwork -n {first} -l {selector}`"
    );
    let mut message = format!(
        "The ManifestWork on {} is no longer selected, but the hub will never delete it: it sees only up-to-date ManifestWorks of its current placementRefs.",
        words::few(&names)
    );
    let moved = rollout.names(clusters.iter().filter(|it| after.selects(**it)));
    if !moved.is_empty() {
        message += &format!(
            " Another placementRef selects {} and adds a ManifestWork beside it, or several, so two releases overwrite each other there.",
            words::few(&moved)
        );
    }
    Some(
        RULE.warning(message, fix)
            .targets(names)
            .at(&rollout.set.object, "spec.placementRefs"),
    )
}
