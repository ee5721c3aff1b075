//! `explain` for a binding: a rollout with no waves.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{binding_not_scheduled, cluster_left_out, service_apply_failed};
use crate::controller::observation::quote;
use crate::controller::{Context, Controller};
use crate::k8s::{Ignored, Object, OnlyConditions, View};
use crate::projects::karmada::Karmada;
use crate::projects::karmada::engine::Reason;
use crate::projects::karmada::propagation::placement::{self, Division, Members};
use crate::projects::karmada::propagation::resource::Binding;
use crate::projects::karmada::propagation::scheduler::Scheduler;
use crate::report::{Fact, Finding, Next, Phase, Rollout, Target, TargetStatus};

pub fn explain(cx: Context<'_>) -> Vec<Rollout> {
    let objects = Binding::objects(cx.store).filter(|it| it.stored && cx.scope.covers(it));
    let bindings = objects.filter_map(|it| Some((it, Binding::read(it)?)));
    let members = std::cell::LazyCell::new(|| placement::members(cx.store));
    let own = bindings.filter(|(_, it)| !it.is_of_multi_cluster_service);
    own.map(|(object, binding)| one(cx, object, &binding, &members))
        .collect()
}

fn one(cx: Context<'_>, object: &Object, binding: &Binding, members: &Members) -> Rollout {
    let mut rollout = Rollout::new(object, Karmada.about().model(&cx), "cluster");
    rollout.strategy = match binding.settings.placement.division() {
        _ if binding.clusters.is_empty() && !binding.required_by.is_empty() => {
            "follows its workloads"
        }
        Division::Duplicated => "Duplicated",
        Division::Static(_) => "Divided by static weights",
        Division::Dynamic => "Divided by room",
        Division::Aggregated => "Divided, on as few clusters as fit",
    }
    .into();
    let (content, title) = (object.content(), binding.resource.title());
    let reports = content["status"]["aggregatedStatus"]
        .as_array()
        .into_iter()
        .flatten();
    let reports =
        BTreeMap::from_iter(reports.filter_map(|it| Some((it["clusterName"].as_str()?, it))));
    let required = binding.required_by.values().flat_map(BTreeMap::keys);
    let names = std::collections::BTreeSet::from_iter(binding.clusters.keys().chain(required));
    let targets = Vec::from_iter(
        names
            .iter()
            .map(|it| target(it, binding, reports.get(it.as_str()).copied())),
    );

    let head: View<Ignored, OnlyConditions> = object.decode_head().unwrap_or_default();
    let unscheduled = head
        .status
        .conditions
        .get("Scheduled")
        .filter(|it| it.is_false());
    let refused = Vec::from_iter(
        targets
            .iter()
            .filter(|it| it.status == TargetStatus::Failed)
            .cloned(),
    );
    let causes = [
        unscheduled.map(|it| {
            binding_not_scheduled::reported(&title, &quote(it)).since(it.last_transition_time)
        }),
        (!refused.is_empty()).then(|| service_apply_failed::of_resource(&title, &refused)),
    ];
    rollout
        .findings
        .extend(causes.into_iter().flatten().map(|it| it.at(object, "")));
    let observed = content["status"]["schedulerObservedGeneration"].as_i64();
    let is_behind = binding.claim.is_some() && observed < Some(head.metadata.generation);
    let is_done = !is_behind
        && targets
            .iter()
            .all(|it| it.status == TargetStatus::Succeeded);
    let (phase, next) = match rollout.findings.first_mut() {
        Some(cause) => {
            cause.is_cause = true;
            (Phase::Stuck, "It will not finish unless someone acts.")
        }
        None if is_done => (Phase::Complete, "Nothing is left to do."),
        None => (
            Phase::Progressing,
            "Waiting for the scheduler or the members.",
        ),
    };
    (rollout.phase, rollout.next) = (phase, Some(Next::new(next, None)));
    rollout.facts.push(Fact::new("Resource", title));
    rollout.facts.extend(
        binding
            .claim
            .iter()
            .map(|(_, name)| Fact::new("Policy", name)),
    );
    if binding.claim.is_some() {
        rollout.findings.extend(left_out(binding, members));
    }
    rollout.set_targets(targets);
    rollout
}

fn target(name: &str, binding: &Binding, report: Option<&Value>) -> Target {
    let report = report.unwrap_or(&Value::Null);
    let refusal = report["appliedMessage"]
        .as_str()
        .filter(|it| report["applied"] != true && !it.is_empty());
    let (status, reason) = match refusal {
        _ if binding.settings.suspends(name) => (TargetStatus::ToApply, Reason::Suspended),
        Some(_) => (TargetStatus::Failed, Reason::ApplyFailed),
        None if report["applied"] == true && report["health"] != "Unhealthy" => {
            (TargetStatus::Succeeded, Reason::Healthy)
        }
        None => (TargetStatus::Progressing, Reason::Progressing),
    };
    let replicas = binding.demand.replicas.and(binding.clusters.get(name));
    Target {
        detail: refusal
            .map(String::from)
            .or(replicas.map(|it| format!("replicas: {it}"))),
        ..Target::new(name, status, reason)
    }
}

fn left_out(binding: &Binding, members: &Members) -> Vec<Finding> {
    let placement = &binding.settings.placement;
    let scheduler = Scheduler {
        binding,
        placement,
        demand: &binding.demand,
        members,
    };
    let group = placement
        .groups_from(&binding.group)
        .into_iter()
        .next()
        .unwrap_or_default();
    let otherwise = match placement.division() {
        Division::Static(_) => {
            "it fits, but its weight gave it no replica when the binding was last scheduled"
        }
        _ if !placement.spread_constraints.is_empty() => {
            "it fits, but the spread constraints prefer others"
        }
        Division::Duplicated => "it fits now, and the scheduler has not placed the resource there",
        Division::Dynamic | Division::Aggregated => {
            "it fits, but replicas are divided again only when their number or the placement changes"
        }
    };
    let mut by_reason = BTreeMap::<_, Vec<_>>::new();
    for (name, member) in members
        .iter()
        .filter(|(name, _)| !binding.clusters.contains_key(*name))
    {
        let why = scheduler
            .objection(&group, member)
            .unwrap_or_else(|| otherwise.into());
        by_reason.entry(why).or_default().push(name);
    }
    by_reason
        .iter()
        .map(|(why, names)| cluster_left_out::finding(names, why))
        .collect()
}
