//! Why an in-place update does not move, read off how the engine's last pass ended.

use super::engine::{End, Engine};
use super::kinds;
use super::machine::Node;
use super::vocabulary::{Code, Reason};
use crate::controllers::legacy::Context;
use crate::report::{Finding, Rollout, Severity, Status, Target};

/// `is_still` says that nothing is in flight, so that what holds the rollout will go on holding it.
pub fn findings(
    cx: &Context<'_>,
    engine: &Engine,
    rollout: &Rollout,
    is_still: bool,
) -> Vec<Finding> {
    let has_work = rollout
        .targets
        .iter()
        .any(|target| target.status != Status::Succeeded)
        || engine.tally().new != engine.limits.replicas;
    let severity = Severity::error_if(is_still && has_work);
    let mut findings: Vec<Finding> = end(engine, rollout, severity).into_iter().collect();
    let with = |reasons: &[Reason]| -> Vec<&Target> {
        reasons
            .iter()
            .flat_map(|reason| rollout.targets_with(*reason))
            .collect()
    };

    let failed = with(&[Reason::UpdateFailed, Reason::TimedOut]);
    if !failed.is_empty() {
        let message = format!(
            "The update of {} failed or timed out. It is not retried, rolled back or replaced, and costs 2 of maxUnavailable ({}).",
            Target::few(&failed),
            engine.limits.unavailable
        );
        let finding = Finding::new(
            Code::UpdateFailed,
            severity,
            message,
            "Repair the node, so that its updater reports success.",
        )
        .way_out("Delete the Machine.", "It is replaced by a new VM.")
        .way_out(
            "Raise maxUnavailable by 2 for each failed machine.",
            "The update that failed reaches more machines.",
        );
        findings.push(finding.about(&failed));
    }
    let unavailable = with(&[Reason::Unavailable, Reason::Failed]);
    if !unavailable.is_empty() {
        let message = format!(
            "{} is not available, which uses up maxUnavailable ({}).",
            Target::few(&unavailable),
            engine.limits.unavailable
        );
        findings.push(
            Finding::new(
                Code::MachinesUnavailable,
                severity,
                message,
                "Repair the machine, or delete it.",
            )
            .about(&unavailable),
        );
    }
    let draining: Vec<&Target> = with(&[Reason::Draining])
        .into_iter()
        .filter(|target| !cx.is_recent(target.since))
        .collect();
    if !draining.is_empty() {
        let machines = engine.machines.iter().filter(|machine| {
            draining
                .iter()
                .any(|target| Some(&target.name) == machine.name.as_ref())
        });
        let forced = machines
            .filter_map(|machine| machine.drain_deadline)
            .max()
            .filter(|time| *time > cx.now);
        let finding = Finding::warning(
            Code::DrainStalled,
            format!("The drain of {} has not finished.", Target::few(&draining)),
            "Relax the PodDisruptionBudget that holds it, or wait for drainTimeout.",
        )
        .way_out(
            "Label the Machine force-drain=True.",
            "Its pods are deleted, whatever their disruption budgets say.",
        );
        findings.push(finding.about(&draining).clears_at(forced));
    }
    let new = engine.new_set().map(|index| {
        (
            &engine.sets[index],
            engine
                .machines
                .iter()
                .filter(|machine| machine.set == index)
                .count() as i64,
        )
    });
    if let Some((set, _)) =
        new.filter(|(set, members)| set.is_scale_up_disabled && *members < set.replicas)
    {
        let message = format!(
            "The template is back at that of {}, which still has the label that keeps an old set from growing.",
            set.name
        );
        findings.push(Finding::error(
            Code::ScaleUpDisabled,
            message,
            format!(
                "Remove the label {} from the MachineSet.",
                kinds::SCALE_UP_DISABLED
            ),
        ));
    }
    if severity == Severity::Error
        && findings
            .iter()
            .all(|finding| finding.severity != Severity::Error)
    {
        let tally = engine.tally();
        let message = format!(
            "{} of {} machines are available, which leaves no room under maxUnavailable ({}).",
            tally.available, engine.limits.replicas, engine.limits.unavailable
        );
        findings.push(Finding::error(
            Code::MachinesUnavailable,
            message,
            "Restore the missing machines, or raise maxUnavailable.",
        ));
    }
    findings
}

fn end(engine: &Engine, rollout: &Rollout, severity: Severity) -> Option<Finding> {
    match engine.wave.end {
        End::ResizeOnly if engine.is_paused => Some(Finding::new(
            Code::Paused,
            severity,
            "The deployment is paused, so no machine is selected or moved.",
            "Clear spec.paused.",
        )),
        End::ResizeOnly if engine.tally().old > 0 => Some(Finding::error(
            Code::ReplicasChanged,
            "spec.replicas has changed in mid-rollout. The controller now only resizes, and with two active sets it does nothing, for ever.",
            format!(
                "Restore the old value, or set the annotation {} to {} on every active MachineSet.",
                kinds::DESIRED_REPLICAS,
                engine.limits.replicas
            ),
        )),
        End::NoNode(index) => {
            let machine = &engine.machines[index];
            let name = machine.name.as_ref()?;
            let what = if machine.node == Node::Missing {
                format!("names the Node {}, which is gone", machine.node_name)
            } else {
                "has no Node yet".into()
            };
            let message = format!("Machine {name} {what}, so every pass ends in an error.");
            Some(
                Finding::new(
                    Code::MachineWithoutNode,
                    severity,
                    message,
                    "Wait for it to join, or delete it.",
                )
                .targets([name])
                .since(machine.phase_since),
            )
        }
        End::Manual if engine.tally().updating == 0 => {
            let fix = format!("Label a Node {}=true.", kinds::SELECTED);
            let finding = Finding::new(
                Code::ManualSelectionNeeded,
                severity,
                "Orchestration is Manual, and no machine is selected.",
                fix,
            );
            Some(finding.about(&rollout.targets_with(Reason::Queued)))
        }
        _ => None,
    }
}
