//! Who uses a Placement, and what they lose where a cluster leaves it.

mod sources;

use serde_json::{Value, json};

use crate::support::{Folder, Objects, codes, diff, edit, items, mwrs, text};

const LABELS: &str = "spec/predicates/0/requiredClusterSelector/labelSelector";
const PLACEMENT_LABEL: &str = "cluster.open-cluster-management.io/placement";
const SOURCE: &str = "spec/generators/0/clusterDecisionResource";
const TEMPLATE: &str = "spec/policy-templates/0/objectDefinition";

pub fn hub() -> Objects {
    Objects::example("ocm/consumers/hub")
}

fn only_policy() -> Objects {
    hub().without("ApplicationSet")
}

fn only_applications() -> Objects {
    hub().without("PlacementBinding")
}

fn bare() -> Objects {
    only_policy().without("PlacementBinding")
}

fn with(object: &str) -> Objects {
    bare().and(Objects::parse(object))
}

fn porto_leaves() -> Objects {
    let rest =
        json!({"matchExpressions": [{"key": "city", "operator": "NotIn", "values": ["porto"]}]});
    edit(&hub(), "Placement/edge", LABELS, rest)
}

fn consumers(base: &Objects, change: &Objects) -> Vec<Value> {
    let report = diff(base, change, "-o json").exits(0).json();
    items(&report["placements"][0]["consumers"]).to_vec()
}

#[track_caller]
fn assert_leaving(base: &Objects, harm: &str, says: &str) {
    let found = consumers(base, &porto_leaves());
    assert_eq!(found.len(), 1, "{found:#?}");
    let sentence = text(&found[0]["onLeave"]);
    assert!(
        found[0]["harm"] == harm && sentence.contains(says),
        "{found:#?}"
    );
}

#[track_caller]
fn assert_no_consumer(base: &Objects) {
    assert_eq!(consumers(base, &porto_leaves()), [Value::Null; 0]);
}

/// A second Placement, which is undecided and selects only that city.
fn placement_for(city: &str) -> Objects {
    let labels = json!({"matchLabels": {"city": city}});
    edit(&hub(), "Placement", LABELS, labels).set("Placement", "metadata/name", city)
}

fn second_binding(reference: Value) -> Objects {
    (hub().only("PlacementBinding"))
        .set("PlacementBinding", "metadata/name", "second")
        .set("PlacementBinding", "placementRef", reference)
}

fn pruning(behavior: &str) -> Objects {
    let path = format!("{TEMPLATE}/spec/pruneObjectBehavior");
    only_policy().set("Policy", &path, behavior)
}

fn generators(list: Value) -> Objects {
    only_applications().set("ApplicationSet", "spec/generators", list)
}

fn reading(labels: Value) -> Value {
    json!({"clusterDecisionResource": {"configMapRef": "acm-placement", "labelSelector": labels}})
}

fn generator(placement: &str) -> Value {
    reading(json!({"matchLabels": {PLACEMENT_LABEL: placement}}))
}

const SUBSCRIPTION: &str = "{apiVersion: apps.open-cluster-management.io/v1, kind: Subscription,
    metadata: {name: feed, namespace: shop}, spec: {placement: {placementRef: {kind: Placement, name: edge}}}}";
const REGISTRATION: &str = "{apiVersion: apps.open-cluster-management.io/v1beta1, kind: GitOpsCluster,
    metadata: {name: argo, namespace: shop}, spec: {argoServer: {argoNamespace: gitops},
    placementRef: {apiVersion: cluster.open-cluster-management.io/v1beta1, kind: Placement, name: edge}}}";
pub const RECOVERY: &str = "{apiVersion: ramendr.openshift.io/v1alpha1, kind: DRPlacementControl,
    metadata: {name: orders, namespace: shop}, spec: {placementRef: {name: edge}}}";

