//! `mwrs health`.

use serde_json::{Value, json};

use crate::support::hub::PROGRESSING;
use crate::support::templates::{Template, config_map, database, workload};
use crate::support::{Folder, Objects, codes, items, mwrs, read, root, text};

const IS_NOT_READY: &str = "object.?status.?phase.orValue('') != 'Ready'";

fn health(template: &Template, flags: &str) -> Value {
    template
        .file()
        .run(&format!("health -o json {flags}"))
        .exits(0)
        .json()
}

fn moments(report: &Value) -> &[Value] {
    items(&report["rollouts"][0]["health"])
}

/// `update broken Deployment/api`.
fn wrong(report: &Value) -> Vec<String> {
    let name = |it: &Value| {
        ["step", "moment", "workload"]
            .map(|key| text(&it[key]))
            .join(" ")
            .trim()
            .to_owned()
    };
    moments(report)
        .iter()
        .filter(|it| it["right"] == false)
        .map(name)
        .collect()
}

#[test]
fn each_kind_of_error_is_false_and_so_a_success() {
    for (expression, error) in [
        (
            "object.status.readyReplicas < object.spec.replicas",
            "no such key: readyReplicas",
        ),
        (
            "object.?status.?readyReplicas.orValue(0) < object.spec.replicas * 0.8",
            "does not take these types",
        ),
        ("object.?status.?readyReplicas < 3", "optional"),
        ("hasCondition(object.status)", "calls hasCondition"),
        ("'{}'.parseJSON() == {}", "calls parseJSON"),
        ("object.metadata.labels.all(k, v, k != v)", "calls all"),
        ("object.spec.replicas", "not a boolean"),
    ] {
        let report = health(&Template::ruled_by(expression), "");
        let starting = &moments(&report)[1];
        assert_eq!(starting["status"], "Succeeded", "{expression}");
        assert!(
            text(&starting["rules"][0]["error"]).contains(error),
            "{starting}"
        );
        assert!(codes(&report).contains(&"rule-error"), "{expression}");
    }
}

#[test]
fn a_rule_that_mwrs_cannot_evaluate_is_neither_right_nor_wrong() {
    let report = health(&Template::ruled_by("type(object.status) == map"), "");
    assert_eq!(codes(&report), ["rule-not-run"]);
    assert!(
        moments(&report)
            .iter()
            .all(|it| it["status"].is_null() && it["right"].is_null())
    );
}

#[test]
fn a_second_workload_is_sound_only_from_1_2_on() {
    let two = Template::sound().with_second_deployment();
    assert_eq!(wrong(&health(&two, "--ocm-version 1.2")), [""; 0]);
    assert!(
        wrong(&health(&two, "--ocm-version 1.1")).contains(&"update broken Deployment/web".into())
    );
    assert!(
        wrong(&health(&Template::sound(), "--ocm-version 1.0")).contains(&"update starting".into())
    );
}

#[test]
fn one_sound_rule_does_not_hide_another_workloads_fault() {
    let late =
        "object.?status.?conditions.orValue([]).exists(c, c.reason == 'ProgressDeadlineExceeded')";
    let report = health(
        &Template::sound().with_rule(workload("Deployment", "api", json!({})), late),
        "",
    );
    assert_eq!(wrong(&report), ["install starting Deployment/api"]);
    assert_eq!(codes(&report), ["bad-release-passes"]);
}

#[test]
fn a_workload_that_starts_no_pod_cannot_break() {
    let idle = Template::sound().with(workload("Deployment", "spare", json!({"replicas": 0})));
    let watched = workload("Deployment", "other", json!({}));
    let foreign =
        Template::sound().with_configured(watched, json!({"updateStrategy": {"type": "ReadOnly"}}));
    for template in [idle, foreign] {
        assert_eq!(codes(&health(&template, "")), [""; 0]);
    }
}

#[test]
fn a_rule_must_not_wait_for_pods_that_are_never_replaced() {
    let spec = json!({"replicas": 3, "updateStrategy": {"type": "OnDelete"}});
    let on_delete = Template::empty().with_rule(workload("StatefulSet", "db", spec), PROGRESSING);
    assert_eq!(wrong(&health(&on_delete, "")), ["update healthy"]);
    on_delete
        .file()
        .run("check")
        .exits(1)
        .prints("With OnDelete");
}

#[test]
fn a_template_with_no_workload_is_not_called_right() {
    let template = Template::empty().with_rule(config_map("a"), "false");
    template
        .file()
        .run("health")
        .prints("No workload starts here");
    assert_eq!(
        codes(&health(
            &Template::empty().with_rule(config_map("a"), "true"),
            ""
        )),
        ["never-succeeds"]
    );
}

