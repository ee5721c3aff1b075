//! What follows from the work agent's ways, in `diff`, `simulate` and `plan`.

use serde_json::{Value, json};

use crate::support::hub::{PROGRESSING, SET, rule};
use crate::support::templates::{Template, config_map, database, manifest, workload};
use crate::support::{Folder, Objects, codes, diff, edit, pipe, text};

fn blast(old: &Template, new: &Template) -> (u64, String) {
    let blast = &old.diff(new, "-o json").rollout()["blastRadius"];
    (
        blast["reached"].as_u64().unwrap(),
        text(&blast["message"]).into(),
    )
}

fn namespace() -> Value {
    json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "shop"}})
}

fn claim() -> Value {
    manifest("v1", "PersistentVolumeClaim", "uploads", json!({}))
}

fn orphaning_the_claim(template: Template) -> Template {
    let rule =
        json!({"resource": "persistentvolumeclaims", "namespace": "shop", "name": "uploads"});
    let option = json!({"propagationPolicy": "SelectivelyOrphan", "selectivelyOrphans": {"orphaningRules": [rule]}});
    template.set("deleteOption", option)
}

#[test]
fn a_bad_release_is_the_worst_of_what_changes() {
    let old = Template::sound().with(workload("Deployment", "api", json!({})));
    let api = |template: Template| {
        template.set(
            "workload/manifests/1/spec/template/spec/containers/0/image",
            "app:2",
        )
    };
    assert_eq!(
        blast(&old, &old.clone().released()),
        (1, "A bad release stops there.".into())
    );
    let (reached, message) = blast(&old, &api(old.clone().released()));
    assert_eq!(reached, 3);
    assert!(
        message.contains("Deployment shop/api has no Progressing rule"),
        "{message}"
    );
}

#[test]
fn what_changes_beside_a_watched_workload_is_named() {
    let with = |text| Template::sound().with(config_map(text));
    let (reached, message) = blast(&with("a"), &with("b").released());
    assert_eq!(
        (
            reached,
            message.contains("no health rule sees the change of ConfigMap")
        ),
        (1, true)
    );
}

#[test]
fn a_change_of_settings_alone_passes_the_gates() {
    let gates = "--max-blast 1 --fail-on warnings,deletes,prunes,stuck";
    let unsound = Template::ruled_by("false");
    unsound
        .diff(&Template::sound(), gates)
        .exits(0)
        .prints("writes nothing on the clusters");
    Template::sound().diff(&unsound, gates).exits(1);
}

#[test]
fn scaling_up_is_watched_and_scaling_down_is_not() {
    let scaled =
        |replicas: u32| Template::sound().set("workload/manifests/0/spec/replicas", replicas);
    assert_eq!(blast(&scaled(3), &scaled(5)).0, 1);
    assert_eq!(blast(&scaled(3), &scaled(1)).0, 3);
    scaled(3).diff(&scaled(1), "--fail-on warnings").exits(0);
}

#[test]
fn a_rule_that_was_not_run_fails_the_blast_gate_until_it_is_trusted() {
    let with = |size| Template::sound().with_rule(database(size), "object.status.phase != 'Ready'");
    let run = with(1)
        .diff(&with(2), "--max-blast 1")
        .exits(1)
        .prints("cannot be judged (rule-not-run)");
    assert!(!run.stdout.contains("A bad release stops there"));
    with(1)
        .diff(&with(2), "--max-blast 1 --waive rule-not-run")
        .exits(0);
    with(1)
        .diff(&with(1).released(), "--max-blast 1 --fail-on warnings")
        .exits(0);
}

#[test]
fn an_orphaned_claim_goes_with_its_namespace() {
    let old = orphaning_the_claim(Template::sound().with(claim()).with(namespace()));
    let run = old.diff(&Template::sound(), "--fail-on errors").exits(1);
    run.prints("PersistentVolumeClaim shop/uploads is removed from the template, and is deleted");
    let hub = old.hub();
    let leaves = edit(&hub, "ManagedCluster/c1", "metadata/labels/env", "qa");
    diff(&hub, &leaves, "")
        .prints("Namespace shop and everything in it are deleted too; the workload is deleted)");
}

