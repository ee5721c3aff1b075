use crate::projects::fleet::api::kinds;
use crate::projects::fleet::update_run::UpdateRun;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("approval-pending"),
    cause: "The staged update run waits for an approval request",
    fix: "Set the request's `Approved` condition",
};

pub fn finding(run: &UpdateRun<'_>) -> Finding {
    let (title, stage) = (run.object.title(), run.in_stage());
    let kind = kinds::approval_of(run.object.kind).name;
    let request = run.approval.as_deref().unwrap_or_default();
    let message = format!("{title} waits{stage} for the approval of {kind} {request}.");
    let fix = format!(
        "If the run may continue, set the condition Approved to True in the status of {request}, with its generation as observedGeneration."
    );
    RULE.error(message, fix)
        .particular_to(request)
        .since(run.held_since())
        .at(run.object, "status")
}
