//! A merge lands one object at a time.

use serde_json::{Value, json};

use crate::consumers;
use crate::support::Work::Succeeded;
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