#[test]
fn each_works_own_spec_decides_what_is_deleted() {
    let owned = Template::sound().with(claim());
    let orphaned = orphaning_the_claim(owned.clone());
    let losing = |hub: Objects| {
        let report = diff(&hub, &Template::sound().file(), "-o json").json();
        let loss = crate::support::findings(&report)
            .into_iter()
            .find(|it| it["code"] == "data-loss");
        loss.map(|it| it["targets"].clone())
    };
    assert_eq!(losing(orphaned.hub()), None);
    assert_eq!(
        losing(orphaned.hub().set("ManifestWork/c3", "spec", owned.0)),
        Some(json!(["c3"]))
    );
    let not_yet_applied = orphaned
        .hub()
        .set("ManifestWork/c2", "metadata/generation", 2);
    assert_eq!(losing(not_yet_applied), Some(json!(["c2"])));
}

#[test]
fn two_manifests_tell_of_a_loss_with_no_hub() {
    let old = Template::sound().with(claim()).file();
    assert!(codes(&diff(&old, &Template::sound().file(), "-o json").json()).contains(&"data-loss"));
}

#[test]
fn a_namespace_on_a_cluster_scoped_manifest_means_nothing() {
    let mut misplaced = namespace();
    misplaced["metadata"]["namespace"] = "shop".into();
    let (old, new) = (
        Template::sound().with(misplaced),
        Template::sound().with(namespace()),
    );
    old.diff(&new, "--fail-on prunes,errors").exits(0);
}

#[test]
fn a_frozen_work_thaws_when_its_complete_rule_goes() {
    let job = workload("Job", "seed", json!({}));
    let rules =
        json!({"conditionRules": [{"condition": "Complete", "type": "WellKnownConditions"}]});
    let frozen = Template::sound().with_configured(job, rules);
    let complete = json!({"type": "Complete", "status": "True", "observedGeneration": 1});
    let hub = frozen
        .hub()
        .set("ManifestWork", "status/conditions/1", complete);
    let ends = |new: Template| {
        diff(&hub, &new.file(), "-o json").rollout()["simulation"]["finalPhase"].clone()
    };
    assert_eq!(ends(frozen.clone().released()), "Stuck");
    assert_eq!(ends(Template::sound().released()), "Complete");
}

#[test]
fn a_default_that_is_written_out_is_no_change_of_an_immutable_field() {
    let set = |spec| Template::sound().with_rule(workload("StatefulSet", "db", spec), PROGRESSING);
    let policy = |name: &str| set(json!({"podManagementPolicy": name}));
    set(json!({}))
        .diff(&policy("OrderedReady"), "--fail-on immutable-field")
        .exits(0);
    set(json!({}))
        .diff(&policy("Parallel"), "--fail-on immutable-field")
        .exits(1);
}

#[test]
fn a_cluster_whose_rule_fails_is_not_healthy() {
    let error = json!({"type": "Progressing", "status": "False", "reason": "ConditionRuleExpressionError", "message": "no such key: x"});
    let status =
        json!([{"resourceMeta": {"kind": "Deployment", "name": "web"}, "conditions": [error]}]);
    let hub =
        Template::sound()
            .hub()
            .set("ManifestWork/c2", "status/resourceStatus/manifests", status);
    let snapshot = hub.run("snapshot").stdout;
    for plan in [hub.plan(""), pipe("plan -o json -f -", snapshot).rollout()] {
        assert_eq!(plan["phase"], "CompleteWithFailures");
        assert_eq!(plan["targets"][1]["reason"], "rule-error");
        assert_eq!(plan["targets"][0]["reason"], "healthy");
    }
    // What does not compile needs no word from the agent.
    assert_eq!(
        Template::ruled_by("a or b").hub().plan("")["targets"][0]["reason"],
        "rule-error"
    );
}

#[test]
fn simulate_tells_of_timeouts_on_the_way() {
    let hub = Template::sound().hub().set(
        SET,
        "spec/manifestWorkTemplate",
        Template::sound().released().0,
    );
    let run = hub.run("simulate --slow c2=1h --fail-on failed").exits(1);
    run.prints("ends Complete")
        .prints("Timeouts on the way: 1 cluster (c2)");
    let run = hub.run("simulate --slow c2=20m --fail-on failed").exits(0);
    assert!(!run.stdout.contains("Timeouts"));
}

#[test]
fn a_forced_failure_overrides_a_rule_that_would_miss_it() {
    let blind = Template::sound().set(
        "manifestConfigs/0/conditionRules/0",
        rule("Progressing", "false"),
    );
    let hub = blind
        .hub()
        .set(SET, "spec/manifestWorkTemplate", blind.clone().released().0);
    assert_eq!(
        hub.run("simulate --fail c1 -o json").rollout()["phase"],
        "Stuck"
    );
    assert_eq!(
        hub.run("simulate --bad-release -o json").rollout()["blastRadius"]["reached"],
        3
    );
}

