//! One MultiClusterService: its wave, and the true state of each cluster.

use std::collections::BTreeMap;

use super::engine::{Pass, SERVICE};
use super::objects::{Cluster, Health};
use super::vocabulary::Reason;
use super::{findings, kinds};
use crate::controllers::phase::{self, Motion};
use crate::controllers::{Controller as _, legacy::Context};
use crate::k8s::Object;
use crate::problem::Problem;
use crate::report::{Fact, Rollout, Status, Target, Verb};
use crate::words;

pub fn plan(
    cx: &Context<'_>,
    object: &Object,
    clusters: &BTreeMap<String, Cluster>,
) -> Result<Rollout, Problem> {
    let pass = Pass::run(cx.store, object, clusters)?;
    let mut rollout = Rollout::new(object, super::Karmada.model(cx), "cluster");
    let count = |named: &[_], names: usize, role: &str| {
        if named.is_empty() {
            format!("every cluster a {role}")
        } else {
            words::count(names, role)
        }
    };
    let spec = &pass.service.spec;
    rollout.strategy = format!(
        "{}, {}, all at once",
        count(&spec.provider_clusters, pass.providers.len(), "provider"),
        count(&spec.consumer_clusters, pass.consumers.len(), "consumer")
    );
    rollout.actions.clone_from(&pass.actions);
    if pass.is_active() {
        let leaving = pass.works.iter().filter(|work| {
            is_leaving(&pass, work.cluster())
                || (work.meta.is_deleting() && !pass.targets().any(|t| t == work.cluster()))
        });
        let leaving = leaving.map(|work| {
            Ok(Target::new(
                work.cluster(),
                Status::Removing,
                Reason::Leaving,
            ))
        });
        let staying = pass
            .targets()
            .filter(|name| !is_leaving(&pass, name))
            .map(|name| target(cx, &pass, name));
        rollout.set_targets(staying.chain(leaving).collect::<Result<_, Problem>>()?);
    }
    rollout.findings = findings::of(cx, &pass, &rollout);
    if let Some(applied) = pass.service.status.conditions.get("ServiceApplied") {
        rollout.fact(
            "The hub says",
            format!(
                "ServiceApplied: {:?}, which tells only whether its last pass ended without error",
                applied.status
            ),
        );
    }
    rollout.assumptions.extend([
        "Karmada has no waves: every eligible cluster is handled at once.".into(),
        "The feature gate is on, the scheduler has its default plugins, and Applied describes a Work's newest content. Endpoints and traffic are not seen.".into(),
    ]);
    let is_in_flight = |target: &Target| {
        [Reason::Progressing, Reason::Leaving, Reason::Evicted]
            .map(Reason::term)
            .contains(&target.reason)
    };
    let motion = if rollout.targets.iter().any(is_in_flight) || pass.awaits_purge {
        Motion::Moving
    } else {
        Motion::Still
    };
    phase::conclude(
        &mut rollout,
        if pass.service.metadata.is_deleting() {
            Motion::Deleting
        } else {
            motion
        },
    );
    Ok(rollout)
}

fn is_leaving(pass: &Pass<'_>, cluster: &str) -> bool {
    pass.actions.iter().any(|a| {
        a.action == Verb::Delete
            && a.object == Some(SERVICE)
            && a.target.as_deref() == Some(cluster)
    })
}

fn target(cx: &Context<'_>, pass: &Pass<'_>, name: &str) -> Result<Target, Problem> {
    let work = pass.service_work(name)?;
    let applied = work
        .as_ref()
        .and_then(|work| work.conditions.get("Applied"));
    let is_due = pass
        .actions
        .iter()
        .any(|action| action.action != Verb::Delete && action.target.as_deref() == Some(name));
    // The binding repeats each Work's state, and stands in for Works that are not loaded.
    let statuses = pass
        .binding
        .iter()
        .filter(|_| !cx.store.is_loaded(&kinds::WORK))
        .flat_map(|binding| &binding.status.aggregated_status);
    let (status, reason, detail) = match (
        &work,
        statuses
            .into_iter()
            .find(|status| status.cluster_name == name),
    ) {
        (_, Some(summary)) if !summary.applied && !summary.applied_message.is_empty() => (
            Status::Failed,
            Reason::ApplyFailed,
            Some(summary.applied_message.clone()),
        ),
        (_, Some(summary)) if summary.applied && summary.health != Health::Unhealthy => {
            (Status::Succeeded, Reason::Healthy, None)
        }
        (_, Some(_)) => (Status::Progressing, Reason::Progressing, None),
        (None, _) => {
            let fallback = if pass.failure.is_some() || pass.awaits_purge {
                Reason::Blocked
            } else {
                Reason::Queued
            };
            (
                Status::ToApply,
                pass.unscheduled(name).unwrap_or(fallback),
                None,
            )
        }
        _ if is_due => (Status::ToApply, Reason::Outdated, None),
        _ if applied.is_some_and(|applied| applied.is_false()) => (
            Status::Failed,
            Reason::ApplyFailed,
            applied.map(|applied| applied.message.clone()),
        ),
        (Some(work), _) if work.conditions.is_true("Applied") && !work.is_unhealthy => {
            (Status::Succeeded, Reason::Healthy, None)
        }
        _ => (Status::Progressing, Reason::Progressing, None),
    };
    let cluster = pass.clusters.get(name);
    // Nothing reaches a cluster that is not ready, so its conditions may be old.
    let is_down = cluster.is_some_and(|cluster| !cluster.is_ready());
    let reason = if is_down && reason != Reason::ApplyFailed {
        Reason::NotReady
    } else {
        reason
    };
    let role = match (pass.providers.contains(name), pass.consumers.contains(name)) {
        (true, true) => "provider and consumer",
        (true, false) => "provider",
        (false, _) => "consumer",
    };
    let ready = cluster.and_then(|cluster| cluster.ready.as_ref());
    let mut target = Target {
        placement: Some(role.into()),
        ..Target::new(name, status, reason)
    };
    target.since = if is_down {
        ready
    } else {
        applied.filter(|_| status != Status::ToApply)
    }
    .and_then(|c| c.last_transition_time);
    target.detail = detail.or_else(|| {
        Some(format!("taint {}", cluster?.taint.as_ref()?))
            .filter(|_| reason == Reason::Unschedulable)
    });
    if cx.focus == Some(name) {
        target.story.push(Fact::new("Role", role));
        target.story.push(Fact::new(
            "Service Work",
            work.as_ref().map_or("none".into(), |work| work.object.id()),
        ));
        target.story.extend(
            ready
                .into_iter()
                .chain(applied)
                .map(|condition| Fact::of_condition(condition, cx.now)),
        );
    }
    Ok(target)
}
