use crate::report::{Code, Finding, Rule, Target};

pub const RULE: Rule = Rule {
    code: Code("upgrade-deferred"),
    cause: "An annotation defers a worker's upgrade. In an upgrade over several minor versions, that stops the control plane too",
    fix: "Remove the annotation from its topology entry",
};

pub fn finding(deferred: &[Target], stops_control_plane: bool) -> Finding {
    let mut message = format!(
        "The upgrade of {} is deferred, and all other changes there wait with it.",
        Target::few(deferred)
    );
    if stops_control_plane {
        message += " In a chained upgrade, this stops the control plane too.";
    }
    let fix =
        "Remove defer-upgrade or hold-upgrade-sequence from the entry in spec.topology.workers.";
    RULE.warning(message, fix)
        .targets(deferred.iter().map(|row| &row.name))
}
