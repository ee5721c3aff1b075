use super::updates;
use super::updates::Update;
use crate::projects::ocm::api::template::Template;
use crate::projects::ocm::replica_set::rollout::LoadedReplicaSet;
use crate::projects::ocm::work::{End, Ownership, Pruned, changes};
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("data-loss"),
    cause: "A Namespace, CRD, PersistentVolumeClaim or PersistentVolume leaves the template, and is deleted. Or a removed or scaled-down StatefulSet deletes its claims",
    fix: "Orphan it in an earlier merge, or set `Retain`",
};

pub fn findings(rollout: &LoadedReplicaSet<'_>, updates: &[Update<'_>]) -> Vec<Finding> {
    let lost = updates::gather(updates, |delta| {
        let lost = delta.deleted().filter(|it| it.holds_data);
        lost.map(|it| (&it.title, it))
    });
    let shrunk = updates::gather(updates, |delta| delta.shrunk.iter().map(|it| (it, it)));
    let lost = lost.into_values().map(|(it, clusters)| {
        pruned(it, "is removed from the template", fix(it)).targets(clusters)
    });
    let shrunk = shrunk
        .into_values()
        .map(|(it, clusters)| claims_lost(it).targets(clusters));
    let located = |it: Finding| it.at(&rollout.set.object, Template::manifests_path());
    lost.chain(shrunk).map(located).collect()
}

fn fix(pruned: &Pruned) -> &'static str {
    match pruned.end {
        End::Deleted(Ownership::Inherited) => {
            "To keep it, leave it in the template with the updateStrategy CreateOnly, and orphan it under deleteOption. Remove it in a later merge, once every cluster has that template."
        }
        _ => {
            "To keep it, leave it in the template and orphan it under deleteOption. Remove it in a later merge, once every cluster has that template. Orphaning it in the same merge is too late."
        }
    }
}

pub fn pruned(pruned: &Pruned, cause: &str, fix: &str) -> Finding {
    let doubt = match pruned.end {
        End::Deleted(Ownership::OrphaningPending) => {
            " The ManifestWorks there orphan it, but their work agents have not applied that yet."
        }
        End::Deleted(Ownership::Inherited) => {
            " It is ReadOnly now, but that does not orphan an object that an earlier template wrote, and these ManifestWorks have had earlier templates."
        }
        _ => "",
    };
    let message = format!(
        "{} {cause}, so the work agent deletes it with {}. A cluster reports success before it loses anything, so no canary protects the others.{doubt}",
        pruned.title,
        changes::takings(pruned).unwrap_or("its data".into())
    );
    RULE.error(message, fix).identified_by(&pruned.title)
}

fn claims_lost(title: &str) -> Finding {
    let message = format!(
        "{title} is scaled down with `whenScaled: Delete`, so the PersistentVolumeClaims of the removed pods are deleted. No health rule sees that, so no canary protects the others."
    );
    let fix = "To keep them, set persistentVolumeClaimRetentionPolicy.whenScaled to Retain.";
    RULE.error(message, fix).identified_by(title)
}
