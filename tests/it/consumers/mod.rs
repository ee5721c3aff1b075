//! Who uses a Placement, and what they lose where a cluster leaves it.

mod application_sets;
pub mod deliveries;
mod sources;

pub use application_sets::{reading_group, regrouping, renamed_group};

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