#[test]
fn a_renamed_rollout_gets_the_steps_that_avoid_the_outage_or_the_reason_for_none() {
    let rename = |template: Template| {
        let folder = Folder::new();
        let previous = folder.write("old.json", template.file().json());
        let new = template.file().set(SET, "metadata/name", "storefront");
        diff(&template.hub(), &new, &format!("--previous {previous}"))
    };
    rename(Template::sound())
        .prints("rename-outage")
        .prints("1. Under the old name");
    rename(Template::ruled_by("true")).prints("The outage cannot be avoided");
    let orphaned = rename(Template::sound().set("deleteOption/propagationPolicy", "Orphan"));
    assert!(!orphaned.stdout.contains("rename-outage"));
}

fn stateful(spec: Value, claim: Value) -> Template {
    let mut set = workload("StatefulSet", "db", spec);
    set["spec"]["volumeClaimTemplates"] = json!([{"metadata": {"name": "data"}, "spec": claim}]);
    Template::sound().with_rule(set, PROGRESSING)
}

fn storage(size: &str) -> Value {
    json!({"resources": {"requests": {"storage": size}}})
}

#[test]
fn a_stateful_set_loses_its_claims_by_its_retention_policy() {
    for (policy, exit) in [("Delete", 1), ("Retain", 0)] {
        let set = |when: &str, replicas: u32| {
            let spec = json!({"replicas": replicas, "persistentVolumeClaimRetentionPolicy": {when: policy}});
            stateful(spec, storage("1Gi"))
        };
        let gate = "--fail-on data-loss";
        set("whenDeleted", 3)
            .diff(&Template::sound(), gate)
            .exits(exit);
        set("whenScaled", 3)
            .diff(&set("whenScaled", 1), gate)
            .exits(exit);
        set("whenScaled", 1)
            .diff(&set("whenScaled", 3), gate)
            .exits(0);
        set("whenDeleted", 3)
            .diff(&set("whenDeleted", 1), gate)
            .exits(0);
    }
}

#[test]
fn sizes_are_compared_by_value_and_a_claim_can_only_grow() {
    let gate = "--fail-on immutable-field";
    let sized = |size| {
        let spec = json!({"spec": storage(size)});
        Template::sound().with(manifest("v1", "PersistentVolumeClaim", "uploads", spec))
    };
    sized("2Gi").diff(&sized("1Gi"), gate).exits(1);
    sized("2Gi").diff(&sized("10Gi"), gate).exits(0);
    let old = stateful(json!({}), storage("1Gi"));
    let mut respelt = storage("1024Mi");
    respelt["volumeMode"] = "Filesystem".into();
    old.diff(&stateful(json!({}), respelt), gate).exits(0);
    old.diff(&stateful(json!({}), storage("2Gi")), gate)
        .exits(1);
}

#[test]
fn server_side_apply_cannot_switch_a_deployment_to_recreate() {
    for (strategy, exit) in [("ServerSideApply", 1), ("Update", 0)] {
        let old = Template::sound().set("manifestConfigs/0/updateStrategy/type", strategy);
        let new = (old.clone()).set("workload/manifests/0/spec/strategy/type", "Recreate");
        old.diff(&new, "--fail-on immutable-field").exits(exit);
    }
}

#[test]
fn a_change_that_no_pod_tries_does_not_hide_behind_a_watched_release() {
    let source = json!([{"configMapRef": {"name": "settings"}}]);
    let used_by = |index: usize, text| {
        let path = format!("workload/manifests/{index}/spec/template/spec/containers/0/envFrom");
        let template = Template::sound().with_second_deployment();
        template.with(config_map(text)).set(&path, source.clone())
    };
    let gate = "--max-blast 1";
    used_by(0, "a")
        .diff(&used_by(0, "b").released(), gate)
        .exits(0);
    let (old, new) = (used_by(1, "a"), used_by(1, "b").released());
    old.diff(&new, gate).exits(1).prints("does not restart");
    old.diff(&new, "--max-blast 1 --waive change-unwatched")
        .exits(0);

    let nightly = |image: &str| {
        let pod = json!({"template": {"spec": {"containers": [{"image": image}]}}});
        let spec = json!({"spec": {"jobTemplate": {"spec": pod}}});
        Template::sound()
            .with(manifest("batch/v1", "CronJob", "nightly", spec))
            .set(
                "workload/manifests/0/spec/template/spec/containers",
                json!([{"image": "app:2"}]),
            )
    };
    nightly("app:1")
        .diff(&nightly("app:2").released(), gate)
        .exits(0);
    nightly("app:1")
        .diff(&nightly("other:2").released(), gate)
        .exits(1);
}

