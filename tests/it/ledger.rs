//! Whatever a merge changes is Unknown, until a model claims it or it is shown to reach no cluster.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::support::stand_in::{Answer, StandIn};
use crate::support::{Folder, Objects, Run, diff, items, mwrs, text};

/// Where a change of an example may write nothing to any target, as a kind and the start of a path.
/// This list is kept apart from the models' own claims, so that a claim which is too wide fails.
const MAY_PASS: &[(&str, &str)] = &[
    // These pace the next rollout, and the examples have none pending.
    (
        "ManifestWorkReplicaSet",
        "/spec/placementRefs/0/rolloutStrategy",
    ),
    ("ClusterManagementAddOn", "/spec/installStrategy/placements"),
    ("ClusterResourcePlacement", "/spec/strategy"),
    ("ClusterResourcePlacementDisruptionBudget", ""),
    ("ApplicationSet", "/metadata/annotations"),
    // The API server rejects this, which is an error.
    ("PlacementBinding", "/subjects/0/apiGroup"),
    // These can leave the same clusters selected.
    ("Placement", "/spec"),
    ("PlacementDecision", ""),
    ("ManagedCluster", "/metadata/labels"),
    ("ManagedClusterSet", "/spec/clusterSelector"),
    ("ManagedClusterSetBinding", "/spec/clusterSet"),
    ("MultiClusterService", "/spec/providerClusters"),
    ("MultiClusterService", "/spec/consumerClusters"),
    ("MultiClusterService", "/metadata"),
    ("cluster.karmada.io/v1alpha1", ""),
    // These make Gardener's controller stop, which is for `--fail-on stuck`, or are its own records.
    ("machine.sapcloud.io/v1alpha1", "/spec/selector"),
    ("machine.sapcloud.io/v1alpha1", "/spec/strategy"),
    (
        "machine.sapcloud.io/v1alpha1",
        "/spec/template/metadata/labels",
    ),
    (
        "machine.sapcloud.io/v1alpha1",
        "/spec/template/spec/class/kind",
    ),
    ("machine.sapcloud.io/v1alpha1", "/metadata"),
    ("Node", ""),
];

/// No project acts on this label or annotation, though some copy it.
const NOTE: &str = "example.com/owner";

fn merge(base: &Objects, previous: &Objects, new: &Objects, flags: &str) -> Run {
    let folder = Folder::new();
    let previous = folder.write("previous.json", previous.json());
    diff(
        base,
        new,
        &format!("--previous {previous} --fail-on changes {flags}"),
    )
}

fn pointers(value: &Value, at: String, found: &mut Vec<String>) {
    match value {
        Value::Object(fields) if !fields.is_empty() => {
            for (key, child) in fields {
                pointers(child, format!("{at}/{}", key.replace('/', "~1")), found);
            }
        }
        Value::Array(all) if !all.is_empty() => {
            (all.iter().enumerate())
                .for_each(|(index, it)| pointers(it, format!("{at}/{index}"), found));
        }
        _ => found.push(at),
    }
}

/// Each way to change one object: a pointer to a value, and the object afterwards.
fn mutations(manifest: &Value) -> Vec<(String, Option<Value>)> {
    let mut all = Vec::new();
    pointers(manifest, String::new(), &mut all);
    all.retain(|it| {
        ![
            "/apiVersion",
            "/kind",
            "/metadata/name",
            "/metadata/namespace",
        ]
        .contains(&&**it)
    });
    let changed = |pointer: String| {
        let mut object = manifest.clone();
        let value = object.pointer_mut(&pointer).unwrap();
        *value = match &*value {
            Value::Bool(flag) => json!(!flag),
            Value::Number(number) => json!(number.as_i64().unwrap() + 1),
            Value::String(old) => json!(format!("{old}x")),
            _ => json!({"x": "y"}),
        };
        (pointer, Some(object))
    };
    let mut all = Vec::from_iter(all.into_iter().map(changed));
    let group = text(&manifest["apiVersion"]).split('/').next().unwrap();
    let added = [
        ("labels", NOTE),
        ("annotations", NOTE),
        ("annotations", &format!("{group}/new")),
    ];
    for (map, key) in added {
        let mut object = manifest.clone();
        object["metadata"][map][key] = "x".into();
        all.push((format!("/metadata/{map}/{key}"), Some(object)));
    }
    all.push((String::new(), None));
    all
}

