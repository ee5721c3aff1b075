//! Why a Fleet rollout has no wave, read off the engine's budget.

use super::binding::State;
use super::engine::{Budget, Clash, Engine};
use super::placement::Pick;
use super::vocabulary::{Code, Reason};
use crate::controllers::Context;
use crate::report::{Finding, Rollout, Severity, Target};
use crate::words;

const RESTORE_AGENT: &str = "Restore the member agent there, so that its clean-up ends.";

/// `is_still` says that nothing is in flight, so that what holds the rollout will go on holding it.
pub fn findings(
    cx: &Context<'_>,
    engine: &Engine<'_>,
    rollout: &Rollout,
    is_still: bool,
) -> Vec<Finding> {
    let severity = Severity::error_if(is_still);
    let mut findings = Vec::new();
    let unready: Vec<&Target> = [Reason::Failed, Reason::NotReady]
        .into_iter()
        .flat_map(|reason| rollout.targets_with(reason))
        .collect();
    match engine.clash() {
        Some(Clash::BothLive(cluster)) => {
            let message = format!("Two bindings name {cluster}, so every pass ends in an error.");
            findings.push(
                Finding::error(
                    Code::DuplicateBindings,
                    message,
                    "Delete the surplus binding.",
                )
                .targets([cluster]),
            );
        }
        Some(Clash::OneDeleting(cluster)) => {
            let message = format!(
                "{cluster} has a binding that is being deleted beside a live one. The whole placement waits until it is gone."
            );
            findings.push(
                Finding::new(
                    Code::DeletingBindingBlocks,
                    severity,
                    message,
                    RESTORE_AGENT,
                )
                .targets([cluster]),
            );
        }
        None if rollout.actions.is_empty() && engine.has_target => {
            findings.extend(exhausted(engine, rollout, &unready, severity))
        }
        None => {}
    }
    if !unready.is_empty()
        && findings
            .iter()
            .all(|finding| finding.code != Code::ClustersNotReady.into())
    {
        let message = format!(
            "{} has the newest resources, but is not ready. Fleet has no deadline, so it stays so.",
            Target::few(&unready)
        );
        findings.push(
            Finding::new(
                Code::ClustersNotReady,
                severity,
                message,
                "Correct the resources, or mend the cluster.",
            )
            .about(&unready),
        );
    }
    let terminating = rollout.targets_with(Reason::Terminating);
    let late: Vec<&Target> = terminating
        .into_iter()
        .filter(|target| !cx.is_recent(target.since))
        .collect();
    if !late.is_empty()
        && findings
            .iter()
            .all(|finding| finding.code != Code::DeletingBindingBlocks.into())
    {
        let message = format!(
            "The binding of {} has not gone, and holds a slot until it does.",
            Target::few(&late)
        );
        findings.push(
            Finding::new(
                Code::DeletingBindingBlocks,
                severity,
                message,
                RESTORE_AGENT,
            )
            .about(&late),
        );
    }
    let waiting = rollout.targets_with(Reason::WaitingPeriod);
    if !waiting.is_empty() {
        let ends = engine
            .bindings
            .iter()
            .filter_map(|binding| binding.waits_until(engine.placement.waiting_period))
            .max();
        let period = words::span(engine.placement.waiting_period);
        let message = format!(
            "{} holds resources whose availability cannot be tracked, and counts as ready {period} after they are applied.",
            Target::few(&waiting)
        );
        findings.push(
            Finding::note(Code::WaitingPeriod, message, "None is needed.")
                .about(&waiting)
                .clears_at(ends),
        );
    }
    findings
        .into_iter()
        .map(|finding| finding.at(&engine.placement.object, "spec.strategy"))
        .collect()
}

