//! A merge lands one object at a time.

use serde_json::{Value, json};

use crate::consumers;
use crate::support::Work::{Outdated, Progressing, Succeeded};
use crate::support::hub::{MANIFESTS, SET};
use crate::support::{Hub, Objects, diff, edit, findings};

const LABELS: &str = "spec/predicates/0/requiredClusterSelector/labelSelector/matchLabels";

/// Four clusters, of which c1 is the canary.
pub fn hub() -> Objects {
    let canary_first = json!({"mandatoryDecisionGroups": [{"groupName": "canary"}]});
    let hub = Hub::new(4, &[Succeeded; 4]).per_group(canary_first, 100);
    hub.canaries(1).build()
}

fn release(hub: &Objects) -> Objects {
    let image = format!("{MANIFESTS}/0/spec/template/spec/containers/0/image");
    edit(hub, SET, &image, "web:3")
}

/// The Placement asks for a label that its clusters get in the same merge.
pub fn relabelling(hub: &Objects) -> Objects {
    let clusters = edit(hub, "ManagedCluster", "metadata/labels/stage", "live");
    clusters.and(edit(hub, "Placement", LABELS, json!({"stage": "live"})))
}

/// The severity and the targets of each `apply-order`.
fn orders(base: &Objects, change: &Objects) -> Value {
    let report = diff(base, change, "--ocm-version 1.3 -o json")
        .exits(0)
        .json();
    let all = findings(&report).into_iter();
    let own = all.filter(|it| it["code"] == "apply-order");
    own.map(|it| json!([it["severity"], it["targets"]]))
        .collect()
}

#[test]
fn the_fix_names_what_is_safe_to_merge_first() {
    let run = diff(&hub(), &relabelling(&hub()), "--fail-on deletes -o json").exits(1);
    run.prints("Merge the change of ManagedCluster c1, ");
}

#[test]
fn an_orphaned_workload_is_not_at_risk() {
    let orphan = json!({"propagationPolicy": "Orphan"});
    let hub = (hub().set("ManifestWork", "spec/deleteOption", orphan.clone())).set(
        SET,
        "spec/manifestWorkTemplate/deleteOption",
        orphan,
    );
    let all = json!([["note", ["c1", "c2", "c3", "c4"]]]);
    assert_eq!(orders(&hub, &relabelling(&hub)), all);
}

#[test]
fn a_release_can_pass_between_the_old_canary_and_the_new() {
    let ring = |cluster, ring| edit(&hub(), cluster, "metadata/labels/ring", ring);
    let swap = ring("ManagedCluster/c1", "main").and(ring("ManagedCluster/c2", "canary"));
    let merge = swap.and(release(&hub()));
    let flags = "--ocm-version 1.3 --max-blast 1";
    let run = diff(&hub(), &merge, &format!("{flags} -o json")).exits(1);
    assert_eq!(run.rollout()["blastRadius"]["reached"], 4);
    diff(&hub(), &merge, &format!("{flags} --waive apply-order")).exits(0);
}

#[test]
fn another_first_cluster_is_only_a_note_while_it_holds_the_one_slot() {
    let hub = Hub::new(3, &[Succeeded; 3]).progressive(json!({"maxConcurrency": 1}));
    let hub = hub.build();
    let joins = edit(&hub, "ManagedCluster/c1", "metadata/name", "a1");
    let merge = joins.and(release(&hub));
    assert_eq!(orders(&hub, &merge), json!([["note", ["a1", "c1"]]]));
    diff(&hub, &merge, "--ocm-version 1.3 --max-blast 1").exits(0);
}

#[test]
fn edits_that_do_not_depend_on_each_other_have_no_order() {
    let labels = edit(&hub(), "ManagedCluster", "metadata/labels/team", "web");
    assert_eq!(orders(&hub(), &labels.and(release(&hub()))), json!([]));
}

#[test]
fn a_placement_without_a_rollout_is_judged_too() {
    let used = consumers::hub();
    let unused = consumers::hub().without("ApplicationSet");
    let of_policy = unused.clone();
    for hub in [used, of_policy, unused.without("PlacementBinding")] {
        let all = json!([["warning", ["lyon", "oslo", "porto"]]]);
        let clusters = edit(&hub, "ManagedCluster", "metadata/labels/stage", "live");
        let labels = json!({"stage": "live", "tier": "edge"});
        let merge = clusters.and(edit(&hub, "Placement", LABELS, labels));
        assert_eq!(orders(&hub, &merge), all);
        diff(&hub, &merge, "--fail-on deletes").exits(1);
    }
}

#[test]
fn an_add_on_is_uninstalled_between_a_taint_and_its_toleration() {
    let hub = Objects::example("add-ons/hub");
    let taints = json!([{"key": "gpu", "effect": "NoSelect"}]);
    let taint = edit(&hub, "ManagedCluster/edge-3", "spec/taints", taints);
    let all = json!([{"operator": "Exists"}]);
    let merge = taint.and(edit(&hub, "Placement", "spec/tolerations", all));
    assert_eq!(orders(&hub, &merge), json!([["warning", ["edge-3"]]]));
}