#[test]
fn a_workload_that_no_rule_watches_fails_the_blast_gate_if_it_gets_other_pods() {
    let with = |image: &str, replicas: u32| {
        let pod = json!({"spec": {"containers": [{"name": "api", "image": image}]}});
        let spec = json!({"spec": {"replicas": replicas, "template": pod}});
        Template::sound().with(manifest("argoproj.io/v1alpha1", "Rollout", "api", spec))
    };
    let gate = |new: Template| with("api:1", 3).diff(&new.released(), "--max-blast 1");
    gate(with("api:2", 3))
        .exits(1)
        .prints("cannot be judged (change-unwatched)");
    gate(with("api:1", 3)).exits(0);
    gate(with("api:1", 2)).exits(0);
}

#[test]
fn a_rule_that_is_too_long_to_run_is_one_warning() {
    let long = Template::ruled_by(&format!("true{}", " || false".repeat(1000)));
    long.file().run("check --fail-on warnings").exits(1);
    let report = Template::sound()
        .diff(&long.released(), "--max-blast 1 -o json")
        .json();
    let not_run = codes(&report)
        .into_iter()
        .filter(|it| *it == "rule-not-run");
    assert_eq!(not_run.count(), 1);
}

#[test]
fn a_rule_on_an_annotation_that_others_set_is_not_run() {
    let ruled = Template::ruled_by("object.metadata.annotations['example.com/state'] != 'ready'");
    let report = ruled.file().run("health -o json").json();
    assert_eq!(codes(&report), ["rule-not-run"]);
}

#[test]
fn the_steps_that_keep_a_claim_pass_the_gates() {
    let kept = orphaning_the_claim(Template::sound().with(claim()));
    let dropped = orphaning_the_claim(Template::sound());
    kept.diff(&dropped, "--fail-on warnings,prunes").exits(0);
}

#[test]
fn an_object_that_the_agent_starts_to_write_is_a_change() {
    let with = |kind: &str| {
        let config = json!({"updateStrategy": {"type": kind}});
        Template::sound().with_configured(config_map("a"), config)
    };
    for kind in ["ReadOnly", "CreateOnly"] {
        assert_eq!(blast(&with(kind), &with("Update")).0, 3, "{kind}");
        assert_eq!(blast(&with("Update"), &with(kind)).0, 1, "{kind}");
    }
}

#[test]
fn a_config_map_is_not_tried_by_the_pods_of_another_namespace() {
    let reads = "spec/template/spec/containers/0/envFrom";
    let source = json!([{"configMapRef": {"name": "settings"}}]);
    let with = |text, namespace: &str| {
        (Template::sound().with(config_map(text)))
            .with(workload("Deployment", "api", json!({})))
            .set(&format!("workload/manifests/0/{reads}"), source.clone())
            .set(&format!("workload/manifests/2/{reads}"), source.clone())
            .set("workload/manifests/1/metadata/namespace", namespace)
            .set("workload/manifests/2/metadata/namespace", namespace)
    };
    let merge =
        |namespace| with("a", namespace).diff(&with("b", namespace).released(), "--max-blast 1");
    merge("shop").exits(0);
    merge("pay").exits(1).prints("change-unwatched");
}

#[test]
fn a_deletion_beside_a_watched_workload_is_named() {
    let old = Template::sound().with(config_map("a"));
    let (_, message) = blast(&old, &Template::sound().released());
    assert!(
        message.contains("no health rule sees the change of ConfigMap"),
        "{message}"
    );
}

#[test]
fn a_workload_is_orphaned_only_once_the_agent_has_applied_that() {
    let hub = Objects::example("ocm/hub");
    let orphan = json!({"propagationPolicy": "Orphan"});
    let hub = (hub.set("ManifestWork", "spec/deleteOption", orphan.clone())).set(
        SET,
        "spec/manifestWorkTemplate/deleteOption",
        orphan,
    );
    let promises = |hub: &Objects| {
        let run = diff(hub, &Objects::example("ocm/eu-only"), "");
        run.stdout.contains("keeps running")
    };
    assert!(promises(&hub));
    assert!(!promises(&hub.set(
        "ManifestWork",
        "metadata/generation",
        9
    )));
}
