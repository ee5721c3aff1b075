//! Edits of selected objects and of overrides.

use serde_json::{Value, json};

use super::hub::*;
use crate::support::{Folder, Objects, Run, diff, edit, pipe};

const ALL: &str = "update a; update b; update c";
const QUIET: &str = "--fail-on changes,warnings,unknown";

fn merge(hub: &Objects, old: &Objects, new: &Objects, flags: &str) -> Run {
    let folder = Folder::new();
    let previous = folder.write("old.json", old.json());
    diff(hub, new, &format!("--previous {previous} {flags}"))
}

fn secret(password: &str) -> Objects {
    in_shop("v1", "Secret", "stringData", json!({"password": password}))
}

fn service(port: u16) -> Objects {
    let spec = json!({"type": "NodePort", "ports": [{"port": port, "nodePort": 30080}]});
    in_shop("v1", "Service", "spec", spec)
}

#[test]
fn an_edit_or_an_addition_is_a_new_snapshot() {
    let pod = |path: &str, value: Value| {
        deployment().set("Deployment", &format!("spec/template/spec/{path}"), value)
    };
    for change in [
        deployment().set("Deployment", IMAGE, "web:2"),
        deployment().set("Deployment", "spec/replicas", 0),
        deployment().set("Deployment", "metadata/annotations/owner", "me"),
        pod("containers/0/env", Value::Null),
        pod("automountServiceAccountToken", json!(false)),
        config().set("ConfigMap", "data/b", Value::Null),
        config().set("ConfigMap", "metadata/name", "other"),
        secret("hunter3"),
        service(81),
    ] {
        let run = diff(&settled(), &change, "-o json --fail-on deletes,warnings").exits(0);
        assert_eq!(waves(&run), ALL, "{change:?}");
    }
}

#[test]
fn what_fleet_has_or_does_not_keep_is_quiet() {
    for change in [
        deployment(),
        deployment().set("Deployment", "status/replicas", 7),
        deployment().set("Deployment", "spec/paused", false),
        config().set("ConfigMap", "metadata/namespace", "blog"),
        config().set("ConfigMap", "metadata/name", "kube-root-ca.crt"),
        in_shop("coordination.k8s.io/v1", "Lease", "spec", json!({})),
        secret("hunter2"),
        service(80),
    ] {
        diff(&settled(), &change, QUIET).exits(0);
    }
}

#[test]
fn previous_manifests_tell_what_is_dropped_and_what_is_drift() {
    let scaled = deployment().set("Deployment", "spec/replicas", 5);
    merge(&settled(), &scaled, &scaled, QUIET).exits(0);
    let hub = settled().set(SNAPSHOT, "spec/selectedResources/1/spec/replicas", 5);
    diff(&hub, &deployment(), QUIET)
        .exits(1)
        .prints("leave out spec.replicas");
    merge(&hub, &deployment(), &deployment(), QUIET).exits(0);
    assert_eq!(waves(&merge(&hub, &scaled, &deployment(), "-o json")), ALL);
}

#[test]
fn what_is_no_longer_selected_is_pruned() {
    let (hub, gate) = (settled(), "--fail-on prunes");
    merge(&hub, &config().and(deployment()), &deployment(), gate)
        .exits(1)
        .prints("ConfigMap shop/web is removed");
    let scope = "spec/resourceSelectors/0/selectionScope";
    diff(&hub, &edit(&hub, PLACEMENT, scope, "NamespaceOnly"), gate)
        .exits(1)
        .prints("Deployment shop/web is removed");
}

