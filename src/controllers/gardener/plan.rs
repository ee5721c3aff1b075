//! One MachineDeployment, from its objects to its part of the report.

use super::deployment::{self, Spec};
use super::engine::{Engine, Wave};
use super::machine::{Machine, Phase, Stage, UpdateResult};
use super::vocabulary::{Code, Reason};
use super::{Gardener, findings, kinds};
use crate::controllers::phase::{self, Motion};
use crate::controllers::{Controller as _, legacy::Context, nodes};
use crate::k8s::{Object, View};
use crate::problem::Problem;
use crate::report::{Fact, Finding, Rollout, Status, Target};
use crate::words;

/// `shoots` is the number of shoot clusters that have a rollout in scope.
pub fn plan(cx: &Context<'_>, object: &Object, shoots: usize) -> Result<Rollout, Problem> {
    let View::<Spec, serde_json::Value> {
        metadata: meta,
        spec,
        status,
    } = object.decode()?;
    let mut rollout = Rollout::new(object, Gardener.model(cx), "machine");
    let sets = spec.sets(cx.store, object, &meta)?;
    // A deployment that has never been reconciled rightly has no sets.
    if status["replicas"]
        .as_i64()
        .is_some_and(|replicas| replicas > 0)
        || !object.stored
    {
        rollout
            .findings
            .extend(cx.lacks(&kinds::SET, "it is not known which machines it has"));
    }
    if sets.iter().any(|set| set.observed > 0) {
        rollout
            .findings
            .extend(cx.lacks(&kinds::MACHINE, "it is not known which machines it has"));
    }
    let set_of = |machine: &Object| {
        sets.iter().position(|set| {
            !set.match_labels.is_empty()
                && set
                    .match_labels
                    .iter()
                    .all(|(key, value)| machine.label(key) == Some(value))
        })
    };
    let own: Vec<_> = cx
        .store
        .in_namespace(&kinds::MACHINE, &object.namespace)
        .filter_map(|m| Some((m, set_of(m)?)))
        .collect();
    let node_names = || own.iter().filter_map(|(machine, _)| machine.label("node"));
    let knows_nodes = nodes::are_known(cx, shoots, node_names());
    let machines: Vec<Machine> = own
        .iter()
        .map(|(machine, set)| Machine::new(cx, machine, *set, knows_nodes))
        .collect::<Result<_, _>>()?;
    if !knows_nodes
        && machines
            .iter()
            .any(|machine| !sets[machine.set].is_new && !machine.node_name.is_empty())
    {
        rollout.findings.push(nodes::unknown(
            "which machines are selected or finished is only estimated, from conditions that lag",
        ));
    }
    rollout.set_targets(
        machines
            .iter()
            .filter_map(|machine| target(cx, machine, &sets[machine.set]))
            .collect(),
    );

    let mut is_moving = false;
    match spec.limits() {
        _ if meta.is_deleting() => {}
        _ if spec.rollback_to.is_some() => {
            let message = "It has rollbackTo, so the controller first rewrites its template, which is not predicted.";
            rollout.findings.push(
                Finding::incomplete(message, "Plan again once that is done.")
                    .at(object, "spec.rollbackTo"),
            );
        }
        Err(why) => {
            rollout.strategy = "InPlaceUpdate, invalid".into();
            let message =
                format!("The controller skips this deployment, with no event or condition: {why}.");
            let fix = "Set all of orchestrationType, maxSurge and maxUnavailable under inPlaceUpdate; there are no defaults.";
            rollout.findings.push(
                Finding::error(Code::InvalidStrategy, message, fix).at(object, "spec.strategy"),
            );
        }
        Ok(limits) => {
            let mut engine = Engine {
                limits,
                is_paused: spec.paused,
                sets,
                machines,
                now: cx.now,
                wave: Wave::default(),
            };
            rollout.strategy = format!(
                "InPlaceUpdate, {:?}, maxUnavailable {}, maxSurge {}",
                limits.orchestration, limits.unavailable, limits.surge
            );
            let tally = engine.tally();
            rollout.fact(
                "Budget",
                format!(
                    "{} available, less {} selected, less the {} that must stay up; a machine that is updating or has failed counts twice",
                    tally.available,
                    tally.updating,
                    limits.replicas - limits.unavailable
                ),
            );
            engine.settle();
            rollout.actions.clone_from(&engine.wave.actions);
            if !engine.wave.transferred.is_empty() {
                rollout.fact(
                    "Moving to the new set",
                    words::few(&engine.wave.transferred),
                );
            }
            let in_flight = [
                Reason::Draining,
                Reason::Updating,
                Reason::Starting,
                Reason::Terminating,
            ]
            .map(Reason::term);
            is_moving = !engine.wave.transferred.is_empty()
                || rollout
                    .targets
                    .iter()
                    .any(|target| in_flight.contains(&target.reason));
            if !rollout.is_incomplete() {
                let more = findings::findings(
                    cx,
                    &engine,
                    &rollout,
                    !is_moving && rollout.actions.is_empty(),
                );
                rollout.findings.extend(
                    more.into_iter()
                        .map(|finding| finding.at(object, "spec.strategy")),
                );
            }
        }
    }
    rollout.assumptions.extend([
        "The controller picks machines in no fixed order, and runs with its default timeouts.".into(),
        "Where new machines are about to appear, a selection or a transfer may come before them, or wait until they have Nodes.".into(),
    ]);
    let motion = if is_moving {
        Motion::Moving
    } else {
        Motion::Still
    };
    phase::conclude(
        &mut rollout,
        if meta.is_deleting() {
            Motion::Deleting
        } else {
            motion
        },
    );
    Ok(rollout)
}

