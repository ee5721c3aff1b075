use crate::projects::cluster_api::engine::CONTROL_PLANE;
use crate::projects::cluster_api::rollout::{Assessment, LoadedCluster};
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("control-plane-stalled"),
    cause: "The control plane has failed, or is slow to report its version",
    fix: "Repair what its quoted conditions name",
};

pub fn finding(loaded: &LoadedCluster<'_>, state: &Assessment<'_>) -> Finding {
    let (topology, part) = (&state.step.before.topology, &loaded.parts[CONTROL_PLANE]);
    let plane = topology.control_plane.as_ref();
    let message = match (plane, &part.failure) {
        (Some(plane), Some(failure)) if plane.activity.has_failed => {
            format!("The control plane has failed: {failure}")
        }
        (Some(plane), _) if plane.is_busy() => format!(
            "The control plane does not report {} yet, and everything else waits for it.",
            plane.version
        ),
        _ => "The control plane does not finish its update.".into(),
    };
    let evidence = part.complaints();
    let fix = if evidence.is_empty() {
        "Inspect the control plane object and its Machines."
    } else {
        "Fix the problem that its conditions report. The control plane then continues automatically."
    };
    let since = plane
        .filter(|plane| !plane.activity.is_awaited)
        .and_then(|plane| topology.last_change(&plane.machines, plane.activity));
    RULE.warning(message, fix)
        .targets([&loaded.names[CONTROL_PLANE]])
        .since(since)
        .evidence(evidence)
}
