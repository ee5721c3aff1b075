use crate::engine::TargetId;
use crate::projects::ocm::replica_set::observations;
use crate::projects::ocm::replica_set::rollout::{Assessment, LoadedReplicaSet};
use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("duplicate-works"),
    cause: "A cluster has several works of one ref, which overwrite the same objects. On OCM 1.3 a cluster that changes refs can come to that",
    fix: "Orphan the extra works, then delete them",
};

pub fn finding(
    rollout: &LoadedReplicaSet<'_>,
    state: &Assessment<'_>,
    clusters: &[TargetId],
) -> Finding {
    let (names, works) = (rollout.names(clusters), &state.step.after.works);
    let message = format!(
        "There are several ManifestWorks of one placementRef on {}. The hub updates only one of them, and the others keep overwriting the same objects.",
        words::few(&names)
    );
    let fix = format!(
        "Keep one ManifestWork that has the current template. Set deleteOption.propagationPolicy: Orphan on each of the others, so that the workload stays, and then delete it. To list them: `kubectl get manifestworks -n {} -l {}`",
        names.first().unwrap_or(&""),
        rollout.owner_selector()
    );
    let evidence = clusters.iter().take(Finding::MOST_EVIDENCE).map(|cluster| {
        let own: Vec<&str> = observations::duplicates(rollout, &works[*cluster]).collect();
        format!("{}: {}", rollout.clusters[*cluster], words::list(&own, 5))
    });
    RULE.error(message, fix)
        .evidence(evidence)
        .targets(names)
        .at(&rollout.set.object, "spec.placementRefs")
}

pub fn coming(rollout: &LoadedReplicaSet<'_>, state: &Assessment<'_>) -> Option<Finding> {
    let engine = &state.step.after;
    let names = rollout.names(engine.clusters().filter(|it| engine.may_double(*it)));
    let message = format!(
        "The hub may create several ManifestWorks on {}, which still have one of another placementRef. It remembers one ManifestWork for each cluster, and each time that is the old one it creates another, until the agent has reported. Only one of them gets later releases, and the others keep overwriting the same objects.",
        words::few(&names)
    );
    let fix = "Add the clusters to the new placementRef only once their old ManifestWorks are gone. Otherwise run `mwrs plan` afterwards, which names the duplicates to remove.";
    let finding = RULE.warning(message, fix).targets(&names);
    (!names.is_empty()).then(|| finding.at(&rollout.set.object, "spec.placementRefs"))
}