fn assert_nothing_passes_unclaimed(base: &Objects) {
    let manifests = base.clone().manifests().0;
    // Each kind is as likely as any other, however many objects it has.
    let mut kinds = Vec::from_iter(manifests.iter().map(|it| it["kind"].clone()));
    kinds.dedup();
    let merges = select(kinds).prop_flat_map(move |kind| {
        let own = Vec::from_iter(manifests.iter().filter(|it| it["kind"] == kind).cloned());
        select(own).prop_flat_map(|old| (Just(old.clone()), select(mutations(&old))))
    });
    let config = ProptestConfig {
        cases: 60,
        rng_seed: RngSeed::Fixed(21),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    };
    proptest!(config, |((old, (pointer, new)) in merges)| {
        let run = merge(base, &Objects(vec![old.clone()]), &Objects(Vec::from_iter(new)), "-o json");
        if run.code == Some(0) {
            let report = run.json();
            let fields = items(&report["ledger"][0]["fields"]);
            prop_assert!(!fields.is_empty(), "the ledger lacks the change");
            prop_assert!(fields.iter().all(|field| field["result"] != "unknown"));
            let allows = |(kind, path): &(&str, &str)| {
                (old["kind"] == *kind || old["apiVersion"] == *kind) && pointer.starts_with(path)
            };
            prop_assert!(pointer.ends_with(NOTE) || MAY_PASS.iter().any(allows));
        }
    });
}

#[test]
fn no_change_of_an_ocm_object_passes_unclaimed() {
    assert_nothing_passes_unclaimed(&Objects::example("ocm/hub"));
    assert_nothing_passes_unclaimed(&Objects::example("ocm/consumers/hub"));
}

#[test]
fn no_change_of_an_add_on_passes_unclaimed() {
    assert_nothing_passes_unclaimed(&Objects::example("add-ons/hub"));
}

#[test]
fn no_change_of_a_fleet_object_passes_unclaimed() {
    assert_nothing_passes_unclaimed(&Objects::example("fleet/hub"));
}

#[test]
fn no_change_of_a_karmada_object_passes_unclaimed() {
    assert_nothing_passes_unclaimed(&Objects::example("karmada/hub"));
}

#[test]
fn no_change_of_a_cluster_api_object_passes_unclaimed() {
    assert_nothing_passes_unclaimed(&Objects::example("cluster-api/hub"));
}

#[test]
fn no_change_of_a_gardener_object_passes_unclaimed() {
    let base = Objects::example("gardener/hub").and(Objects::example("gardener/nodes"));
    assert_nothing_passes_unclaimed(&base);
}