fn target(cx: &Context<'_>, machine: &Machine, set: &deployment::Set) -> Option<Target> {
    let (status, reason) = match (machine.phase, machine.result()) {
        (Phase::Failed | Phase::CrashLoopBackOff, _) => (Status::Failed, Reason::Failed),
        (_, Some(UpdateResult::Failed)) | (Phase::InPlaceUpdateFailed, None) => {
            (Status::Failed, Reason::UpdateFailed)
        }
        (Phase::InPlaceUpdating, None) if machine.is_overdue(cx.now) => {
            (Status::Failed, Reason::TimedOut)
        }
        _ if set.is_new && machine.is_available() => (Status::Succeeded, Reason::Healthy),
        _ if machine.is_deleting => (Status::Progressing, Reason::Terminating),
        (Phase::Unknown, _) if set.is_new => (Status::Progressing, Reason::Unavailable),
        _ if set.is_new => (Status::Progressing, Reason::Starting),
        (_, Some(UpdateResult::Successful))
            if machine.is_selected() && machine.stage == Stage::Successful =>
        {
            (Status::Progressing, Reason::Updated)
        }
        (Phase::InPlaceUpdating | Phase::InPlaceUpdateSuccessful, _) if machine.is_selected() => {
            (Status::Progressing, Reason::Updating)
        }
        _ if machine.is_selected() => (Status::Progressing, Reason::Draining),
        _ if machine.is_available() => (Status::ToApply, Reason::Queued),
        _ => (Status::ToApply, Reason::Unavailable),
    };
    let name = machine.name.as_deref()?;
    let mut target = Target::new(name, status, reason);
    target.since = match reason {
        Reason::Queued => None,
        Reason::Draining => machine
            .stage_since
            .filter(|_| machine.stage == Stage::Draining),
        _ => machine.phase_since,
    };
    target.detail = machine
        .message
        .clone()
        .filter(|_| !matches!(reason, Reason::Healthy | Reason::Queued | Reason::Updated));
    if cx.focus == Some(name) {
        target.story = vec![
            Fact::new(
                "Set",
                format!("{} ({})", set.name, if set.is_new { "new" } else { "old" }),
            ),
            Fact::new("Phase", format!("{:?}", machine.phase)),
            Fact::new(
                "Node",
                format!(
                    "{}{}",
                    machine.node_name,
                    if machine.is_selected() {
                        ", selected for update"
                    } else {
                        ""
                    }
                ),
            ),
        ];
        target.story.extend(
            machine
                .deadline
                .map(|deadline| Fact::new("Times out", words::moment(deadline, cx.now))),
        );
    }
    Some(target)
}
