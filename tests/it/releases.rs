//! OCM 1.4 and hubs newer than that. The objects are model-labelled: no 1.4 hub was run.

use serde_json::{Value, json};

use crate::live::{self, WORKS};
use crate::support::Work::*;
use crate::support::hub::{RELEASE, SET, WORK_GROUP, object, template};
use crate::support::{Folder, Hub, Objects, actions, codes, diff, edit, mwrs, pipe};

const LONG: &str = "checkout-frontend-with-the-payment-gateway-and-all-its-sidecars";
const HASH: &str = "0123456789abcdef0123456789abcdef";

/// The hub as 1.4 writes it, with its rollout under another name.
fn hashed(hub: Hub, name: &str) -> Objects {
    let mut objects = hub.build().set(SET, "metadata/name", name);
    let key = |key: &str| format!("{WORK_GROUP}/{key}");
    for work in objects
        .0
        .iter_mut()
        .filter(|it| it["kind"] == "ManifestWork")
    {
        let mut labels = json!({key("placementname"): "fleet", key("ownerkey-hash"): HASH});
        if name != LONG {
            labels[key("manifestworkreplicaset")] = format!("shop.{name}").into();
        }
        work["metadata"]["name"] = format!("{name}x7k2p").into();
        work["metadata"]["labels"] = labels;
        work["metadata"]["annotations"] =
            json!({key("manifestworkreplicaset-owner"): format!("shop/{name}")});
    }
    objects
}

pub fn manager(tag: &str) -> Objects {
    let image = format!("example.com/open-cluster-management/work:{tag}");
    let version = "operator.open-cluster-management.io/v1";
    let rest = json!({"spec": {"workImagePullSpec": image}});
    Objects(vec![object(version, "ClusterManager", "", "m", rest)])
}

fn raises(objects: &Objects, line: &str, code: &str) -> bool {
    codes(&objects.run(&format!("{line} -o json")).json()).contains(&code)
}

#[test]
fn works_are_found_by_their_annotation_in_files_and_snapshots() {
    for name in [LONG, "web"] {
        let hub = hashed(Hub::new(3, &[Succeeded, Silent, Outdated]), name);
        let saved = hub.run("snapshot").exits(0).stdout;
        for plan in [hub.plan(""), pipe("plan -o json -f -", saved).rollout()] {
            assert_eq!(plan["model"]["version"], "1.4");
            assert_eq!(actions(&plan), ["update c3"]);
        }
    }
}

#[test]
fn a_long_name_deploys_only_from_1_4() {
    let hub = hashed(Hub::new(1, &[]), LONG);
    assert_eq!(actions(&hub.plan("--ocm-version 1.4")), ["create c1"]);
    assert!(raises(&hub, "plan", "owner-label-too-long"));
    assert!(raises(&hub, "plan", "release-assumed"));
    assert!(!raises(
        &hub.and(manager("v1.4.0")),
        "plan",
        "owner-label-too-long"
    ));
}

#[test]
fn a_dot_in_the_name_is_harmless_from_1_4() {
    let hub = hashed(Hub::new(1, &[]), "web.v2");
    assert!(raises(&hub, "plan --ocm-version 1.3", "dotted-name"));
    assert!(!raises(&hub, "plan --ocm-version 1.4", "dotted-name"));
}

#[test]
fn the_gates_see_the_works_of_a_long_name() {
    let hub = hashed(Hub::new(2, &[Succeeded; 2]), LONG);
    let moved = edit(&hub, "ManagedCluster/c1", "metadata/labels/env", "test");
    diff(&hub, &moved, "--fail-on deletes").exits(1);
    diff(
        &hub,
        &edit(&hub, SET, RELEASE, "3"),
        "--fail-on deletes,errors",
    )
    .exits(0);
}

#[test]
fn advice_selects_the_works_of_a_long_name_by_their_hash() {
    let hub = hashed(Hub::new(1, &[Succeeded]), LONG).set(SET, "metadata/name", "web");
    hub.run("plan -o json")
        .prints("ownerless-works")
        .prints(&format!("ownerkey-hash={HASH}"));
}

#[test]
fn a_snapshot_that_took_1_4_for_1_3_is_read_as_1_4() {
    let saved = hashed(Hub::new(1, &[Succeeded]), "web")
        .run("snapshot")
        .stdout;
    let older = saved.replace("\"1.4\"", "\"1.3\"");
    assert_ne!(saved, older);
    let plan = pipe("plan -o json -f -", older).rollout();
    assert_eq!(plan["model"]["version"], "1.4");
}

#[test]
fn an_add_on_template_in_v1beta1_needs_1_4() {
    let stored = |version: &str| {
        let version = format!("addon.open-cluster-management.io/{version}");
        let rest = json!({"spec": {"addonName": "logs", "agentSpec": template("1", false)}});
        Objects(vec![object(&version, "AddOnTemplate", "", "logs", rest)])
    };
    let new = stored("v1beta1").manifests();
    assert!(raises(&new, "check --ocm-version 1.3", "invalid-value"));
    assert!(!raises(&new, "check --ocm-version 1.4", "invalid-value"));
    let slip = stored("v1beta1")
        .manifests()
        .set("AddOnTemplate", "spec/addOnName", "logs");
    assert!(raises(&slip, "check --ocm-version 1.4", "unknown-field"));

    // Only the hub's own copy shows which versions the hub serves.
    let folder = Folder::new();
    let change = folder.write("new.json", new.json());
    for (version, release) in [("v1beta1", "1.4"), ("v1alpha1", "1.3")] {
        let hub = Hub::new(1, &[]).build().and(stored(version));
        let hub = folder.write("hub.json", hub.json());
        let plan: Value = mwrs(&format!("plan -o json -f {hub} -f {change}")).rollout();
        assert_eq!(plan["model"]["version"], release);
    }
}

#[test]
fn a_newer_hub_gets_one_warning_whatever_the_flag_says() {
    for (tag, count) in [("v1.4.2", 0), ("v1.5.0", 1), ("v2.0.0", 1)] {
        let hub = Hub::new(1, &[Succeeded]).build().and(manager(tag));
        let saved = hub.run("snapshot").stdout;
        for run in [
            hub.run("plan -o json"),
            hub.run("check -o json --ocm-version 1.4"),
            pipe("plan -o json -f -", saved),
            diff(&hub, &edit(&hub, SET, RELEASE, "3"), "-o json"),
        ] {
            let report = run.json();
            let said = codes(&report)
                .into_iter()
                .filter(|it| *it == "release-too-new");
            assert_eq!(said.count(), count, "{tag}: {report}");
        }
    }
}

#[test]
fn a_live_hub_lists_the_works_of_a_long_name() {
    let Some(server) = live::start() else { return };
    server.install_ocm();
    let hub = hashed(Hub::new(2, &[Succeeded, Outdated]), LONG);
    server.create(&hub.0);
    server.bind("reader", "mwrs-ocm", WORKS);
    for flags in ["-A", "-n shop"] {
        let plan = live::plan_every_way(&server, &hub, flags);
        assert_eq!(actions(&plan), ["update c2"]);
    }
}
