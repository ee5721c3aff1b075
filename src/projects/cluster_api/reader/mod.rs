//! Reads a Cluster's objects into a `Topology`, and keeps what is broken or missing on the way.

mod edits;
mod unmanaged;
mod workers;

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::api::fields::{
    class_of, condition, control_plane_of, failure, has_plan_extension, list, listed_versions,
    rolling_out, text, unsettled,
};
use super::api::hooks::Hooks;
use super::api::kinds::{self, CLASS, WorkerKind};
use super::api::version::Version;
use super::engine::{
    Activity, CONTROL_PLANE, ControlPlane, Deferral, Entry, Stage, StepSource, Topology, Worker,
    WorkerId,
};
use super::rollout::{Breakage, Gap, Part};
use crate::controller::Context;
use crate::controller::observation::is_outdated;
use crate::engine::TargetId;
use crate::k8s::{Condition, Meta, Object};
use crate::problem::Problem;

pub struct Reader<'a, 'c> {
    cx: Context<'a>,
    object: &'a Object,
    cluster: &'c Value,
    ids: HashMap<(WorkerKind, String), TargetId>,
    pub names: Vec<String>,
    pub parts: Vec<Part<'a>>,
    pub breakages: Vec<Breakage<'a>>,
    pub gaps: Vec<Gap<'a>>,
}

impl<'a, 'c> Reader<'a, 'c> {
    pub fn new(cx: Context<'a>, object: &'a Object, cluster: &'c Value) -> Self {
        Self {
            cx,
            object,
            cluster,
            ids: HashMap::new(),
            names: vec!["control-plane".into()],
            parts: vec![Part::default()],
            breakages: Vec::new(),
            gaps: Vec::new(),
        }
    }

    /// Whether the input lacks something without which no pass can be predicted.
    pub fn lacks_input(&self) -> bool {
        self.gaps
            .iter()
            .any(|gap| matches!(gap, Gap::Class | Gap::ControlPlane { .. } | Gap::Unread(_)))
    }

    pub fn topology(
        &mut self,
        meta: &Meta,
        reconciled: &Condition,
        hooks: Hooks,
    ) -> Result<Option<Topology>, Problem> {
        let Some(target) = self.version(self.object, self.cluster, "spec.topology.version") else {
            return Ok(None);
        };
        let (source, control_plane) = (self.source()?, self.control_plane()?);
        let mut entries = WorkerKind::ALL.map(|kind| self.entries(kind)).concat();
        let mut workers = Vec::new();
        for kind in WorkerKind::ALL {
            workers.extend(self.workers(kind)?);
        }
        link(&mut entries, &mut workers);
        // With no worker of either kind, more likely they were left out than that none exists.
        let should_have_all = reconciled.is_true() && self.cx.store.edits.is_empty();
        if control_plane.is_some() && (workers.is_empty() || should_have_all) {
            for kind in WorkerKind::ALL {
                let is_listed = entries.iter().any(|entry| entry.kind == kind);
                if is_listed && !self.cx.store.is_loaded(kind.kind()) {
                    self.gaps.push(Gap::Workers(kind));
                }
            }
        }
        if self.gaps.is_empty() {
            self.gaps
                .extend(self.left_out_workers(reconciled, &workers)?);
        }
        let concurrency = meta
            .annotations
            .get(kinds::CONCURRENCY)
            .and_then(|slots| slots.parse::<usize>().ok());
        let mut topology = Topology {
            target,
            source,
            control_plane,
            replicas: self.cluster["spec"]["topology"]["controlPlane"]["replicas"].as_i64(),
            workers,
            entries,
            concurrency: concurrency.unwrap_or(1).max(1),
            hooks,
            began: reconciled.last_transition_time,
            ..Topology::default()
        };
        self.add_edits(&mut topology);
        self.check_size(&topology);
        Ok(Some(topology))
    }

