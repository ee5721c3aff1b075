//! The gap that the rules of every controller of machines share.

use crate::report::Finding;

/// `so` says what cannot be known without the Nodes.
pub fn not_loaded(so: &str) -> Finding {
    Finding::incomplete(
        format!("The rollout's Nodes are not loaded, so {so}."),
        "Select the cluster that has them with --workload-context or --workload-kubeconfig, or pass the output of `kubectl get nodes -o yaml` with -f.",
    )
}
