//! One MultiClusterService: the true state of each cluster, and what stands in the way.

use std::collections::BTreeMap;

use super::engine::{Failure, Pass, SERVICE};
use super::kinds;
use super::objects::{Cluster, Health};
use super::vocabulary::{Code, Reason};
use crate::controllers::phase::{self, Motion};
use crate::controllers::{Context, Controller as _, Purpose};
use crate::k8s::Object;
use crate::problem::Problem;
use crate::report::{Fact, Finding, Rollout, Severity, Status, Target, Verb};
use crate::words;

pub fn plan(cx: &Context<'_>, object: &Object, clusters: &BTreeMap<String, Cluster>) -> Result<Rollout, Problem> {
    let pass = Pass::run(cx.store, object, clusters)?;
    let mut rollout = Rollout::new(object, super::Karmada.model(cx), "cluster");
    let count = |named: &[_], names: usize, role: &str| {
        if named.is_empty() { format!("every cluster a {role}") } else { words::count(names, role) }
    };
    let spec = &pass.service.spec;
    rollout.strategy = format!(
        "{}, {}, all at once",
        count(&spec.provider_clusters, pass.providers.len(), "provider"),
        count(&spec.consumer_clusters, pass.consumers.len(), "consumer")
    );
    rollout.actions.clone_from(&pass.actions);
    let mut findings = Vec::new();
    if pass.is_active() {
        let leaving = pass.works.iter().filter(|work| {
            is_leaving(&pass, work.cluster())
                || (work.meta.is_deleting() && !pass.targets().any(|t| t == work.cluster()))
        });
        let leaving = leaving.map(|work| Ok(Target::new(work.cluster(), Status::Removing, Reason::Leaving)));
        let staying = pass.targets().filter(|name| !is_leaving(&pass, name)).map(|name| target(cx, &pass, name));
        rollout.set_targets(staying.chain(leaving).collect::<Result<_, Problem>>()?);
        findings.extend(missing_input(cx, &pass));
        if findings.is_empty() {
            findings.extend(failure(cx, &pass).into_iter().chain(of_clusters(&pass, &rollout)));
        }
    }
    findings.extend(of_spec(cx, &pass));
    rollout.findings = findings.into_iter().map(|finding| finding.at(object, "spec")).collect();
    if let Some(applied) = pass.service.status.conditions.get("ServiceApplied") {
        rollout.fact(
            "The hub says",
            format!("ServiceApplied: {:?}, which tells only whether its last pass ended without error", applied.status),
        );
    }
    rollout.assumptions.extend([
        "Karmada has no waves: every eligible cluster is handled at once.".into(),
        "The feature gate is on, the scheduler has its default plugins, and Applied describes a Work's newest content. Endpoints and traffic are not seen.".into(),
    ]);
    let is_in_flight = |target: &Target| {
        [Reason::Progressing, Reason::Leaving, Reason::Evicted].map(Reason::term).contains(&target.reason)
    };
    let motion =
        if rollout.targets.iter().any(is_in_flight) || pass.awaits_purge { Motion::Moving } else { Motion::Still };
    phase::conclude(&mut rollout, if pass.service.metadata.is_deleting() { Motion::Deleting } else { motion });
    Ok(rollout)
}

fn is_leaving(pass: &Pass<'_>, cluster: &str) -> bool {
    pass.actions
        .iter()
        .any(|a| a.action == Verb::Delete && a.object == Some(SERVICE) && a.target.as_deref() == Some(cluster))
}

