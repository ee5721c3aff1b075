//! The edit of a ClusterClass that its webhook refuses because of a Cluster that uses it.

use serde_json::Value;

use crate::controllers::admission::before_edit;
use crate::controllers::cluster_api::fields::{class_of, list, text};
use crate::controllers::cluster_api::kinds::CLASS;
use crate::controllers::{Admission, Context};
use crate::k8s::{Edit, Object};

/// The Cluster's class and its refusal, if an overlay leaves the Cluster's version off its list.
pub fn refusal<'a>(cx: &Context<'a>, cluster: &Object) -> Option<(&'a Object, Admission)> {
    let store = cx.store;
    store.edits.of_kind(&CLASS).next()?;
    let on_hub = store.as_on_hub(cluster);
    let comes_or_goes =
        (store.edits.of_object(cluster)).any(|it| !matches!(it, Edit::Changed { .. }));
    if comes_or_goes || !store.is_on_hub(on_hub) {
        return None;
    }
    let (old, new): (Value, Value) = (on_hub.decode().ok()?, cluster.decode().ok()?);
    let (namespace, name) = class_of(&new, &cluster.namespace);
    // A later dump shows what the hub has accepted.
    let class = (store.get(&CLASS, namespace, name)).filter(|it| it.written_spec().is_some())?;
    let before = before_edit(cx, class)?;
    let version = |cluster| text(cluster, "/spec/topology/version");
    let (from, to) = (version(&old)?, version(&new)?);
    // The class is accepted once the Cluster has moved on, if the present list lets it.
    let moves_on = allows(before, to) && allows(class, to);
    if class_of(&old, &cluster.namespace) != (namespace, name) || allows(class, from) || moves_on {
        return None;
    }
    let mut admission = Admission::default();
    admission.refuse_update(
        class,
        "spec.kubernetesVersions".into(),
        &format!("{} uses {from}, which is not listed", cluster.title()),
        &format!("List {from} until the Cluster has a later version."),
    );
    Some((class, admission))
}

fn allows(class: &Object, version: &str) -> bool {
    let spec: Value = class.decode_spec().unwrap_or_default();
    let mut listed = list(&spec, "/kubernetesVersions")
        .filter_map(Value::as_str)
        .peekable();
    listed.peek().is_none()
        || listed.any(|it| it.trim_start_matches('v') == version.trim_start_matches('v'))
}
