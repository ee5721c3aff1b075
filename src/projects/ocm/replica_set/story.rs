//! The engine's decisions in words: slots and budgets, what it waits for, one cluster's story.

use jiff::Timestamp;

use super::engine::{ClusterState, RefId, Work};
use super::rollout::{Assessment, LoadedReplicaSet};
use super::vocabulary::Reason;
use crate::controller as controllers;
use crate::engine::{Engine, TargetId, TargetStatus, Verb};
use crate::k8s::Object;
use crate::projects::ocm::api::kinds;
use crate::projects::ocm::strategy::{Decision, Halt, StrategyType};
use crate::report::{Concern, Fact, Finding, HubStatus, Next, Phase};
use crate::words;

pub fn facts(
    rollout: &LoadedReplicaSet<'_>,
    state: &Assessment<'_>,
    status: &HubStatus,
) -> Vec<Fact> {
    let mut facts = Vec::new();
    let troubled = state
        .targets
        .iter()
        .filter(|target| target.reason.term().concern != Concern::Routine);
    for target in troubled.take(Finding::MOST_EVIDENCE) {
        facts.push(Fact::new(
            format!("Cluster {}", rollout.clusters[target.id]),
            availability(rollout, target.id),
        ));
    }
    for (id, _) in rollout.staged().filter(|(_, it)| it.is_known()) {
        let Some(decision) = state.step.after.decision(id) else {
            continue;
        };
        let place = if rollout.set.refs.len() == 1 {
            String::new()
        } else {
            format!(" in {}", rollout.ref_name(id))
        };
        facts.push(Fact::new(
            format!("Slots{place}"),
            slots(rollout, state, id, decision),
        ));
        facts.push(Fact::new(
            format!("Failure budget{place}"),
            budget(rollout, id, decision),
        ));
    }

    if let Some(reason) = status.conditions.get("PlacementRolledOut") {
        let misleads = reason == "Complete" && !state.reported_phase().is_done();
        let caveat = if misleads {
            ", which is misleading"
        } else {
            ""
        };
        facts.push(Fact {
            is_minor: !misleads,
            ..Fact::new(
                "Expected hub status",
                format!("PlacementRolledOut: {reason}{caveat}"),
            )
        });
    }
    facts
}

fn availability(rollout: &LoadedReplicaSet<'_>, cluster: TargetId) -> String {
    let cx = rollout.inventory.cx;
    match rollout.availability(cluster) {
        Some(condition) if condition.is_true() => "available".into(),
        Some(outage) => {
            let since = |time| format!(" since {}", words::moment(time, cx.now));
            let since = outage.last_transition_time.map(since).unwrap_or_default();
            format!("not available{since}. {}", outage.message)
        }
        None if cx.store.is_loaded(&kinds::CLUSTER) => {
            "availability unknown: no ManagedCluster reports it".into()
        }
        None => {
            let why = cx.store.why_not_loaded(&kinds::CLUSTER);
            format!("availability unknown: ManagedClusters {why}")
        }
    }
}

fn slots(
    rollout: &LoadedReplicaSet<'_>,
    state: &Assessment<'_>,
    id: RefId,
    decision: &Decision,
) -> String {
    let when = if state.step.wave.writes.is_empty() {
        ""
    } else {
        " once the wave has started"
    };
    let listed = || {
        state
            .step
            .after
            .list(id)
            .iter()
            .map(|listed| listed.cluster)
    };
    let (taken, holders) = (listed().count(), words::few(&rollout.names(listed())));
    let groups = &rollout.engine.setup.refs[id].groups;
    match decision.slots {
        Some(slots) if taken == 0 => format!("0 of {slots} in use"),
        None if taken == 0 => "no cluster is in progress".into(),
        _ if decision.is_mandatory_turn && listed().any(|cluster| groups.is_mandatory(cluster)) => {
            format!("the mandatory groups go first; the rest wait for {holders}")
        }
        Some(slots) if decision.is_mandatory_turn => {
            format!(
                "{taken} of {slots} in use{when}; with mandatory groups no slot is refilled until {holders} have all finished"
            )
        }
        Some(slots) => format!("{taken} of {slots} in use{when}, by {holders}"),
        None => format!("the next group waits for {holders}"),
    }
}