    /// A topology that the hub has reconciled has an object for each of its entries. Any other may
    /// have one too, which matters if the merge removes that entry.
    fn left_out_workers(
        &self,
        reconciled: &Condition,
        workers: &[Worker],
    ) -> Result<Option<Gap<'a>>, Problem> {
        let store = self.cx.store;
        let on_hub = store.as_on_hub(self.object);
        let has_all = reconciled.is_true()
            && !is_outdated(store, self.object, reconciled)
            && self.breakages.is_empty();
        let is_edited = store.edits.of_object(self.object).next().is_some();
        if !on_hub.stored || !(has_all || is_edited) {
            return Ok(None);
        }
        let cluster: Value = on_hub.decode()?;
        let loaded: HashSet<TargetId> = workers.iter().map(|worker| worker.id).collect();
        let mut kinds = WorkerKind::ALL.into_iter();
        Ok(kinds.find_map(|kind| {
            let mut names = entries_of(&cluster, kind).filter_map(|entry| text(entry, "/name"));
            let is_left_out = |name: &&str| match self.ids.get(&(kind, (*name).to_owned())) {
                Some(id) => has_all && !loaded.contains(id),
                None => true,
            };
            let name = names.find(is_left_out)?;
            let name = name.to_owned();
            (!store.is_listed(kind.kind())).then_some(Gap::Worker { kind, name })
        }))
    }

    fn malformed(&mut self, object: &Object, defect: &str) {
        let what = format!("{} {defect}", object.title());
        self.breakages.push(Breakage::Object(what));
    }

    fn version(&mut self, object: &Object, value: &Value, field: &str) -> Option<Version> {
        let found = field.split('.').fold(value, |value, key| &value[key]);
        let version = found.as_str().and_then(Version::parse);
        if version.is_none() {
            self.malformed(object, &format!("has no valid {field}"));
        }
        version
    }

    /// A worker and its entry get the same id, as they have the same kind and name.
    fn id(&mut self, kind: WorkerKind, name: &str) -> TargetId {
        *self.ids.entry((kind, name.to_owned())).or_insert_with(|| {
            self.names.push(name.to_owned());
            self.parts.push(Part {
                kind: Some(kind),
                ..Part::default()
            });
            TargetId(self.names.len() - 1)
        })
    }

    fn entries(&mut self, kind: WorkerKind) -> Vec<Entry> {
        let (mut entries, mut sequence_hold) = (Vec::<Entry>::new(), None);
        for entry in entries_of(self.cluster, kind) {
            let id = self.id(kind, text(entry, "/name").unwrap_or_default());
            // The API server refuses a name that stands twice.
            if entries.last().is_some_and(|last| id <= last.id) {
                continue;
            }
            let has = |annotation: &str| entry["metadata"]["annotations"].get(annotation).is_some();
            sequence_hold =
                sequence_hold.or(has(kinds::HOLD_SEQUENCE).then_some(Deferral::HoldSequence(id)));
            let deferral = has(kinds::DEFER)
                .then_some(Deferral::DeferUpgrade(id))
                .or(sequence_hold);
            entries.push(Entry {
                id,
                kind,
                worker: None,
                deferral,
                replicas: entry["replicas"].as_i64(),
            });
        }
        entries
    }

    fn source(&mut self) -> Result<StepSource, Problem> {
        let (store, cluster) = (self.cx.store, self.cluster);
        let (namespace, name) = class_of(cluster, &self.object.namespace);
        let object = store.get(&CLASS, namespace, name);
        let class: Value = object
            .map(|object| object.decode())
            .transpose()?
            .unwrap_or_default();
        let variables = condition(&class, &["VariablesReady", "VariablesReconciled"]);
        let fault = match object {
            None => Some("does not exist"),
            // The class controller catches up with an edit at once.
            Some(object) if !object.stored || store.edits.of_object(object).next().is_some() => {
                None
            }
            _ if class["metadata"]["generation"] != class["status"]["observedGeneration"] => {
                Some("has not been reconciled since its last edit")
            }
            _ => variables
                .is_none_or(|ready| ready.is_false())
                .then_some("does not have its variables ready"),
        };
        match fault {
            Some(_) if !store.is_loaded(&CLASS) => self.gaps.push(Gap::Class),
            Some(fault) => self.breakages.push(Breakage::Class {
                id: format!("{namespace}/{name}"),
                fault,
            }),
            None => {}
        }
        if !has_plan_extension(&class) {
            let listed = listed_versions(&class).into_iter();
            return Ok(StepSource::Listed(
                listed.filter_map(Version::parse).collect(),
            ));
        }
        let planned = |pointer| {
            list(cluster, pointer)
                .filter_map(|step| Version::parse(text(step, "/version")?))
                .collect()
        };
        Ok(StepSource::Extension {
            control_plane: planned("/status/controlPlane/upgradePlan"),
            workers: planned("/status/workers/upgradePlan"),
        })
    }

    fn control_plane(&mut self) -> Result<Option<ControlPlane>, Problem> {
        let Some((_, kind, name)) = control_plane_of(self.cluster) else {
            return Ok(None);
        };
        let mut namesakes =
            self.cx
                .store
                .named(&kinds::CONTROL_PLANE, &self.object.namespace, name);
        let Some(object) = namesakes.find(|plane| plane.kind_name() == kind) else {
            let (kind, name) = (kind.to_owned(), name.to_owned());
            match self.cx.store.is_loaded(&kinds::CONTROL_PLANE) {
                true => self.breakages.push(Breakage::Object(format!(
                    "The control plane, {kind} {name}, does not exist"
                ))),
                false => self.gaps.push(Gap::ControlPlane { kind, name }),
            }
            return Ok(None);
        };
        if object.label(kinds::OWNED).is_none() && self.cluster["spec"].get("topology").is_some() {
            self.malformed(object, &format!("lacks the label {}", kinds::OWNED));
        }
        let plane: Value = object.decode()?;
        let Some(version) = self.version(object, &plane, "spec.version") else {
            return Ok(None);
        };
        let mut reported: Vec<&str> = list(&plane, "/status/versions")
            .filter_map(|entry| text(entry, "/version"))
            .collect();
        reported.extend(text(&plane, "/status/version").filter(|_| reported.is_empty()));
        let mut read = ControlPlane {
            version,
            reported: reported.into_iter().filter_map(Version::parse).collect(),
            replicas: plane["spec"]["replicas"].as_i64(),
            machines: Default::default(),
            activity: self.activity(CONTROL_PLANE, object, &plane),
        };
        // Some providers' control plane Machines never get a Node, and that is no fault.
        let is_at_rest = !read.is_busy() && self.parts[CONTROL_PLANE].unsettled.is_none();
        let mut machines = self.control_plane_machines(&plane)?;
        machines.retain(|machine| !is_at_rest || machine.stage != Stage::Joining);
        read.machines = machines.into();
        Ok(Some(read))
    }

    fn activity(&mut self, id: TargetId, object: &'a Object, value: &Value) -> Activity {
        let part = &mut self.parts[id];
        (part.object, part.failure, part.unsettled) =
            (Some(object), failure(value), unsettled(value));
        Activity {
            has_failed: part.failure.is_some(),
            rolling_since: rolling_out(value).and_then(|it| it.last_transition_time),
            is_awaited: false,
        }
    }
}

fn entries_of(cluster: &Value, kind: WorkerKind) -> impl Iterator<Item = &Value> {
    list(cluster, &format!("/spec/topology/workers/{}", kind.list()))
}

/// Tells each entry its worker, and each worker whether it has an entry.
fn link(entries: &mut [Entry], workers: &mut [Worker]) {
    let by_target: HashMap<TargetId, WorkerId> = WorkerId::each(workers)
        .map(|(id, worker)| (worker.id, id))
        .collect();
    for entry in entries {
        entry.worker = by_target.get(&entry.id).copied();
        if let Some(id) = entry.worker {
            workers[id].is_listed = true;
        }
    }
}
