//! The work agent prunes an AddOnTemplate's objects as it does any ManifestWork's.

use crate::engine::Workload;
use crate::projects::ocm::add_on::prunes;
use crate::projects::ocm::add_on::rollout::LoadedAddOn;
use crate::report::Finding;
use crate::rules::ocm::replica_set::data_loss;

pub fn findings(rollout: &LoadedAddOn<'_>) -> Vec<Finding> {
    let all = prunes::pending(rollout, |_| true).into_iter();
    let lost = all.filter(|(_, it, _)| it.holds_data && it.fate == Workload::Deleted);
    let finding = |(template, pruned, clusters)| {
        let mut finding = data_loss::pruned(&pruned).targets::<&String>(clusters);
        finding.comes_with_writes = true;
        finding.at(template, "spec.agentSpec.workload.manifests")
    };
    lost.map(finding).collect()
}
