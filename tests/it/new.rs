//! From an application to a rehearsed rollout, with no hub.

use serde_json::{Value, json};

use crate::support::{Folder, Objects, Run, items, mwrs, pipe};

const CLUSTERS: &str = "--clusters 3:canary=true --clusters 57 --ocm-version 1.3";
const APP: &str = "
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, creationTimestamp: null}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: 'web:1'}]}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: web}, data: {mode: fast, notes: \"a\\n  tolerations: b\\n\"}}
---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: web}}
---
{apiVersion: v1, kind: Pod, metadata: {name: probe, annotations: {helm.sh/hook: test}}}
";

fn new(app: &str, flags: &str) -> Run {
    pipe(
        &format!("new web -n shop -f - --canary canary=true {flags}"),
        app,
    )
}

fn simulate(rollout: &str, flags: &str) -> Run {
    pipe(&format!("simulate -f - {CLUSTERS} {flags}"), rollout)
}

#[test]
fn what_new_writes_passes_check_and_keeps_the_users_text() {
    let rollout = new(APP, "").exits(0).warns("Pod probe").stdout;
    pipe("check -f - --fail-on warnings", &rollout).exits(0);
    let objects = Objects::parse(&rollout).only("ManifestWorkReplicaSet");
    let manifests = items(&objects.0[0]["spec"]["manifestWorkTemplate"]["workload"]["manifests"]);
    let homes = Vec::from_iter(
        manifests
            .iter()
            .map(|it| json!([it["kind"], it["metadata"]["namespace"]])),
    );
    assert_eq!(
        Value::from(homes),
        json!([
            ["Namespace", null],
            ["Deployment", "shop"],
            ["ConfigMap", "shop"],
            ["PersistentVolumeClaim", "shop"],
            ["ClusterRole", null]
        ])
    );
    assert_eq!(manifests[2]["data"]["notes"], "a\n  tolerations: b\n");
}

#[test]
fn new_prints_a_credential_only_if_asked() {
    let app = format!(
        "{APP}---\n{{apiVersion: v1, kind: Secret, metadata: {{name: db}}, stringData: {{password: hunter2hunter2}}}}"
    );
    let refused = new(&app, "").refuses("credentials");
    assert!(!format!("{refused:?}").contains("hunter2"));
    new(&app, "--show-secrets").prints("hunter2hunter2");
}

#[test]
fn the_rule_of_a_custom_workload_waits_for_its_current_generation() {
    let certificate = "{apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: web}, spec: {secretName: tls}}";
    let rollout = new(&format!("---\n{certificate}"), "").stdout;
    let folder = Folder::new();
    let verdict = |observed: i64| {
        let ready = json!({"type": "Ready", "status": "True", "observedGeneration": observed});
        let live = json!({"apiVersion": "cert-manager.io/v1", "kind": "Certificate", "metadata": {"name": "web", "namespace": "shop", "generation": 2}, "status": {"conditions": [ready]}});
        let report = pipe(
            &format!(
                "health -f - -o json --object {}",
                folder.write("live.json", live.to_string())
            ),
            &rollout,
        )
        .json();
        report["rollouts"][0].to_string().contains("Succeeded")
    };
    assert_eq!([verdict(1), verdict(2)], [false, true]);
}

#[test]
fn each_suggestion_passes_the_gates_once_it_is_pasted() {
    let (rollout, gates) = (new(APP, "").stdout, "--max-duration 1h --max-blast 5%");
    let report = simulate(&rollout, &format!("{gates} --suggest -o json"))
        .exits(1)
        .rollout();
    assert_eq!(report["blastRadius"]["reachedIfMissed"], 9);
    assert_eq!(items(&report["suggestions"]).len(), 3);
    for suggestion in items(&report["suggestions"]) {
        let pasted = Objects::parse(&rollout).set(
            "ManifestWorkReplicaSet",
            "spec/placementRefs/0/rolloutStrategy",
            suggestion["rolloutStrategy"].clone(),
        );
        let run = simulate(&pasted.yaml(), &format!("{gates} -o json"))
            .exits(0)
            .rollout();
        assert_eq!(
            run["simulation"]["totalSeconds"],
            suggestion["totalSeconds"]
        );
    }
    simulate(&rollout, "--max-blast 2 --suggest")
        .exits(1)
        .prints("No strategy");
}

#[test]
fn the_time_gate_is_about_a_good_release_that_finishes() {
    let rollout = new(APP, "").stdout;
    simulate(&rollout, "--bad-release --max-duration 1h")
        .exits(1)
        .prints("takes about 1h17m");
    simulate(&rollout, "--max-duration 2h").exits(0);
    simulate(&rollout, "--max-duration 9h --fail cluster-01")
        .exits(1)
        .prints("does not finish");
}

#[test]
fn a_made_up_hub_shows_that_no_rule_stops_a_bad_config_map() {
    let (folder, rollout) = (Folder::new(), new(APP, "").stdout);
    let hub = pipe(&format!("snapshot -f - {CLUSTERS}"), &rollout)
        .exits(0)
        .stdout;
    let line = format!(
        "diff --base {} -f - --max-blast 5%",
        folder.write("hub.yaml", &hub)
    );
    pipe(&line, rollout.replace("web:1", "web:2"))
        .exits(0)
        .prints("3 of 60");
    pipe(&line, rollout.replace("fast", "slow"))
        .exits(1)
        .prints("60 of 60");
    simulate(&hub, "").refuses("already has");
    mwrs("simulate --clusters 3").exits(2);
}

#[test]
fn an_application_with_no_workload_or_an_expiring_job_rolls_out() {
    let pod = "{spec: {restartPolicy: Never, containers: [{name: a, image: 'a:1'}]}}";
    let job = format!(
        "{{apiVersion: batch/v1, kind: Job, metadata: {{name: a}}, spec: {{ttlSecondsAfterFinished: 9, template: {pod}}}}}"
    );
    for app in [
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}",
        &job,
    ] {
        let rollout = new(&format!("---\n{app}"), "").exits(0).stdout;
        pipe("check -f - --fail-on warnings", &rollout).exits(0);
        simulate(&rollout, "--max-duration 2h").exits(0);
    }
}