fn budget(rollout: &LoadedReplicaSet<'_>, id: RefId, decision: &Decision) -> String {
    let group = decision
        .group
        .map(|group| format!("group {}", rollout.groups[id][group]))
        .unwrap_or_default();
    let place = match (decision.halt, rollout.set.refs[id].strategy.kind) {
        (Some(Halt::MandatoryGroupFailed), _) => format!(" in mandatory {group}"),
        (halt, StrategyType::ProgressivePerGroup)
            if halt.is_some() || !decision.is_mandatory_turn =>
        {
            format!(" in {group}")
        }
        _ => String::new(),
    };
    format!(
        "{} failed or timed out{place}, {} allowed",
        decision.failures, decision.budget
    )
}

pub const PAST_DEADLINE: &str = "The rollout continues if the clusters that timed out still become healthy. Otherwise someone must act.";

/// The hub forgets a timeout as soon as the cluster succeeds.
pub fn is_held_by_timeouts<E: Engine>(state: &controllers::Assessment<'_, E>) -> bool {
    let rows = state.cause().map_or(&[][..], |cause| &cause.rows);
    !rows.is_empty() && (rows.iter()).all(|row| state.targets[*row].status == TargetStatus::TimeOut)
}

pub fn waiting(rollout: &LoadedReplicaSet<'_>, state: &Assessment<'_>) -> Option<Next> {
    let names = |wanted: fn(&ClusterState) -> bool| {
        rollout.names(
            state
                .targets
                .iter()
                .filter(|target| wanted(target))
                .map(|target| target.id),
        )
    };
    let (in_flight, queued) = (
        names(ClusterState::is_in_flight),
        names(ClusterState::is_queued),
    );
    let soaking = names(|target| target.reason == Reason::Soaking);
    let mut message = match state.reported_phase() {
        Phase::Unknown => return None,
        Phase::Complete => "Every cluster has succeeded.".into(),
        Phase::Delivered => "Every cluster has applied the template; with no Progressing rule the hub does not count that as a success.".into(),
        Phase::CompleteWithFailures => "Every cluster has the template, but not all have succeeded.".into(),
        Phase::Deleting if state.has_gaps => return None,
        Phase::Deleting if state.targets.is_empty() => "No ManifestWork is left.".into(),
        Phase::Deleting => format!("Waiting for the work agents of {} to clean up.", words::few(&names(|_| true))),
        Phase::Progressing if !in_flight.is_empty() => format!("Waiting for {} to report.", words::few(&in_flight)),
        Phase::Progressing if !soaking.is_empty() => format!("Waiting for {} to finish the soak time.", words::few(&soaking)),
        Phase::Progressing => "Waiting for a progress deadline to pass.".into(),
        Phase::Stuck if is_held_by_timeouts(state) => PAST_DEADLINE.into(),
        Phase::Stuck if queued.is_empty() => "The rollout will not finish unless someone acts.".into(),
        Phase::Stuck => format!("Until someone acts, {} will not get the template.", words::count(queued.len(), "cluster")),
    };
    let is_held_by_cluster = state.cause().is_some_and(|cause| {
        cause
            .rows
            .iter()
            .any(|row| state.targets[*row].since.is_some())
    });
    if state.phase == Phase::Progressing && is_held_by_cluster {
        message += " That will not be enough to finish the rollout: see the error.";
    }
    Some(Next::new(message, state.wake))
}

