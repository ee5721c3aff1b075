use crate::report::{Code, Finding, Rule, Target};

pub const RULE: Rule = Rule {
    code: Code("eviction-task-blocks"),
    cause: "An eviction task keeps a target out of the schedule, and is suppressed or overdue",
    fix: "Set its `suppressDeletion: false`",
};

pub fn finding(about: &[Target]) -> Finding {
    let names = Target::few(about);
    let message = format!(
        "An eviction task in the Service's ResourceBinding does not end by itself, and keeps the scheduler from selecting {names}."
    );
    let fix =
        "Set suppressDeletion: false on the task in spec.gracefulEvictionTasks, which ends it.";
    RULE.warning(message, fix).about(about)
}
