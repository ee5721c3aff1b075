//! What an edit of a Policy, an ApplicationSet or another delivery does on its clusters.

use serde_json::{Value, json};

use super::{RECOVERY, REGISTRATION, TEMPLATE, hub, only_applications, only_policy, pruning, with};
use crate::findings::{Input, Row, row};
use crate::support::project::Project;
use crate::support::{Folder, Objects, actions, diff, edit, items, mwrs, pipe};

const OBJECT: &str = "spec/policy-templates/0/objectDefinition/spec/object-templates/0";
const DEFAULT_GATES: &str = "--fail-on deletes,prunes,errors";
const EVERYWHERE: [&str; 3] = ["update lyon", "update oslo", "update porto"];

fn delivered(base: &Objects, change: &Objects) -> Vec<String> {
    let report = diff(base, change, "-o json").exits(0).json();
    items(&report["deliveries"])
        .iter()
        .flat_map(actions)
        .collect()
}

fn new_level(base: &Objects) -> Objects {
    let path = format!("{OBJECT}/objectDefinition/data/level");
    edit(base, "Policy", &path, "Request")
}

fn renamed_template(base: &Objects) -> Objects {
    edit(base, "Policy", &format!("{TEMPLATE}/metadata/name"), "log")
}

pub fn delivery_rows() -> Vec<Row> {
    let merge = |base: Objects, change: Objects| Input(vec![base, change], "diff");
    let check = |objects: Objects| Input(vec![objects], "check");
    let informing = || only_policy().set("Policy", "spec/remediationAction", "inform");
    let only = |base: &Objects| {
        let path = format!("{OBJECT}/complianceType");
        edit(base, "Policy", &path, "mustonlyhave")
    };
    let twin = || {
        let subjects = ["audit", "twin"].map(|name| json!({"kind": "Policy", "name": name}));
        let second = (hub().only("Policy")).set("Policy", "metadata/name", "twin");
        (only_policy().and(second)).set("PlacementBinding", "subjects", json!(subjects))
    };
    vec![
        row(
            "policy-enforced",
            "warning",
            merge(informing(), only_policy().only("Policy")),
            merge(only_policy(), informing().only("Policy")),
        ),
        row(
            "policy-removes-fields",
            "warning",
            merge(only_policy(), only(&only_policy())),
            merge(informing(), only(&informing())),
        ),
        row(
            "names-nothing",
            "warning",
            check(only_policy().set("PlacementBinding", "subjects/0/name", "adit")),
            check(only_policy()),
        ),
        row(
            "template-name-taken",
            "warning",
            check(twin()),
            check(twin().set("Policy/twin", &format!("{TEMPLATE}/metadata/name"), "own")),
        ),
    ]
}

#[test]
fn a_policy_edit_passes_unless_it_deletes() {
    diff(&hub(), &new_level(&hub()), DEFAULT_GATES)
        .exits(0)
        .prints("Enforces 1 changed object on 3 clusters at once; deletes none.")
        .prints("Request");
    diff(&hub(), &new_level(&hub()), "--max-wave 2").exits(1);
    diff(&hub(), &renamed_template(&hub()), DEFAULT_GATES).exits(0);
    let base = pruning("DeleteAll");
    diff(&base, &renamed_template(&base), DEFAULT_GATES)
        .exits(1)
        .prints("Deletes ConfigMap shop/audit on lyon, oslo, porto");
    let path = format!("{OBJECT}/complianceType");
    diff(
        &hub(),
        &edit(&hub(), "Policy", &path, "mustnothave"),
        DEFAULT_GATES,
    )
    .exits(1);
}

#[test]
fn with_no_hub_the_two_versions_are_compared() {
    let run = |base: &Objects, change: Objects| {
        let previous = Folder::new();
        let previous = previous.write("old.json", base.clone().only("Policy").json());
        let rest = base.clone().only("PlacementBinding").json();
        let folder = Folder::new();
        let rest = folder.write("binding.json", rest);
        let line = format!("diff --base {previous} --base {rest} -f - -f {rest} {DEFAULT_GATES}");
        pipe(&line, change.json())
    };
    run(&hub(), new_level(&hub()))
        .exits(0)
        .prints("clusters that are not known");
    let base = pruning("DeleteAll");
    run(&base, renamed_template(&base)).exits(1);
}

#[test]
fn a_placement_rule_selects_by_label() {
    let rule = Objects::parse(
        "{apiVersion: apps.open-cluster-management.io/v1, kind: PlacementRule,
          metadata: {name: old, namespace: shop}, spec: {clusterSelector: {matchLabels: {tier: edge}}}}",
    );
    let reference = json!({"apiGroup": "apps.open-cluster-management.io", "kind": "PlacementRule", "name": "old"});
    let base = (only_policy().and(rule)).set("PlacementBinding", "placementRef", reference);
    base.run("check --fail-on warnings").exits(0);
    let path = "spec/clusterSelector/matchLabels";
    let narrower = edit(
        &base,
        "PlacementRule",
        path,
        json!({"tier": "edge", "city": "oslo"}),
    );
    assert_eq!(delivered(&base, &narrower), ["delete lyon", "delete porto"]);
    diff(&base, &narrower, DEFAULT_GATES).exits(1);
}

