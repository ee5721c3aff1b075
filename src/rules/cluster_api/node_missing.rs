use crate::k8s::Object;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("node-missing"),
    cause: "A MachinePool names a Node that is gone",
    fix: "Restore access to the workload cluster",
};

pub fn finding(pool: &Object, node: &str) -> Finding {
    let message = format!(
        "Node {node} of {} does not exist, so every reconcile ends in an error.",
        pool.title()
    );
    let fix = "Restore access to the workload cluster, or wait for the pool to drop the Node.";
    RULE.error(message, fix).particular_to(node)
}
