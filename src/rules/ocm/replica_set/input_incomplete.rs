//! What the input lacks for a plan of a ManifestWorkReplicaSet.

use crate::projects::ocm::replica_set::observations::Gap;
use crate::projects::ocm::replica_set::rollout::{LoadedReplicaSet, ref_path};
use crate::report::Finding;
use crate::rules::ocm::placement;
use crate::words;

pub fn finding(rollout: &LoadedReplicaSet<'_>, gap: &Gap) -> Finding {
    match gap {
        Gap::Works { counted, loaded } => {
            let message = match counted {
                0 => "The input contains none of the rollout's ManifestWorks, so what its deletion removes is not known.".into(),
                _ => format!(
                    "The rollout's status counts {}, but the input contains {loaded} of them.",
                    words::count(*counted, "ManifestWork")
                ),
            };
            let fix = format!(
                "Add them: `kubectl get manifestworks -A -l {} -o yaml`",
                rollout.owner_selector()
            );
            Finding::incomplete(message, fix).at(&rollout.set.object, "status.summary")
        }
        Gap::Broker(driver) => {
            let message = format!(
                "The hub sends ManifestWorks through its {driver} driver, so they are not in the API server and cannot be read."
            );
            let fix = "Look at the rollout's own status, and review changes to it by hand.";
            Finding::incomplete(message, fix).at(&rollout.set.object, "status.summary")
        }
        Gap::HubState(id) => {
            let name = rollout.ref_name(*id);
            let message = format!(
                "The input contains neither PlacementDecisions nor ManagedClusters, so the clusters of {name} are not known."
            );
            let fix = "Add the hub's state with --live, or with a file from `mwrs snapshot`.";
            Finding::incomplete(message, fix).at(&rollout.set.object, ref_path(*id).key("name"))
        }
        Gap::Selection(selection) => {
            placement::unknown_selection(&selection.placement.object, &selection.unknown)
        }
    }
}
