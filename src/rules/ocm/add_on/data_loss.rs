//! The work agent prunes an add-on's objects as it does any ManifestWork's.

use std::collections::BTreeMap;

use crate::projects::ocm::add_on::landing::Update;
use crate::projects::ocm::add_on::render::ORPHAN;
use crate::projects::ocm::add_on::rollout::LoadedAddOn;
use crate::projects::ocm::work::{End, Ownership, Pruned};
use crate::report::Finding;
use crate::rules::ocm::replica_set::data_loss;

pub fn findings(rollout: &LoadedAddOn<'_>) -> Vec<Finding> {
    let mut lost = BTreeMap::new();
    for (landing, update) in rollout.updates() {
        let all = update.pruned.values();
        for (pruned, clusters) in all.filter(|(it, _)| it.holds_data && it.is_deleted()) {
            let first = || {
                (
                    rollout.at_manifests(finding(update, pruned), landing),
                    Vec::new(),
                )
            };
            let (_, all) = lost.entry(&pruned.title).or_insert_with(first);
            all.extend(clusters);
        }
    }
    let whole = |(finding, clusters): (Finding, Vec<_>)| {
        let mut finding = finding.targets(rollout.names_of(clusters));
        finding.comes_with_writes = true;
        finding
    };
    lost.into_values().map(whole).collect()
}

fn finding(update: &Update, pruned: &Pruned) -> Finding {
    let strategy = match pruned.end {
        End::Deleted(Ownership::Inherited) => " and the updateStrategy CreateOnly",
        _ => "",
    };
    let orphan = format!(
        "first release a template in which its manifest has the annotation {ORPHAN}{strategy}, and wait until every cluster has that. The hub ignores an AddOnTemplate's deleteOption."
    );
    let Some([old, new]) = &update.relocation else {
        let fix = format!("To keep it, {orphan}");
        return data_loss::pruned(pruned, "is no longer rendered from the template", &fix);
    };
    let place = new.as_deref().unwrap_or("the template's own namespaces");
    let fix = format!(
        "To leave the agent where it is, set agentInstallNamespace to \"{}\" in its AddOnDeploymentConfig; left out, that field has a default. To move it and keep this object, {orphan}",
        old.as_deref().unwrap_or_default()
    );
    data_loss::pruned(
        pruned,
        &format!("is left out when the agent moves to {place}"),
        &fix,
    )
}
