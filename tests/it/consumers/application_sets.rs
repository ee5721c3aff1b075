//! Argo CD's ApplicationSets: which decisions their generators read, and what a regrouping does.

use super::*;

#[test]
fn argo_cd_deletes_resources_only_with_its_finalizer() {
    let set = |path: &str, value: Value| only_applications().set("ApplicationSet", path, value);
    let finalizers = "spec/template/metadata/finalizers";
    let preserving = || set("spec/syncPolicy/preserveResourcesOnDeletion", json!(true));
    let own = json!(["resources-finalizer.argocd.argoproj.io/background"]);
    for hub in [
        only_applications(),
        preserving().set("ApplicationSet", finalizers, own),
    ] {
        assert_leaving(&hub, "harmful", "with their resources");
    }
    for hub in [preserving(), set(finalizers, json!(["example.com/other"]))] {
        assert_leaving(&hub, "mild", "leaves their resources");
    }
    let keeping = set("spec/syncPolicy/applicationsSync", json!("create-update"));
    assert_leaving(&keeping, "harmless", "keeps the Applications");

    // The cluster may leave before Argo CD has the new value.
    let protected = porto_leaves().and(preserving().only("ApplicationSet"));
    assert_eq!(
        consumers(&only_applications(), &protected)[0]["harm"],
        "harmful"
    );
}

#[test]
fn a_generator_is_followed_to_its_decisions() {
    let (edge, git) = (generator("edge"), json!({"git": {}}));
    let either = json!({"matchExpressions": [{"key": PLACEMENT_LABEL, "operator": "In", "values": ["edge", "porto"]}]});
    for list in [
        json!([{"merge": {"generators": [{"matrix": {"generators": [git, edge]}}, git]}}]),
        json!([{"clusterDecisionResource": {"configMapRef": "acm-placement", "name": "edge-decision-1"}}]),
        json!([reading(either.clone())]),
        json!([{"matrix": {"generators": [git, generator("{{.path.basename}}")]}}]),
    ] {
        assert_leaving(&generators(list), "harmful", "with their resources");
    }
    let later = generators(json!([{"merge": {"generators": [git, edge]}}]));
    assert_leaving(&later, "mild", "different parameters");
    for list in [json!([reading(either)]), json!([edge, generator("porto")])] {
        let covered = generators(list).and(placement_for("porto"));
        assert_leaving(&covered, "harmless", "through Placement porto");
    }
    let other_apps = json!([edge, {"matrix": {"generators": [git, generator("porto")]}}]);
    assert_leaving(
        &generators(other_apps).and(placement_for("porto")),
        "harmful",
        "resources",
    );

    let set = |key: &str, value: &str| {
        only_applications().set("ApplicationSet", &format!("{SOURCE}/{key}"), value)
    };
    assert_no_consumer(&set("configMapRef", "acm-placementrule"));
    assert_no_consumer(&set("name", "edge-decision-1"));
    assert_no_consumer(&generators(json!([generator("core")])));
}

/// With the groups `canary`, which has that city, and the rest.
pub fn regrouping(city: &str) -> Objects {
    let selector = json!({"labelSelector": {"matchLabels": {"city": city}}});
    let groups = json!([{"groupName": "canary", "groupClusterSelector": selector}]);
    edit(
        &hub(),
        "Placement",
        "spec/decisionStrategy/groupStrategy/decisionGroups",
        groups,
    )
}

#[test]
fn a_cluster_that_stays_selected_can_still_lose_its_applications() {
    let first = "cluster.open-cluster-management.io/decision-group-index";
    let of_group = generators(json!([reading(
        json!({"matchLabels": {PLACEMENT_LABEL: "edge", first: "0"}})
    )]));
    let report = diff(&of_group, &regrouping("lyon"), "-o json --fail-on deletes")
        .exits(1)
        .json();
    assert_eq!(codes(&report), ["regrouping-deletes"]);
    assert_eq!(report["findings"][0]["targets"], json!(["oslo", "porto"]));

    diff(
        &only_applications(),
        &regrouping("lyon"),
        "--fail-on deletes",
    )
    .exits(1)
    .prints("May delete from 2 clusters")
    .prints("decision-shuffle");
    let waived = "--fail-on deletes --waive decision-shuffle";
    diff(&only_applications(), &regrouping("lyon"), waived).exits(0);
    diff(
        &only_policy(),
        &regrouping("lyon"),
        "--fail-on deletes,warnings",
    )
    .exits(0);
}

/// A hub with no stored decision, whose generator names a group and no Placement.
pub fn reading_group(name: &str) -> Objects {
    let label = "cluster.open-cluster-management.io/decision-group-name";
    generators(json!([reading(json!({"matchLabels": {label: name}}))]))
        .without("PlacementDecision")
        .without("Placement")
        .and(regrouping("lyon"))
}

