//! Reads a Cluster's workers, and the Machines and Nodes of its targets.

use std::collections::HashSet;
use std::rc::Rc;

use serde::Deserialize as _;
use serde_json::Value;

use super::Reader;
use crate::k8s::{IntOrString, LabelSelector, Meta, Object};
use crate::problem::Problem;
use crate::projects::cluster_api::api::fields::{count, list, text};
use crate::projects::cluster_api::api::kinds::{self, CLUSTER, MACHINE, WorkerKind};
use crate::projects::cluster_api::engine::{Lifecycle, Machine, Replacement, Stage, Worker};
use crate::projects::cluster_api::rollout::{Breakage, Gap};
use crate::projects::nodes;

impl<'a> Reader<'a, '_> {
    pub(super) fn control_plane_machines(&self, plane: &Value) -> Result<Vec<Machine>, Problem> {
        let label = (kinds::CLUSTER_NAME, self.object.name.as_str());
        let all = self
            .cx
            .store
            .labelled_in(&MACHINE, &self.object.namespace, label);
        let own = all
            .iter()
            .filter(|it| it.label(kinds::OF_CONTROL_PLANE).is_some());
        own.map(|object| machine(object, plane)).collect()
    }

    pub(super) fn workers(&mut self, kind: WorkerKind) -> Result<Vec<Worker>, Problem> {
        let label = match kind {
            WorkerKind::Deployment => kinds::DEPLOYMENT_NAME,
            WorkerKind::Pool => kinds::POOL_NAME,
        };
        let own = self.cx.store.labelled_in(
            kind.kind(),
            &self.object.namespace,
            (kinds::CLUSTER_NAME, &self.object.name),
        );
        let (mut seen, mut workers) = (HashSet::new(), Vec::new());
        for object in own
            .iter()
            .filter(|worker| worker.label(kinds::OWNED).is_some())
        {
            match object
                .label(label)
                .filter(|name| !name.is_empty() && seen.insert(*name))
            {
                Some(name) => workers.extend(self.worker(object, kind, name)?),
                None => self.malformed(
                    object,
                    &format!("has no unique topology name in the label {label}"),
                ),
            }
        }
        Ok(workers)
    }

    pub(super) fn worker(
        &mut self,
        object: &'a Object,
        kind: WorkerKind,
        name: &str,
    ) -> Result<Option<Worker>, Problem> {
        let (value, meta): (Value, _) = (object.decode()?, object.meta()?);
        let Some(version) = self.version(object, &value, "spec.template.spec.version") else {
            return Ok(None);
        };
        let machines = match kind {
            WorkerKind::Deployment => self.machines(object, &value)?,
            WorkerKind::Pool => self.nodes(object, &value)?,
        };
        let id = self.id(kind, name);
        let (replacement, at_a_time) = match kind {
            WorkerKind::Deployment => replacement(&value, &meta),
            // Its provider decides the pace.
            WorkerKind::Pool => (Replacement::Rolling, i64::MAX),
        };
        Ok(Some(Worker {
            id,
            kind,
            version,
            replicas: value["spec"]["replicas"].as_i64(),
            machines: machines.map(Rc::from),
            is_listed: false,
            lifecycle: if meta.is_deleting() {
                Lifecycle::Deleting
            } else {
                Lifecycle::Live
            },
            has_finalizer: !meta.finalizers.is_empty(),
            replacement,
            at_a_time,
            activity: self.activity(id, object, &value),
        }))
    }

    fn machines(
        &mut self,
        deployment: &'a Object,
        value: &Value,
    ) -> Result<Option<Vec<Machine>>, Problem> {
        // A dump may have been stripped of its status.
        let is_stripped = deployment.stored && value["status"].is_null();
        let has_machines = value[if is_stripped { "spec" } else { "status" }]["replicas"]
            .as_i64()
            .is_some_and(|replicas| replicas > 0);
        if has_machines && !self.cx.store.is_loaded(&MACHINE) {
            if !self.gaps.iter().any(|gap| matches!(gap, Gap::Machines)) {
                self.gaps.push(Gap::Machines);
            }
            return Ok(None);
        }
        let selector = LabelSelector::deserialize(&value["spec"]["selector"])
            .unwrap_or_else(|_| own_selector(deployment));
        let mut machines = Vec::new();
        for object in self
            .cx
            .store
            .matching(&MACHINE, &deployment.namespace, &selector)
        {
            match machine(object, value)? {
                Machine { version: None, .. } => self.malformed(object, "has no spec.version"),
                machine => machines.push(machine),
            }
        }
        let counted = value["status"]["replicas"].as_u64().unwrap_or(0);
        if (machines.len() as u64) < counted
            && !self.cx.store.is_listed(&MACHINE)
            && self.breakages.is_empty()
        {
            self.gaps.push(Gap::SomeMachines {
                deployment,
                counted,
                loaded: machines.len(),
            });
        }
        Ok(Some(machines))
    }

    fn nodes(&mut self, pool: &'a Object, value: &Value) -> Result<Option<Vec<Machine>>, Problem> {
        let names =
            || list(value, "/status/nodeRefs").filter_map(|reference| text(reference, "/name"));
        // Only whether there are several matters.
        let clusters = self.cx.in_scope(&CLUSTER).take(2).count();
        if names().next().is_some() && !nodes::are_known(&self.cx, clusters, names()) {
            self.gaps.push(Gap::Nodes { pool });
            return Ok(None);
        }
        let mut machines = Vec::new();
        for name in names().map(str::to_owned) {
            match nodes::get(&self.cx, &name)? {
                Some(node) => machines.push(Machine {
                    name: Some(name),
                    version: None,
                    kubelet: Some(node.status.node_info.kubelet_version),
                    stage: Stage::Running,
                    changed: node.meta.creation_timestamp,
                }),
                None => self.breakages.push(Breakage::NoNode { pool, name }),
            }
        }
        Ok(Some(machines))
    }
}