#[test]
fn an_application_set_loses_each_name_that_it_no_longer_generates() {
    let base = only_applications();
    let name = "spec/template/metadata/name";
    diff(
        &base,
        &edit(&base, "ApplicationSet", name, "shop-{{name}}"),
        DEFAULT_GATES,
    )
    .exits(1)
    .prints("Deletes Application web-lyon and its resources");

    let listing = |parts: &[&str]| {
        let elements = Vec::from_iter(parts.iter().map(|part| json!({"part": part})));
        let clusters = base.0.iter().find(|it| it["kind"] == "ApplicationSet");
        let clusters = &clusters.unwrap()["spec"]["generators"][0];
        let matrix =
            json!([{"matrix": {"generators": [clusters, {"list": {"elements": elements}}]}}]);
        (base
            .clone()
            .set("ApplicationSet", "spec/generators", matrix))
        .set("ApplicationSet", name, "{{part}}-{{name}}")
    };
    let [one, two] = [listing(&["web"]), listing(&["web", "cart"])];
    diff(&one, &two.clone().only("ApplicationSet"), DEFAULT_GATES)
        .exits(0)
        .prints("Application cart-oslo");
    diff(&two, &one.only("ApplicationSet"), DEFAULT_GATES)
        .exits(1)
        .prints("Deletes Application cart-oslo");
}

#[test]
fn a_file_under_a_source_path_updates_its_clusters() {
    let Some(project) = Project::with(&["git"]) else {
        return;
    };
    let prunes = json!({"automated": {"prune": true}});
    let base = only_applications().set("ApplicationSet", "spec/template/spec/syncPolicy", prunes);
    let config = |name: &str, value: &str| {
        format!(
            "{{apiVersion: v1, kind: ConfigMap, metadata: {{name: {name}}}, data: {{a: {value}}}}}"
        )
    };
    let hub = project.folder.write("hub.json", base.json());
    project
        .git("remote add origin https://git.example.com/shop.git")
        .write("hub/web.json", base.only("ApplicationSet").json())
        .write("web/a.yaml", config("a", "x"))
        .write("web/b.yaml", config("b", "x"))
        .write("other/a.yaml", config("a", "x"))
        .branch();
    let line = format!("diff --base {hub} -f hub --since main {DEFAULT_GATES}");
    let deliveries =
        || project.run(&format!("{line} -o json")).exits(0).json()["deliveries"].clone();
    project.write("other/a.yaml", config("a", "z"));
    assert_eq!(items(&deliveries()), [Value::Null; 0]);
    project.write("web/a.yaml", config("a", "z"));
    assert_eq!(actions(&deliveries()[0]), EVERYWHERE);
    project.git("rm web/b.yaml");
    project.run(&line).exits(1).prints("Deletes ConfigMap b");
}

#[test]
fn a_retired_version_in_the_earlier_commit_can_be_left_behind() {
    let Some(project) = Project::with(&["git"]) else {
        return;
    };
    let hub_file = project.folder.write("hub.json", hub().json());
    let placement = hub().only("Placement/edge").manifests();
    let retired = "cluster.open-cluster-management.io/v1alpha1";
    for (path, value) in [
        ("apiVersion", json!(retired)),
        ("spec/numberOfClusters", json!("all")),
    ] {
        let earlier = placement.clone().set("Placement", path, value);
        project.write("edge.json", earlier.json()).commit();
        project.write("edge.json", placement.json());
        let line = format!("diff --base {hub_file} -f . --since HEAD");
        project.run(&line).exits(0);
    }
}

#[test]
fn a_failover_an_add_on_switch_and_a_registration_name_their_clusters() {
    let base = with(RECOVERY).set("DRPlacementControl", "spec/preferredCluster", "lyon");
    let failover = edit(&base, "DRPlacementControl", "spec/action", "Failover").set(
        "DRPlacementControl",
        "spec/failoverCluster",
        "oslo",
    );
    assert_eq!(delivered(&base, &failover), ["delete lyon", "create oslo"]);

    let base = with(
        "{apiVersion: agent.open-cluster-management.io/v1, kind: KlusterletAddonConfig,
          metadata: {name: oslo, namespace: oslo}, spec: {searchCollector: {enabled: true}}}",
    );
    let switched = |key: &str, on: bool| {
        edit(
            &base,
            "KlusterletAddonConfig",
            &format!("spec/{key}/enabled"),
            on,
        )
    };
    diff(&base, &switched("applicationManager", true), DEFAULT_GATES).exits(0);
    diff(&base, &switched("searchCollector", false), DEFAULT_GATES)
        .exits(1)
        .prints("Deletes ManagedClusterAddOn search-collector on oslo");

    let base = with(REGISTRATION);
    let moved = edit(
        &base,
        "GitOpsCluster",
        "spec/argoServer/argoNamespace",
        "other",
    );
    diff(&base, &moved, DEFAULT_GATES)
        .exits(1)
        .prints("the cluster's Secret in gitops");
}

#[test]
fn a_snapshot_tells_what_a_policy_edit_does_without_its_values() {
    let snapshot = hub().run("snapshot").exits(0).stdout;
    assert!(hub().json().contains("Metadata") && !snapshot.contains("Metadata"));
    let folder = Folder::new();
    let base = folder.write("hub.yaml", snapshot);
    let run = |change: Objects| change.run(&format!("diff --base {base} -o json")).json();
    assert_eq!(
        actions(&run(new_level(&hub()))["deliveries"][0]),
        EVERYWHERE
    );
    assert_eq!(
        items(&run(hub().only("Policy"))["deliveries"]),
        [Value::Null; 0]
    );
}

#[test]
fn a_snapshot_that_kept_too_little_of_a_policy_gives_a_gap() {
    let base = "--base testdata/snapshots/v1-consumers.yaml";
    mwrs(&format!("diff {base} -f testdata/ocm/consumers/typo.yaml"))
        .prints("ApplicationSet web")
        .prints("Policy audit");
    (new_level(&hub()).run(&format!("diff {base} {DEFAULT_GATES}")))
        .exits(1)
        .prints("Policy shop/audit");
}
