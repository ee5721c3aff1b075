//! What lands on a cluster: what the agent does with one object, and what the object then holds.
//! It follows `pkg/work/spoke/apply`, and library-go's `resourceapply` for the Update strategy.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::equivalence::with_defaults;
use super::ignore_fields::PathFault;
use super::immutable;
use super::managed_fields::Layout;
use super::prune::deletes_claims;
use super::shipped::Shipped;
use crate::k8s::workload::{Workload, WorkloadKind};
use crate::projects::ocm::api::manifest::Manifest;
use crate::projects::ocm::api::template::{Template, UpdateStrategy};

#[cfg(test)]
mod tests;

#[derive(Clone, Debug, PartialEq)]
pub struct Landing {
    pub outcome: Outcome,
    /// The edits that never arrive. An object that is updated in spite of them is updated in part.
    pub missed: Option<Missed>,
    /// The fields that the manifest still has, and that the cluster removes or resets.
    pub lost: Vec<String>,
    /// Whether a StatefulSet loses pods whose claims are deleted with them.
    pub deletes_claims: bool,
    /// Whether another manager keeps fields that a later release cannot change without `force`.
    pub shares_fields: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Created,
    Updated { starts_pods: bool },
    LeftAlone,
    Refused(Refusal),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Refusal {
    Immutable(String),
    /// Another field manager owns these fields.
    Conflict(Vec<String>),
    /// `ignoreFields` leaves out this field, which Kubernetes requires.
    Required(String),
    /// A jq expression of `ignoreFields` fails.
    BadPath,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Missed {
    pub fields: Vec<String>,
    pub why: Miss,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Miss {
    ReadOnly,
    CreateOnly,
    /// The object's own Complete rule is True.
    Complete,
    /// The Update strategy merges these fields, or does not write them.
    NotUpdated,
    Ignored,
    /// Server-side apply removes only what its own manager wrote.
    OtherManager,
    /// The API server keeps `clusterIP: None` when an update leaves it out.
    Headless,
}

impl From<Outcome> for Landing {
    fn from(outcome: Outcome) -> Self {
        Self {
            outcome,
            missed: None,
            lost: Vec::new(),
            deletes_claims: false,
            shares_fields: false,
        }
    }
}

/// One for each manifest of `template`. `is_complete` is asked about a manifest's index.
pub fn landings(
    held: &Template,
    template: &Template,
    is_complete: impl Fn(usize) -> bool,
) -> Vec<Landing> {
    let before = Shipped::all(held).into_iter();
    let before: BTreeMap<_, _> = before.map(|it| (it.manifest.identity(), it)).collect();
    let after = Shipped::all(template).into_iter().enumerate();
    after
        .map(|(index, new)| {
            land(
                before.get(&new.manifest.identity()),
                &new,
                is_complete(index),
            )
        })
        .collect()
}

/// The cluster is taken to hold the object as `before` created it.
pub fn land(before: Option<&Shipped<'_>>, new: &Shipped<'_>, is_complete: bool) -> Landing {
    let is_same = |old: &&Shipped<'_>| {
        (old.manifest.0, old.strategy, old.options) == (new.manifest.0, new.strategy, new.options)
    };
    if before.is_some_and(|old| is_same(&old)) {
        return Outcome::LeftAlone.into();
    }
    let (sent, faults) = new.sent();
    if faults.iter().any(|it| matches!(it, PathFault::Fails(_))) {
        return Outcome::Refused(Refusal::BadPath).into();
    }
    let Some(old) = before else {
        return match new.strategy {
            UpdateStrategy::ReadOnly => Outcome::LeftAlone.into(),
            _ => Outcome::Created.into(),
        };
    };
    let unchanged = |why| (old.manifest.0.clone(), why);
    let is_skipped = old.ignores_fields() && new.ignores_fields() && old.sent().0 == sent;
    let mut shares_fields = false;
    let (mut live, why) = match new.strategy {
        UpdateStrategy::ReadOnly => unchanged(Miss::ReadOnly),
        UpdateStrategy::CreateOnly => unchanged(Miss::CreateOnly),
        _ if is_complete => unchanged(Miss::Complete),
        // A Job that has removed itself is created anew.
        _ if old.is("batch", "Job")
            && !old.manifest.0["spec"]["ttlSecondsAfterFinished"].is_null()
            && old.manifest.0 != new.manifest.0 =>
        {
            return Outcome::Created.into();
        }
        UpdateStrategy::Update => (updated(old, new), Miss::NotUpdated),
        UpdateStrategy::ServerSideApply if is_skipped => unchanged(Miss::Ignored),
        UpdateStrategy::ServerSideApply if has_other_manager(old, new) => {
            shares_fields = !new.is_forced();
            let fields = conflicts(old, &sent);
            if shares_fields && !fields.is_empty() {
                // No `force` gets past an immutable field, so that is the one to name.
                let [was, is] = [old, new].map(|it| stored(it.manifest.0.clone()));
                let fixed = immutable::changed(Manifest(&was), Manifest(&is), new.strategy);
                let refusal = fixed.map_or(Refusal::Conflict(fields), Refusal::Immutable);
                return Outcome::Refused(refusal).into();
            }
            let why = match sent == *new.manifest.0 {
                true => Miss::OtherManager,
                false => Miss::Ignored,
            };
            let mut live = sent;
            Layout::of(new.manifest).keep("", &mut live, old.manifest.0);
            (live, why)
        }
        UpdateStrategy::ServerSideApply => (sent, Miss::Ignored),
    };
    let stays_headless = old.is("", "Service") && keep_headless(old.manifest.0, &mut live);
    let mut landing = compare(old, new, live, why);
    if let Some(missed) = &mut landing.missed
        && stays_headless
        && (missed.fields.iter()).all(|it| it.starts_with("spec.clusterIP"))
    {
        missed.why = Miss::Headless;
    }
    Landing {
        shares_fields,
        ..landing
    }
}

/// Gives a Service back the `None` that an update leaves out, and tells whether it did.
fn keep_headless(was: &Value, live: &mut Value) -> bool {
    let address = |it: &Value| {
        let given = [&it["spec"]["clusterIP"], &it["spec"]["clusterIPs"][0]];
        let mut given = given.into_iter().filter_map(Value::as_str);
        given.find(|it| !it.is_empty()).map(str::to_owned)
    };
    let is_kept = address(was).is_some_and(|it| it == "None")
        && address(live).is_none()
        && live["spec"]["type"] != "ExternalName";
    if is_kept {
        copy("/spec/clusterIP", was, live);
        copy("/spec/clusterIPs", was, live);
    }
    is_kept
}

/// The object as the API server stores it, without the status, which no apply writes.
fn stored(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.remove("status");
    }
    Workload::new(&object).map_or(object, Workload::into_object)
}

/// Says how `live`, which the cluster holds after the apply, differs from both manifests.
fn compare(old: &Shipped<'_>, new: &Shipped<'_>, live: Value, why: Miss) -> Landing {
    let [mut was, mut wanted, mut live] =
        [old.manifest.0.clone(), new.manifest.0.clone(), live].map(stored);
    // The autoscaler holds the number of replicas that the agent does not send.
    if new.autoscaler.is_some()
        && new.strategy == UpdateStrategy::ServerSideApply
        && new.sent().0["spec"]["replicas"].is_null()
    {
        for object in [&mut was, &mut wanted, &mut live] {
            copy("/spec/replicas", &Value::Null, object);
        }
    }
    let layout = Layout::of(new.manifest);
    let [before, asked, after] = [&was, &wanted, &live].map(|it| layout.leaves(it));
    let paths: BTreeSet<&String> = before.keys().chain(asked.keys()).collect();
    let wrong = paths
        .into_iter()
        .filter(|it| asked.get(*it) != after.get(*it));
    let (missed, mut lost): (Vec<_>, Vec<_>) =
        wrong.partition(|it| after.get(*it) == before.get(*it));
    lost.retain(|it| before.get(*it).is_some_and(|value| **value != ""));

    let is_image = |path: &&&String| path.contains("ontainers[") && path.ends_with("].image");
    let refusal = match lost.iter().find(is_image) {
        Some(image) => Some(Refusal::Required(image.to_string())),
        None if was == live => None,
        None => immutable::changed(Manifest(&was), Manifest(&live), new.strategy)
            .map(Refusal::Immutable),
    };
    if let Some(refusal) = refusal {
        return Outcome::Refused(refusal).into();
    }
    let replicas = |object: &Value| object["spec"]["replicas"].as_i64();
    let fields = layout.names(missed.into_iter());
    Landing {
        missed: (!fields.is_empty()).then_some(Missed { fields, why }),
        lost: layout.names(lost.into_iter()),
        deletes_claims: deletes_claims(Manifest(&live), "whenScaled")
            && replicas(&live) < replicas(&was),
        ..change(&was, &live).into()
    }
}

fn change(was: &Value, live: &Value) -> Outcome {
    if was == live {
        return Outcome::LeftAlone;
    }
    let Some((old, new)) = Workload::new(was).zip(Workload::new(live)) else {
        return Outcome::Updated { starts_pods: true };
    };
    let differs = |key: &str| old.spec()[key] != new.spec()[key];
    // A Job that is let go starts as a new one does.
    if new.kind == WorkloadKind::Job && differs("suspend") {
        return Outcome::Created;
    }
    let partition =
        |it: &Workload| it.spec()["updateStrategy"]["rollingUpdate"]["partition"].as_i64();
    let starts_pods = differs("template")
        || differs("paused")
        || new.replicas() > old.replicas()
        || partition(&new) < partition(&old);
    Outcome::Updated { starts_pods }
}

/// Makes the field of `to` what it is in `from`, which may lack it.
fn copy(pointer: &str, from: &Value, to: &mut Value) {
    let Some((parent, key)) = pointer.rsplit_once('/') else {
        return;
    };
    if let Some(Value::Object(fields)) = to.pointer_mut(parent) {
        match from.pointer(pointer) {
            Some(value) => fields.insert(key.replace("~1", "/"), value.clone()),
            None => fields.remove(&key.replace("~1", "/")),
        };
    }
}

/// The object after a write by the Update strategy.
fn updated(old: &Shipped<'_>, new: &Shipped<'_>) -> Value {
    const DEFAULT_CLASS: &str =
        "/metadata/annotations/storageclass.kubernetes.io~1is-default-class";
    let (was, wanted) = (old.manifest.0, new.manifest.0);
    let kind = (new.manifest.group(), new.manifest.kind());
    let mut live = match kind {
        ("", "Namespace" | "Pod" | "ServiceAccount") => was.clone(),
        _ => wanted.clone(),
    };
    copy("/metadata", wanted, &mut live);
    for map in ["labels", "annotations"] {
        if let (Some(kept), Some(Value::Object(metadata))) =
            (was["metadata"].get(map), live.get_mut("metadata"))
        {
            let merged = metadata.entry(map).or_insert(Value::Null);
            Layout::of(new.manifest).keep(map, merged, kept);
        }
    }
    let unwritten = match kind {
        ("", "ConfigMap" | "Secret") => Some("/immutable"),
        ("rbac.authorization.k8s.io", "ClusterRole") => {
            wanted.get("aggregationRule").map(|_| "/rules")
        }
        ("storage.k8s.io", "StorageClass") => was.pointer(DEFAULT_CLASS).map(|_| DEFAULT_CLASS),
        _ => None,
    };
    for pointer in unwritten.into_iter().chain(["/metadata/finalizers"]) {
        copy(pointer, was, &mut live);
    }
    live
}

/// The API server tells an update from an apply, even under one manager's name.
fn has_other_manager(old: &Shipped<'_>, new: &Shipped<'_>) -> bool {
    match old.strategy {
        UpdateStrategy::Update | UpdateStrategy::CreateOnly => true,
        UpdateStrategy::ServerSideApply => old.manager() != new.manager(),
        // The manifest does not say who wrote the object, or what it holds.
        UpdateStrategy::ReadOnly => false,
    }
}

/// The fields of the earlier manager to which `sent` gives another value.
fn conflicts(old: &Shipped<'_>, sent: &Value) -> Vec<String> {
    let layout = Layout::of(old.manifest);
    let owned = match old.strategy {
        UpdateStrategy::ServerSideApply => old.manifest.0.clone(),
        // Whoever creates or updates an object also owns its defaults.
        _ => stored(with_defaults(old.manifest)),
    };
    let (owned, sent) = (layout.leaves(&owned), layout.leaves(sent));
    // Nobody owns these, since they are not stored as they are sent.
    let is_stored = |path: &str| path != "apiVersion" && !path.starts_with("stringData");
    let differing = sent.iter().filter(|(path, value)| {
        is_stored(path) && owned.get(*path).is_some_and(|own| own != *value)
    });
    layout.names(differing.map(|(path, _)| path))
}