#[test]
fn a_namespace_is_selected_by_its_labels() {
    let selector = json!({"group": "", "version": "v1", "kind": "Namespace", "labelSelector": {"matchLabels": {"fleet": "yes"}}});
    let hub = settled()
        .set(PLACEMENT, "spec/resourceSelectors/0", selector)
        .set(
            SNAPSHOT,
            "spec/selectedResources/0/metadata/labels/fleet",
            "yes",
        );
    let namespace = |name: &str, label: &str| {
        one(
            json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "labels": {"fleet": label}}}),
        )
    };
    diff(&hub, &namespace("blog", "no"), QUIET).exits(0);
    assert_eq!(
        waves(&diff(&hub, &namespace("blog", "yes"), "-o json")),
        ALL
    );
    assert_eq!(waves(&diff(&hub, &service(81), "-o json")), ALL);
    diff(&hub, &namespace("shop", "no"), "--fail-on prunes")
        .exits(1)
        .prints("Secret shop/web is removed");
}

#[test]
fn a_secret_compares_with_a_saved_snapshot_and_is_never_shown() {
    let (folder, saved) = (Folder::new(), settled().run("snapshot").exits(0).stdout);
    assert!(!saved.contains("unsalted"));
    let line = format!(
        "diff --base {} -f - {QUIET}",
        folder.write("hub.yaml", &saved)
    );
    pipe(&line, secret("hunter2").json()).exits(0);
    let changed = pipe(&line, secret("hunter3").json())
        .exits(1)
        .prints("data.password");
    let plain = diff(&settled(), &secret("hunter3"), "-o json");
    for printed in [&changed.stdout, &plain.stdout] {
        assert!(!printed.contains("sha256"), "{printed}");
    }
    for printed in [saved, changed.stdout, plain.stdout] {
        assert!(
            !printed.contains("hunter") && !printed.contains("aHVudGVy"),
            "{printed}"
        );
    }
}

#[test]
fn what_the_base_cannot_show_is_a_gap() {
    let names = selected().0.into_iter().map(|it| {
        json!({"apiVersion": it["apiVersion"], "kind": it["kind"], "metadata": it["metadata"]})
    });
    let only_names = settled().set(SNAPSHOT, "spec/selectedResources", Vec::from_iter(names));
    diff(&only_names, &deployment(), "--fail-on deletes")
        .exits(1)
        .prints("does not show the content of");
    let homeless = deployment().set("Deployment", "metadata/namespace", Value::Null);
    diff(&settled(), &homeless, "--fail-on deletes")
        .exits(1)
        .prints("-n");
    diff(&settled(), &homeless, &format!("-n shop {QUIET}")).exits(0);
    for flags in ["--controller ocm", "-l team=blog"] {
        diff(
            &settled(),
            &service(81),
            &format!("{flags} --fail-on changes"),
        )
        .exits(1);
    }
}

#[test]
fn an_override_outdates_the_clusters_that_it_applies_to_before_or_after() {
    let stored = override_for("b", 2);
    let listed = json!([{"name": "web-0", "namespace": "shop"}]);
    let hub = settled().and(snapshot_of(&stored)).and(stored.clone()).set(
        "ClusterResourceBinding/web-b",
        "spec/resourceOverrideSnapshots",
        listed,
    );
    let after =
        |change: &Objects| waves(&diff(&hub, change, "-o json --fail-on warnings").exits(0));
    assert_eq!(after(&stored), "");
    assert_eq!(after(&override_for("b", 3)), "update b");
    assert_eq!(after(&override_for("c", 2)), "update b; update c");
    assert_eq!(
        after(&edit(&hub, "MemberCluster/a", "metadata/labels/site", "b")),
        "update a"
    );
    let removal = merge(
        &hub,
        &stored.clone().and(config()),
        &config(),
        "-o json --fail-on warnings",
    );
    assert_eq!(waves(&removal.exits(0)), "update b");
    assert_eq!(waves(&diff(&settled(), &stored, "-o json")), "update b");
}

#[test]
fn a_stored_toleration_can_only_be_added_to() {
    let path = "spec/policy/tolerations";
    let hub = settled().set(
        PLACEMENT,
        path,
        json!([{"key": "gpu", "operator": "Equal"}]),
    );
    let with = |tolerations| {
        diff(
            &hub,
            &edit(&hub, PLACEMENT, path, tolerations),
            "--fail-on errors",
        )
    };
    with(json!([{"key": "arm"}, {"key": "gpu"}])).exits(0);
    with(json!([{"key": "gpu", "operator": "Exists"}]))
        .exits(1)
        .prints("update-refused");
    with(Value::Null).exits(1).prints("update-refused");
}

