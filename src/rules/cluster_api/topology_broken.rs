use crate::k8s::Object;
use crate::projects::cluster_api::api::kinds::OWNED;
use crate::projects::cluster_api::rollout::Defect;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("topology-broken"),
    cause: "An owned object is missing, or lacks a label or a version",
    fix: "Repair it",
};

pub fn malformed(object: &Object, defect: Defect) -> Finding {
    let title = object.title();
    finding(match defect {
        Defect::BadVersion(field) => format!("{title} has no valid {field}"),
        Defect::NotOwned => format!("{title} lacks the label {OWNED}"),
        Defect::NoTopologyName(label) => {
            format!("{title} has no unique topology name in the label {label}")
        }
        Defect::NoVersion => format!("{title} has no spec.version"),
    })
}

pub fn no_control_plane(kind: &str, name: &str) -> Finding {
    finding(format!("The control plane, {kind} {name}, does not exist"))
}

fn finding(what: String) -> Finding {
    let message = format!("{what}, so every reconcile ends in an error.");
    RULE.error(message, "Repair the object.")
        .particular_to(what)
}
