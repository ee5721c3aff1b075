//! What the input lacks for a MachineDeployment's plan.

use crate::controller::wording::not_loaded;
use crate::projects::gardener::rollout::{Gap, LoadedDeployment};
use crate::report::Finding;
use crate::rules::nodes;

pub fn finding(loaded: &LoadedDeployment<'_>, gap: Gap) -> Finding {
    let at = |field, message: &str, fix| Finding::incomplete(message, fix).at(loaded.object, field);
    match gap {
        Gap::NotLoaded(kind) => {
            let so = "it is not known which machines the MachineDeployment has";
            not_loaded(loaded.cx.store, kind, so)
        }
        Gap::Machines { counted, loaded } => at(
            "status.replicas",
            &format!(
                "The MachineDeployment's status counts {counted} machines, but the input shows {loaded}."
            ),
            "Add all of its MachineSets and Machines, or read the live cluster.",
        ),
        Gap::Nodes => nodes::not_loaded(
            "which machines are selected or finished is only estimated, from conditions that can be out of date",
        ),
        Gap::Selector => at(
            "spec.selector",
            "The MachineDeployment's selector is edited. The controller releases the MachineSets that no longer match, and what happens to their machines is not predicted.",
            "Keep the selector, or create another MachineDeployment.",
        ),
        Gap::Rollback => at(
            "spec.rollbackTo",
            "The MachineDeployment has rollbackTo, so the controller first rewrites its template, which is not predicted.",
            "Plan again once that is done.",
        ),
    }
}
