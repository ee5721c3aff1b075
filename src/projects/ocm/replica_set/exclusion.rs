//! How clusters are taken out of a Placement by hand.

use serde_json::{Value, json};

use super::inventory::Inventory;
use crate::k8s::{FieldPath, Object};
use crate::projects::ocm::api::kinds;
use crate::projects::ocm::kubectl;
use crate::report::{Patch, PlacementGroup};

/// No command is given for more clusters than a person would read through.
pub const MOST_NAMED: usize = 50;

/// Edits the Placement, as a cluster's labels may matter to other Placements too.
pub fn command(inventory: &Inventory<'_>, placement: &Object, names: &[&String]) -> Option<String> {
    let has_name_label = |name: &&String| {
        let cluster = inventory.cx.store.get(&kinds::CLUSTER, "", name);
        cluster.is_some_and(|it| it.label("name") == Some(name))
    };
    let (keys, test) = if names.iter().all(has_name_label) {
        let test = json!({"key": "name", "operator": "NotIn", "values": names});
        (
            [
                "requiredClusterSelector",
                "labelSelector",
                "matchExpressions",
            ],
            test,
        )
    } else if inventory.crds.major >= 1 {
        let test = format!("!(managedCluster.metadata.name in {})", json!(names));
        (
            ["requiredClusterSelector", "celSelector", "celExpressions"],
            test.into(),
        )
    } else {
        return None;
    };
    let spec: Value = placement.decode_spec().ok()?;
    if names.len() > MOST_NAMED
        || placement
            .meta()
            .ok()?
            .annotations
            .contains_key(kinds::SCHEDULING_DISABLED)
    {
        return None;
    }
    let path = FieldPath::from("spec.predicates");
    let patches = match spec["predicates"].as_array().filter(|all| !all.is_empty()) {
        None => vec![Patch::add(path, json!([nested(&keys, &test)]))],
        Some(all) => (all.iter().enumerate())
            .map(|(index, predicate)| append(predicate, path.index(index), &keys, &test))
            .collect(),
    };
    kubectl::patch(placement, &patches)
}

/// The scheduler makes no group for no clusters, and numbers the rest from 0.
pub fn regroup(groups: &[PlacementGroup], leaving: &[&String]) -> Vec<PlacementGroup> {
    let mut groups = groups.to_vec();
    for group in &mut groups {
        group
            .clusters
            .retain(|name| leaving.binary_search(&name).is_err());
    }
    groups.retain(|group| !group.clusters.is_empty());
    for (index, group) in (0..).zip(&mut groups) {
        group.index = index;
    }
    groups
}

/// A list of the one item, inside maps with these keys.
fn nested(keys: &[&str], item: &Value) -> Value {
    keys.iter()
        .rfold(json!([item]), |inner, key| json!({*key: inner}))
}

/// Adds the item to the list under the keys, and whichever of those `value` lacks.
fn append(value: &Value, path: FieldPath, keys: &[&str], item: &Value) -> Patch {
    match keys.split_first() {
        None => Patch::add(
            path.index(value.as_array().map_or(0, Vec::len)),
            item.clone(),
        ),
        Some((key, rest)) if value[key].is_null() => Patch::add(path.key(key), nested(rest, item)),
        Some((key, rest)) => append(&value[key], path.key(key), rest, item),
    }
}
