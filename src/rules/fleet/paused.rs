use crate::projects::fleet::update_run::UpdateRun;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("paused"),
    cause: "The staged update run's `spec.state` is not `Run`",
    fix: "Set it to `Run`",
};

pub fn finding(run: &UpdateRun<'_>) -> Finding {
    let (title, state) = (run.object.title(), run.requested);
    let message = format!("{title} does not progress, because its spec.state is {state:?}.");
    let fix = "Set spec.state to Run when the clusters may be updated.";
    RULE.error(message, fix)
        .since(run.held_since())
        .at(run.object, "spec.state")
}
