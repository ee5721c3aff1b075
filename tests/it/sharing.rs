//! Objects that several works ship, and Jobs that replace each other. OCM v1.3.1 was seen to do the same.

use serde_json::{Value, json};

use crate::support::hub::SET;
use crate::support::stand_in::{Answer, StandIn};
use crate::support::templates::{Template, config_map, manifest, workload};
use crate::support::{Folder, Objects, Run, diff, edit, pipe};

const GATES: &str = "--ocm-version 1.3 --fail-on prunes";

fn namespace() -> Value {
    json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "shop"}})
}

/// A hand-written work on each of the three clusters.
fn works(spec: &Template) -> Objects {
    let works = spec.hub().only("ManifestWork");
    let works = works.set("ManifestWork", "metadata/labels", json!({}));
    works.set("ManifestWork", "metadata/name", "base")
}

fn dropping(object: Value, others: Objects) -> Run {
    let hub = Template::sound().with(object).hub().and(others);
    diff(&hub, &Template::sound().file(), GATES)
}

#[test]
fn only_a_work_that_owns_the_object_keeps_it() {
    let with = |kind: &str| {
        let config = json!({"updateStrategy": {"type": kind}});
        Template::empty().with_configured(config_map("a"), config)
    };
    let drop = |others| dropping(config_map("a"), others);
    for kind in ["Update", "CreateOnly", "ServerSideApply"] {
        (drop(works(&with(kind))).exits(0)).prints("ManifestWork base owns it too");
    }
    drop(works(&with("ReadOnly"))).exits(1);
    let orphaning = with("Update").set("deleteOption/propagationPolicy", "Orphan");
    drop(works(&orphaning)).exits(1);
    drop(works(&with("Update")).set("ManifestWork", "status", json!({}))).exits(1);
}

#[test]
fn a_live_hub_and_its_snapshot_show_hand_written_works() {
    let others = works(&Template::empty().with(config_map("a")));
    let hub = Template::sound().with(config_map("a")).hub().and(others);
    let server = StandIn::new(hub, |request, mut page| {
        let wants_unlabelled = request.uri.contains("labelSelector=%21");
        if request.resource == "manifestworks" {
            let items = page["items"].as_array_mut().unwrap();
            items.retain(|it| (it["metadata"]["name"] == "base") == wants_unlabelled);
        }
        Answer::Body(page)
    });
    let folder = Folder::new();
    let line = format!(
        "diff -f {}",
        folder.write("new.json", Template::sound().file().json())
    );
    server.run(&line).prints("ManifestWork base owns it too");
    let saved = server.run("snapshot -A").exits(0).stdout;
    pipe(&format!("{line} --base -"), saved).prints("ManifestWork base owns it too");
}

#[test]
fn a_namespace_takes_the_objects_of_other_works() {
    let lodger = works(&Template::empty().with(config_map("a")));
    (dropping(namespace(), lodger).exits(1)).prints("the objects of ManifestWork base");
}

#[test]
fn a_work_that_goes_leaves_what_another_owns() {
    let spec = Template::sound().with(namespace());
    let fate = |hub: Objects| {
        let change = edit(&hub, SET, "spec/placementRefs/0/name", "none");
        diff(&hub, &change, "--ocm-version 1.3")
    };
    fate(spec.hub()).prints("the workload is deleted");
    fate(spec.hub().and(works(&spec))).prints("keeps running");
}

#[test]
fn namespaces_whose_labels_merge_are_not_contested() {
    let labelled = |key: &str, value: &str| {
        let mut object = namespace();
        object["metadata"]["labels"] = json!({key: value});
        object
    };
    let other = works(&Template::empty().with(labelled("team", "a")));
    let hub = Template::sound().hub().and(other);
    for (key, code) in [("tier", 0), ("team", 1)] {
        let new = Template::sound().with(labelled(key, "b")).file();
        diff(&hub, &new, "--fail-on object-contested").exits(code);
    }
}

#[test]
fn two_spellings_of_one_object_are_not_contested() {
    let service = |spec| manifest("v1", "Service", "x", json!({ "spec": spec }));
    let secret = |rest| manifest("v1", "Secret", "x", rest);
    let short = service(json!({"ports": [{"port": 80}]}));
    let port = |target| json!([{"port": 80, "protocol": "TCP", "targetPort": target}]);
    let encoded = secret(json!({"type": "Opaque", "data": {"a": "aGk="}}));
    for (theirs, ours, code) in [
        (
            &short,
            service(json!({"type": "ClusterIP", "ports": port(80)})),
            0,
        ),
        (&short, service(json!({"ports": port(81)})), 1),
        (&encoded, secret(json!({"stringData": {"a": "hi"}})), 0),
        (&encoded, secret(json!({"stringData": {"a": "ho"}})), 1),
    ] {
        let other = works(&Template::empty().with(theirs.clone()));
        let (hub, new) = (
            Template::sound().hub().and(other),
            Template::sound().with(ours),
        );
        diff(&hub, &new.file(), "--fail-on object-contested").exits(code);
    }
}

#[test]
fn a_job_is_pruned_unless_it_is_over_and_replaced() {
    let with = |name| Template::sound().with(workload("Job", name, json!({})));
    let (hub, next) = (with("seed-1").hub(), with("seed-2").file());
    diff(&hub, &next, GATES).exits(0);
    let other = Template::sound().with(manifest("v1", "ConfigMap", "seed-2", json!({})));
    diff(&hub, &other.file(), GATES).exits(1);
    let running = json!([{"type": "Progressing", "status": "True"}]);
    let hub = hub.set("ManifestWork", "status/conditions", running);
    diff(&hub, &next, GATES).exits(1);
}
