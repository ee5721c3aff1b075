use crate::controller::observation::quote;
use crate::projects::fleet::update_run::UpdateRun;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("update-run-failed"),
    cause: "The newest staged update run has failed, or a new one will fail before it starts",
    fix: "Fix the cause, then create a new run",
};

pub fn finding(run: &UpdateRun<'_>) -> Finding {
    let (title, stage) = (run.object.title(), run.in_stage());
    if let Some(fault) = &run.fault {
        let message = format!("{title} fails before it updates any cluster: {fault}.");
        let fix = "Correct that before you create the run: a failed one is never retried.";
        return RULE.error(message, fix).at(run.object, "spec");
    }
    let said = run.condition.as_ref().map(quote).unwrap_or_default();
    let fix = "Fix the error that the message reports, then create a new update run: a failed one is never retried.";
    RULE.error(format!("{title} has failed{stage}: {said}"), fix)
        .since(run.held_since())
        .at(run.object, "status.conditions")
}