fn object(api_version: &str, kind: &str, name: &str, spec: Value) -> Objects {
    let metadata = json!({"name": name, "namespace": "shop"});
    Objects(vec![
        json!({"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec}),
    ])
}

fn hub() -> Objects {
    Objects::example("ocm/hub")
}

/// The same object before and after an edit.
fn versions(api_version: &str, kind: &str, name: &str) -> [Objects; 2] {
    [1, 2].map(|size| object(api_version, kind, name, json!({"size": size})))
}

#[test]
fn a_kind_that_nobody_has_heard_of_is_a_gap_in_any_supported_projects_group() {
    for (group, code) in [
        ("new.open-cluster-management.io", 1),
        ("networking.kubernetes-fleet.io", 1),
        ("config.karmada.io", 1),
        ("bootstrap.cluster.x-k8s.io", 1),
        ("core.gardener.cloud", 1),
        ("machine.sapcloud.io", 1),
        ("multicluster.x-k8s.io", 0),
        ("example.com", 0),
    ] {
        let [old, new] = versions(&format!("{group}/v1"), "Widget", "x");
        let none = Objects::default();
        for (previous, new) in [(&old, &new), (&old, &none), (&none, &new)] {
            merge(&hub(), previous, new, "").exits(code);
        }
        merge(&hub(), &old, &old, "").exits(0);
    }
}

#[test]
fn a_waiver_for_one_kind_leaves_the_others() {
    let group = "operator.open-cluster-management.io/v1";
    let [first, second] =
        ["MultiClusterHub", "Klusterlet"].map(|kind| object(group, kind, "x", json!({})));
    let (none, both) = (Objects::default(), first.clone().and(second));
    merge(&hub(), &none, &first, "--waive not-judged=multiclusterhub").exits(0);
    merge(&hub(), &none, &both, "--waive not-judged=MultiClusterHub")
        .exits(1)
        .prints("Klusterlet shop/x");
    merge(
        &hub(),
        &none,
        &both,
        "--waive not-judged=MultiClusterHub,not-judged=Klusterlet",
    )
    .exits(0);
    merge(&hub(), &none, &both, "--waive not-judged=").exits(2);
}

#[test]
fn gaps_with_one_reason_are_said_once() {
    let hubs = (0..50).map(|n| {
        object(
            "operator.open-cluster-management.io/v1",
            "MultiClusterHub",
            &format!("p{n}"),
            json!({}),
        )
    });
    let all = hubs.fold(Objects::default(), Objects::and);
    let run = merge(
        &hub(),
        &all,
        &Objects::default(),
        "--fail-on deletes,prunes -o markdown",
    )
    .exits(1);
    assert_eq!(
        run.stdout.matches("is not modelled").count(),
        1,
        "{}",
        run.stdout
    );
    assert!(run.stdout.lines().count() < 25, "{}", run.stdout);
}

#[test]
fn an_edit_of_one_of_two_namesakes_is_seen() {
    let [old, new] = versions(
        "operator.open-cluster-management.io/v1",
        "MultiClusterHub",
        "x",
    );
    let other = old.clone().set("MultiClusterHub", "spec/size", 9);
    merge(
        &hub(),
        &old.clone().and(other.clone()),
        &new.and(other.clone()),
        "",
    )
    .exits(1);
    merge(&hub(), &old.clone().and(other.clone()), &other.and(old), "").exits(0);
}

fn policy(template: &str) -> Objects {
    let spec = json!({"policy-templates": [{"objectDefinition": {"spec": {"text": template}}}]});
    object(
        "policy.open-cluster-management.io/v1",
        "Policy",
        "reader",
        spec,
    )
}

#[test]
fn what_a_hub_template_reads_is_followed_from_files_a_snapshot_and_a_hub() {
    for (template, kind, code) in [
        (r#"{{hub fromConfigMap "" "x" "key" hub}}"#, "ConfigMap", 1),
        (
            r#"{{hub fromSecret .PolicyMetadata.namespace "x" "key" hub}}"#,
            "Secret",
            1,
        ),
        (
            r#"{{hub copyConfigMapData "" (printf "%s-a" .ManagedClusterName) hub}}"#,
            "ConfigMap",
            1,
        ),
        (
            r#"{{hub (lookup "v1" "ConfigMap" "shop" "x").data hub}}"#,
            "ConfigMap",
            1,
        ),
        (
            r#"{{hub fromConfigMap "" "other" "x" hub}}"#,
            "ConfigMap",
            0,
        ),
        (r#"{{hub fromSecret "" "x" "key" hub}}"#, "ConfigMap", 0),
        // Without `hub`, the template is resolved on the managed cluster.
        (r#"{{ fromConfigMap "shop" "x" "key" }}"#, "ConfigMap", 0),
    ] {
        let binding = Objects::example("ocm/consumers/hub")
            .only("PlacementBinding")
            .set("PlacementBinding", "placementRef/name", "fleet")
            .set("PlacementBinding", "subjects/0/name", "reader");
        let (base, [old, new]) = (
            hub().and(policy(template)).and(binding),
            versions("v1", kind, "x"),
        );
        merge(&base, &old, &new, "").exits(code);
        let folder = Folder::new();
        let snapshot = folder.write("snapshot.yaml", base.run("snapshot").exits(0).stdout);
        let files = folder.write("new.json", new.json());
        mwrs(&format!(
            "diff --base {snapshot} -f {files} --fail-on changes"
        ))
        .exits(code);
        let server = StandIn::new(base, |_, page| Answer::Body(page));
        server
            .run(&format!("diff -f {files} --fail-on changes"))
            .exits(code);
    }
}

#[test]
fn a_cluster_label_is_a_gap_only_where_something_unmodelled_reads_it() {
    let reader = |key: &str| {
        policy(&format!(
            "{{{{hub index .ManagedClusterLabels {key:?} hub}}}}"
        ))
    };
    let old = Objects(hub().only("ManagedCluster").manifests().0[..1].to_vec());
    let new = old
        .clone()
        .set("ManagedCluster", "metadata/labels/rack", "a");
    for (key, code) in [("rack", 1), ("floor", 0)] {
        merge(&hub().and(reader(key)), &old, &new, "").exits(code);
    }
}

#[test]
fn karmadas_bindings_are_listed_on_a_hub() {
    let resource =
        json!({"apiVersion": "apps/v1", "kind": "Deployment", "namespace": "shop", "name": "x"});
    let binding = object(
        "work.karmada.io/v1alpha2",
        "ResourceBinding",
        "x-deployment",
        json!({"resource": resource}),
    );
    let base = Objects::example("karmada/hub").and(
        binding.set("ResourceBinding", "metadata/uid", "1").set(
            "ResourceBinding",
            "metadata/annotations",
            json!({"clusterpropagationpolicy.karmada.io/name": "all"}),
        ),
    );
    let (server, folder) = (
        StandIn::new(base, |_, page| Answer::Body(page)),
        Folder::new(),
    );
    for (name, code) in [("x", 1), ("y", 0)] {
        let files = folder.write(
            "new.json",
            object("apps/v1", "Deployment", name, json!({})).json(),
        );
        server
            .run(&format!("diff -f {files} --fail-on changes"))
            .exits(code);
    }
}

#[test]
fn a_kustomization_is_a_gap_only_if_it_or_what_it_transforms_changes() {
    let [old, new] = versions("v1", "ConfigMap", "x").map(|it| it.json());
    let rollout = hub().only("ManifestWorkReplicaSet").manifests().json();
    let patched = "resources: [a.json]\npatches: [{path: patch.yaml, target: {kind: ConfigMap}}]\n";
    for (kustomization, file, content, code) in [
        ("resources: [a.json]\n", "a.json", new.as_str(), 0),
        (
            "resources: [a.json]\n",
            "kustomization.yaml",
            "resources: []\n",
            1,
        ),
        ("resources: [a.json]\n", "unlisted.json", &rollout, 1),
        (patched, "a.json", &old, 0),
        (patched, "a.json", &new, 1),
        (patched, "patch.yaml", "- {op: remove, path: /data}\n", 1),
    ] {
        let folder = Folder::new();
        let base = folder.write("hub.json", hub().json());
        for side in ["old", "new"] {
            folder.write(&format!("{side}/kustomization.yaml"), kustomization);
            folder.write(&format!("{side}/a.json"), &old);
            folder.write(
                &format!("{side}/patch.yaml"),
                "- {op: remove, path: /spec}\n",
            );
        }
        folder.write(&format!("new/{file}"), content);
        let [old, new] = ["old", "new"].map(|side| folder.path(side));
        mwrs(&format!(
            "diff --base {base} --previous {old} -f {new} --fail-on changes"
        ))
        .exits(code);
    }
}

#[test]
fn what_karmada_propagates_as_a_dependency_is_followed() {
    let pod = json!({"template": {"spec": {"volumes": [{"configMap": {"name": "x"}}]}}});
    let workload = object("apps/v1", "Deployment", "web", pod);
    let [old, new] = versions("v1", "ConfigMap", "x").map(|it| it.and(workload.clone()));
    for (is_on, code) in [(true, 1), (false, 0)] {
        let spec = json!({"propagateDeps": is_on, "resourceSelectors": [{"kind": "Deployment", "name": "web"}]});
        let policy = object(
            "policy.karmada.io/v1alpha1",
            "PropagationPolicy",
            "web",
            spec,
        );
        merge(&Objects::example("karmada/hub").and(policy), &old, &new, "").exits(code);
    }
}

#[test]
fn a_snapshot_keeps_what_a_channel_or_a_resource_set_names() {
    let channel = object(
        "apps.open-cluster-management.io/v1",
        "Channel",
        "c",
        json!({"secretRef": {"name": "x"}}),
    );
    let resources = json!({"resources": [{"kind": "Secret", "name": "x"}]});
    let set = object(
        "addons.cluster.x-k8s.io/v1beta2",
        "ClusterResourceSet",
        "s",
        resources,
    );
    for base in [
        hub().and(channel),
        Objects::example("cluster-api/hub").and(set),
    ] {
        let folder = Folder::new();
        let snapshot = folder.write("hub.yaml", base.run("snapshot").exits(0).stdout);
        for (name, code) in [("x", 1), ("y", 0)] {
            let files = object("v1", "Secret", name, json!({}));
            files
                .run(&format!("diff --base {snapshot} --fail-on changes"))
                .exits(code);
        }
    }
}

#[test]
fn a_patch_of_a_rollout_is_no_second_manifest() {
    let folder = Folder::new();
    let (base, rollout) = (
        folder.write("hub.json", hub().json()),
        hub().only("ManifestWorkReplicaSet").manifests(),
    );
    let patch = object(
        "work.open-cluster-management.io/v1alpha1",
        "ManifestWorkReplicaSet",
        "web",
        json!({}),
    );
    folder.write(
        "app/kustomization.yaml",
        "resources: [web.json]\npatches: [{path: ./patch.json}]\n",
    );
    folder.write("app/web.json", rollout.json());
    folder.write("app/patch.json", patch.json());
    let app = folder.path("app");
    mwrs(&format!(
        "diff --base {base} --previous {app} -f {app} --fail-on changes"
    ))
    .exits(0);
    std::fs::remove_file(base).unwrap();
    folder.write("web.json", rollout.json());
    mwrs(&format!("health -f {}", folder.path("."))).prints("must be rendered first");
}
