//! Tells the overlays whose effect runs through the class's templates and patches.

use std::collections::HashMap;

use serde_json::Value;

use super::api::kinds::{self, WorkerKind};
use super::rollout::Gap;
use crate::controller::fields::without;
use crate::k8s::{Edit, Edits, Object};
use crate::problem::Problem;

/// `class` is the namespace and name of the Cluster's class.
pub fn of_templates(
    edits: &Edits,
    cluster: &Object,
    (namespace, name): (&str, &str),
) -> Result<Option<Gap<'static>>, Problem> {
    if any_change(edits.of_object(cluster), topology_differs)? {
        return Ok(Some(Gap::Edit { is_of_class: false }));
    }
    let class_differs =
        |old: &Value, new: &Value| differ_apart_from(old, new, &["kubernetesVersions"]);
    let is_edited = any_change(edits.of_name(&kinds::CLASS, namespace, name), class_differs)?;
    Ok(is_edited.then_some(Gap::Edit { is_of_class: true }))
}

fn any_change<'e>(
    edits: impl Iterator<Item = &'e Edit>,
    specs_differ: impl Fn(&Value, &Value) -> bool,
) -> Result<bool, Problem> {
    for edit in edits {
        if let Edit::Changed { before, after } = edit
            && specs_differ(&before.decode_spec()?, &after.decode_spec()?)
        {
            return Ok(true);
        }
    }
    Ok(false)
}

fn differ_apart_from(old: &Value, new: &Value, keys: &[&str]) -> bool {
    without(old, keys) != without(new, keys)
}

fn topology_differs(before: &Value, after: &Value) -> bool {
    let (old, new) = (&before["topology"], &after["topology"]);
    let part_differs =
        |old: &Value, new: &Value| differ_apart_from(old, new, &["replicas", "metadata"]);
    let workers_differ = |list: &&str| {
        let [old, new] =
            [old, new].map(|topology| topology["workers"][list].as_array().into_iter().flatten());
        let by_name: HashMap<&Value, &Value> = old.map(|entry| (&entry["name"], entry)).collect();
        new.into_iter().any(|entry| {
            by_name
                .get(&entry["name"])
                .is_some_and(|earlier| part_differs(earlier, entry))
        })
    };
    WorkerKind::ALL
        .map(WorkerKind::list)
        .iter()
        .any(workers_differ)
        || part_differs(&old["controlPlane"], &new["controlPlane"])
        || differ_apart_from(old, new, &["version", "workers", "controlPlane"])
}