#[test]
fn a_policy_prunes_only_where_it_is_enforced() {
    let own_action = format!("{TEMPLATE}/spec/remediationAction");
    let informing = || pruning("DeleteAll").set("Policy", "spec/remediationAction", "inform");
    let overridden = |hub: Objects| {
        hub.set(
            "PlacementBinding",
            "bindingOverrides/remediationAction",
            "Enforce",
        )
    };
    let by_template = pruning("DeleteAll")
        .set("Policy", "spec/remediationAction", Value::Null)
        .set("Policy", &own_action, "Enforce");
    for hub in [pruning("DeleteAll"), overridden(informing()), by_template] {
        assert_leaving(&hub, "harmful", "deletes every object");
    }
    assert_leaving(&pruning("DeleteIfCreated"), "harmful", "that it created");
    for hub in [
        only_policy(),
        informing().set("Policy", &own_action, "enforce"),
        overridden(pruning("DeleteAll")).set("Policy", &own_action, "InformOnly"),
        pruning("DeleteAll").set("Policy", &format!("{TEMPLATE}/kind"), "OperatorPolicy"),
    ] {
        assert_leaving(&hub, "mild", "objects that it manages stay");
    }
    let version = format!("{TEMPLATE}/apiVersion");
    let constraint = only_policy().set("Policy", &version, "constraints.gatekeeper.sh/v1beta1");
    assert_leaving(&constraint, "harmful", "Gatekeeper");
    let disabled = pruning("DeleteAll").set("Policy", "spec/disabled", true);
    assert_leaving(&disabled, "harmless", "disabled");
    assert_leaving(
        &only_policy().without("Policy"),
        "unknown",
        "not in the input",
    );
}

#[test]
fn a_policy_stays_while_any_unrestricted_binding_selects_the_cluster() {
    let second = |city: &str| {
        let binding = second_binding(json!({"kind": "Placement", "name": city}));
        pruning("DeleteAll").and(placement_for(city)).and(binding)
    };
    assert_leaving(&second("porto"), "harmless", "through Placement porto");
    assert_leaving(&second("oslo"), "harmful", "deletes every object");
    let restricted = second("porto").set("PlacementBinding/second", "subFilter", "restricted");
    assert_leaving(&restricted, "harmful", "deletes every object");
    let by_rule = second_binding(json!({"kind": "PlacementRule", "name": "old"}));
    assert_leaving(
        &pruning("DeleteAll").and(by_rule),
        "harmful",
        "may stay through PlacementRule old",
    );

    let both = edit(
        &hub(),
        "ManagedCluster/porto",
        "metadata/labels",
        json!({"tier": "core", "city": "faro"}),
    );
    assert_eq!(consumers(&second("porto"), &both)[0]["harm"], "harmful");
    let typo = Objects::example("ocm/consumers/typo");
    let partly = &consumers(&second("porto"), &typo)[0];
    assert_eq!(
        (&partly["harm"], &partly["spared"]),
        (&json!("harmful"), &json!(["porto"]))
    );
}

#[test]
fn restricted_bindings_sets_and_look_alikes() {
    let restricted = pruning("DeleteAll").set("PlacementBinding", "subFilter", "restricted");
    assert_leaving(&restricted, "harmless", "restricted");
    let enforcing = restricted.set(
        "PlacementBinding",
        "bindingOverrides/remediationAction",
        "enforce",
    );
    assert_leaving(&enforcing, "mild", "no longer enforces");

    let set = "{apiVersion: policy.open-cluster-management.io/v1beta1, kind: PolicySet,
        metadata: {name: base, namespace: shop}, spec: {policies: [audit]}}";
    let subject = json!([{"kind": "PolicySet", "name": "base"}]);
    let unloaded = pruning("DeleteAll").set("PlacementBinding", "subjects", subject);
    assert_leaving(&unloaded, "unknown", "PolicySet base");
    let through_set = unloaded.and(Objects::parse(set));
    assert_leaving(&through_set, "harmful", "Policy audit (in PolicySet base)");
    let exclusions = json!([{"policyName": "audit", "clusterNames": ["porto"]}]);
    let excluded = through_set.set("PolicySet", "spec/exclusions", exclusions);
    assert_leaving(&excluded, "harmless", "loses nothing");

    assert_no_consumer(&only_policy().set(
        "PlacementBinding",
        "placementRef/kind",
        "PlacementRule",
    ));
    assert_no_consumer(&only_policy().set("PlacementBinding", "metadata/namespace", "other"));
}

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
fn a_removed_placement_freezes_argo_cd_and_empties_the_rest() {
    let folder = Folder::new();
    let base = hub().and(Objects::parse(RECOVERY));
    let previous = folder.write("old.json", hub().only("Placement").manifests().json());
    let flags = format!("--previous {previous} --fail-on deletes");
    diff(&base, &Objects::default(), &flags)
        .exits(1)
        .prints("Placement shop/edge is removed")
        .prints("ends replication")
        .prints("ApplicationSet web finds no PlacementDecision")
        .prints("Policy audit is removed");
}