#[test]
fn a_cluster_can_move_between_decisions_only_in_a_mix() {
    let hub = Hub::new(4, &[Succeeded; 4]).per_group(json!({}), 2).build();
    let size = "spec/decisionStrategy/groupStrategy/clustersPerDecisionGroup";
    let joins = edit(&hub, "ManagedCluster/c1", "metadata/name", "a1");
    let merge = joins.and(edit(&hub, "Placement", size, 3));
    assert_eq!(
        orders(&hub, &merge),
        json!([["warning", ["c2", "c3", "c4"]]])
    );
    diff(&hub, &merge, "--fail-on deletes").exits(1);
}

#[test]
fn steady_keeps_a_cluster_that_a_mix_let_in() {
    let hub = Hub::new(3, &[Succeeded; 3]).build();
    let joins = edit(&hub, "ManagedCluster/c1", "metadata/name", "a1");
    let limited = |most| edit(&hub, "Placement", "spec/numberOfClusters", most);
    diff(
        &hub,
        &joins.clone().and(limited(3)),
        "--fail-on deletes -o json",
    )
    .exits(1)
    .prints("c3 may leave Placement shop/fleet for good")
    .prints("a1 may join Placement shop/fleet for good");
    assert_eq!(orders(&hub, &joins.and(limited(4))), json!([]));
}

#[test]
fn a_work_that_a_mix_creates_gets_the_new_labels_later() {
    let hub = Hub::new(3, &[Succeeded; 3]).build();
    let joins = edit(&hub, "ManagedCluster/c1", "metadata/name", "a1");
    let merge = joins.and(edit(&hub, SET, "metadata/labels/team", "web"));
    assert_eq!(orders(&hub, &merge), json!([["note", ["a1"]]]));
}

#[test]
fn two_refs_can_overlap_in_a_mix() {
    let hub = Hub::new(2, &[Succeeded; 2]).canaries(1).build();
    let ring = |ring| edit(&hub, "Placement", LABELS, json!({"ring": ring}));
    let rest = ring("main").set("Placement", "metadata/name", "rest");
    let refs = json!([{"name": "fleet"}, {"name": "rest"}]);
    let merge = (ring("canary").and(rest)).and(edit(&hub, SET, "spec/placementRefs", refs));
    diff(&hub, &merge, "--ocm-version 1.3 -o json").prints("c2 over and over");
}

#[test]
fn a_cluster_that_changes_refs_may_get_its_work_twice() {
    let hub = Hub::new(2, &[Succeeded; 2]).build();
    let placement = edit(&hub, "Placement", "metadata/name", "other");
    let merge = edit(&hub, SET, "spec/placementRefs/0/name", "other").and(placement);
    for (version, expected) in [("1.3", json!([["c1", "c2"]])), ("1.2", json!([]))] {
        let report = diff(&hub, &merge, &format!("--ocm-version {version} -o json")).json();
        let own = (findings(&report).into_iter()).filter(|it| it["code"] == "duplicate-works");
        assert_eq!(
            Value::from_iter(own.map(|it| it["targets"].clone())),
            expected
        );
    }
}

#[test]
fn a_broken_pod_stalls_the_rollback_of_a_stateful_set() {
    let with = |policy: &str, hub: Objects| {
        let [new, old] = [("spec/manifestWorkTemplate", SET), ("spec", "ManifestWork")];
        [new, old].into_iter().fold(hub, |hub, (spec, which)| {
            let at = |path: &str| format!("{spec}/{path}");
            hub.set(which, &at("workload/manifests/0/kind"), "StatefulSet")
                .set(
                    which,
                    &at("workload/manifests/0/spec/podManagementPolicy"),
                    policy,
                )
                .set(
                    which,
                    &at("manifestConfigs/0/resourceIdentifier/resource"),
                    "statefulsets",
                )
        })
    };
    for (policy, end) in [("OrderedReady", "Stuck"), ("Parallel", "Complete")] {
        let hub = with(policy, Hub::new(1, &[Progressing]).long_ago().build());
        let rollout = diff(&hub, &release(&hub), "--ocm-version 1.3 -o json").rollout();
        assert_eq!(rollout["simulation"]["finalPhase"], end);
    }
}

#[test]
fn a_queued_cluster_can_get_its_turn_before_it_drops_out() {
    let hub = Hub::new(2, &[Progressing, Outdated]).progressive(json!({"maxConcurrency": 1}));
    let hub = hub.build();
    let clusters = edit(&hub, "ManagedCluster", "metadata/labels/env", "live");
    let merge = clusters.and(edit(&hub, "Placement", LABELS, json!({"env": "live"})));
    assert_eq!(orders(&hub, &merge)[0], json!(["warning", ["c1", "c2"]]));
}