/// Which budget has run out, and what spent it.
fn exhausted(
    engine: &Engine<'_>,
    rollout: &Rollout,
    unready: &[&Target],
    severity: Severity,
) -> Option<Finding> {
    let Budget {
        wanted,
        up,
        max_unavailable,
        max_surge,
        ..
    } = engine.budget();
    let [outdated, leaving, queued] = [Reason::Outdated, Reason::AwaitingRemoval, Reason::Queued]
        .map(|reason| rollout.targets_with(reason));
    let clusters = |wanted: &dyn Fn(&super::binding::Binding) -> bool| -> Vec<&String> {
        engine
            .bindings
            .iter()
            .filter(|binding| binding.deleted.is_none() && wanted(binding))
            .map(|binding| &binding.cluster)
            .collect()
    };
    let shortfall = wanted - clusters(&|binding| binding.state != State::Unscheduled).len() as i64;
    let idle =
        clusters(&|binding| binding.state == State::Unscheduled && !engine.is_ready(binding));
    let not_ready = clusters(&|binding| binding.state == State::Bound && !engine.is_ready(binding));
    let is_waiting = !(outdated.is_empty() && leaving.is_empty() && queued.is_empty());
    let is_picked = engine.placement.policy.placement_type != Pick::All;
    let finding = if wanted == 0 && up == 0 && !leaving.is_empty() {
        let message =
            "The placement scales to zero, and no cluster is ready, so nothing may be removed.";
        Finding::error(
            Code::ScaleToZeroStuck,
            message,
            "Set maxUnavailable to an integer above 0, or evict the clusters.",
        )
        .about(&leaving)
    } else if !queued.is_empty() && !idle.is_empty() {
        let message = format!(
            "{} is no longer scheduled and not ready, yet holds the slot that {} needs.",
            words::few(&idle),
            Target::few(&queued)
        );
        Finding::new(
            Code::SurgeSlotsHeld,
            severity,
            message,
            "Evict it, or raise maxSurge.",
        )
        .targets(idle)
    } else if max_unavailable <= 0
        && (!outdated.is_empty() || (max_surge <= 0 && !queued.is_empty() && !leaving.is_empty()))
    {
        let message = format!(
            "maxUnavailable comes to 0 (it is {}), so no cluster may be taken down. Surge does not help an update in place.",
            engine.placement.max_unavailable
        );
        Finding::new(
            Code::MaxUnavailableZero,
            if leaving.is_empty() {
                Severity::Error
            } else {
                severity
            },
            message,
            "Set maxUnavailable to 1 or more.",
        )
        .about(&[outdated, leaving].concat())
    } else if is_picked && shortfall > 0 && (!is_waiting || shortfall >= max_unavailable) {
        let effect = if is_waiting {
            ", and the shortfall uses up maxUnavailable"
        } else {
            ""
        };
        let message = format!(
            "The placement wants {wanted} clusters, but has {}{effect}.",
            wanted - shortfall
        );
        let is_fatal = is_waiting || engine.bindings.is_empty();
        Finding::new(
            Code::TooFewClusters,
            Severity::error_if(is_fatal),
            message,
            "Lower the number, add clusters, or raise maxUnavailable.",
        )
    } else if engine.bindings.is_empty() && !is_picked {
        Finding::error(
            Code::TooFewClusters,
            "The scheduler has picked no cluster.",
            "Check the policy against the MemberClusters' labels and taints.",
        )
    } else if is_waiting
        && !not_ready.is_empty()
        && (severity == Severity::Error || !unready.is_empty())
    {
        let message = format!(
            "{} is not ready, which uses up maxUnavailable ({max_unavailable}), so no other cluster is touched.",
            words::few(&not_ready)
        );
        Finding::new(
            Code::ClustersNotReady,
            severity,
            message,
            "Correct the resources: a broken binding takes the new snapshot at no cost.",
        )
        .about(unready)
        .targets(not_ready)
        .way_out(
            "Raise maxUnavailable.",
            "The same resources then reach more clusters.",
        )
    } else if is_waiting
        && severity == Severity::Error
        && rollout.targets_with(Reason::Terminating).is_empty()
    {
        let message = format!(
            "Only {up} of {wanted} clusters are ready, which leaves no room under maxUnavailable ({max_unavailable}) or maxSurge ({max_surge})."
        );
        Finding::error(
            Code::ClustersNotReady,
            message,
            "Raise one of the two, or evict a cluster that is not ready.",
        )
        .targets(idle)
    } else {
        return None;
    };
    Some(finding)
}