#[test]
fn subscriptions_and_registrations_follow_only_a_placement() {
    assert_leaving(
        &with(SUBSCRIPTION),
        "harmful",
        "everything that it deployed",
    );
    let kind = "spec/placement/placementRef/kind";
    assert_no_consumer(&with(SUBSCRIPTION).set("Subscription", kind, Value::Null));
    assert_no_consumer(&with(SUBSCRIPTION).set("Subscription", "spec/placement/local", true));

    assert_leaving(&with(REGISTRATION), "harmful", "no longer registers");
    assert_no_consumer(&with(REGISTRATION).set(
        "GitOpsCluster",
        "spec/placementRef/apiVersion",
        Value::Null,
    ));
    let other = |server: &str| {
        let text = REGISTRATION
            .replace("name: argo", "name: more")
            .replace("edge", "porto");
        let other = Objects::parse(&text.replace("gitops", server));
        with(REGISTRATION).and(placement_for("porto")).and(other)
    };
    assert_leaving(&other("gitops"), "harmless", "GitOpsCluster shop/more");
    assert_leaving(&other("elsewhere"), "harmful", "no longer registers");
}

#[test]
fn the_missing_toleration_follows_from_the_consumer() {
    let intolerant = |hub: Objects| hub.set("Placement", "spec/tolerations", Value::Null);
    let failover = |hub: Objects| hub.set("Placement", "spec/numberOfClusters", 3);
    let restricted = only_policy().set("PlacementBinding", "subFilter", "restricted");
    for (hub, severity) in [
        (only_applications(), "warning"),
        (pruning("DeleteAll"), "warning"),
        (failover(only_applications()), "note"),
        (only_policy(), "note"),
        (bare(), "note"),
        (failover(only_policy()), ""),
        (restricted, ""),
    ] {
        let report = intolerant(hub).run("check -o json").exits(0).json();
        let finding = &report["findings"][0];
        assert_eq!(finding["severity"].as_str().unwrap_or_default(), severity);
        assert!(!finding["message"].to_string().contains("ManifestWork"));
    }
    // A merge does not answer for what was so before.
    let base = intolerant(only_applications());
    let change = edit(&base, "Placement", LABELS, json!({}));
    diff(&base, &change, "--fail-on warnings").exits(0);
    diff(&only_applications(), &change, "--fail-on warnings").exits(1);
}

#[test]
fn placement_lists_consumers_and_compares_with_the_stored_decisions() {
    let folder = Folder::new();
    let change = folder.write("new.json", porto_leaves().json());
    let hub_file = "-f testdata/ocm/consumers/hub.yaml";
    mwrs(&format!("placement {hub_file} --fail-on changes,deletes"))
        .exits(0)
        .prints("ApplicationSet web")
        .prints("Policy audit");
    mwrs(&format!(
        "placement {hub_file} -f {change} --fail-on deletes"
    ))
    .exits(1)
    .prints("loses 1 cluster");
    (bare().without("PlacementDecision"))
        .run("placement --fail-on deletes")
        .exits(1)
        .prints("no stored decisions to compare with")
        .prints("may still use it");
}

#[test]
fn what_may_differ_between_generators_spares_nothing() {
    let (edge, mut porto) = (generator("edge"), generator("porto"));
    let product = json!([{"matrix": {"generators": [edge, porto]}}]);
    let filtered = json!([{"merge": {"generators": [{"git": {}}, edge]}, "selector": {}}]);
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

#[test]
fn no_gate_passes_over_a_consumer() {
    let relabelled = edit(
        &hub(),
        "ManagedCluster/porto",
        "metadata/labels/tier",
        "core",
    );
    diff(&hub(), &relabelled, "-n other --fail-on deletes")
        .exits(1)
        .prints("Leave out -n");
    let typo = Objects::example("ocm/consumers/typo");
    diff(&hub(), &typo, "--max-wave 2")
        .exits(1)
        .prints("changes 3 clusters at once");
    diff(&hub(), &porto_leaves(), "--max-wave 50%").exits(0);
    let config = |name: &str| {
        Objects::parse(&format!(
            "{{apiVersion: v1, kind: ConfigMap, metadata: {{name: {name}, namespace: shop}}}}"
        ))
    };
    diff(&hub(), &config("acm-placement"), "--fail-on deletes")
        .exits(1)
        .prints("ApplicationSet shop/web");
    diff(&hub(), &config("other"), "--fail-on deletes").exits(0);
    let folder = Folder::new();
    let change = folder.write("new.json", regrouping("lyon").json());
    mwrs(&format!(
        "placement -f testdata/ocm/consumers/hub.yaml -f {change} --fail-on deletes"
    ))
    .exits(1)
    .prints("between groups");
}
