//! Reads a Cluster's objects, in v1beta1 or v1beta2, into the state that the engine works on.

use std::collections::BTreeSet;
use std::sync::Arc;

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use super::engine::{ControlPlane, Entry, Sort, State, Worker};
use super::hooks::Hooks;
use super::kinds::{self, CLASS, CONTROL_PLANE, DEPLOYMENT, MACHINE, POOL};
use super::steps::Source;
use super::version::Version;
use super::vocabulary::Code;
use crate::controllers::{legacy::Context, nodes};
use crate::k8s::{Condition, Conditions, LabelSelector, Labels, Meta, Object};
use crate::problem::Problem;
use crate::report::Finding;

pub struct Observer<'a> {
    cx: &'a Context<'a>,
    pub object: &'a Object,
    pub meta: Meta,
    pub cluster: Value,
    /// Errors that cancel the pass, and what the input lacks.
    pub findings: Vec<Finding>,
    /// Whether an error keeps the controller from writing anything.
    pub is_cancelled: bool,
}

pub fn text<'v>(value: &'v Value, pointer: &str) -> Option<&'v str> {
    value
        .pointer(pointer)
        .and_then(Value::as_str)
        .filter(|text| !text.is_empty())
}

fn list<'v>(value: &'v Value, pointer: &str) -> impl Iterator<Item = &'v Value> + use<'v> {
    value
        .pointer(pointer)
        .and_then(Value::as_array)
        .into_iter()
        .flatten()
}

/// In whichever of the two versions' places it stands.
fn condition(object: &Value, kinds: &[&str]) -> Option<Condition> {
    let places = [
        "/status/v1beta2/conditions",
        "/status/conditions",
        "/status/deprecated/v1beta1/conditions",
    ];
    let all: Vec<Conditions> = places
        .iter()
        .filter_map(|place| Conditions::deserialize(object.pointer(place)?).ok())
        .collect();
    kinds
        .iter()
        .find_map(|kind| all.iter().find_map(|conditions| conditions.get(kind)))
        .cloned()
}

fn failure(object: &Value) -> Option<String> {
    let places = ["/status", "/status/deprecated/v1beta1"];
    let pointers = places
        .iter()
        .flat_map(|place| ["failureMessage", "failureReason"].map(|key| format!("{place}/{key}")));
    let said = pointers
        .into_iter()
        .find_map(|pointer| text(object, &pointer));
    said.or(text(object, "/status/phase").filter(|phase| *phase == "Failed"))
        .map(str::to_owned)
}

/// The namespace and name of a Cluster's class.
pub fn class_of<'v>(cluster: &'v Value, namespace: &'v str) -> (&'v str, &'v str) {
    let either = |new: &str, old: &str| text(cluster, new).or(text(cluster, old));
    (
        either(
            "/spec/topology/classRef/namespace",
            "/spec/topology/classNamespace",
        )
        .unwrap_or(namespace),
        either("/spec/topology/classRef/name", "/spec/topology/class").unwrap_or_default(),
    )
}

/// The group, kind and name of a Cluster's control plane.
pub fn control_plane_of(cluster: &Value) -> Option<(&str, &str, &str)> {
    let reference = cluster.pointer("/spec/controlPlaneRef")?;
    let group =
        text(reference, "/apiGroup").or_else(|| text(reference, "/apiVersion")?.split('/').next());
    Some((
        group.unwrap_or_default(),
        text(reference, "/kind")?,
        text(reference, "/name")?,
    ))
}

impl<'a> Observer<'a> {
    pub fn new(cx: &'a Context<'a>, object: &'a Object) -> Result<Self, Problem> {
        Ok(Self {
            cx,
            object,
            meta: object.meta()?,
            cluster: object.decode()?,
            findings: Vec::new(),
            is_cancelled: false,
        })
    }

    pub fn is_paused(&self) -> bool {
        self.cluster["spec"]["paused"] == true || self.meta.annotations.contains_key(kinds::PAUSED)
    }

    pub fn reconciled(&self) -> Option<Condition> {
        condition(&self.cluster, &["TopologyReconciled"])
    }

