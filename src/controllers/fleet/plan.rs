//! One placement, from its objects to its part of the report.

use std::sync::Arc;

use serde_json::Value;

use super::binding::{Binding, State};
use super::engine::Engine;
use super::eviction::{self, Eviction};
use super::overrides::{self, Overrides, Unresolved};
use super::placement::Placement;
use super::vocabulary::{Code, Reason};
use super::{kinds, stalls};
use crate::controllers::phase::{self, Motion};
use crate::controllers::{Context, Controller as _, Purpose};
use crate::k8s::{Edit, Object};
use crate::problem::Problem;
use crate::report::{Fact, Finding, Rollout, Status, Target};
use crate::words;

const RESOURCE_HASH: &str = "kubernetes-fleet.io/resource-hash";

pub fn plan(
    cx: &Context<'_>,
    object: &Arc<Object>,
    evictions: &[Eviction],
) -> Result<Rollout, Problem> {
    let placement = Placement::new(object)?;
    let mut rollout = Rollout::new(object, super::Fleet.model(cx), "cluster");
    let (binding_kind, _) = kinds::children(object.kind);
    let bindings = children(cx, binding_kind, object)
        .map(|binding| Binding::new(binding))
        .collect::<Result<_, _>>()?;
    let mut engine = Engine {
        placement: &placement,
        bindings,
        now: cx.now,
        has_target: false,
    };
    rollout
        .findings
        .extend(cx.lacks(binding_kind, "its clusters are not known"));
    rollout.findings.extend(unpredictable_edit(cx, object)?);
    compare_with_newest(cx, &mut engine, &mut rollout.findings)?;
    let mut targets: Vec<Target> = engine
        .bindings
        .iter()
        .map(|binding| target(cx, &engine, binding))
        .collect();
    targets.sort_by_key(|target| (target.name.clone(), target.status != Status::Removing));
    rollout.set_targets(targets);
    let (before, budget) = (engine.clone(), engine.budget());
    rollout.strategy = placement.describe(budget.wanted);
    rollout.fact(
        "Ready",
        format!(
            "{} of {} wanted; {} may be down, so {} more may go down",
            budget.up, budget.wanted, budget.max_unavailable, budget.take_down
        ),
    );
    rollout.fact(
        "Slots",
        format!(
            "{} in use, of {} plus a surge of {}; {} free",
            budget.occupied, budget.wanted, budget.max_surge, budget.bring_up
        ),
    );

    let (evicted, verdicts) = eviction::execute(cx.store, evictions, &mut engine)?;
    let patched = engine.align_apply_strategy();
    rollout.actions = evicted.into_iter().chain(engine.settle()).collect();

    let is_in_flight = |target: &Target| {
        [Reason::Progressing.term(), Reason::WaitingPeriod.term()].contains(&target.reason)
            || (target.reason == Reason::Terminating.term() && cx.is_recent(target.since))
    };
    let timer = before
        .bindings
        .iter()
        .filter_map(|binding| binding.waits_until(placement.waiting_period))
        .filter(|end| *end >= cx.now)
        .min();
    let is_moving =
        rollout.targets.iter().any(is_in_flight) || timer.is_some() || !patched.is_empty();
    if engine.runs() && !rollout.is_incomplete() {
        let stalls = stalls::findings(
            cx,
            if patched.is_empty() { &engine } else { &before },
            &rollout,
            !is_moving && rollout.actions.is_empty(),
        );
        rollout.findings.extend(stalls);
    } else if placement.is_external
        && rollout
            .targets
            .iter()
            .any(|target| target.status != Status::Succeeded)
    {
        let message =
            "Its strategy is External: staged update runs drive it, and those are not modelled.";
        rollout.findings.push(
            Finding::incomplete(message, "Look at its StagedUpdateRun.")
                .at(object, "spec.strategy.type"),
        );
    }
    rollout.findings.extend(verdicts);
    if !patched.is_empty() {
        let message = format!(
            "The apply strategy is patched into the bindings of {} at once, outside any budget. They count as not ready until they report again.",
            words::few(&patched)
        );
        let finding = Finding::warning(
            Code::ApplyStrategyChanged,
            message,
            "Change the apply strategy apart from the resources.",
        );
        rollout.findings.push(
            finding
                .targets(patched)
                .at(object, "spec.strategy.applyStrategy"),
        );
    }
    if let Some(end) = timer.filter(|_| rollout.actions.is_empty()) {
        rollout.waits("Waiting for a waiting period to end.", Some(end));
    }
    rollout.assumptions.extend([
        "The scheduler's next choice is not predicted, and an edit to the selected resources counts only once it has a snapshot.".into(),
        "Pending evictions run oldest first, and before the rollout's next pass.".into(),
    ]);
    let motion = if is_moving {
        Motion::Moving
    } else {
        Motion::Still
    };
    phase::conclude(
        &mut rollout,
        if placement.meta.is_deleting() {
            Motion::Deleting
        } else {
            motion
        },
    );
    Ok(rollout)
}

