//! The templates that a ManifestWorkReplicaSet's works hold, and the way back to an earlier one.

use std::collections::HashMap;
use std::rc::Rc;

use serde_json::{Value, json};

use super::engine::{ClusterState, is};
use super::rollout::{Assessment, LoadedReplicaSet};
use crate::controller::version::Held;
use crate::engine::RowId;
use crate::k8s::{Truth, secret};
use crate::projects::ocm::api::rollout_strategy;
use crate::projects::ocm::api::template::Template;

pub fn all(rollout: &LoadedReplicaSet<'_>, state: &Assessment<'_>) -> Vec<Held> {
    let mut versions = vec![held(Rc::new(rollout.set.template.clone()), true)];
    // Thousands of works share a few specs, so each is compared once, by its address.
    let (mut by_address, mut by_content) = (HashMap::new(), HashMap::new());
    for (row, target) in RowId::each(&state.targets) {
        let Some((work, id)) = target
            .detail
            .work
            .as_ref()
            .and_then(|it| Some((it, it.id?)))
        else {
            continue;
        };
        let spec = &rollout.holdings[id].spec;
        let place =
            *by_address
                .entry(Rc::as_ptr(spec))
                .or_insert_with(|| match work.is_up_to_date {
                    true => 0,
                    false => *by_content.entry(&spec.0).or_insert_with(|| {
                        versions.push(held(spec.clone(), false));
                        versions.len() - 1
                    }),
                });
        let reports = work.reports;
        let has_failed = is(reports.degraded, Truth::True) || is(reports.applied, Truth::False);
        versions[place].rows.push(row);
        versions[place]
            .failed
            .extend((has_failed && place > 0).then_some(row));
    }
    versions
}

fn held(template: Rc<Template>, is_current: bool) -> Held {
    let mut images = Vec::new();
    find_images(&template.0["workload"], &mut images);
    Held::new(images, is_current, move || {
        secret::public_digest(&template.0)
    })
}

/// Each without its registry, and with the start of a digest only.
fn find_images(value: &Value, found: &mut Vec<String>) {
    match value {
        Value::Object(fields) if !fields.get("kind").is_some_and(|it| it == "Secret") => {
            for (key, child) in fields {
                match child.as_str().filter(|_| key == "image") {
                    Some(image) => found.push(short(image)),
                    None => find_images(child, found),
                }
            }
        }
        Value::Array(items) => items.iter().for_each(|it| find_images(it, found)),
        _ => {}
    }
}

fn short(image: &str) -> String {
    let name = image.rsplit('/').next().unwrap_or(image);
    match name.split_once("@sha256:") {
        Some((name, digest)) => format!("{name}@{}", String::from_iter(digest.chars().take(7))),
        None => name.into(),
    }
}

/// The rollout's manifest with the template that the cluster holds. A pause would hold the
/// rollback too, so it is lifted.
pub fn manifest_for(rollout: &LoadedReplicaSet<'_>, target: &ClusterState) -> Option<Value> {
    let (object, work) = (&rollout.set.object, target.detail.work.as_deref()?);
    let mut spec: Value = object.decode_spec().ok()?;
    let template = rollout.work_object(work)?.decode_spec().ok()?;
    spec.as_object_mut()?
        .insert("manifestWorkTemplate".into(), template);
    for reference in spec["placementRefs"].as_array_mut().into_iter().flatten() {
        reference
            .get_mut("rolloutStrategy")
            .map(rollout_strategy::resume);
    }
    let mut annotations = rollout.set.meta.annotations.clone();
    annotations.remove(secret::LAST_APPLIED);
    let mut metadata = json!({"name": object.name, "namespace": object.namespace});
    for (key, values) in [
        ("labels", json!(*object.labels)),
        ("annotations", json!(annotations)),
    ] {
        if values != json!({}) {
            metadata[key] = values;
        }
    }
    let version = format!("{}/{}", object.kind.group, object.kind.versions.first()?);
    Some(
        json!({"apiVersion": version, "kind": object.kind.name, "metadata": metadata, "spec": spec}),
    )
}
