use crate::engine::TargetId;
use crate::projects::gardener::engine::NodeState;
use crate::projects::gardener::rollout::LoadedDeployment;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("machine-without-node"),
    cause: "A Machine has no Node, so reconciliation fails",
    fix: "Wait, or delete it",
};

pub fn finding(loaded: &LoadedDeployment<'_>, id: TargetId) -> Finding {
    let Some(machine) = loaded.engine.pool.machine(id) else {
        return RULE.warning(
            "New machines do not join within creationTimeout. They are replaced again and again, and meanwhile no machine is selected or moved.",
            "Fix what keeps them from joining, or raise creationTimeout.",
        );
    };
    let name = &loaded.names[id];
    let what = match machine.node {
        _ if machine.is_deleting => "is being deleted and has no Node".into(),
        NodeState::Missing => format!(
            "names the Node {}, which is gone",
            loaded.texts[id].node_name
        ),
        _ => "has no Node yet".into(),
    };
    let fix = match machine.is_deleting {
        true => "Let the deletion finish: the Machine's lastOperation says what blocks it.",
        false => "Wait for it to join, or delete it.",
    };
    let message = format!("Machine {name} {what}, so every reconcile ends in an error.");
    RULE.warning(message, fix)
        .targets([name])
        .since(machine.phase_since.or(machine.created))
        .clears_at(machine.deadline())
}
