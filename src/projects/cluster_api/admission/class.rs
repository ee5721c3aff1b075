//! The edits of a ClusterClass in use that its webhook refuses.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::controller::admission::before_edit;
use crate::controller::{Admission, Context};
use crate::k8s::{Edit, Object};
use crate::projects::cluster_api::api::fields::{allows, class_of, list, listed_versions, text};
use crate::projects::cluster_api::api::kinds::{CLASS, WorkerKind};
use crate::projects::cluster_api::api::version::Version;

/// The Cluster's class and its refusal, if an overlay takes from it what the hub must keep.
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
    let before: Value = before_edit(cx, class)?.decode().ok()?;
    let after: Value = class.decode().ok()?;
    let dropped = || {
        let version = |cluster| text(cluster, "/spec/topology/version");
        let (from, to) = (version(&old)?, version(&new)?);
        // The class is accepted once the Cluster has moved on, if the present list lets it.
        let moves_on = allows(&before, to) && allows(&after, to);
        let has_used_it = class_of(&old, &cluster.namespace) == (namespace, name);
        (has_used_it && !allows(&after, from) && !moves_on).then(|| {
            (
                format!(
                    "{} uses {from}, which is not in kubernetesVersions",
                    cluster.title()
                ),
                format!("Keep {from} in the list until the Cluster has a later version."),
            )
        })
    };
    let of_versions = dropped()
        .or_else(|| bad_step(&after))
        .map(|it| ("spec.kubernetesVersions", it));
    let of_workers = || {
        Some((
            "spec.workers",
            lost_class(cluster, [&old, &new], [&before, &after])?,
        ))
    };
    let (field, (why, fix)) = of_versions.or_else(of_workers)?;
    let mut admission = Admission::default();
    admission.refuse_update(class, field.into(), &why, &fix);
    Some((class, admission))
}

/// Why the webhook refuses to drop a worker's class that the Cluster uses before and after, and the fix.
fn lost_class(
    cluster: &Object,
    topologies: [&Value; 2],
    [before, after]: [&Value; 2],
) -> Option<(String, String)> {
    WorkerKind::ALL
        .map(WorkerKind::list)
        .into_iter()
        .find_map(|group| {
            let classes = |workers: &Value| {
                BTreeSet::from_iter(
                    list(&workers[group], "")
                        .filter_map(|it| text(it, "/class"))
                        .map(str::to_owned),
                )
            };
            let [old, new] = topologies.map(|it| classes(&it["spec"]["topology"]["workers"]));
            let [had, has] = [before, after].map(|it| classes(&it["spec"]["workers"]));
            let lost = (&had - &has)
                .into_iter()
                .find(|it| old.contains(it) && new.contains(it))?;
            Some((
                format!("{} uses the worker class {lost}", cluster.title()),
                format!("Keep {lost} until no Cluster uses it."),
            ))
        })
}

/// Why the webhook refuses the step between two versions, and the fix.
fn bad_step(class: &Value) -> Option<(String, String)> {
    let listed = listed_versions(class).into_iter();
    let listed: Vec<Version> = listed.filter_map(Version::parse).collect();
    let (from, to) = listed
        .iter()
        .zip(listed.iter().skip(1))
        .find(|(from, to)| {
            let (old, new) = (from.numbers(), to.numbers());
            from == to || new < old || new[1].saturating_sub(old[1]) > 1
        })?;
    Some((
        format!("its kubernetesVersions go from {from} to {to}"),
        "List each version once, oldest first, and do not skip a minor version.".into(),
    ))
}