    fn cancel(&mut self, finding: Finding) {
        self.findings.push(finding.at(self.object, "spec.topology"));
        self.is_cancelled = true;
    }

    fn malformed(&mut self, what: String) {
        self.cancel(Finding::error(
            Code::TopologyBroken,
            format!("{what}, so every pass ends in an error."),
            "Repair the object.",
        ));
    }

    fn version(&mut self, object: &Object, value: &Value, pointer: &str) -> Option<Version> {
        let version = text(value, pointer).and_then(Version::parse);
        if version.is_none() {
            self.malformed(format!(
                "{} has no valid {}",
                object.title(),
                pointer[1..].replace('/', ".")
            ));
        }
        version
    }

    pub fn state(&mut self) -> Result<Option<State>, Problem> {
        let cluster = self.cluster.clone();
        let Some(target) = self.version(self.object, &cluster, "/spec/topology/version") else {
            return Ok(None);
        };
        let (source, control_plane) = (self.source()?, self.control_plane()?);
        let mut workers = self.workers(Sort::Deployment)?;
        workers.extend(self.workers(Sort::Pool)?);
        let entries = [
            (Sort::Deployment, "machineDeployments"),
            (Sort::Pool, "machinePools"),
        ];
        let entries: Vec<Entry> = entries
            .into_iter()
            .flat_map(|(sort, key)| self.entries(sort, key))
            .collect();
        let has_run = self
            .reconciled()
            .is_some_and(|condition| condition.is_true());
        for sort in [Sort::Deployment, Sort::Pool]
            .into_iter()
            .filter(|sort| entries.iter().any(|entry| entry.sort == *sort))
        {
            // With no worker of either sort, more likely they were left out than that none exists.
            if control_plane.is_some()
                && (workers.is_empty() || (has_run && self.cx.store.edits.is_empty()))
            {
                self.findings.extend(
                    self.cx
                        .lacks(sort.kind(), "it is not known which workers exist"),
                );
            }
        }
        let concurrency = self
            .meta
            .annotations
            .get(kinds::CONCURRENCY)
            .and_then(|slots| slots.parse().ok())
            .unwrap_or(1);
        let hooks = Hooks::new(
            &self.meta.annotations,
            &self
                .reconciled()
                .map(|condition| condition.message)
                .unwrap_or_default(),
        );
        let replicas = cluster
            .pointer("/spec/topology/controlPlane/replicas")
            .and_then(Value::as_i64);
        Ok(Some(State {
            target,
            source,
            control_plane,
            replicas,
            workers,
            entries,
            concurrency: usize::max(concurrency, 1),
            hooks,
        }))
    }

    fn entries(&self, sort: Sort, key: &str) -> Vec<Entry> {
        let mut held_from = None;
        let entry = |entry: &Value| {
            let name = text(entry, "/name").unwrap_or_default().to_owned();
            let has = |annotation: &str| entry["metadata"]["annotations"].get(annotation).is_some();
            if has(kinds::HOLD_SEQUENCE) && held_from.is_none() {
                held_from = Some(format!("hold-upgrade-sequence on {name}"));
            }
            let deferred_by = has(kinds::DEFER)
                .then(|| format!("defer-upgrade on {name}"))
                .or_else(|| held_from.clone());
            Entry {
                sort,
                name,
                deferred_by,
                replicas: entry["replicas"].as_i64(),
            }
        };
        list(&self.cluster, &format!("/spec/topology/workers/{key}"))
            .map(entry)
            .collect()
    }

