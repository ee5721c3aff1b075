//! The strategies that `simulate --suggest` rehearses.

use serde_json::{Value, json};

use crate::k8s::Store;
use crate::problem::Problem;
use crate::projects::ocm::api::kinds::REPLICA_SET;

/// From the most careful to the fastest.
pub fn concurrencies() -> impl Iterator<Item = Value> {
    let shares =
        [1, 2, 3, 5, 8, 10, 15, 20, 25, 33, 50, 75, 100].map(|it| Value::from(format!("{it}%")));
    std::iter::once(1.into()).chain(shares)
}

/// Each ManifestWorkReplicaSet as a manifest, Progressive at this pace. All else in a strategy stays.
pub fn with_concurrency(store: &Store, concurrency: &Value) -> Result<Vec<Value>, Problem> {
    let mut all = Vec::new();
    for object in store.all(&REPLICA_SET) {
        let mut spec: Value = object.decode_spec()?;
        let references = spec.get_mut("placementRefs").and_then(Value::as_array_mut);
        for reference in references
            .into_iter()
            .flatten()
            .filter_map(Value::as_object_mut)
        {
            let old = reference.remove("rolloutStrategy").unwrap_or_default();
            let block = match old["type"].as_str() {
                Some("Progressive") => "progressive",
                Some("ProgressivePerGroup") => "progressivePerGroup",
                _ => "all",
            };
            let mut settings = old[block].as_object().cloned().unwrap_or_default();
            settings.insert("maxConcurrency".into(), concurrency.clone());
            reference.insert(
                "rolloutStrategy".into(),
                json!({"type": "Progressive", "progressive": settings}),
            );
        }
        let head: Value = object.decode_head()?;
        let metadata =
            json!({"name": object.name, "namespace": object.namespace, "labels": *object.labels});
        all.push(json!({"apiVersion": head["apiVersion"], "kind": REPLICA_SET.name, "metadata": metadata, "spec": spec}));
    }
    Ok(all)
}
