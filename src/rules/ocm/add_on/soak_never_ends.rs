use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("soak-never-ends"),
    cause: "A cluster counts as succeeded while its works are not ready, so its soak never starts",
    fix: "Get the works applied again",
};

pub fn finding(few: &str) -> Finding {
    let message = format!(
        "The add-on counts as succeeded on {few}, but its ManifestWorks there are not ready. The soak time has not started, so the cluster keeps its maxConcurrency slot until they are ready."
    );
    let fix =
        "Get the add-on's ManifestWorks applied again on those clusters, or remove minSuccessTime.";
    RULE.warning(message, fix)
}