    fn source(&mut self) -> Result<Source, Problem> {
        let (namespace, name) = class_of(&self.cluster, &self.object.namespace);
        let object = self.cx.store.get(&CLASS, namespace, name);
        let class: Value = object
            .map(|object| object.decode())
            .transpose()?
            .unwrap_or_default();
        let is_edited = |object: &Object| {
            !object.stored || self.cx.store.edits.iter().any(|edit| edit.is_of(object))
        };
        let fault = match object {
            None => Some("does not exist"),
            // The class controller catches up with an edit at once.
            Some(object) if is_edited(object) => None,
            _ if class["metadata"]["generation"] != class["status"]["observedGeneration"] => {
                Some("has not been reconciled since its last edit")
            }
            _ => condition(&class, &["VariablesReady", "VariablesReconciled"])
                .is_none_or(|ready| ready.is_false())
                .then_some("does not have its variables ready"),
        };
        if let Some(fault) = fault {
            let message =
                format!("ClusterClass {namespace}/{name} {fault}, so every pass ends in an error.");
            let lack = self.cx.lacks(&CLASS, "its upgrade plan is not known");
            self.cancel(lack.unwrap_or_else(|| {
                Finding::error(
                    Code::ClassNotReady,
                    message,
                    "Repair the class; its conditions say how.",
                )
            }));
        }
        let planned = |pointer| {
            list(&self.cluster, pointer)
                .filter_map(|step| Version::parse(text(step, "/version")?))
                .collect()
        };
        Ok(
            match text(
                &class,
                "/spec/upgrade/external/generateUpgradePlanExtension",
            ) {
                Some(_) => Source::Extension {
                    control_plane: planned("/status/controlPlane/upgradePlan"),
                    workers: planned("/status/workers/upgradePlan"),
                },
                None => Source::Listed(
                    list(&class, "/spec/kubernetesVersions")
                        .filter_map(|version| Version::parse(version.as_str()?))
                        .collect(),
                ),
            },
        )
    }

    fn control_plane(&mut self) -> Result<Option<ControlPlane>, Problem> {
        let Some((_, kind, name)) = control_plane_of(&self.cluster) else {
            return Ok(None);
        };
        let mut planes = self
            .cx
            .store
            .in_namespace(&CONTROL_PLANE, &self.object.namespace);
        let Some(object) = planes.find(|plane| plane.kind_name == kind && plane.name == name)
        else {
            let what = format!("The control plane, {kind} {name},");
            match self.cx.store.is_loaded(&CONTROL_PLANE) {
                true => self.malformed(format!("{what} does not exist")),
                false => self.cancel(Finding::incomplete(
                    format!("{what} is not among the input."),
                    "Add it, or read the live cluster.",
                )),
            }
            return Ok(None);
        };
        if object.label(kinds::OWNED).is_none() {
            self.malformed(format!(
                "{} lacks the label {}",
                object.title(),
                kinds::OWNED
            ));
        }
        let plane: Value = object.decode()?;
        let mut reported: Vec<&str> = list(&plane, "/status/versions")
            .filter_map(|entry| text(entry, "/version"))
            .collect();
        reported.extend(text(&plane, "/status/version").filter(|_| reported.is_empty()));
        let reported = reported.into_iter().filter_map(Version::parse).collect();
        let version = self.version(object, &plane, "/spec/version");
        Ok(version.map(|version| ControlPlane {
            version,
            reported,
            replicas: plane["spec"]["replicas"].as_i64(),
            failure: failure(&plane),
        }))
    }

    fn workers(&mut self, sort: Sort) -> Result<Vec<Worker>, Problem> {
        let all = self
            .cx
            .store
            .in_namespace(sort.kind(), &self.object.namespace);
        let (cluster, mut names, mut workers) =
            (self.object.name.as_str(), BTreeSet::new(), Vec::new());
        for object in all.filter(|worker| {
            worker.label(kinds::CLUSTER_NAME) == Some(cluster)
                && worker.label(kinds::OWNED).is_some()
        }) {
            let label = if *object.kind == DEPLOYMENT {
                kinds::DEPLOYMENT_NAME
            } else {
                kinds::POOL_NAME
            };
            let Some(name) = object
                .label(label)
                .filter(|name| !name.is_empty() && names.insert(*name))
            else {
                self.malformed(format!(
                    "{} has no topology name of its own in the label {label}",
                    object.title()
                ));
                continue;
            };
            let (value, meta): (Value, _) = (object.decode()?, object.meta()?);
            let Some(version) = self.version(object, &value, "/spec/template/spec/version") else {
                continue;
            };
            let members = if *object.kind == POOL {
                self.nodes(object, &value)?
            } else {
                self.machines(object, &value)?
            };
            workers.push(Worker {
                sort,
                name: name.to_owned(),
                version,
                replicas: value["spec"]["replicas"].as_i64(),
                members,
                is_deleting: meta.is_deleting(),
                has_finalizer: !meta.finalizers.is_empty(),
                failure: failure(&value),
            });
        }
        Ok(workers)
    }

