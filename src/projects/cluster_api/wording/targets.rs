//! Why the control plane or a worker does not finish, with what its own status says.

use serde_json::Value;

use super::{Assessment, describe};
use crate::controller::Patience;
use crate::controller::observation::quote;
use crate::engine::TargetId;
use crate::projects::cluster_api::api::fields::condition;
use crate::projects::cluster_api::api::kinds;
use crate::projects::cluster_api::engine::reasons::Code;
use crate::projects::cluster_api::engine::{CONTROL_PLANE, Impasse, WorkerId};
use crate::projects::cluster_api::rollout::LoadedCluster;
use crate::report::Finding;

/// These say what holds a target while they are true, and the others while they are not.
const WHILE_TRUE: [&str; 3] = ["ScalingUp", "ScalingDown", "Remediating"];
const UNLESS_TRUE: [&str; 3] = [
    "EtcdClusterHealthy",
    "ControlPlaneComponentsHealthy",
    "MachinesReady",
];

fn complaints(rollout: &LoadedCluster<'_>, id: TargetId) -> Vec<String> {
    let object = rollout.parts[id].object;
    let value: Value = object
        .and_then(|it| it.decode_head().ok())
        .unwrap_or_default();
    let with = |kinds: [&'static str; 3], is_true: bool| {
        kinds.map(|kind| condition(&value, &[kind]).filter(|it| it.is_true() == is_true))
    };
    let all = with(WHILE_TRUE, true)
        .into_iter()
        .chain(with(UNLESS_TRUE, false));
    all.flatten().map(|condition| quote(&condition)).collect()
}

pub fn control_plane(rollout: &LoadedCluster<'_>, state: &Assessment<'_>) -> Finding {
    let evidence = complaints(rollout, CONTROL_PLANE);
    let fix = match evidence[..] {
        [] => "Inspect the control plane object and its Machines.",
        _ => {
            "Fix the problem that its conditions report. The control plane then continues automatically."
        }
    };
    let mut finding = Finding::warning(Code::ControlPlaneStalled, "", fix);
    if let Some(topology) = &state.step.before.topology
        && let Some(plane) = &topology.control_plane
    {
        finding.message = match &rollout.parts[CONTROL_PLANE].failure {
            Some(failure) if plane.activity.has_failed => {
                format!("The control plane has failed: {failure}")
            }
            _ if !plane.is_busy() => "The control plane does not finish its update.".into(),
            _ => format!(
                "The control plane does not report {} yet, and everything else waits for it.",
                plane.version
            ),
        };
        if !plane.activity.is_awaited {
            finding = finding.since(topology.last_change(&plane.members, plane.activity));
        }
    }
    finding
        .targets([&rollout.names[CONTROL_PLANE]])
        .evidence(evidence)
}

pub fn worker(
    rollout: &LoadedCluster<'_>,
    id: WorkerId,
    impasse: Option<Impasse>,
    state: &Assessment<'_>,
) -> Finding {
    let Some(topology) = &state.step.before.topology else {
        return Finding::warning(Code::WorkerStalled, "A worker has stalled.", "Inspect it.");
    };
    let worker = &topology.workers[id];
    let (name, part, version) = (
        &rollout.names[worker.id],
        &rollout.parts[worker.id],
        &worker.version,
    );
    let title = part.object.map_or_else(|| name.clone(), |it| it.title());
    let differing = || worker.laggards().filter(|it| it.never_matches(version));
    let (code, message, fix) = match (impasse, &part.failure) {
        (Some(Impasse::Paused), _) => (
            Code::Paused,
            format!("{title} is paused, so the Machines of {name} are not replaced and it does not finish."),
            format!("Unset spec.paused on it, and remove its annotation {}. Its Machines are then replaced.", kinds::PAUSED),
        ),
        (Some(Impasse::OnDelete), _) => (
            Code::WorkerOnDelete,
            format!("{name} has the strategy OnDelete, so it keeps its upgrade concurrency slot until someone deletes each Machine that is not at {version}."),
            "Delete its old Machines one at a time, and let each replacement become ready before the next.".into(),
        ),
        (Some(Impasse::KubeletDiffers), _) => (
            Code::KubeletVersionDiffers,
            format!(
                "A kubelet of {name} reports {}, not {version}. The two are compared as text, so it keeps its upgrade concurrency slot forever.",
                differing().find_map(|it| it.kubelet.as_deref()).unwrap_or_default()
            ),
            format!("Use an image whose kubelet reports exactly {version}."),
        ),
        (None, Some(failure)) if worker.activity.has_failed => (
            Code::WorkerStalled,
            format!("{name} has failed: {failure}"),
            format!("Inspect {title} and its machines."),
        ),
        (None, _) if worker.has_laggards() => (
            Code::WorkerStalled,
            format!("{name} still has a machine that is not at {version}, so it keeps its upgrade concurrency slot."),
            format!("Read the conditions of {title}. A higher upgrade concurrency lets the other workers continue."),
        ),
        (None, _) => (
            Code::WorkerStalled,
            format!("{name} does not get the machines that it asks for."),
            format!("Read the conditions of {title}."),
        ),
    };
    let machines: Vec<String> = match impasse {
        Some(Impasse::KubeletDiffers) => differing()
            .filter_map(describe)
            .take(Finding::MOST_EVIDENCE)
            .collect(),
        _ => worker
            .laggards()
            .filter_map(describe)
            .take(Finding::MOST_EVIDENCE)
            .collect(),
    };
    let since = topology.last_change(worker.members(), worker.activity);
    Finding::warning(code, message, fix)
        .targets([name])
        .since(since.filter(|_| state.patience != Patience::RunEnded))
        .evidence(complaints(rollout, worker.id))
        .evidence(machines)
}