#[test]
fn without_its_snapshot_no_removal_passes() {
    let by_name = settled().without(SNAPSHOT);
    let by_labels = (by_name.clone()).set(PLACEMENT, "spec/resourceSelectors/0/name", Value::Null);
    for hub in [by_name, by_labels] {
        merge(
            &hub,
            &config().and(deployment()),
            &deployment(),
            "--fail-on prunes",
        )
        .exits(1);
    }
}

#[test]
fn an_override_that_deletes_is_a_removal() {
    let rule = json!({"overrideType": "Delete", "clusterSelector": {"clusterSelectorTerms": [{"labelSelector": {"matchLabels": {"site": "b"}}}]}});
    let deleting = override_for("b", 2).set(
        "ResourceOverride",
        "spec/policy/overrideRules/0",
        rule.clone(),
    );
    let gate = "--fail-on prunes";
    diff(&settled(), &override_for("b", 2), gate).exits(0);
    let with_edit = deleting
        .clone()
        .and(deployment().set("Deployment", IMAGE, "web:2"));
    for change in [&deleting, &with_edit] {
        diff(&settled(), change, gate)
            .exits(1)
            .prints("an override deletes it from b");
    }
    diff(&settled(), &with_edit, "--max-blast 1").exits(1);
    diff(&ended("True"), &deleting, gate).exits(1);

    let namespace = json!({"group": "", "version": "v1", "kind": "Namespace", "name": "shop"});
    let whole = one(json!({
        "apiVersion": API, "kind": "ClusterResourceOverride", "metadata": {"name": "o"},
        "spec": {"clusterResourceSelectors": [namespace], "policy": {"overrideRules": [rule]}},
    }));
    diff(&settled(), &whole, gate)
        .exits(1)
        .prints("with everything in it");

    let path = "spec/overrideSpec/policy/overrideRules/0/overrideType";
    let stored = snapshot_of(&deleting).set("ResourceOverrideSnapshot", path, "Delete");
    let listed = json!([{"name": "web-0", "namespace": "shop"}]);
    let hub = settled().and(stored).set(
        "ClusterResourceBinding/web-b",
        "spec/resourceOverrideSnapshots",
        listed,
    );
    diff(&hub, &config().set("ConfigMap", "data/a", "3"), gate).exits(0);
    diff(
        &hub,
        &edit(&hub, "MemberCluster/a", "metadata/labels/site", "b"),
        gate,
    )
    .exits(1)
    .prints("an override deletes it from a");
}

fn holding(object: &Objects) -> Objects {
    let namespace = selected().only("Namespace");
    settled()
        .without(SNAPSHOT)
        .and(snapshot(1, true, namespace.and(object.clone())))
}

#[test]
fn what_no_applier_would_keep_is_dropped() {
    let rbac = "rbac.authorization.k8s.io/v1";
    let role = in_shop(
        rbac,
        "Role",
        "rules",
        json!([{"verbs": ["get"], "resourceNames": ["a"]}]),
    );
    let ingress = json!({"podSelector": {}, "ingress": [{"from": [{"podSelector": {}}]}]});
    let policy = in_shop("networking.k8s.io/v1", "NetworkPolicy", "spec", ingress);
    let pull = "spec/template/spec/containers/0/imagePullPolicy";
    for (held, kind, path) in [
        (
            config().set("ConfigMap", "immutable", false),
            "ConfigMap",
            "data",
        ),
        (secret("hunter2"), "Secret", "stringData"),
        (role, "Role", "rules/0/resourceNames"),
        (policy, "NetworkPolicy", "spec/ingress/0/from"),
        (
            deployment().set("Deployment", pull, "Never"),
            "Deployment",
            pull,
        ),
    ] {
        let hub = holding(&held);
        let run = diff(&hub, &held.set(kind, path, Value::Null), "-o json");
        assert_eq!(waves(&run), ALL, "{kind}");
    }
    let written = in_shop(
        rbac,
        "RoleBinding",
        "subjects",
        json!([{"kind": "User", "name": "me"}]),
    );
    let held = (written.clone()).set(
        "RoleBinding",
        "subjects/0/apiGroup",
        "rbac.authorization.k8s.io",
    );
    diff(&holding(&held), &written, QUIET).exits(0);
}

