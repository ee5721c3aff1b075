//! Wraps an application's manifests in a ManifestWorkReplicaSet. `fix` then adds what its rules know.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::k8s::LabelSelector;
use crate::k8s::apply::drop_nulls;
use crate::k8s::builtin::{self, KindScope};
use crate::k8s::workload::Workload;
use crate::projects::ocm::api::manifest::{Identifier, Manifest};
use crate::projects::ocm::work::repair;
use crate::words;

/// Helm runs these hooks at moments that a rollout does not have.
const LEFT_OUT_HOOKS: [&str; 3] = ["test", "delete", "rollback"];
const SET_BY_SERVER: [&str; 7] = [
    "creationTimestamp",
    "generation",
    "managedFields",
    "ownerReferences",
    "resourceVersion",
    "selfLink",
    "uid",
];

/// A comment goes above each line that starts so, at this depth.
const COMMENTS: &[(&str, &str)] = &[
    (
        "  clusterSet:",
        "The Placement sees only the clusters of a set that is bound to its namespace.",
    ),
    (
        "  tolerations:",
        "Without these, a cluster that goes offline leaves the Placement and loses the application.",
    ),
    (
        "  decisionStrategy:",
        "The canaries. A release goes no further until all of them are healthy.",
    ),
    (
        "    deleteOption:",
        "These stay on a cluster that leaves, because deleting them would delete data.",
    ),
    (
        "    manifestConfigs:",
        "A cluster succeeds once its Progressing rules are false, and fails if a Degraded rule is true.",
    ),
    (
        "      updateStrategy:",
        "The default strategy would fail on this object, or undo what the cluster has set.",
    ),
    (
        "        maxConcurrency:",
        "This many clusters get a release at a time. `mwrs simulate --suggest` compares others.",
    ),
    (
        "        minSuccessTime:",
        "A healthy cluster is watched this long before the next one starts.",
    ),
    (
        "        progressDeadline:",
        "A cluster that is not healthy by then counts as failed, and the rollout stops.",
    ),
];

pub struct Options<'a> {
    pub name: &'a str,
    pub namespace: Option<&'a str>,
    pub select: Option<&'a LabelSelector>,
    pub canary: Option<&'a LabelSelector>,
    pub set: &'a str,
}

pub struct Wrapped {
    pub objects: [Value; 3],
    /// A sentence for each thing that was changed or left out.
    pub notes: Vec<String>,
}

pub fn title(manifest: &Value) -> String {
    format!(
        "{} {}",
        Manifest(manifest).kind(),
        Manifest(manifest).name()
    )
}

fn hook(manifest: &Value) -> Option<&str> {
    manifest["metadata"]["annotations"]["helm.sh/hook"].as_str()
}

/// Cleans each manifest, and gives the namespaced ones a namespace. Returns those that had none.
fn clean(manifests: &mut [Value], namespace: &str) -> Vec<String> {
    let definitions = manifests
        .iter()
        .filter(|it| it["kind"] == "CustomResourceDefinition");
    let scopes = Vec::from_iter(definitions.map(|it| {
        (
            it["spec"]["names"]["kind"].clone(),
            it["spec"]["scope"] == "Namespaced",
        )
    }));
    let mut homeless = Vec::new();
    for manifest in manifests {
        drop_nulls(manifest);
        let own = Manifest(manifest);
        let is_namespaced = match builtin::scope(own.group(), own.kind()) {
            Some(scope) => scope == KindScope::Namespaced,
            None => (scopes.iter().find(|(kind, _)| kind == own.kind()))
                .map_or(!own.kind().starts_with("Cluster"), |(_, it)| *it),
        };
        let lacks_one = is_namespaced && own.namespace().is_empty();
        homeless.extend(lacks_one.then(|| title(manifest)));
        if let Some(Value::Object(metadata)) = manifest.get_mut("metadata") {
            metadata.retain(|key, _| !SET_BY_SERVER.contains(&key.as_str()));
            metadata.extend(lacks_one.then(|| ("namespace".into(), namespace.into())));
        }
        manifest
            .as_object_mut()
            .map(|fields| fields.remove("status"));
    }
    homeless
}

fn identifier(manifest: &Value) -> Value {
    Identifier::of(Manifest(manifest)).written()
}

