use crate::projects::ocm::api::template::Template;
use crate::projects::ocm::replica_set::broken_pods;
use crate::projects::ocm::replica_set::rollout::{Assessment, LoadedReplicaSet};
use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("broken-pod-blocks-update"),
    cause: "A StatefulSet with `OrderedReady` changes on a cluster that is Degraded, or has been Progressing for 10 minutes. It replaces no pod while one is not ready, so a rollback or a corrected release hangs",
    fix: "Delete the broken pod once the cluster has the change",
};

pub fn findings(rollout: &LoadedReplicaSet<'_>, state: &Assessment<'_>) -> Vec<Finding> {
    let finding = |(index, clusters): (usize, Vec<&str>)| {
        let title = &rollout.evaluation.subjects[index].title;
        let message = format!(
            "The previous release has not become healthy on {}, and {title} has the podManagementPolicy OrderedReady. It replaces no pod while one is not ready, so this change will hang there until someone deletes the broken pod.",
            words::few(&clusters)
        );
        let fix = "Once the cluster has this change, delete the pod that is not ready there. A pod that is deleted earlier comes back broken.";
        RULE.warning(message, fix)
            .targets(clusters)
            .identified_by((title, rollout.engine.setup.revision))
            .at(&rollout.set.object, Template::manifest_path(index))
    };
    let blocking = broken_pods::blocking(rollout, state);
    blocking.into_iter().map(finding).collect()
}
