//! A staged update run, in words.

use crate::controller::observation::quote;
use crate::k8s::Object;
use crate::projects::fleet::api::kinds;
use crate::projects::fleet::engine::RunState;
use crate::projects::fleet::engine::reason::Code;
use crate::projects::fleet::update_run::UpdateRun;
use crate::report::{Fact, Finding, SideEffect, Target};
use crate::words;

/// For a run that does not move by itself. `about` are the clusters that it leaves behind.
pub fn finding(run: &UpdateRun<'_>, about: &[Target]) -> Finding {
    let (title, stage) = (run.object.title(), in_stage(run));
    let said = run.condition.as_ref().map(quote).unwrap_or_default();
    let (finding, field) = match run.state {
        RunState::Failed => (
            Finding::error(
                Code::UpdateRunFailed,
                format!("{title} has failed{stage}: {said}"),
                "Fix the error that the message reports, then create a new update run: a failed one is never retried.",
            ),
            "status.conditions",
        ),
        RunState::Paused => (
            Finding::error(
                Code::Paused,
                format!(
                    "{title} does not progress, because its spec.state is {:?}.",
                    run.requested
                ),
                "Set spec.state to Run when the clusters may be updated.",
            ),
            "spec.state",
        ),
        RunState::AwaitsApproval => {
            let request = run.approval.as_deref().unwrap_or_default();
            let kind = kinds::approval_of(run.object.kind).name;
            let finding = Finding::error(
                Code::ApprovalPending,
                format!("{title} waits{stage} for the approval of {kind} {request}."),
                format!(
                    "If the run may continue, set the condition Approved to True in the status of {request}, with its generation as observedGeneration."
                ),
            );
            (finding.particular_to(request), "status")
        }
        RunState::Stuck => (
            Finding::warning(
                Code::ClustersNotReady,
                format!(
                    "{title} is blocked{stage} by a cluster that has taken more than 5m: {said}"
                ),
                "Look at that cluster's binding. The run continues once it is available.",
            ),
            "status.conditions",
        ),
        RunState::Succeeded | RunState::Moves | RunState::Waits => {
            let message = format!(
                "{title} has ended, and only another run can change {}.",
                Target::few(about)
            );
            let finding =
                Finding::error(Code::UpdateRunNeeded, message, "Create a new update run.");
            return finding.about(about).at(run.object, "status");
        }
    };
    let since = run
        .condition
        .as_ref()
        .and_then(|it| it.last_transition_time);
    finding.since(since).at(run.object, field)
}

/// For the clusters that the scheduler drops, which keep the resources until a run starts.
pub fn will_delete(placement: &Object, clusters: &[String]) -> Finding {
    let message = format!(
        "The scheduler drops {}, so the next update run deletes the resources there.",
        words::few(clusters)
    );
    let fix = "To keep the resources, make the scheduler pick each cluster again before the next run is created.";
    Finding::warning(Code::UpdateRunNeeded, message, fix)
        .with(SideEffect::MayDelete)
        .targets(clusters)
        .at(placement, "spec.policy")
}

fn in_stage(run: &UpdateRun<'_>) -> String {
    let stage = run.stage.as_ref();
    stage
        .map(|it| format!(" in stage {it}"))
        .unwrap_or_default()
}

pub fn fact(run: &UpdateRun<'_>) -> Fact {
    let (finished, all) = run.stages;
    let mut text = format!(
        "{}, {finished} of {} finished",
        run.object.name,
        words::count(all, "stage")
    );
    if !run.snapshot_index.is_empty() {
        text += &format!(", with resource snapshot {}", run.snapshot_index);
    }
    Fact::new("Update run", text)
}

/// `None` unless it moves by itself.
pub fn under_way(run: &UpdateRun<'_>) -> Option<String> {
    let doing = match run.state {
        RunState::Moves => "is in progress",
        RunState::Waits => "is waiting, and needs no approval,",
        _ => return None,
    };
    let text = format!("Update run {} {doing}{}", run.object.name, in_stage(run));
    Some(format!("{}.", text.trim_end_matches(',')))
}
