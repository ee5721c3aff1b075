//! Why an upgrade does not move, read off the engine's holds.

use super::engine::{CONTROL_PLANE, Hold, State, Wave};
use super::observe::Observer;
use super::steps::Fault;
use super::vocabulary::Code;
use crate::controllers::legacy::Context;
use crate::report::{Finding, Rollout, Severity, Status};
use crate::words;

pub fn findings(
    cx: &Context<'_>,
    observer: &Observer<'_>,
    state: &State,
    wave: &Wave,
    rollout: &Rollout,
) -> Vec<Finding> {
    let mut findings = Vec::new();
    let is_still = rollout.actions.is_empty() && rollout.summary.progressing == 0;
    if observer.is_paused() {
        let has_work = rollout
            .targets
            .iter()
            .any(|target| target.status != Status::Succeeded);
        let fix = "Clear spec.paused, and remove the annotation cluster.x-k8s.io/paused.";
        findings.push(Finding::new(
            Code::Paused,
            Severity::error_if(has_work),
            "The Cluster is paused, so nothing is written.",
            fix,
        ));
    }
    match &wave.fault {
        Some(Fault::Invalid(why)) => findings.push(Finding::error(
            Code::NoUpgradePlan,
            format!("There is no valid upgrade plan, which cancels every pass: {why}."),
            "Go one minor at a time, or list the steps in the class's kubernetesVersions. Change the patch number along with a build word.",
        )),
        Some(Fault::Unsupported(why)) => findings.extend([
            Finding::incomplete(format!("Nothing is predicted outside the supported version skew: {why}."), "Bring the worker back into range."),
            Finding::error(Code::UnsupportedSkew, words::capitalise(why) + ".", "Bring the worker back into range by hand."),
        ]),
        None => {}
    }
    if wave.steps.is_guess {
        let message = "An extension decides the upgrade plan, and the Cluster's status does not show one that ends at the version. The order of targets is known, but not the version of each step.";
        findings.push(Finding::warning(
            Code::UpgradePlanUnknown,
            message,
            "Plan again once status.controlPlane.upgradePlan is there.",
        ));
    }
    let held = |wanted: fn(&Hold) -> bool| -> Vec<&String> {
        wave.holds
            .iter()
            .filter(|(.., hold)| wanted(hold))
            .map(|(_, name, _)| name)
            .collect()
    };
    if let Some(hook) = wave.holds.iter().find_map(|(.., hold)| {
        if let Hold::Hook(hook) = hold {
            Some(hook)
        } else {
            None
        }
    }) {
        let fix = state
            .hooks
            .annotation
            .as_ref()
            .map_or("Satisfy the extension.".into(), |key| {
                format!("Remove the annotation {key}.")
            });
        let targets = held(|hold| matches!(hold, Hold::Hook(_)));
        let finding = Finding::new(
            Code::HookBlocks,
            Severity::error_if(is_still),
            format!("The hook {hook} blocks {}.", words::few(&targets)),
            fix,
        );
        findings.push(
            finding
                .targets(targets)
                .evidence(state.hooks.message.clone()),
        );
    }
    let deferred = held(|hold| matches!(hold, Hold::Deferred(_)));
    if !deferred.is_empty() {
        let stops_plane = wave
            .holds
            .iter()
            .any(|(sort, _, hold)| sort.is_none() && *hold == Hold::ForWorkers);
        let also = if stops_plane {
            " In a chained upgrade that stops the control plane too."
        } else {
            ""
        };
        let message = format!(
            "The upgrade of {} is deferred, so it is held with all its other changes.{also}",
            words::few(&deferred)
        );
        let fix = "Remove defer-upgrade or hold-upgrade-sequence from the entry in spec.topology.workers.";
        findings.push(
            Finding::new(
                Code::UpgradeDeferred,
                Severity::error_if(is_still),
                message,
                fix,
            )
            .targets(deferred),
        );
    }
    findings.extend(stalls(cx, observer, state));
    findings
}

/// Upstream has no timeout, so slowness is a warning; only what can never end is an error.
fn stalls(cx: &Context<'_>, observer: &Observer<'_>, state: &State) -> Vec<Finding> {
    let began = observer
        .reconciled()
        .and_then(|condition| condition.last_transition_time);
    let mut findings = Vec::new();
    if let Some(plane) = state
        .control_plane
        .as_ref()
        .filter(|plane| plane.failure.is_some() || (plane.is_busy() && !cx.is_recent(began)))
    {
        let message = match &plane.failure {
            Some(failure) => format!("The control plane has failed: {failure}"),
            None => {
                format!(
                    "The control plane does not report {} yet, and everything else waits for it.",
                    plane.version
                )
            }
        };
        let finding = Finding::new(
            Code::ControlPlaneStalled,
            Severity::error_if(plane.failure.is_some()),
            message,
            "Inspect the control plane object and its Machines.",
        );
        findings.push(finding.targets([CONTROL_PLANE]).since(began));
    }
    for worker in state
        .workers
        .iter()
        .filter(|worker| worker.failure.is_some() || worker.laggards().next().is_some())
    {
        let has_suffix = |version: &String| {
            version
                .strip_prefix(&worker.version.text)
                .is_some_and(|suffix| suffix.starts_with(['+', '-']))
        };
        let never_matches = worker
            .laggards()
            .any(|member| member.versions.last().is_some_and(has_suffix));
        let since = worker
            .members
            .iter()
            .flatten()
            .filter_map(|member| member.changed)
            .chain(began)
            .max();
        let laggards: Vec<String> = worker
            .laggards()
            .map(|member| format!("{} ({})", member.name, member.versions.join(", kubelet ")))
            .collect();
        let (message, fix) = match &worker.failure {
            Some(failure) => (
                format!("{} has failed: {failure}", worker.name),
                "Inspect it and its Machines.",
            ),
            None if never_matches => (
                format!(
                    "A kubelet of {} adds a suffix to {}, so it never matches, and keeps its slot for ever.",
                    worker.name, worker.version
                ),
                "Write the version with its suffix, or raise the upgrade concurrency.",
            ),
            None if cx.is_recent(since) => continue,
            None => (
                format!(
                    "{} still has a machine that is not at {}, which keeps its slot.",
                    worker.name, worker.version
                ),
                "Unblock that machine's drain or deletion, or raise the upgrade concurrency.",
            ),
        };
        let finding = Finding::new(
            Code::WorkerStalled,
            Severity::error_if(never_matches || worker.failure.is_some()),
            message,
            fix,
        );
        findings.push(
            finding
                .targets([&worker.name])
                .since(since)
                .evidence(laggards.into_iter().take(Finding::MOST_EVIDENCE)),
        );
    }
    findings
}