fn children<'a>(
    cx: &Context<'a>,
    kind: &crate::k8s::Kind,
    placement: &'a Object,
) -> impl Iterator<Item = &'a Arc<Object>> + use<'a> {
    cx.store
        .in_namespace(kind, &placement.namespace)
        .filter(|child| child.label(kinds::PARENT) == Some(&placement.name))
}

/// An overlay whose effect runs through the scheduler, or through a snapshot that does not exist yet.
fn unpredictable_edit(cx: &Context<'_>, placement: &Object) -> Result<Option<Finding>, Problem> {
    let mut whys = Vec::new();
    for edit in cx.store.edits.iter() {
        let object = edit.object();
        match edit {
            Edit::Added(_)
                if edit.is_of(placement)
                    && children(cx, kinds::children(placement.kind).0, placement)
                        .next()
                        .is_none() =>
            {
                whys.push("it is new".to_owned());
            }
            Edit::Changed { before, after } if edit.is_of(placement) => {
                let (old, new): (Value, Value) = (
                    before.with_defaults()?.decode_spec()?,
                    after.with_defaults()?.decode_spec()?,
                );
                whys.extend(
                    ["policy", "resourceSelectors"]
                        .iter()
                        .filter(|key| old[key] != new[key])
                        .map(|key| format!("its {key} is edited")),
                );
            }
            _ if [&kinds::MEMBER, &kinds::CLUSTER_OVERRIDE, &kinds::OVERRIDE]
                .contains(&object.kind)
                && super::Fleet.concerns(placement, object) =>
            {
                whys.push(format!("{} is edited", object.title()));
            }
            _ => {}
        }
    }
    Ok((!whys.is_empty()).then(|| {
        let message = format!(
            "{}. Fleet's scheduler and its snapshots are not predicted, so what follows is not known.",
            words::capitalise(&words::few(&whys))
        );
        Finding::incomplete(message, "Run `mwrs plan` once the hub has the change.").at(placement, "spec.policy")
    }))
}

