//! A Placement whose clusters are not known.

use crate::k8s::Object;
use crate::report::Finding;

pub fn unknown_selection(placement: &Object, reasons: &[String]) -> Finding {
    Finding::incomplete(
        format!("It is not known which clusters Placement {} selects: {}.", placement.id(), reasons.join("; ")),
        "Load all of its PlacementDecisions. To evaluate it, also load the ManagedClusters, ManagedClusterSets and ManagedClusterSetBindings. `mwrs snapshot` saves all of these.",
    )
    .at(placement, "spec")
}
