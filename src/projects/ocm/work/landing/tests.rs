//! Each expected outcome was observed with the work agent of OCM v1.3.1.

use serde_json::{Value, json};

use super::{Outcome, Refusal, landings};
use crate::projects::ocm::api::manifest::Manifest;
use crate::projects::ocm::api::template::Template;

fn object(api_version: &str, kind: &str, mut rest: Value) -> Value {
    (rest["apiVersion"], rest["kind"]) = (api_version.into(), kind.into());
    (rest["metadata"]["name"], rest["metadata"]["namespace"]) = ("web".into(), "shop".into());
    rest
}

fn deployment(image: &str, replicas: u32, env: &[&str]) -> Value {
    let env = Vec::from_iter(env.iter().map(|name| json!({"name": name, "value": "1"})));
    let pod = json!({"spec": {"containers": [{"name": "c", "image": image, "env": env}]}});
    object(
        "apps/v1",
        "Deployment",
        json!({"spec": {"replicas": replicas, "template": pod}}),
    )
}

fn config_map(rest: Value) -> Value {
    object("v1", "ConfigMap", rest)
}

fn applied(options: Value) -> Value {
    json!({"type": "ServerSideApply", "serverSideApply": options})
}

fn ignoring(language: &str, path: &str) -> Value {
    applied(json!({"ignoreFields": [{"condition": "OnSpokePresent", language: [path]}]}))
}

fn landed(old: (&Value, &Value), new: (&Value, &Value)) -> String {
    let [old, new] = [old, new].map(|(object, strategy)| {
        let (group, resource) = (Manifest(object).group(), Manifest(object).resource());
        let id = json!({"group": group, "resource": resource, "namespace": "shop", "name": "web"});
        let config = json!({"resourceIdentifier": id, "updateStrategy": strategy});
        Template(json!({"workload": {"manifests": [object]}, "manifestConfigs": [config]}))
    });
    let landing = landings(&old, &new, |_| false).remove(0);
    let outcome = match landing.outcome {
        Outcome::Created => "created".into(),
        Outcome::Updated { .. } => "updated".into(),
        Outcome::LeftAlone => "left alone".into(),
        Outcome::Refused(Refusal::Conflict(fields)) => format!("conflict {}", fields.join(" ")),
        Outcome::Refused(_) => "refused".into(),
    };
    let missed = landing.missed.into_iter().flat_map(|it| it.fields);
    let missed = missed.map(|it| format!(", misses {it}"));
    let lost = landing.lost.iter().map(|it| format!(", loses {it}"));
    let text: String = [outcome].into_iter().chain(missed).chain(lost).collect();
    text.replace("spec.template.spec.containers[c].", "")
}

#[test]
fn the_update_strategy_leaves_some_fields_as_they_are() {
    let update = json!({"type": "Update"});
    let change = |old: Value, new: Value| landed((&old, &update), (&new, &update));
    let account = |rest| object("v1", "ServiceAccount", rest);
    let pulling = account(json!({"imagePullSecrets": [{"name": "x"}]}));
    assert_eq!(
        change(account(json!({})), pulling),
        "left alone, misses imagePullSecrets[x].name"
    );
    let plain = || config_map(json!({}));
    assert_eq!(
        change(plain(), config_map(json!({"immutable": true}))),
        "left alone, misses immutable"
    );
    let held = config_map(json!({"metadata": {"finalizers": ["a.io/b"]}}));
    assert_eq!(
        change(plain(), held),
        "left alone, misses metadata.finalizers[a.io/b]"
    );
    let labelled = |key: &str| config_map(json!({"metadata": {"labels": {key: "1"}}}));
    assert_eq!(
        change(labelled("a"), labelled("b")),
        "updated, misses metadata.labels.a"
    );
}

