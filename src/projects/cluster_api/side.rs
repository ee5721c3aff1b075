//! What a topology and its class give each of a Cluster's parts, on one side of a merge.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::api::fields::{class_of, list, text};
use super::api::kinds::{self, WorkerKind};
use crate::k8s::{Object, Store};

/// A topology with its class, before or after a merge.
pub struct Side {
    pub topology: Value,
    pub class: Value,
    /// The Cluster's labels and annotations.
    metadata: [Value; 2],
    /// The class's namespace, where its templates lie.
    pub namespace: String,
    /// The place of each worker in its list.
    places: HashMap<(WorkerKind, String), usize>,
}

#[derive(Clone, Copy)]
pub enum Part<'n> {
    Infrastructure,
    ControlPlane,
    Worker(WorkerKind, &'n str),
}

impl Side {
    pub fn new(store: &Store, cluster: &Object, is_old: bool) -> Self {
        let read = |object: &Object| -> Value {
            let object = if is_old {
                store.as_on_hub(object)
            } else {
                object
            };
            object.decode().unwrap_or_default()
        };
        let mut whole = read(cluster);
        let (namespace, name) = class_of(&whole, &cluster.namespace);
        let class = store.get(&kinds::CLASS, namespace, name).map(|it| read(it));
        let mut places = HashMap::new();
        for kind in WorkerKind::ALL {
            for (place, entry) in
                list(&whole["spec"]["topology"]["workers"][kind.list()], "").enumerate()
            {
                let name = text(entry, "/name").unwrap_or_default();
                places.entry((kind, name.to_owned())).or_insert(place);
            }
        }
        Self {
            places,
            metadata: ["labels", "annotations"].map(|key| whole["metadata"][key].clone()),
            namespace: namespace.to_owned(),
            class: class.map_or(Value::Null, |it| it["spec"].clone()),
            topology: whole
                .pointer_mut("/spec/topology")
                .map(Value::take)
                .unwrap_or_default(),
        }
    }

    /// The part's entry in the topology, and its class.
    pub fn of(&self, part: Part<'_>) -> (&Value, &Value) {
        match part {
            Part::Infrastructure => (&Value::Null, &self.class["infrastructure"]),
            Part::ControlPlane => (&self.topology["controlPlane"], &self.class["controlPlane"]),
            Part::Worker(kind, name) => {
                let place = self.places.get(&(kind, name.to_owned()));
                let entry = place.map_or(&Value::Null, |at| {
                    &self.topology["workers"][kind.list()][*at]
                });
                let class = entry["class"].as_str().unwrap_or_default();
                (
                    entry,
                    find(&self.class["workers"][kind.list()], "class", class),
                )
            }
        }
    }

    /// `path` is a variable's name, and perhaps a field in it.
    pub fn variable(&self, part: Part<'_>, path: &str) -> Value {
        let mut keys = path.split('.');
        let name = keys.next().unwrap_or_default();
        let name = name.split('[').next().unwrap_or_default();
        let builtin = if name == "builtin" {
            self.builtin(part)
        } else {
            Value::Null
        };
        let values = [
            &builtin,
            &find(&self.of(part).0["variables"]["overrides"], "name", name)["value"],
            &find(&self.topology["variables"], "name", name)["value"],
            &find(&self.class["variables"], "name", name)["schema"]["openAPIV3Schema"]["default"],
        ];
        let whole = values
            .into_iter()
            .find(|it| !it.is_null())
            .unwrap_or(&Value::Null);
        match path.contains('[') {
            true => whole.clone(),
            false => keys.fold(whole, |value, key| &value[key]).clone(),
        }
    }

    /// The builtin variables that an edit can change without replacing machines by itself.
    fn builtin(&self, part: Part<'_>) -> Value {
        let metadata = |[labels, annotations]: &[Value; 2]| json!({"labels": labels, "annotations": annotations});
        let class = text(&self.topology, "/classRef/name").or(text(&self.topology, "/class"));
        let topology = json!({"class": class, "classRef": {"name": class}});
        let mut all =
            json!({"cluster": {"metadata": metadata(&self.metadata), "topology": topology}});
        let own = match part {
            Part::Infrastructure => return all,
            Part::ControlPlane => "controlPlane",
            Part::Worker(WorkerKind::Deployment, _) => "machineDeployment",
            Part::Worker(WorkerKind::Pool, _) => "machinePool",
        };
        let entry = self.of(part).0;
        all[own] = json!({"replicas": entry["replicas"], "class": entry["class"], "metadata": metadata(&self.metadata(part))});
        all
    }

    /// Each patch that may reach the part's templates, with only the definitions that do.
    pub fn patches(&self, part: Part<'_>) -> Vec<Value> {
        let selects = |definition: &&Value| {
            let resources = &definition["selector"]["matchResources"];
            let key = match part {
                Part::Infrastructure => return resources["infrastructureCluster"] == true,
                Part::ControlPlane => return resources["controlPlane"] == true,
                Part::Worker(WorkerKind::Deployment, _) => "machineDeploymentClass",
                Part::Worker(WorkerKind::Pool, _) => "machinePoolClass",
            };
            let class = self.of(part).0["class"].as_str().unwrap_or_default();
            list(&resources[key], "/names")
                .filter_map(Value::as_str)
                .any(|name| {
                    name == class
                        || name
                            .strip_prefix('*')
                            .is_some_and(|end| class.ends_with(end))
                        || name
                            .strip_suffix('*')
                            .is_some_and(|start| class.starts_with(start))
                })
        };
        let narrowed = |patch: &Value| {
            let own = list(patch, "/definitions").filter(selects);
            let own = Vec::from_iter(own.map(|it| it["jsonPatches"].clone()));
            (!own.is_empty() || patch.get("external").is_some()).then(
                || json!({"if": patch["enabledIf"], "external": patch["external"], "patches": own}),
            )
        };
        list(&self.class, "/patches").filter_map(narrowed).collect()
    }

    /// The labels and annotations that reach the part. Those that defer an upgrade do not.
    pub fn metadata(&self, part: Part<'_>) -> [Value; 2] {
        let (entry, class) = self.of(part);
        ["labels", "annotations"].map(|key| {
            let sources =
                [&class["template"], class, entry].map(|it| it["metadata"][key].as_object());
            let all = sources.into_iter().flatten().flatten();
            let all = all
                .filter(|(key, _)| ![kinds::DEFER, kinds::HOLD_SEQUENCE].contains(&key.as_str()));
            all.map(|(key, value)| (key.clone(), value.clone()))
                .collect()
        })
    }
}

fn find<'v>(items: &'v Value, key: &str, name: &str) -> &'v Value {
    (list(items, "").find(|it| it[key] == name)).unwrap_or(&Value::Null)
}
