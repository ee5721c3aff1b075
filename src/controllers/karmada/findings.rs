//! What stands in the way of a MultiClusterService.

use super::engine::{Failure, Pass};
use super::kinds;
use super::vocabulary::{Code, Reason};
use crate::controllers::legacy::Context;
use crate::report::{Finding, Rollout, Severity, Status, Target};
use crate::words;

pub fn of(cx: &Context<'_>, pass: &Pass<'_>, rollout: &Rollout) -> Vec<Finding> {
    let mut findings = Vec::new();
    if pass.is_active() {
        findings = missing_input(cx, pass);
        if findings.is_empty() {
            findings.extend(
                failure(cx, pass)
                    .into_iter()
                    .chain(of_clusters(pass, rollout))
                    .chain(of_slices(pass)),
            );
        }
    }
    findings.extend(of_spec(cx, pass));
    findings
        .into_iter()
        .map(|finding| finding.at(pass.object, "spec"))
        .collect()
}

fn missing_input(cx: &Context<'_>, pass: &Pass<'_>) -> Vec<Finding> {
    let is_scheduled = pass
        .binding
        .as_ref()
        .is_some_and(|binding| !binding.spec.clusters.is_empty());
    let has_works = pass.service.status.conditions.is_true("ServiceApplied")
        && cx.store.is_loaded(&kinds::WORK);
    let lacks = [
        cx.lacks(&kinds::CLUSTER, "its providers and consumers are not known"),
        cx.lacks(&kinds::WORK, "it is not known which are due for a write")
            .filter(|_| is_scheduled),
        cx.lacks(&kinds::BINDING, "it is not known which Works are its own")
            .filter(|_| has_works),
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
            Finding::error(
                Code::MarkerTerminating,
                message,
                "Clear the finalizer that holds it.",
            )
            .targets(clusters)
        }
        Failure::ServiceMissing if cx.is_check && !cx.store.is_listed(&kinds::SERVICE) => {
            return None;
        }
        Failure::ServiceMissing => {
            let doubt = if cx.store.is_listed(&kinds::SERVICE) {
                ""
            } else {
                " It may only have been left out of the input."
            };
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
    let lacks_slices = |target: &&Target| {
        pass.clusters
            .get(&target.name)
            .is_some_and(|cluster| cluster.lacks_endpoint_slice)
    };
    let staying = rollout
        .targets
        .iter()
        .filter(|target| target.status != Status::Removing);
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
    let findings = lots
        .into_iter()
        .filter(|(targets, ..)| !targets.is_empty())
        .map(|(targets, code, text, fix)| {
            let is_harmless = code == Code::ClusterNotReady
                && targets
                    .iter()
                    .all(|target| target.status == Status::Succeeded);
            Finding::new(
                code,
                Severity::error_if(!is_harmless),
                format!("{text} {}.", Target::few(&targets)),
                fix,
            )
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

/// Slices come from the members, so they can be reported but not planned.
fn of_slices(pass: &Pass<'_>) -> Option<Finding> {
    let condition = pass
        .service
        .status
        .conditions
        .get("EndpointSliceDispatched")
        .filter(|c| c.is_false())?;
    let finding = Finding::warning(
        Code::EndpointsNotDispatched,
        "The providers' EndpointSlices did not reach every consumer, so the Service may have no endpoints there.",
        "Mend what the hub's message names; it is retried without limit.",
    );
    let evidence = Some(condition.message.clone()).filter(|message| !message.is_empty());
    Some(
        finding
            .since(condition.last_transition_time)
            .evidence(evidence),
    )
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
    let running: Vec<&str> = pass
        .works
        .iter()
        .filter(|work| !work.meta.is_deleting())
        .map(|work| work.cluster())
        .collect();
    if meta.is_deleting() && !running.is_empty() {
        let message = format!(
            "Deletion removes only the markers: the Service keeps running on {}.",
            words::few(&running)
        );
        findings.push(
            Finding::warning(
                Code::ServiceLeftRunning,
                message,
                "Delete the Service too, if it should go.",
            )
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
        let message = "It has no finalizer and no condition, so the controller has never seen it, and this wave may never come.";
        let finding = Finding::warning(
            Code::FeatureGateOff,
            message,
            "Turn on the MultiClusterService feature gate of karmada-controller-manager.",
        );
        findings.push(finding.since(meta.creation_timestamp));
    }
    findings
}
