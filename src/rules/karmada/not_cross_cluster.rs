use crate::projects::karmada::api::Spec;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("not-cross-cluster"),
    cause: "Without type `CrossCluster`, nothing is created",
    fix: "Create it with that type",
};

pub fn check(spec: &Spec) -> Option<Finding> {
    let message = "spec.types lacks CrossCluster, so this controller creates nothing for it.";
    let fix = "Create it with type CrossCluster, if that is intended; the type cannot be changed.";
    (!spec.is_cross_cluster()).then(|| RULE.note(message, fix))
}
