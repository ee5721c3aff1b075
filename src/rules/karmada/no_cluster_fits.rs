use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("no-cluster-fits"),
    cause: "A placement fits no cluster. The scheduler then empties the binding, which deletes the resource everywhere",
    fix: "Correct the affinity or the tolerations",
};

pub fn finding(resource: &str) -> Finding {
    let message = format!(
        "The placement of {resource} fits no cluster, so Karmada deletes it wherever it runs, and creates it nowhere."
    );
    RULE.error(
        message,
        "Check the cluster names, the labels and the tolerations in the policy's placement.",
    )
}