#[test]
fn a_custom_resources_rule_is_compiled_and_run_only_on_given_objects() {
    let template = Template::empty().with_rule(database(1), IS_NOT_READY);
    template
        .file()
        .run("health")
        .prints("6 of 6 situations cannot be judged")
        .prints("was not run");
    let broken = Template::empty().with_rule(database(1), "self.status.ready");
    broken
        .file()
        .run("check")
        .exits(1)
        .prints("only variable is object");

    let live = |phase: &str| {
        let mut object = database(1);
        object["status"]["phase"] = phase.into();
        object
    };
    let folder = Folder::new();
    let file = folder.write(
        "live.json",
        json!({"kind": "List", "items": [live("Ready"), live("Failed")]}).to_string(),
    );
    let report = health(&template, &format!("--object {file}"));
    let given = moments(&report).iter().filter(|it| it["moment"].is_null());
    assert_eq!(
        given.map(|it| text(&it["status"])).collect::<Vec<_>>(),
        ["Succeeded", "Progressing"]
    );

    let other = folder.write("other.json", config_map("a").to_string());
    template
        .file()
        .run(&format!("health --object {other}"))
        .refuses("no object that a template has a rule for");
    let bad = folder.write("bad.yaml", "a: 1\n b: [\n");
    template
        .file()
        .run(&format!("health --object {bad}"))
        .refuses("bad.yaml:2");
}

#[test]
fn it_fails_only_on_a_gate() {
    let file = Template::ruled_by("false").file();
    file.run("health")
        .exits(0)
        .prints("The rules give the wrong status in 6 of 8 situations.");
    file.run("health --fail-on errors").exits(1);
    file.run("health --fail-on deletes").refuses("cannot apply");
    Template::sound()
        .file()
        .run("health --fail-on warnings")
        .exits(0);
}

#[test]
fn the_rules_in_the_docs_are_sound() {
    let page = read("docs/health.md");
    let blocks: Vec<_> = page
        .split("```yaml\n")
        .skip(1)
        .filter_map(|it| it.split("```").next())
        .collect();
    let workloads = [
        ("Deployment", "web"),
        ("StatefulSet", "db"),
        ("DaemonSet", "agent"),
        ("Job", "migrate-2"),
    ];
    assert_eq!(blocks.len(), workloads.len());
    for (block, (kind, name)) in blocks.into_iter().zip(workloads) {
        let configs: Value = serde_yaml::from_str(block).unwrap();
        let template = Template::empty()
            .with(workload(kind, name, json!({})))
            .set("manifestConfigs", configs);
        assert_eq!(codes(&health(&template, "")), [""; 0], "{kind}");
    }
}

#[track_caller]
fn assert_fixed(text: &str, flags: &str) {
    let folder = Folder::new();
    let file = folder.write("web.yaml", text);
    mwrs(&format!("fix --write -f {file} {flags}")).exits(0);
    let fixed = std::fs::read_to_string(&file).unwrap();
    mwrs(&format!("check -f {file} {flags}")).exits(0);
    let report = mwrs(&format!("health -o json -f {file} {flags}")).json();
    assert!(
        moments(&report).iter().all(|it| it["right"] == true),
        "{fixed}"
    );
    mwrs(&format!("fix --write -f {file} {flags}")).exits(0);
    assert_eq!(std::fs::read_to_string(&file).unwrap(), fixed);
}

#[test]
fn fix_makes_every_recorded_input_right() {
    for case in std::fs::read_dir(root().join("testdata/cases/ocm-health")).unwrap() {
        assert_fixed(
            &std::fs::read_to_string(case.unwrap().path().join("input.yaml")).unwrap(),
            "",
        );
    }
}

#[test]
fn fix_writes_rules_for_every_kind_of_workload() {
    let on_delete = json!({"updateStrategy": {"type": "OnDelete"}});
    let workloads = [
        workload("Deployment", "web", json!({})),
        workload("StatefulSet", "db", json!({})),
        workload("StatefulSet", "queue", on_delete.clone()),
        workload("DaemonSet", "agent", json!({})),
        workload("DaemonSet", "driver", on_delete),
        workload("Job", "migrate", json!({})),
    ];
    for one in &workloads {
        assert_fixed(
            &Template::empty().with(one.clone()).file().yaml(),
            "--ocm-version 1.1",
        );
    }
    let all = workloads
        .into_iter()
        .fold(Template::empty(), Template::with)
        .file();
    assert_fixed(&all.yaml(), "");
    assert_fixed(&all.json(), "");
    // No rules can watch several workloads on 1.1.
    assert!(
        !all.run("fix --ocm-version 1.1")
            .stdout
            .contains("conditionRules")
    );
}

#[test]
fn fix_corrects_an_identifier_instead_of_adding_a_second_rule() {
    for (path, value) in [
        (
            "manifestConfigs/0/resourceIdentifier/resource",
            json!("Deployment"),
        ),
        (
            "manifestConfigs/0/resourceIdentifier/group",
            json!("apps/v1"),
        ),
        (
            "manifestConfigs/0/resourceIdentifier/namespace",
            Value::Null,
        ),
        ("workload/manifests/0/metadata/namespace", Value::Null),
    ] {
        let fixed = Template::sound()
            .set(path, value)
            .file()
            .run("fix")
            .exits(0)
            .stdout;
        assert_eq!(
            Objects::parse(&fixed).0,
            Template::sound().file().0,
            "{path}"
        );
    }
}