/// Marks the outdated bindings, and tells the engine whether there is anything to roll out.
fn compare_with_newest(
    cx: &Context<'_>,
    engine: &mut Engine<'_>,
    findings: &mut Vec<Finding>,
) -> Result<(), Problem> {
    let placement = &engine.placement.object;
    let (_, snapshot_kind) = kinds::children(placement.kind);
    let mut latest = children(cx, snapshot_kind, placement)
        .filter(|snapshot| snapshot.label(kinds::IS_LATEST) == Some("true"));
    let newest = latest.find(|snapshot| {
        snapshot.meta().is_ok_and(|meta| {
            meta.annotations
                .get(RESOURCE_HASH)
                .is_some_and(|hash| !hash.is_empty())
        })
    });
    let Some(newest) = newest else {
        let lack = cx.lacks(snapshot_kind, "it is not known which clusters are outdated");
        let is_expected = cx.purpose == Purpose::Check || engine.placement.is_external;
        findings.extend(lack.or_else(|| {
            let message =
                "It has no newest resource snapshot, so the rollout controller touches no cluster.";
            (!is_expected).then(|| {
                Finding::error(
                    Code::NoResourceSnapshot,
                    message,
                    "Check the placement's conditions and its resourceSelectors.",
                )
                .at(placement, "spec")
            })
        }));
        return Ok(());
    };
    engine
        .bindings
        .iter_mut()
        .for_each(|binding| binding.is_outdated = binding.snapshot != newest.name);
    if !overrides::are_loaded(cx.store)
        && engine
            .bindings
            .iter()
            .any(|binding| !binding.overrides.is_empty())
    {
        let message = "Bindings list overrides, but no override snapshot is loaded, so only resource snapshots are compared.";
        findings.push(
            Finding::warning(
                Code::OverridesNotLoaded,
                message,
                "Add the override snapshots to the input.",
            )
            .at(placement, "spec"),
        );
        engine.has_target = true;
        return Ok(());
    }
    let resolved = Overrides::new(cx.store, placement, newest)?.and_then(|overrides| {
        for binding in engine
            .bindings
            .iter_mut()
            .filter(|binding| binding.state == State::Scheduled || binding.is_live())
        {
            binding.is_outdated |=
                binding.overrides != overrides.wanted(cx.store, &binding.cluster)?;
        }
        Ok(())
    });
    engine.has_target = resolved.is_ok();
    let unresolved = |why: String| {
        Finding::error(
            Code::OverridesUnresolved,
            format!("The overrides cannot be resolved, which stops every pass: {why}."),
            "Restore the missing object.",
        )
    };
    findings.extend(resolved.err().map(|why| {
        match why {
            Unresolved::MissingParts { found } => unresolved(format!(
                "snapshot {} has {}, not as many as it says",
                newest.name,
                words::count(found, "part")
            )),
            Unresolved::MissingMember(cluster) => cx
                .lacks(&kinds::MEMBER, "it is not known which overrides apply")
                .unwrap_or_else(|| unresolved(format!("there is no MemberCluster {cluster}"))),
        }
    }));
    Ok(())
}

fn target(cx: &Context<'_>, engine: &Engine<'_>, binding: &Binding) -> Target {
    let available = binding.conditions.get("Available");
    let (status, reason, since) = match (binding.state, binding.failed()) {
        _ if binding.deleted.is_some() => (Status::Removing, Reason::Terminating, binding.deleted),
        (State::Unscheduled, _) => (Status::Removing, Reason::AwaitingRemoval, None),
        (State::Scheduled, _) => (Status::ToApply, Reason::Queued, None),
        _ if binding.is_outdated => (Status::ToApply, Reason::Outdated, None),
        _ if engine.is_ready(binding) => (
            Status::Succeeded,
            Reason::Healthy,
            available.and_then(|c| c.last_transition_time),
        ),
        (_, Some(failed)) => (Status::Failed, Reason::Failed, failed.last_transition_time),
        _ if binding.conditions.is_true("Available") => (
            Status::Progressing,
            Reason::WaitingPeriod,
            available.and_then(|c| c.last_transition_time),
        ),
        _ if cx.is_recent(binding.last_event) => {
            (Status::Progressing, Reason::Progressing, binding.last_event)
        }
        _ => (Status::Progressing, Reason::NotReady, binding.last_event),
    };
    let message = || {
        binding
            .conditions
            .0
            .iter()
            .find(|c| c.is_false() && !c.message.is_empty())
            .map(|c| c.message.clone())
    };
    let mut target = Target {
        since,
        ..Target::new(&binding.cluster, status, reason)
    };
    if matches!(reason, Reason::Failed | Reason::NotReady) {
        target.detail = binding.failure.clone().or_else(message);
    }
    if cx.focus == Some(&binding.cluster) {
        target.story.push(Fact::new(
            "Binding",
            format!(
                "{}, {:?}, on snapshot {:?}",
                binding.name, binding.state, binding.snapshot
            ),
        ));
        target.story.extend(
            binding
                .conditions
                .0
                .iter()
                .map(|condition| Fact::of_condition(condition, cx.now)),
        );
        let waiting = engine.bindings.iter().filter(|other| {
            other.state == binding.state
                && other.deleted.is_none()
                && (other.is_outdated || other.state != State::Bound)
        });
        let place = waiting.clone().position(|other| other.name == binding.name);
        target.story.extend(place.map(|place| {
            Fact::new(
                "Queue",
                format!("number {} of {} waiting", place + 1, waiting.count()),
            )
        }));
    }
    target
}
