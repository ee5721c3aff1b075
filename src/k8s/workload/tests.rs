//! The built objects against those that Kubernetes' own controllers left.

use regex::Regex;
use serde_json::{Value, json};

use super::*;
use crate::source::yaml;

/// What a person would have written of a live object.
fn manifest(live: &Value) -> Value {
    let spec = &live["spec"];
    let name = &live["metadata"]["name"];
    let image = &spec["template"]["spec"]["containers"][0]["image"];
    let mut manifest = json!({
        "apiVersion": live["apiVersion"], "kind": live["kind"],
        "metadata": {"name": name, "namespace": live["metadata"]["namespace"]},
        "spec": {"template": {
            "metadata": {"labels": {"app": name}},
            "spec": {"containers": [{"name": name, "image": image}]},
        }},
    });
    let written: &[&str] = match live["kind"].as_str() {
        Some("Job") => &["backoffLimit"],
        _ => &["replicas", "selector", "progressDeadlineSeconds"],
    };
    for key in written.iter().filter(|key| !spec[key].is_null()) {
        manifest["spec"][key] = spec[key].clone();
    }
    if live["kind"] == "Job" {
        manifest["spec"]["template"]["spec"]["restartPolicy"] = "Never".into();
    } else if spec["strategy"]["type"] == "Recreate" {
        manifest["spec"]["strategy"]["type"] = "Recreate".into();
    } else if spec["podManagementPolicy"] == "Parallel" {
        manifest["spec"]["podManagementPolicy"] = "Parallel".into();
    }
    manifest
}

/// Without what differs from one cluster to the next: times, ids and hashes.
fn comparable(mut object: Value) -> Value {
    object["metadata"]["ownerReferences"] = Value::Null;
    object["metadata"]["resourceVersion"] = Value::Null;
    let status = &object["status"];
    object["is at one revision"] = (status["currentRevision"] == status["updateRevision"]).into();
    let varying = r"\d{4}-\d\d-\d\dT[\d:]+Z|[\da-f-]{36}|-hash\d?|-[\da-f]{9,10}";
    let text = object.to_string();
    serde_json::from_str(&Regex::new(varying).unwrap().replace_all(&text, "")).unwrap()
}

#[test]
fn every_recorded_moment_is_built_as_it_was() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/testdata/workloads");
    let mut compared = 0;
    for file in std::fs::read_dir(folder).unwrap() {
        let text = std::fs::read_to_string(file.unwrap().path()).unwrap();
        for document in text.split("\n---\n") {
            let recorded = yaml::parse(document).unwrap();
            let is = |key: &str, name: &dyn fmt::Display| recorded[key] == name.to_string();
            let step = ReleaseStep::ALL.into_iter().find(|it| is("step", it));
            let moment = Moment::ALL.into_iter().find(|it| is("moment", it));
            let live = &recorded["objects"][0];
            let built = Workload::new(&manifest(live)).unwrap();
            assert_eq!(
                comparable(built.at(step.unwrap(), moment.unwrap())),
                comparable(live.clone()),
                "{step:?} {moment:?}"
            );
            compared += 1;
        }
    }
    assert_eq!(compared, 55);
}

#[test]
fn a_malformed_manifest_still_has_every_moment() {
    for kind in ["Deployment", "StatefulSet", "DaemonSet", "Job"] {
        for spec in [
            json!("text"),
            json!({"replicas": i64::MAX, "template": [], "strategy": 3, "backoffLimit": i64::MAX}),
            json!({"replicas": -1, "template": {"metadata": {"labels": 1}, "spec": {"containers": [1]}}}),
        ] {
            let group = if kind == "Job" { "batch/v1" } else { "apps/v1" };
            let manifest = json!({"apiVersion": group, "kind": kind, "metadata": 1, "spec": spec});
            let workload = Workload::new(&manifest).unwrap();
            for step in ReleaseStep::ALL {
                for moment in Moment::ALL {
                    assert!(workload.at(step, moment)["status"].is_object());
                }
            }
        }
    }
}

impl Workload {
    pub fn at(&self, step: ReleaseStep, moment: Moment) -> Value {
        let mut live = Value::Null;
        self.at_each([(step, moment)].into_iter(), |it| live.clone_from(it));
        live
    }
}