#[test]
fn a_switch_of_manager_conflicts_on_changed_fields_and_keeps_dropped_ones() {
    let (update, plain) = (json!({"type": "Update"}), applied(json!({})));
    let forced = applied(json!({"force": true}));
    let old = deployment("a:1", 2, &["A"]);
    let switch = |new: Value, strategy| landed((&old, &update), (&new, strategy));
    assert_eq!(switch(old.clone(), &plain), "left alone");
    assert_eq!(switch(deployment("a:1", 2, &["A", "B"]), &plain), "updated");
    assert_eq!(
        switch(deployment("a:2", 2, &["A"]), &plain),
        "conflict image"
    );
    assert_eq!(switch(deployment("a:2", 2, &["A"]), &forced), "updated");
    assert_eq!(
        switch(deployment("a:1", 2, &[]), &forced),
        "left alone, misses env[A].name, misses env[A].value"
    );
    let mut limited = old.clone();
    limited["spec"]["revisionHistoryLimit"] = 3.into();
    assert_eq!(
        switch(limited, &plain),
        "conflict spec.revisionHistoryLimit"
    );

    let [old, new] = [json!({"a": "1", "b": "1"}), json!({"a": "2"})]
        .map(|data| config_map(json!({"data": data})));
    let renamed = |force| applied(json!({"fieldManager": "work-agent-2", "force": force}));
    assert_eq!(
        landed((&old, &plain), (&new, &renamed(false))),
        "conflict data.a"
    );
    assert_eq!(
        landed((&old, &plain), (&new, &renamed(true))),
        "updated, misses data.b"
    );
    assert_eq!(
        landed((&old, &json!({"type": "CreateOnly"})), (&new, &plain)),
        "conflict data.a"
    );
    assert_eq!(landed((&old, &plain), (&new, &update)), "updated");
}

#[test]
fn an_ignored_field_is_lost_once_anything_else_changes() {
    let old = deployment("a:1", 5, &["A"]);
    let edit = |path, new: Value| {
        let strategy = ignoring("jsonPaths", path);
        landed((&old, &strategy), (&new, &strategy))
    };
    let release = || deployment("a:2", 5, &["A"]);
    assert_eq!(
        edit(".spec.replicas", deployment("a:1", 4, &["A"])),
        "left alone, misses spec.replicas"
    );
    assert_eq!(
        edit(".spec.replicas", release()),
        "updated, loses spec.replicas"
    );
    assert_eq!(edit("spec.replicas", release()), "updated");
    assert_eq!(
        edit(".spec.template.spec.containers[0].env[0]", release()),
        "updated"
    );
    let image = r#".spec.template.spec.containers[?(@.name=="c")].image"#;
    assert_eq!(edit(image, deployment("a:1", 3, &["A"])), "refused");

    let mut forced = ignoring("jsonPaths", ".spec.replicas");
    forced["serverSideApply"]["force"] = true.into();
    assert_eq!(
        landed((&old, &json!({"type": "Update"})), (&release(), &forced)),
        "updated"
    );
}

#[test]
fn jq_expressions_and_pointers_are_followed() {
    let old = deployment("a:1", 2, &["A"]);
    let add = |language, path| {
        landed(
            (&old, &applied(json!({}))),
            (&old, &ignoring(language, path)),
        )
    };
    let env = r#".spec.template.spec.containers[]|select(.name=="c")|.env"#;
    assert_eq!(
        add("jqPathExpressions", env),
        "updated, loses env[A].name, loses env[A].value"
    );
    assert_eq!(
        add(
            "jqPathExpressions",
            ".spec.template.spec.initContainers[].image"
        ),
        "refused"
    );
    assert_eq!(add("jqPathExpressions", "spec.replicas"), "refused");
    assert_eq!(add("jsonPointers", "spec/replicas"), "left alone");

    let strategy = ignoring("jsonPointers", "/data");
    let old = config_map(json!({"data": {"a": "1"}}));
    let new = config_map(json!({"data": {"a": "1"}, "metadata": {"labels": {"x": "y"}}}));
    assert_eq!(
        landed((&old, &strategy), (&new, &strategy)),
        "updated, loses data.a"
    );
}

#[test]
fn a_service_stays_headless() {
    let service = |spec| object("v1", "Service", json!({ "spec": spec }));
    let old = service(json!({"clusterIP": "None", "selector": {"a": "b"}}));
    for strategy in [json!({"type": "Update"}), applied(json!({}))] {
        let change = |spec| landed((&old, &strategy), (&service(spec), &strategy));
        let (same, other) = (
            json!({"selector": {"a": "b"}}),
            json!({"selector": {"a": "c"}}),
        );
        assert_eq!(change(same), "left alone, misses spec.clusterIP");
        assert_eq!(change(other), "updated, misses spec.clusterIP");
    }
}
