//! What the input lacks of a MultiClusterService's objects.

use crate::controller::wording::not_loaded;
use crate::projects::karmada::api::kinds;
use crate::projects::karmada::loaded::{Gap, LoadedService};
use crate::report::Finding;

pub fn finding(loaded: &LoadedService<'_>, gap: Gap) -> Finding {
    let lacks = |kind, so| not_loaded(loaded.cx.store, kind, so);
    match gap {
        Gap::Clusters => lacks(
            &kinds::CLUSTER,
            "the MultiClusterService's providers and consumers are not known",
        ),
        Gap::Works => lacks(
            &kinds::WORK,
            "it is not known which Works need to be written",
        ),
        Gap::Bindings => lacks(
            &kinds::BINDING,
            "it is not known which Works belong to the MultiClusterService",
        ),
        Gap::Service => implied("the Service"),
        Gap::Cluster(id) => implied(&format!("the Cluster {}", loaded.names[id])),
        Gap::ServiceWork(id) => implied(&format!("the Service's Work on {}", loaded.names[id])),
        Gap::MarkerWork => implied("a marker Work"),
    }
}

fn implied(what: &str) -> Finding {
    let message = format!(
        "The MultiClusterService's status and binding imply that the hub has {what}, which is not in the input."
    );
    Finding::incomplete(message, "Add it, or read the live cluster.")
}
