//! Which objects a spec ships. Reading only that is several times as quick as reading a template.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::k8s::Object;

/// The spec of a work, or of a ManifestWorkReplicaSet.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Spec {
    manifest_work_template: Option<Box<Spec>>,
    workload: Workload,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Workload {
    manifests: Vec<Head>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Head {
    api_version: String,
    kind: String,
    metadata: Names,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Names {
    name: String,
    namespace: String,
}

/// Each manifest, with only the fields that identify it. `None` if one is malformed.
pub fn manifests(object: &Object) -> Option<Vec<Value>> {
    let spec: Spec = serde_json::from_str(object.spec.as_ref()?).ok()?;
    let workload = (spec.manifest_work_template).map_or(spec.workload, |it| it.workload);
    let manifest = |it: Head| {
        let metadata = json!({"name": it.metadata.name, "namespace": it.metadata.namespace});
        let mut manifest = json!({"apiVersion": it.api_version, "kind": it.kind});
        manifest["metadata"] = metadata;
        manifest
    };
    Some(workload.manifests.into_iter().map(manifest).collect())
}
