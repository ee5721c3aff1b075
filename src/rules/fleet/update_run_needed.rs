use crate::projects::fleet::loaded::LoadedPlacement;
use crate::projects::fleet::update_run::UpdateRun;
use crate::report::{Code, Finding, Rule, Target};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("update-run-needed"),
    cause: "Since the newest run succeeded, a cluster has been picked, dropped or become outdated. Or a merge drops a cluster, and the next run deletes from it",
    fix: "Create a new run",
};

pub fn left_behind(run: &UpdateRun<'_>, about: &[Target]) -> Finding {
    let (title, names) = (run.object.title(), Target::few(about));
    let message = format!("{title} has ended, and only another run can change {names}.");
    RULE.error(message, "Create a new update run.")
        .about(about)
        .at(run.object, "status")
}

/// The clusters that the scheduler drops keep the resources until a run starts.
pub fn dropped(loaded: &LoadedPlacement<'_>) -> Finding {
    let message = format!(
        "The scheduler drops {}, so the next update run deletes the resources there.",
        words::few(&loaded.scheduling.dropped)
    );
    let fix = "To keep the resources, make the scheduler pick each cluster again before the next run is created.";
    RULE.warning(message, fix)
        .at(&loaded.placement.object, "spec.policy")
}