pub fn renamed_group() -> Objects {
    let name = "spec/decisionStrategy/groupStrategy/decisionGroups/0/groupName";
    regrouping("lyon").set("Placement", name, "first")
}

#[test]
fn a_generator_that_asks_only_for_a_group_needs_no_stored_decision() {
    let base = reading_group("canary");
    let report = diff(&base, &regrouping("oslo"), "-o json --fail-on deletes")
        .exits(1)
        .json();
    assert_eq!(codes(&report), ["regrouping-deletes", "regrouping-deploys"]);
    assert_eq!(report["findings"][0]["targets"], json!(["lyon"]));
    assert_eq!(report["findings"][1]["targets"], json!(["oslo"]));

    diff(&base, &renamed_group(), "--fail-on changes")
        .exits(1)
        .prints("stops ApplicationSet web from updating")
        .prints("ApplicationSet web finds no PlacementDecision");

    let unrelated = reading_group("other");
    diff(&unrelated, &regrouping("oslo"), "--fail-on deletes").exits(0);
}

#[test]
fn a_cluster_that_enters_the_group_is_a_change_and_no_deletion() {
    let cities =
        "spec/decisionStrategy/groupStrategy/decisionGroups/0/groupClusterSelector/labelSelector";
    let all = json!({"matchExpressions": [{"key": "city", "operator": "Exists"}]});
    let widened = regrouping("lyon").set("Placement", cities, all);
    let unstored = reading_group("canary");
    let labels = |it: Objects| {
        let prefix = "cluster.open-cluster-management.io";
        let labels = json!({PLACEMENT_LABEL: "edge", format!("{prefix}/decision-group-index"): "0",
            format!("{prefix}/decision-group-name"): "canary"});
        it.set("PlacementDecision", "metadata/labels", labels)
    };
    let canary = labels(hub().only("PlacementDecision")).set(
        "PlacementDecision",
        "status/decisions",
        json!([{"clusterName": "lyon"}]),
    );
    let rest = (hub().only("PlacementDecision"))
        .set("PlacementDecision", "metadata/name", "edge-decision-2")
        .set(
            "PlacementDecision",
            "status/decisions",
            json!([{"clusterName": "oslo"}, {"clusterName": "porto"}]),
        );
    for base in [unstored, reading_group("canary").and(canary).and(rest)] {
        diff(&base, &widened, "--fail-on changes")
            .exits(1)
            .prints("changes what is deployed on 2 clusters");
        diff(&base, &widened, "--max-wave 1").exits(1);
        diff(&base, &widened, "--max-wave 2 --fail-on deletes,warnings").exits(0);
    }
}

#[test]
fn a_new_placement_drops_no_cluster_from_a_group() {
    let second = regrouping("oslo").set("Placement", "metadata/name", "second");
    diff(&reading_group("canary"), &second, "--fail-on deletes")
        .exits(0)
        .prints("That does not affect lyon, porto");
}

#[test]
fn removing_an_empty_placement_freezes_argo_cd() {
    let empty = || placement_for("nowhere");
    let base = generators(json!([generator("edge"), generator("nowhere")])).and(empty());
    let folder = Folder::new();
    let previous = folder.write("old.json", empty().json());
    diff(
        &base,
        &Objects::default(),
        &format!("--previous {previous} --fail-on changes"),
    )
    .exits(1)
    .prints("generator-finds-nothing");
}

#[test]
fn what_may_differ_between_generators_spares_nothing() {
    let (edge, mut porto) = (generator("edge"), generator("porto"));
    let product = json!([{"matrix": {"generators": [edge, porto]}}]);
    let filtered = json!([{"merge": {"generators": [{"git": {}}, edge]}, "selector": {"matchLabels": {"a": "b"}}}]);
    porto["clusterDecisionResource"]["values"] = json!({"app": "till"});
    for list in [product, filtered, json!([edge, porto])] {
        let hub = generators(list).and(placement_for("porto"));
        assert_leaving(&hub, "harmful", "with their resources");
    }
    let patch = "metadata: {finalizers: [resources-finalizer.argocd.argoproj.io]}";
    let patched = only_applications()
        .set(
            "ApplicationSet",
            "spec/syncPolicy/preserveResourcesOnDeletion",
            true,
        )
        .set("ApplicationSet", "spec/templatePatch", patch);
    assert_leaving(&patched, "harmful", "with their resources");

    let binding = second_binding(json!({"kind": "Placement", "name": "porto"}));
    let enforced = only_policy().set(
        "PlacementBinding",
        "bindingOverrides/remediationAction",
        "enforce",
    );
    let kept = enforced.and(placement_for("porto")).and(binding);
    assert_leaving(&kept, "mild", "no longer enforces it");
}