#[test]
fn what_is_taken_to_stay_is_named() {
    let spec =
        json!({"selector": {"app": "web", "v": "1"}, "ports": [{"port": 80, "targetPort": 8080}]});
    let service = in_shop("v1", "Service", "spec", spec);
    let pull = "spec/template/spec/containers/0/imagePullPolicy";
    let always = deployment().set("Deployment", pull, "Always");
    for (held, kind, path, field) in [
        (&service, "Service", "spec/selector/v", "spec.selector.v"),
        (
            &service,
            "Service",
            "spec/ports/0/targetPort",
            "spec.ports[0].targetPort",
        ),
        (&always, "Deployment", pull, "imagePullPolicy"),
    ] {
        let (hub, new) = (holding(held), held.clone().set(kind, path, Value::Null));
        diff(&hub, &new, QUIET)
            .exits(1)
            .prints("The files leave out")
            .prints(&format!("{field} of {kind} shop/web"));
        assert_eq!(waves(&merge(&hub, held, &new, "-o json")), ALL);
    }
    let defaulted = diff(&settled(), &deployment(), "").stdout;
    assert!(!defaulted.contains("leave out"), "{defaulted}");
}

#[test]
fn a_daemon_set_has_its_own_defaults() {
    let with = |settings: Value| {
        let spec = json!({"updateStrategy": {"rollingUpdate": settings}});
        in_shop("apps/v1", "DaemonSet", "spec", spec)
    };
    for (most, exit) in [(json!("25%"), 1), (json!(1), 0)] {
        let old = with(json!({"maxUnavailable": most, "maxSurge": 0}));
        merge(&holding(&old), &old, &with(json!({})), "--fail-on changes").exits(exit);
    }
}

#[test]
fn a_namespaced_kind_that_looks_cluster_scoped_is_not_ignored() {
    let kind = "ClusterDeployment";
    let sized = |size: u8| in_shop("example.com/v1", kind, "spec", json!({"size": size}));
    let change = sized(2).set(kind, "metadata/namespace", Value::Null);
    diff(&holding(&sized(1)), &change, "-n shop --fail-on changes")
        .exits(1)
        .prints("its kind has one on the hub");
}

#[test]
fn an_update_from_a_snapshot_that_the_base_lacks_is_not_judged() {
    let hub = settled().set(BINDING, "spec/resourceSnapshotName", "web-0-snapshot");
    let change = deployment().set("Deployment", IMAGE, "web:2");
    diff(&hub, &change, "--fail-on prunes")
        .exits(1)
        .prints("has the resource snapshot web-0-snapshot");
    let whole = hub.and(snapshot(0, false, selected()));
    diff(&whole, &change, "--fail-on prunes").exits(0);
}

#[test]
fn a_merge_whose_run_ends_unknown_is_not_judged() {
    let noticed =
        "metadata/annotations/kubernetes-fleet.io~next-resource-snapshot-candidate-detection-time";
    let grown = edit(&settled(), PLACEMENT, "spec/policy/numberOfClusters", 4);
    diff(&settled(), &grown, "--fail-on stuck").exits(0);
    let due = settled().set(SNAPSHOT, noticed, crate::support::NOW);
    diff(&due, &grown, "--fail-on stuck")
        .exits(1)
        .prints("only its first waves are known");
}

#[test]
fn an_override_is_not_judged_without_the_resource_snapshots() {
    for hub in [settled(), ended("True")] {
        diff(
            &hub.without(SNAPSHOT),
            &override_for("a", 5),
            "--fail-on prunes",
        )
        .exits(1)
        .prints("input-incomplete");
    }
}