    fn machines(
        &mut self,
        deployment: &Object,
        value: &Value,
    ) -> Result<Option<Vec<Member>>, Problem> {
        if value["status"]["replicas"]
            .as_i64()
            .is_some_and(|replicas| replicas > 0)
            && let Some(lack) = self
                .cx
                .lacks(&MACHINE, "it is not known which workers are upgrading")
        {
            self.findings.extend(
                self.findings
                    .iter()
                    .all(|other| other.message != lack.message)
                    .then_some(lack),
            );
            return Ok(None);
        }
        let selector = LabelSelector::deserialize(&value["spec"]["selector"])
            .unwrap_or_else(|_| own_selector(deployment));
        let mut members = Vec::new();
        for object in self
            .cx
            .store
            .in_namespace(&MACHINE, &deployment.namespace)
            .filter(|machine| selector.matches(&machine.labels))
        {
            let machine: Value = object.decode()?;
            let Some(version) = text(&machine, "/spec/version") else {
                self.malformed(format!("{} has no spec.version", object.title()));
                continue;
            };
            let versions = [
                Some(version),
                text(&machine, "/status/nodeInfo/kubeletVersion"),
            ]
            .into_iter()
            .flatten()
            .map(str::to_owned)
            .collect();
            members.push(Member::new(object, versions)?);
        }
        Ok(Some(members))
    }

    fn nodes(&mut self, pool: &Object, value: &Value) -> Result<Option<Vec<Member>>, Problem> {
        let names =
            || list(value, "/status/nodeRefs").filter_map(|reference| text(reference, "/name"));
        if names().next().is_some()
            && !nodes::are_known(self.cx, self.cx.in_scope(&kinds::CLUSTER).count(), names())
        {
            self.findings.push(nodes::unknown(&format!(
                "it is not known whether {} is upgrading",
                pool.title()
            )));
            return Ok(None);
        }
        let mut members = Vec::new();
        for name in names() {
            match nodes::get(self.cx, name)? {
                Some(node) => members.push(Member {
                    name: name.into(),
                    versions: vec![node.status.node_info.kubelet_version],
                    changed: node.meta.creation_timestamp,
                }),
                None => {
                    let message = format!(
                        "Node {name} of {} does not exist, so every pass ends in an error.",
                        pool.title()
                    );
                    self.cancel(Finding::error(
                        Code::NodeMissing,
                        message,
                        "Restore access to the workload cluster, or wait for the pool to drop the Node.",
                    ));
                }
            }
        }
        Ok(Some(members))
    }
}

/// What the topology controller would have set.
fn own_selector(deployment: &Object) -> LabelSelector {
    let labels = deployment
        .labels
        .iter()
        .filter(|(key, _)| [kinds::CLUSTER_NAME, kinds::DEPLOYMENT_NAME].contains(&key.as_str()));
    LabelSelector {
        match_labels: labels
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect::<Labels>(),
        ..LabelSelector::default()
    }
}

/// A Machine or a Node of a worker.
#[derive(Clone)]
pub struct Member {
    pub name: String,
    /// What its spec says, where it has one, and then its kubelet.
    pub versions: Vec<String>,
    pub changed: Option<Timestamp>,
}

impl Member {
    fn new(machine: &Arc<Object>, versions: Vec<String>) -> Result<Self, Problem> {
        let meta = machine.meta()?;
        Ok(Self {
            name: machine.name.clone(),
            versions,
            changed: meta.deletion_timestamp.or(meta.creation_timestamp),
        })
    }
}
