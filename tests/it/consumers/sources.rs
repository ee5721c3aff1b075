//! Consumers from a snapshot and from a live hub.

use super::hub;
use crate::live::{WORKS, start};
use crate::support::{Objects, items, mwrs, pipe, read};

#[test]
fn a_snapshot_keeps_consumers_without_their_bodies() {
    let snapshot = hub().run("snapshot").exits(0).stdout;
    assert!(hub().json().contains("Metadata") && !snapshot.contains("Metadata"));
    let line = "diff --base - -f testdata/ocm/consumers/typo.yaml -o json";
    let placements = |base: &str| pipe(line, base).exits(0).json()["placements"].clone();
    assert_eq!(items(&placements(&snapshot)[0]["consumers"]).len(), 2);
    assert_eq!(placements(&snapshot), placements(&hub().json()));
}

#[test]
fn a_live_hub_supplies_those_that_it_has_and_will_list() {
    let Some(server) = start() else { return };
    server.install_ocm();
    server.install(
        "policy.open-cluster-management.io/v1",
        "Policy PlacementBinding",
    );
    server.install("argoproj.io/v1alpha1", "ApplicationSet");
    server.install(
        "agent.open-cluster-management.io/v1",
        "KlusterletAddonConfig",
    );
    let add_ons = Objects::parse(
        "{apiVersion: agent.open-cluster-management.io/v1, kind: KlusterletAddonConfig,
          metadata: {name: oslo, namespace: oslo}, spec: {searchCollector: {enabled: true}}}",
    );
    let copy = (hub().only("Policy"))
        .set("Policy", "metadata/name", "shop.audit")
        .set(
            "Policy",
            "metadata/labels/policy.open-cluster-management.io~root-policy",
            "shop.audit",
        );
    server.create(&hub().and(copy).and(add_ons.clone()).0);
    server.bind("reader", "mwrs-ocm", WORKS);
    let mut role = Objects::parse(&read("docs/rbac.yaml")).0.remove(0);
    role["metadata"]["name"] = "no-argo".into();
    let rules = role["rules"].as_array_mut().unwrap();
    rules.retain(|rule| rule["apiGroups"][0] != "argoproj.io");
    server.create(&[role]);
    server.bind("partial", "no-argo", WORKS);

    let run = |line: &str| {
        mwrs(&format!(
            "{line} --kubeconfig {}",
            server.file("kubeconfig")
        ))
    };
    let review = "diff -f testdata/ocm/consumers/typo.yaml --fail-on deletes";
    let whole = run(review)
        .exits(1)
        .prints("ApplicationSet web")
        .prints("Policy audit");
    assert!(whole.stderr.is_empty() && !whole.stdout.contains("did not allow listing"));
    run(&format!("{review} --context partial"))
        .exits(1)
        .prints("Policy audit")
        .prints("did not allow listing its ApplicationSets");
    let edits = (hub().only("Policy").and(add_ons))
        .set("Policy", "spec/remediationAction", "inform")
        .set(
            "KlusterletAddonConfig",
            "spec/searchCollector/enabled",
            false,
        );
    let kubeconfig = server.file("kubeconfig");
    (edits.run(&format!("diff -A --kubeconfig {kubeconfig}")))
        .prints("Updated on (3): lyon, oslo, porto")
        .prints("Deletes ManagedClusterAddOn search-collector on oslo");
    run("placement").exits(0).prints("ApplicationSet web");
    let snapshot = run("snapshot").exits(0).stdout;
    assert!(snapshot.contains("kind: ApplicationSet") && !snapshot.contains("shop.audit"));

    let before = server.requests().len();
    run("plan --allow-empty").exits(0);
    let requests = server.requests().split_off(before);
    assert!(
        requests.iter().all(|(_, uri)| !uri.contains("policies")),
        "{requests:?}"
    );
}
