//! Every object of a merge, or of the files to check, is judged, named as a gap, or counted.

use serde_json::{Value, json};

use crate::support::Work::{Outdated, Silent, Succeeded};
use crate::support::hub::{MANIFESTS, SET, STRATEGY};
use crate::support::stand_in::{Answer, StandIn};
use crate::support::{Folder, Hub, Objects, Run, diff, edit, findings, mwrs, text};

const GATES: [&str; 8] = [
    "--fail-on changes",
    "--fail-on deletes",
    "--fail-on prunes",
    "--fail-on failed",
    "--fail-on stuck",
    "--fail-on unknown",
    "--max-wave 100",
    "--max-blast 100",
];

fn hub() -> Objects {
    Hub::new(3, &[Succeeded; 3]).build()
}

fn object(api_version: &str, kind: &str, spec: Value) -> Objects {
    let metadata = json!({"name": "x", "namespace": "shop"});
    Objects(vec![
        json!({"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec}),
    ])
}

fn unmodelled(replicas: u8) -> Objects {
    let spec = json!({"size": replicas});
    object(
        "operator.open-cluster-management.io/v1",
        "MultiClusterHub",
        spec,
    )
}

fn codes(run: &Run) -> Vec<String> {
    let report = run.json();
    let found = findings(&report).into_iter();
    found.map(|it| text(&it["code"]).to_owned()).collect()
}

fn merge(base: &Objects, previous: &Objects, new: &Objects, flags: &str) -> Run {
    let folder = Folder::new();
    let previous = folder.write("previous.json", previous.json());
    diff(base, new, &format!("--previous {previous} {flags}"))
}

#[test]
fn every_gate_fails_closed_on_a_gap_until_that_is_waived() {
    for gate in GATES {
        diff(&hub(), &unmodelled(1), gate)
            .exits(1)
            .prints("1 object was not judged.");
        diff(
            &hub(),
            &unmodelled(1),
            &format!("{gate} --waive not-judged"),
        )
        .exits(0)
        .prints("The objects that were judged change no rollout.");
    }
}

#[test]
fn a_kind_that_is_not_modelled_is_a_gap_only_if_the_merge_changes_it() {
    let gate = "--fail-on deletes";
    merge(&hub(), &unmodelled(1), &unmodelled(1), gate).exits(0);
    merge(&hub(), &unmodelled(1), &unmodelled(2), gate).exits(1);
    merge(&hub(), &unmodelled(1), &Objects::default(), gate).exits(1);
    diff(&hub().and(unmodelled(1)), &unmodelled(1), gate).exits(0);
    diff(&hub().and(unmodelled(2)), &unmodelled(1), gate).exits(1);
}

#[test]
fn a_misspelt_group_or_kind_is_named_and_another_projects_namesake_is_not() {
    let judged = |api_version, kind| {
        let files = object(api_version, kind, json!({}));
        codes(&diff(&hub(), &files, "-o json"))
    };
    for (api_version, kind) in [
        ("v1beta1", "Placement"),
        ("work.open-cluster-management.io/v1beta1", "Placement"),
        ("cluster.open-cluster-managment.io/v1beta1", "Placement"),
        ("cluster.open-cluster-management.io/v1beta1", "Placements"),
        ("cluster.k8s.io/v1beta1", "Cluster"),
    ] {
        assert_eq!(judged(api_version, kind), ["not-judged"], "{api_version}");
    }
    assert_eq!(judged("postgresql.cnpg.io/v1", "Cluster"), [""; 0]);
    assert_eq!(judged("kind.x-k8s.io/v1alpha4", "Cluster"), [""; 0]);
}

#[test]
fn other_objects_are_counted_by_kind() {
    let files = object("v1", "ConfigMap", json!({})).and(object("v1", "Service", json!({})));
    let counts = json!([{"kind": "ConfigMap", "count": 1}, {"kind": "Service", "count": 1}]);
    let report = diff(&hub(), &files, "--fail-on changes -o json").exits(0);
    assert_eq!(report.json()["passedOver"], counts);
    let repository = files.and(hub().only(SET).manifests());
    assert_eq!(repository.run("check -o json").json()["passedOver"], counts);
}

#[test]
fn an_object_that_a_fleet_placement_selects_is_not_passed_over() {
    let hub = Objects::example("fleet/hub");
    let selectors = json!([{"group": "", "version": "v1", "kind": "Namespace", "name": "shop"}]);
    let hub = hub.set(
        "ClusterResourcePlacement",
        "spec/resourceSelectors",
        selectors,
    );
    for kind in ["ConfigMap", "Service"] {
        let inside = object("v1", kind, json!({}));
        diff(&hub, &inside, "--fail-on changes").exits(1);
        let homeless = inside.clone().set(kind, "metadata/namespace", Value::Null);
        diff(&hub, &homeless, "--fail-on changes").exits(1);
        diff(&hub, &homeless, "--fail-on changes -n shop").exits(1);
        let outside = inside.set(kind, "metadata/namespace", "blog");
        diff(&hub, &outside, "--fail-on changes").exits(0);
    }
}

#[test]
fn an_edit_outside_the_scope_is_a_gap_and_an_untouched_file_there_is_none() {
    let own = hub().only(SET).manifests();
    let other = own.clone().set(SET, "metadata/namespace", "blog");
    let (both, flags) = (own.clone().and(other), "-n shop --fail-on deletes -o json");
    assert_eq!(
        codes(&merge(&hub(), &own, &both, flags).exits(1)),
        ["input-incomplete"]
    );
    merge(&hub(), &both, &both, flags).exits(0);
    diff(&hub(), &own, "-n blog").refuses("nothing in the files is in scope");
    diff(&hub(), &own, "-n blog --allow-empty --fail-on changes")
        .exits(0)
        .prints("Nothing in the files is in scope.");
}

#[test]
fn a_selector_narrows_the_rollouts() {
    let hub = hub().set(SET, "metadata/labels/team", "shop");
    assert_eq!(hub.plan("-l team=shop")["name"], "web");
    hub.run("plan -l team=blog").refuses("no rollout");
    hub.run("snapshot -l team=shop")
        .exits(2)
        .warns("unexpected argument");
}

#[test]
fn a_kustomization_with_no_kind_still_needs_rendering() {
    let folder = Folder::new();
    let base = folder.write("hub.json", hub().json());
    folder.write("app/web.json", hub().only(SET).manifests().json());
    let line = format!(
        "diff --base {base} -f {} --fail-on changes",
        folder.path("app")
    );
    mwrs(&line).exits(0);
    folder.write("app/kustomization.yaml", "resources: [web.json]\n");
    mwrs(&line).exits(1).prints("it is not rendered");
}

#[test]
fn prunes_fails_only_where_a_manifest_is_deleted() {
    let renamed = edit(&hub(), SET, &format!("{MANIFESTS}/0/metadata/name"), "new");
    diff(&hub(), &renamed, "--fail-on prunes")
        .exits(1)
        .prints("deletes 1 manifest");
    // Orphaning counts only once the works have it.
    let policy = "spec/manifestWorkTemplate/deleteOption/propagationPolicy";
    diff(
        &hub(),
        &renamed.clone().set(SET, policy, "Orphan"),
        "--fail-on prunes",
    )
    .exits(1);
    let orphaned = hub().set(
        "ManifestWork",
        "spec/deleteOption/propagationPolicy",
        "Orphan",
    );
    diff(
        &orphaned.set(SET, policy, "Orphan"),
        &renamed,
        "--fail-on prunes",
    )
    .exits(0);
    hub().run("plan --fail-on prunes").refuses("cannot apply");
}

#[test]
fn a_race_fails_the_gate_unless_it_is_waived_or_the_workloads_are_orphaned() {
    let placement = hub().only("Placement").manifests();
    let base = hub().without("Placement").without("PlacementDecision");
    diff(&base, &placement, "--fail-on deletes")
        .exits(1)
        .prints("May delete from 3 clusters");
    diff(
        &base,
        &placement,
        "--fail-on deletes --waive placement-recreated",
    )
    .exits(0);
    let orphaned = base.set(
        "ManifestWork",
        "spec/deleteOption/propagationPolicy",
        "Orphan",
    );
    diff(&orphaned, &placement, "--fail-on deletes").exits(0);
}

#[test]
fn no_wave_is_planned_from_an_object_that_would_be_refused() {
    let release = edit(&hub(), SET, &format!("{MANIFESTS}/0/data/version"), "9");
    let planned = |files: &Objects| diff(&hub(), files, "-o json").rollout();
    assert_ne!(planned(&release)["actions"], json!([]));
    let strategy = "spec/placementRefs/0/rolloutStrategy/type";
    let binding = edit(
        &hub(),
        "ManagedClusterSetBinding",
        "spec/clusterSet",
        "other",
    );
    for files in [
        release.clone().set(SET, strategy, "all"),
        release.and(binding),
    ] {
        let rollout = planned(&files);
        assert_eq!(rollout["phase"], "Unknown");
        assert_eq!([&rollout["actions"], &rollout["waves"]], [&json!([]); 2]);
    }
}

#[test]
fn a_blast_radius_that_rests_on_an_assumed_release_says_so() {
    let hub = Hub::new(3, &[]).progressive(json!({"maxConcurrency": 1}));
    let (base, new) = (hub.build().without(SET), hub.build().only(SET).manifests());
    let caveat = "on OCM 1.0 it would reach 3";
    diff(&base, &new, "")
        .prints(caveat)
        .prints("release-assumed");
    assert!(
        !diff(&base, &new, "--acm-version 2.16")
            .stdout
            .contains(caveat)
    );
}

#[test]
fn a_dropped_label_of_unknown_owner_fails_the_gates() {
    let cluster = edit(
        &hub(),
        "ManagedCluster/c1",
        "metadata/labels/env",
        Value::Null,
    );
    diff(&hub(), &cluster, "--fail-on deletes")
        .exits(1)
        .prints("leave out the label env of ManagedCluster c1");
}

#[test]
fn an_omitted_label_or_taint_is_a_gap_only_if_it_can_move_a_cluster() {
    let set = "cluster.open-cluster-management.io/clusterset";
    let by_cel = |source: &str| json!([{"requiredClusterSelector": {"celSelector": {"celExpressions": [source]}}}]);
    let taint = |key: &str| json!([{"key": key, "effect": "PreferNoSelect"}]);
    let by_tier = "managedCluster.metadata.labels.?tier.orValue('') != 'x'";
    for (path, value, source, is_gap) in [
        ("metadata/labels", json!({"tier": "a"}), by_tier, true),
        (
            "metadata/labels",
            json!({"tie": "a", "replicas": "a"}),
            by_tier,
            false,
        ),
        ("metadata/labels", json!({set: "edge"}), "true", true),
        ("metadata/labels", json!({set: "default"}), "true", false),
        ("spec/taints", taint("example.com/busy"), "true", true),
        (
            "spec/taints",
            taint("cluster.open-cluster-management.io/unreachable"),
            "true",
            false,
        ),
    ] {
        let base = (hub().set("Placement", "spec/predicates", by_cel(source))).set(
            "ManagedCluster/c1",
            path,
            value.clone(),
        );
        let file = edit(&base, "ManagedCluster/c1", path, Value::Null);
        let report = diff(&base, &file, "").stdout;
        assert_eq!(
            report.contains("The files leave out"),
            is_gap,
            "{value}: {report}"
        );
    }
}

#[test]
fn removing_what_holds_a_rollout_is_not_passed_over() {
    let definition = "manifestworkreplicasets.work.open-cluster-management.io";
    for (api_version, kind, name, code) in [
        ("v1", "Namespace", "shop", 1),
        ("v1", "Namespace", "c1", 1),
        ("v1", "Namespace", "blog", 0),
        (
            "apiextensions.k8s.io/v1",
            "CustomResourceDefinition",
            definition,
            1,
        ),
        (
            "apiextensions.k8s.io/v1",
            "CustomResourceDefinition",
            "widgets.example.com",
            0,
        ),
        (
            "infrastructure.cluster.x-k8s.io/v1beta2",
            "AWSCluster",
            "prod",
            1,
        ),
    ] {
        let old = object(api_version, kind, json!({})).set(kind, "metadata", json!({"name": name}));
        merge(&hub(), &old, &Objects::default(), "--fail-on deletes").exits(code);
    }
    let pool = Objects::case("gardener/rollout-complete");
    let machines = pool.clone().only("Machine").manifests();
    merge(&pool, &machines, &Objects::default(), "--fail-on deletes").exits(1);
}

#[test]
fn an_edit_of_a_cluster_is_a_gap_where_its_effect_is_not_predicted() {
    let cluster = |path, value: Value| edit(&hub(), "ManagedCluster/c1", path, value);
    let (label, gate) = (
        cluster("metadata/labels/team", "a".into()),
        "--fail-on deletes",
    );
    diff(&hub(), &label, gate).exits(0);
    let accepted = hub().set("ManagedCluster", "spec/hubAcceptsClient", true);
    diff(
        &accepted,
        &cluster("spec/hubAcceptsClient", false.into()),
        gate,
    )
    .exits(1);

    let taint = cluster(
        "spec/taints",
        json!([{"key": "drain", "effect": "NoSelect"}]),
    );
    let tolerant = hub().set(
        "Placement",
        "spec/tolerations",
        json!([{"operator": "Exists"}]),
    );
    diff(&tolerant, &taint, gate).exits(0);
    let for_a_while = tolerant.set("Placement", "spec/tolerations/0/tolerationSeconds", 300);
    diff(&for_a_while, &taint, gate).exits(1);
}

#[test]
fn an_object_that_a_propagation_policy_names_is_not_passed_over() {
    let selects = |name| {
        let spec = json!({"resourceSelectors": [{"kind": "Deployment", "name": name}]});
        let base = hub().and(object(
            "policy.karmada.io/v1alpha1",
            "PropagationPolicy",
            spec,
        ));
        diff(
            &base,
            &object("apps/v1", "Deployment", json!({})),
            "--fail-on changes",
        )
    };
    selects("x").exits(1);
    selects("y").exits(0);
}

#[test]
fn a_merge_that_lets_a_rollout_go_on_prunes_what_an_earlier_one_dropped() {
    let hub = Hub::new(3, &[Silent, Outdated, Outdated]).progressive(json!({"maxConcurrency": 1}));
    let hub = hub.long_ago().build();
    let raise = edit(
        &hub,
        SET,
        &format!("{STRATEGY}/progressive/maxConcurrency"),
        3,
    );
    diff(&hub, &raise, "--fail-on prunes").exits(0);
    let claim = hub.set(
        "ManifestWork/c2",
        "spec/workload/manifests/0/metadata/name",
        "old",
    );
    diff(&claim, &raise, "--fail-on prunes")
        .exits(1)
        .prints("old is removed from the template");
}

#[test]
fn fewer_machines_are_a_deletion() {
    let hub = Objects::case("cluster-api/up-to-date");
    let path = "spec/topology/workers/machineDeployments/0/replicas";
    let scale = |to: u8| diff(&hub, &edit(&hub, "Cluster", path, to), "--fail-on deletes");
    scale(2).exits(0).prints("deletes none");
    scale(0).exits(1).prints("May delete from 1 target");
}

#[test]
fn wait_accounts_for_its_files() {
    let server = StandIn::new(hub(), |_, page| Answer::Body(page));
    let folder = Folder::new();
    let wait = |files: Objects, flags: &str| {
        let path = folder.write("files.json", files.json());
        server.run(&format!("wait -f {path} --timeout 20s {flags}"))
    };
    let (own, service) = (
        || hub().only(SET).manifests(),
        || object("v1", "Service", json!({})),
    );
    wait(own().and(service()), "").exits(0).prints("1 Service");
    wait(own(), "-n blog").refuses("nothing in the files is in scope");
    wait(service(), "-n shop").refuses("nothing in the files is in scope");
    let decider = || object("apps.karmada.io/v1alpha1", "WorkloadRebalancer", json!({}));
    wait(own().and(decider()), "")
        .exits(1)
        .prints("Gate wait failed: WorkloadRebalancer");
    wait(own().and(decider()), "--waive not-judged").exits(0);
    let kustomization = object(
        "kustomize.config.k8s.io/v1beta1",
        "Kustomization",
        json!({}),
    );
    wait(own().and(kustomization), "")
        .exits(1)
        .prints("with -k");
}

#[test]
fn a_snapshot_of_another_namespace_cannot_tell_what_fleet_selects() {
    let folder = Folder::new();
    let snapshot = Objects::example("fleet/hub").run("snapshot -n blog").stdout;
    let base = folder.write("hub.yaml", snapshot);
    let files = object("v1", "ConfigMap", json!({})).set("ConfigMap", "metadata/namespace", "docs");
    let run = files.run(&format!("diff --base {base} --fail-on changes"));
    run.exits(1).prints("does not cover its namespace");
}

#[test]
fn a_mistyped_namespace_does_not_make_an_edit_a_new_object() {
    let homeless = |which| edit(&hub(), which, "metadata/namespace", Value::Null);
    let (placement, flags) = (homeless("Placement"), "-n shpo --fail-on deletes");
    diff(&hub(), &placement, flags)
        .exits(1)
        .prints("nothing in shpo");
    let founding = placement.and(homeless("ManagedClusterSetBinding"));
    diff(&hub(), &founding, flags).exits(0);
}

#[test]
fn an_edit_of_a_control_plane_with_no_topology_is_seen_in_any_field() {
    let plane = |user: &str| {
        let spec = json!({"version": "v1.33.4", "kubeadmConfigSpec": {"users": [user]}});
        object(
            "controlplane.cluster.x-k8s.io/v1beta2",
            "KubeadmControlPlane",
            spec,
        )
    };
    let (base, gate) = (hub().and(plane("a")), "--fail-on changes");
    merge(&base, &plane("a"), &plane("a"), gate).exits(0);
    merge(&base, &plane("a"), &plane("b"), gate).exits(1);
    diff(&base, &plane("b"), gate).exits(1);
}

#[test]
fn a_selector_does_not_hide_what_an_edit_does_to_the_other_rollouts() {
    let eviction = Objects::example("fleet/evict-west");
    diff(
        &Objects::example("fleet/hub"),
        &eviction,
        "-l team=shop --fail-on deletes",
    )
    .exits(1)
    .prints("which -l excludes");
    let hub = hub().set(SET, "metadata/labels/team", "shop");
    let label = edit(&hub, "ManagedCluster/c1", "metadata/labels/rack", "a");
    diff(&hub, &label, "-l team=shop --fail-on deletes").exits(0);
    diff(&hub, &label, "-l team=blog --fail-on deletes").exits(1);
}