pub fn of_cluster(
    rollout: &LoadedReplicaSet<'_>,
    state: &Assessment<'_>,
    target: &ClusterState,
) -> Vec<Fact> {
    let reference = target.detail.reference;
    let mut facts = Vec::from_iter(
        reference.map(|id| Fact::new("Placement", placement(rollout, id, target.id))),
    );
    facts.push(Fact::new("Cluster", availability(rollout, target.id)));
    facts.extend(work(rollout, state, target));
    if let Some(time) = target.detail.timer {
        let label = if target.status == TargetStatus::Succeeded {
            "Soak ends"
        } else {
            "Deadline"
        };
        facts.push(Fact::new(label, words::moment(time, state.step.now)));
    }
    if let Some(id) = reference {
        let is_listed = state
            .step
            .after
            .list(id)
            .iter()
            .any(|listed| listed.cluster == target.id);
        if target.is_queued() {
            facts.push(Fact::new("Queue", place_in_queue(state, id, target.id)));
        } else if is_listed && rollout.set.refs[id].strategy.is_staged() {
            facts.push(Fact::new("Queue", "it holds a maxConcurrency slot"));
        }
    }
    facts
}

fn placement(rollout: &LoadedReplicaSet<'_>, id: RefId, cluster: TargetId) -> String {
    let name = rollout.ref_name(id);
    match rollout.group_of(id, cluster) {
        Some(group) if rollout.engine.setup.refs[id].groups.is_mandatory(cluster) => {
            format!("{name}, group {group} (mandatory)")
        }
        Some(group) => format!("{name}, group {group}"),
        None => name.to_owned(),
    }
}

fn work(
    rollout: &LoadedReplicaSet<'_>,
    state: &Assessment<'_>,
    target: &ClusterState,
) -> Vec<Fact> {
    let Some((work, object)) = target
        .detail
        .work
        .as_deref()
        .and_then(|work| Some((work, rollout.work_object(work)?)))
    else {
        return vec![Fact::new("ManifestWork", "none yet")];
    };
    let describe = |work: &Work, object: &Object| {
        let template = if work.is_up_to_date {
            "the current"
        } else {
            "an older"
        };
        let written = work.written.filter(|time| *time > Timestamp::UNIX_EPOCH);
        let written =
            written.map(|time| format!(", written at {}", words::moment(time, state.step.now)));
        format!(
            "{}, generation {}, with {template} template{}",
            object.id(),
            work.generation,
            written.unwrap_or_default()
        )
    };
    let mut facts = vec![Fact::new("ManifestWork", describe(work, object))];
    let others = state.step.before.works[target.id].iter();
    for other in others.filter(|other| other.id != work.id && other.reference == work.reference) {
        let object = rollout.work_object(other);
        facts.extend(
            object.map(|object| Fact::new("Another ManifestWork", describe(other, object))),
        );
    }
    let status = rollout.work_status(target).unwrap_or_default();
    for condition in &status.conditions.0 {
        let mut fact = Fact::of_condition(condition, state.step.now);
        if condition.observed_generation != work.generation {
            fact.label += &format!(" (of generation {})", condition.observed_generation);
        }
        facts.push(fact);
    }
    for (manifest, condition) in status.of_manifests() {
        let fact = Fact::of_condition(condition, state.step.now);
        facts.push(Fact::new(
            format!("{} of {manifest}", fact.label),
            fact.text,
        ));
    }
    facts
}

fn place_in_queue(state: &Assessment<'_>, id: RefId, cluster: TargetId) -> String {
    let reference = &state.step.before.setup.refs[id];
    // Progressive takes the mandatory groups in turn, then everything else by name alone.
    let rank = |cluster: TargetId| {
        let is_mandatory = reference.groups.is_mandatory(cluster);
        let goes_by_group =
            is_mandatory || reference.strategy.kind == StrategyType::ProgressivePerGroup;
        (
            !is_mandatory,
            reference.groups.group_of(cluster).filter(|_| goes_by_group),
            cluster,
        )
    };
    let queue = || {
        state
            .targets
            .iter()
            .filter(|target| target.detail.reference == Some(id) && target.is_queued())
    };
    let ahead = queue()
        .filter(|other| rank(other.id) < rank(cluster))
        .count();
    let is_next = state
        .step
        .wave
        .writes
        .iter()
        .any(|write| write.target() == Some(cluster) && write.verb != Verb::Delete);
    let next = if is_next {
        ", and in the next wave"
    } else {
        ""
    };
    format!("number {} of {} waiting{next}", ahead + 1, queue().count())
}