/// `owner` is the Machine's MachineDeployment or control plane.
fn machine(object: &Object, owner: &Value) -> Result<Machine, Problem> {
    let (machine, meta): (Value, _) = (object.decode()?, object.meta()?);
    let has = |key: &str| machine["status"].get(key).is_some();
    // An older snapshot may have kept nothing of its status.
    let is_vouched_for = !["phase", "conditions", "v1beta2"].into_iter().any(has)
        && count(owner, &["readyReplicas"]) >= count(owner, &["replicas"]);
    let stage = if meta.is_deleting() {
        Stage::Deleting
    } else if has("nodeInfo") || has("nodeRef") || is_vouched_for {
        Stage::Running
    } else {
        Stage::Joining
    };
    Ok(Machine {
        name: Some(object.name.clone()),
        version: text(&machine, "/spec/version").map(str::to_owned),
        kubelet: text(&machine, "/status/nodeInfo/kubeletVersion").map(str::to_owned),
        stage,
        changed: meta.deletion_timestamp.or(meta.creation_timestamp),
    })
}

/// How it replaces its machines, and how many at once.
fn replacement(deployment: &Value, meta: &Meta) -> (Replacement, i64) {
    let spec = &deployment["spec"];
    let strategy = spec["rollout"].get("strategy").unwrap_or(&spec["strategy"]);
    let replicas = spec["replicas"].as_i64().unwrap_or(1);
    let limit = |key: &str, round: fn(f64) -> f64| {
        IntOrString::from_value(&strategy["rollingUpdate"][key])?.scaled(replicas, round)
    };
    // With no room either way, one machine may be unavailable.
    let least = i64::from(limit("maxSurge", f64::ceil) == Some(0));
    let surge = limit("maxSurge", f64::ceil).unwrap_or(1);
    let room = surge.saturating_add(limit("maxUnavailable", f64::floor).unwrap_or(0));
    let replacement = if spec["paused"] == true || meta.annotations.contains_key(kinds::PAUSED) {
        Replacement::Paused
    } else if strategy["type"] == "OnDelete" {
        Replacement::OnDelete
    } else if limit("maxUnavailable", f64::floor).unwrap_or(0).max(least) >= replicas.max(1) {
        Replacement::AllAtOnce
    } else {
        Replacement::Rolling
    };
    (replacement, room.max(1))
}

/// What the topology controller would have set.
fn own_selector(deployment: &Object) -> LabelSelector {
    let mut match_labels = (*deployment.labels).clone();
    match_labels.retain(|key, _| key == kinds::CLUSTER_NAME || key == kinds::DEPLOYMENT_NAME);
    LabelSelector {
        match_labels,
        ..LabelSelector::default()
    }
}