fn target(cx: &Context<'_>, pass: &Pass<'_>, name: &str) -> Result<Target, Problem> {
    let work = pass.service_work(name)?;
    let applied = work.as_ref().and_then(|work| work.conditions.get("Applied"));
    let is_due =
        pass.actions.iter().any(|action| action.action != Verb::Delete && action.target.as_deref() == Some(name));
    // The binding repeats each Work's state, and stands in for Works that are not loaded.
    let statuses = pass
        .binding
        .iter()
        .filter(|_| !cx.store.is_loaded(&kinds::WORK))
        .flat_map(|binding| &binding.status.aggregated_status);
    let (status, reason, detail) = match (&work, statuses.into_iter().find(|status| status.cluster_name == name)) {
        (_, Some(summary)) if !summary.applied && !summary.applied_message.is_empty() => {
            (Status::Failed, Reason::ApplyFailed, Some(summary.applied_message.clone()))
        }
        (_, Some(summary)) if summary.applied && summary.health != Health::Unhealthy => {
            (Status::Succeeded, Reason::Healthy, None)
        }
        (_, Some(_)) => (Status::Progressing, Reason::Progressing, None),
        (None, _) => {
            let fallback = if pass.failure.is_some() || pass.awaits_purge { Reason::Blocked } else { Reason::Queued };
            (Status::ToApply, pass.unscheduled(name).unwrap_or(fallback), None)
        }
        _ if is_due => (Status::ToApply, Reason::Outdated, None),
        _ if applied.is_some_and(|applied| applied.is_false()) => {
            (Status::Failed, Reason::ApplyFailed, applied.map(|applied| applied.message.clone()))
        }
        (Some(work), _) if work.conditions.is_true("Applied") && !work.is_unhealthy => {
            (Status::Succeeded, Reason::Healthy, None)
        }
        _ => (Status::Progressing, Reason::Progressing, None),
    };
    let cluster = pass.clusters.get(name);
    // Nothing reaches a cluster that is not ready, so its conditions may be old.
    let is_down = cluster.is_some_and(|cluster| !cluster.is_ready());
    let reason = if is_down && reason != Reason::ApplyFailed { Reason::NotReady } else { reason };
    let role = match (pass.providers.contains(name), pass.consumers.contains(name)) {
        (true, true) => "provider and consumer",
        (true, false) => "provider",
        (false, _) => "consumer",
    };
    let ready = cluster.and_then(|cluster| cluster.ready.as_ref());
    let mut target = Target { placement: Some(role.into()), ..Target::new(name, status, reason) };
    target.since = if is_down { ready } else { applied.filter(|_| status != Status::ToApply) }
        .and_then(|c| c.last_transition_time);
    target.detail = detail
        .or_else(|| Some(format!("taint {}", cluster?.taint.as_ref()?)).filter(|_| reason == Reason::Unschedulable));
    if cx.focus == Some(name) {
        target.story.push(Fact::new("Role", role));
        target.story.push(Fact::new("Service Work", work.as_ref().map_or("none".into(), |work| work.object.id())));
        target.story.extend(ready.into_iter().chain(applied).map(|condition| Fact::of_condition(condition, cx.now)));
    }
    Ok(target)
}

fn missing_input(cx: &Context<'_>, pass: &Pass<'_>) -> Vec<Finding> {
    let is_scheduled = pass.binding.as_ref().is_some_and(|binding| !binding.spec.clusters.is_empty());
    let has_works = pass.service.status.conditions.is_true("ServiceApplied") && cx.store.is_loaded(&kinds::WORK);
    let lacks = [
        cx.lacks(&kinds::CLUSTER, "its providers and consumers are not known"),
        cx.lacks(&kinds::WORK, "it is not known which are due for a write").filter(|_| is_scheduled),
        cx.lacks(&kinds::BINDING, "it is not known which Works are its own").filter(|_| has_works),
    ];
    lacks.into_iter().flatten().collect()
}

fn failure(cx: &Context<'_>, pass: &Pass<'_>) -> Option<Finding> {
    Some(match pass.failure.as_ref()? {
        Failure::MarkerTerminating(clusters) => {
            let message = format!(
                "The marker Work on provider {} is being deleted, so every pass fails there, after writing some or all of the other markers.",
                words::few(clusters)
            );
            Finding::error(Code::MarkerTerminating, message, "Clear the finalizer that holds it.").targets(clusters)
        }
        Failure::ServiceMissing if cx.purpose == Purpose::Check && !cx.store.is_listed(&kinds::SERVICE) => return None,
        Failure::ServiceMissing => {
            let doubt =
                if cx.store.is_listed(&kinds::SERVICE) { "" } else { " It may only have been left out of the input." };
            let message = format!(
                "There is no Service {}, so the pass fails once the markers are written.{doubt}",
                pass.object.id()
            );
            Finding::error(
                Code::ServiceMissing,
                message,
                "Create a Service of that namespace and name on the Karmada control plane.",
            )
        }
        Failure::BindingOwnedByOther => Finding::error(
            Code::BindingOwnedByOther,
            format!(
                "The binding {}-service is controlled by an earlier Service of the same name, so the pass fails.",
                pass.object.name
            ),
            "Wait for garbage collection, or delete the binding.",
        ),
    })
}

