//! What the API server and the webhook refuse in a Cluster.

pub mod class;
mod update;

use serde_json::Value;

use super::api::fields::{allows, list, listed_versions};
use super::api::kinds::{self, WorkerKind};
use super::api::schema::CLUSTER;
use crate::controller::admission::{Request, items};
use crate::controller::{Admission, Context};
use crate::k8s::schema::Consequence::RefusedByWebhook;
use crate::k8s::schema::{Fault, Issue, choice};
use crate::k8s::{FieldPath, Object};
use crate::words;

pub fn admit(cx: &Context<'_>, object: &Object) -> Admission {
    let mut admission = Request::new(cx, object, &CLUSTER).admit(|spec| {
        let Some(topology) = spec.get("topology") else {
            return Vec::new();
        };
        let mut issues = Vec::from_iter(concurrency(object));
        let cluster = object.decode().unwrap_or_default();
        let class = kinds::class(cx.store, &cluster, &object.namespace);
        issues.extend(unlisted_version(topology, &class));
        issues.extend(unknown_classes(topology, &class));
        issues.extend(worker_sizes(topology, &class));
        issues
    });
    update::check(cx, object, &mut admission);
    if let Some((_, of_class)) = class::refusal(cx, object) {
        admission.refused_updates.extend(of_class.refused_updates);
    }
    admission
}

fn concurrency(cluster: &Object) -> Option<Issue> {
    let text = cluster
        .meta()
        .ok()?
        .annotations
        .remove(kinds::CONCURRENCY)?;
    if text.parse::<i64>().is_ok_and(|number| number >= 1) {
        return None;
    }
    let fault = Fault::invalid_text(
        &text,
        "an integer of 1 or more, in quotes",
        RefusedByWebhook,
    );
    let path = FieldPath::from("metadata.annotations").key(kinds::CONCURRENCY);
    Some(Issue::new(path, fault))
}

fn unlisted_version(topology: &Value, class: &Value) -> Option<Issue> {
    let version = topology["version"]
        .as_str()
        .filter(|it| !allows(class, it))?;
    let wanted = format!(
        "a version that the ClusterClass lists: {}",
        words::list(&listed_versions(class), 10)
    );
    let fault = Fault::invalid_text(version, wanted, RefusedByWebhook);
    Some(Issue::new("spec.topology.version", fault))
}

fn unknown_classes(topology: &Value, class: &Value) -> Vec<Issue> {
    let mut issues = Vec::new();
    // A class that says nothing of workers may be only an excerpt.
    if class["spec"].get("workers").is_none() {
        return issues;
    }
    for group in WorkerKind::ALL.map(WorkerKind::list) {
        let defined = class["spec"]["workers"][group]
            .as_array()
            .into_iter()
            .flatten();
        let defined: Vec<&str> = defined
            .filter_map(|worker| worker["class"].as_str())
            .collect();
        let path = FieldPath::from("spec.topology.workers").key(group);
        for (worker, path) in items(&topology["workers"][group], path) {
            let near = worker["class"]
                .as_str()
                .and_then(|name| choice(name, &defined));
            let wanted = match near {
                None => continue,
                Some(_) if defined.is_empty() => {
                    format!("a class, after you add one to the ClusterClass under workers.{group}")
                }
                Some(near) => format!("a class of the ClusterClass: {near}"),
            };
            let fault = Fault::invalid(&worker["class"], wanted, RefusedByWebhook);
            issues.push(Issue::new(path.key("class"), fault));
        }
    }
    issues
}

fn worker_sizes(topology: &Value, class: &Value) -> Vec<Issue> {
    let is_autoscaled = |it: &Value| {
        kinds::AUTOSCALER_LIMITS
            .iter()
            .any(|key| it["metadata"]["annotations"].get(key).is_some())
    };
    let mut issues = Vec::new();
    for group in WorkerKind::ALL.map(WorkerKind::list) {
        let path = FieldPath::from("spec.topology.workers").key(group);
        for (worker, path) in items(&topology["workers"][group], path) {
            let mut classes = list(&class["spec"]["workers"][group], "");
            let of_class = classes.any(|it| {
                it["class"] == worker["class"]
                    && (is_autoscaled(it) || is_autoscaled(&it["template"]))
            });
            if worker.get("replicas").is_some() && (of_class || is_autoscaled(worker)) {
                let whose = if of_class { "its class's" } else { "the" };
                let how = format!("is set together with {whose} autoscaler annotations");
                let fault = Fault::broken(
                    how,
                    "Remove replicas, or the annotations.",
                    RefusedByWebhook,
                );
                issues.push(Issue::new(path.key("replicas"), fault));
            }
            let (strategy, path) = match worker["rollout"].get("strategy") {
                Some(strategy) => (strategy, path.key("rollout").key("strategy")),
                None => (&worker["strategy"], path.key("strategy")),
            };
            let [surge, unavailable] =
                ["maxSurge", "maxUnavailable"].map(|key| &strategy["rollingUpdate"][key]);
            if *surge == 0 && *unavailable == 0 {
                let fault = Fault::invalid(
                    surge,
                    "1 or more, as maxUnavailable is 0 too",
                    RefusedByWebhook,
                );
                issues.push(Issue::new(path.key("rollingUpdate").key("maxSurge"), fault));
            }
        }
    }
    issues
}