/// Each of `manifests` is an object with a kind.
pub fn wrap(options: &Options<'_>, manifests: Vec<Value>) -> Wrapped {
    let is_left_out = |it: &Value| {
        hook(it).is_some_and(|hooks| {
            hooks
                .split(',')
                .all(|hook| LEFT_OUT_HOOKS.iter().any(|it| hook.contains(it)))
        })
    };
    let (left_out, mut manifests): (Vec<_>, Vec<_>) = manifests.into_iter().partition(is_left_out);
    let named = |manifests: &[Value]| {
        BTreeSet::from_iter(
            manifests
                .iter()
                .map(|it| Manifest(it).namespace().to_owned())
                .filter(|it| !it.is_empty()),
        )
    };
    let namespace = (options.namespace.map(str::to_owned))
        .or_else(|| named(&manifests).pop_first())
        .unwrap_or("default".into());
    let homeless = clean(&mut manifests, &namespace);

    let jobs = manifests.iter_mut().filter(|it| it["kind"] == "Job");
    let expiring = Vec::from_iter(jobs.filter_map(|job| {
        job.get_mut("spec")?
            .as_object_mut()?
            .remove("ttlSecondsAfterFinished")?;
        Some(title(job))
    }));

    let mut absent = named(&manifests);
    absent.retain(|name| {
        name != "default"
            && !name.starts_with("kube-")
            && !manifests
                .iter()
                .any(|it| it["kind"] == "Namespace" && it["metadata"]["name"] == *name)
    });
    manifests.extend(
        absent.iter().map(
            |name| json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}}),
        ),
    );
    manifests
        .sort_by_key(|it| it["kind"] != "Namespace" && it["kind"] != "CustomResourceDefinition");

    let hooks = Vec::from_iter(manifests.iter().filter(|it| hook(it).is_some()).map(title));
    let given = format!("Set the namespace {namespace} on");
    let notes = [
        (
            "Left out Helm's test, delete and rollback hooks",
            left_out.iter().map(title).collect(),
        ),
        (
            "Kept these Helm hooks as plain manifests, which are applied in no order",
            hooks,
        ),
        (given.as_str(), homeless),
        (
            "Removed ttlSecondsAfterFinished, as the work agent would run the Job again and again",
            expiring,
        ),
        (
            "Added a Namespace, which is only created and never deleted",
            absent.iter().cloned().collect::<Vec<_>>(),
        ),
    ]
    .map(|(what, names)| {
        (!names.is_empty()).then(|| format!("{what}: {}.", words::list(&names, 10)))
    });
    let no_canary =
        "There is no canary group, so a release starts on any clusters. Add one with --canary.";
    let notes = notes
        .into_iter()
        .flatten()
        .chain(options.canary.is_none().then(|| no_canary.into()));

    let metadata = |name: &str| json!({"name": name, "namespace": namespace});
    let binding = json!({
        "apiVersion": "cluster.open-cluster-management.io/v1beta2", "kind": "ManagedClusterSetBinding",
        "metadata": metadata(options.set), "spec": {"clusterSet": options.set},
    });
    let tolerate = |taint| json!({"key": format!("cluster.open-cluster-management.io/{taint}"), "operator": "Exists"});
    let placement = json!({
        "apiVersion": "cluster.open-cluster-management.io/v1beta1", "kind": "Placement", "metadata": metadata(options.name),
        "spec": {
            "clusterSets": [options.set],
            "predicates": options.select.map(|it| json!([{"requiredClusterSelector": {"labelSelector": it.simplified()}}])),
            "decisionStrategy": options.canary.map(|it| json!({"groupStrategy": {"decisionGroups": [{"groupName": "canary", "groupClusterSelector": {"labelSelector": it.simplified()}}]}})),
            "tolerations": [tolerate("unreachable"), tolerate("unavailable")],
        },
    });
    let progressive = json!({
        "mandatoryDecisionGroups": options.canary.map(|_| json!([{"groupName": "canary"}])),
        "maxConcurrency": "10%", "minSuccessTime": "2m", "progressDeadline": "15m",
    });
    let replica_set = json!({
        "apiVersion": "work.open-cluster-management.io/v1alpha1", "kind": "ManifestWorkReplicaSet", "metadata": metadata(options.name),
        "spec": {
            "placementRefs": [{"name": options.name, "rolloutStrategy": {"type": "Progressive", "progressive": progressive}}],
            "manifestWorkTemplate": template(manifests, &absent),
        },
    });
    let mut objects = [binding, placement, replica_set];
    objects.iter_mut().for_each(drop_nulls);
    Wrapped {
        objects,
        notes: notes.collect(),
    }
}

fn template(manifests: Vec<Value>, added_namespaces: &BTreeSet<String>) -> Value {
    let (mut configs, mut kept) = (Vec::new(), Vec::new());
    let has_health = |it: &Value| {
        Workload::new(it).is_some() || repair::of_custom_workload(Manifest(it)).is_some()
    };
    // Without some rule no cluster ever succeeds, so one that is true at once stands in.
    let stand_in = manifests
        .last()
        .filter(|_| !manifests.iter().any(has_health));
    for value in &manifests {
        let manifest = Manifest(value);
        let strategy = match (manifest.group(), manifest.kind()) {
            ("", "Namespace") if added_namespaces.contains(manifest.name()) => Some("CreateOnly"),
            ("", "PersistentVolumeClaim") => Some("ServerSideApply"),
            _ => None,
        };
        let rules = repair::of_custom_workload(manifest)
            .or((stand_in == Some(value)).then(repair::once_applied));
        if strategy.is_some() || rules.is_some() {
            configs.push(json!({"resourceIdentifier": identifier(value), "updateStrategy": strategy.map(|it| json!({"type": it})), "conditionRules": rules}));
        }
        if [
            "Namespace",
            "PersistentVolumeClaim",
            "CustomResourceDefinition",
        ]
        .contains(&manifest.kind())
        {
            kept.push(identifier(value));
        }
    }
    json!({
        "deleteOption": (!kept.is_empty()).then(|| json!({"propagationPolicy": "SelectivelyOrphan", "selectivelyOrphans": {"orphaningRules": kept}})),
        "manifestConfigs": (!configs.is_empty()).then_some(configs),
        "workload": {"manifests": manifests},
    })
}

/// Explains each choice once. The manifests are left alone, as any line there may be a user's text.
pub fn with_comments(text: &str) -> String {
    let (mut out, mut left, mut is_in_workload) = (String::new(), COMMENTS.to_vec(), false);
    for line in text.lines() {
        let depth = line.len() - line.trim_start().len();
        is_in_workload =
            line == "    workload:" || (is_in_workload && (depth > 4 || line.is_empty()));
        let found = left
            .iter()
            .position(|(start, _)| !is_in_workload && line.starts_with(start));
        if let Some((_, comment)) = found.map(|at| left.remove(at)) {
            out += &format!("{:depth$}# {comment}\n", "");
        }
        out.extend([line, "\n"]);
    }
    out
}