fn of_clusters(pass: &Pass<'_>, rollout: &Rollout) -> Vec<Finding> {
    let lacks_slices =
        |target: &&Target| pass.clusters.get(&target.name).is_some_and(|cluster| cluster.lacks_endpoint_slice);
    let staying = rollout.targets.iter().filter(|target| target.status != Status::Removing);
    let lots = [
        (
            rollout.targets_with(Reason::ApplyFailed),
            Code::ServiceApplyFailed,
            "The Service cannot be applied on",
            "Mend what the message names; it is retried without limit.",
        ),
        (
            rollout.targets_with(Reason::NotRegistered),
            Code::ClusterNotRegistered,
            "Karmada has no cluster named",
            "Correct the name, or join the cluster.",
        ),
        (
            rollout.targets_with(Reason::NotReady),
            Code::ClusterNotReady,
            "Nothing is applied or removed, and the state shown may be old, as long as this is not ready:",
            "Restore it; that starts a new pass.",
        ),
        (
            rollout.targets_with(Reason::Unschedulable),
            Code::ClusterUnschedulable,
            "A taint, or a missing Service API, keeps the Service from",
            "Remove the taint, which a MultiClusterService cannot tolerate, or mend the cluster's API discovery.",
        ),
        (
            staying.filter(lacks_slices).collect(),
            Code::NoEndpointSliceApi,
            "No endpoints are collected or dispatched, for lack of EndpointSlice v1, on",
            "Upgrade it to Kubernetes 1.21 or later.",
        ),
    ];
    let findings = lots.into_iter().filter(|(targets, ..)| !targets.is_empty()).map(|(targets, code, text, fix)| {
        let is_harmless =
            code == Code::ClusterNotReady && targets.iter().all(|target| target.status == Status::Succeeded);
        Finding::new(code, Severity::error_if(!is_harmless), format!("{text} {}.", Target::few(&targets)), fix)
            .about(&targets)
    });
    let overridden = (!pass.overridden.is_empty()).then(|| {
        let message = format!(
            "An OverridePolicy has changed the Service Work on {}, so it is not known whether an update is due there.",
            words::few(&pass.overridden)
        );
        Finding::warning(Code::WorkOverridden, message, "Compare the Work with the Service by hand.")
            .targets(&pass.overridden)
    });
    findings.chain(overridden).collect()
}

fn of_spec(cx: &Context<'_>, pass: &Pass<'_>) -> Vec<Finding> {
    let (meta, mut findings) = (&pass.service.metadata, Vec::new());
    let deprecated = pass.service.spec.deprecated_fields();
    if !deprecated.is_empty() {
        let message = format!(
            "The controller ignores {}. An empty providerClusters or consumerClusters means every cluster.",
            deprecated.join(" and ")
        );
        findings.push(Finding::warning(
            Code::DeprecatedClusterFields,
            message,
            "Move the names to providerClusters and consumerClusters.",
        ));
    }
    let running: Vec<&str> =
        pass.works.iter().filter(|work| !work.meta.is_deleting()).map(|work| work.cluster()).collect();
    if meta.is_deleting() && !running.is_empty() {
        let message =
            format!("Deletion removes only the markers: the Service keeps running on {}.", words::few(&running));
        findings.push(
            Finding::warning(Code::ServiceLeftRunning, message, "Delete the Service too, if it should go.")
                .targets(running),
        );
    } else if !pass.is_cross_cluster() {
        let message = "spec.types lacks CrossCluster, so this controller creates nothing for it.";
        findings.push(Finding::note(
            Code::NotCrossCluster,
            message,
            "Create it with type CrossCluster, if that is meant; the type cannot be changed.",
        ));
    } else if pass.is_active()
        && meta.finalizers.is_empty()
        && pass.service.status.conditions.0.is_empty()
        && !cx.is_recent(meta.creation_timestamp)
    {
        let message =
            "It has no finalizer and no condition, so the controller has never seen it, and this wave may never come.";
        let finding = Finding::warning(
            Code::FeatureGateOff,
            message,
            "Turn on the MultiClusterService feature gate of karmada-controller-manager.",
        );
        findings.push(finding.since(meta.creation_timestamp));
    }
    findings
}
