use crate::projects::karmada::api::kinds;
use crate::projects::karmada::loaded::LoadedService;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("service-missing"),
    cause: "No Service has the name of the MultiClusterService",
    fix: "Create it on the control plane",
};

pub fn finding(loaded: &LoadedService<'_>) -> Finding {
    let id = loaded.object.id();
    if loaded.engine.setup.is_service_deleted {
        let message = format!(
            "The Service {id} is deleted and its MultiClusterService stays, so every reconcile fails from then on."
        );
        let fix = "Keep the Service, or delete the MultiClusterService too.";
        return RULE.error(message, fix);
    }
    let is_certain = loaded.cx.store.is_listed(&kinds::SERVICE);
    let doubt = match is_certain {
        true => "",
        false => " It may only have been left out of the input.",
    };
    let message = format!(
        "There is no Service {id}, so the reconcile fails after the marker Works are written.{doubt}"
    );
    let fix = "Create a Service of that namespace and name on the Karmada control plane.";
    RULE.error(message, fix).presumed_if(!is_certain)
}
