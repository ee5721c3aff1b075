//! `mwrs check` against what a real API server refuses, and the advice that it gives.

use serde_json::{Value, json};

use crate::support::hub::{MANIFESTS, SET, STRATEGY};
use crate::support::{Hub, Objects, actions, diff, edit, findings, items, read, text};

const FAULTS: [&str; 3] = ["unknown-field", "invalid-value", "invalid-manifests"];
const CRP: &str = "ClusterResourcePlacement";

fn case_file(kind: &str, name: &str) -> Value {
    let folder = kind.to_lowercase();
    serde_json::from_str(&read(&format!("testdata/cases/admission/{folder}/{name}"))).unwrap()
}

fn sound(kind: &str) -> Objects {
    Objects(vec![case_file(kind, "input.json")])
}

fn spoil(manifest: &mut Value, edit: &Value) {
    let step = |key: &Value| format!("/{}", key.as_str().map_or(key.to_string(), str::to_owned));
    let (last, above) = items(&edit["path"]).split_last().unwrap();
    let above: String = above.iter().map(step).collect();
    let parent = manifest.pointer_mut(&above).unwrap();
    match (edit.get("value"), last.as_u64()) {
        (Some(value), _) => *parent.pointer_mut(&step(last)).unwrap() = value.clone(),
        (None, Some(index)) => drop(parent.as_array_mut().unwrap().remove(index as usize)),
        (None, None) => {
            let value = parent.as_object_mut().unwrap().remove(text(last)).unwrap();
            if let Some(name) = edit["rename"].as_str() {
                parent[name] = value;
            }
        }
    }
}

/// Each spoilt copy has a name of its own, so that one run checks them all.
fn agrees_with_the_api_server(kind: &str) {
    let (input, expected) = (
        case_file(kind, "input.json"),
        case_file(kind, "expected.json"),
    );
    let unspoilt = sound(kind).run("check -o json").json();
    assert!(
        findings(&unspoilt)
            .iter()
            .all(|found| !FAULTS.contains(&text(&found["code"])))
    );

    let name = |index: usize| format!("copy-{index}");
    let copy = |(index, edit): (usize, &Value)| {
        let mut manifest = input.clone();
        manifest["metadata"]["name"] = name(index).into();
        if let Some(set) = manifest.pointer_mut("/spec/clusterSet") {
            *set = name(index).into();
        }
        spoil(&mut manifest, edit);
        manifest
    };
    let edits = || items(&expected["edits"]).iter().enumerate();
    let report = Objects(edits().map(copy).collect())
        .run("check -o json")
        .exits(1)
        .json();
    let found = findings(&report);
    for (index, edit) in edits() {
        let is_refused = edit["refused"] == true;
        let codes = if is_refused {
            &FAULTS[..]
        } else {
            &FAULTS[..1]
        };
        let is_alarm = |found: &&Value| {
            text(&found["object"]).ends_with(&name(index))
                && found["severity"] == "error"
                && codes.contains(&text(&found["code"]))
        };
        assert_eq!(found.iter().any(is_alarm), is_refused, "{kind}: {edit}");
    }
}

#[test]
fn ocm_objects_are_judged_as_the_api_server_judged_them() {
    [
        SET,
        "Placement",
        "ManagedClusterSet",
        "ManagedClusterSetBinding",
        "ClusterManagementAddOn",
    ]
    .into_iter()
    .for_each(agrees_with_the_api_server);
}

#[test]
fn other_objects_are_judged_as_the_api_server_judged_them() {
    let budget = "ClusterResourcePlacementDisruptionBudget";
    [
        CRP,
        budget,
        "MultiClusterService",
        "Cluster",
        "MachineDeployment",
    ]
    .into_iter()
    .for_each(agrees_with_the_api_server);
}

#[test]
fn rules_that_no_schema_keyword_states() {
    let (webhook, server) = ("admission webhook rejects", "API server rejects");
    let budget = "ClusterResourcePlacementDisruptionBudget";
    for (kind, path, value, effect) in [
        (CRP, "spec/policy/placementType", json!("PickAll"), webhook),
        (CRP, "spec/policy/clusterNames", json!(["east"]), webhook),
        (
            CRP,
            "spec/policy/tolerations/0/value",
            json!("yes"),
            webhook,
        ),
        (CRP, "spec/strategy/type", json!("External"), webhook),
        (
            CRP,
            "spec/strategy/rollingUpdate/maxSurge",
            json!("2"),
            webhook,
        ),
        (
            CRP,
            "spec/resourceSelectors/0/labelSelector",
            json!({}),
            webhook,
        ),
        (
            CRP,
            "spec/strategy/reportBackStrategy",
            json!({"type": "Mirror"}),
            server,
        ),
        (
            CRP,
            "apiVersion",
            json!("placement.kubernetes-fleet.io/v1alpha1"),
            server,
        ),
        (budget, "spec/maxUnavailable", json!(1), server),
        (
            "MultiClusterService",
            "spec/types",
            json!(["CrossCluster", "LoadBalancer"]),
            webhook,
        ),
        (
            "MultiClusterService",
            "spec/ports/0/port",
            json!(0),
            webhook,
        ),
        (
            "MultiClusterService",
            "metadata/name",
            json!("1st"),
            webhook,
        ),
        ("Cluster", "spec/topology/version", json!("v1.33"), webhook),
        (
            "ManagedClusterSetBinding",
            "spec/clusterSet",
            json!("other"),
            webhook,
        ),
        ("Placement", "metadata/name", json!("Fleet"), server),
        (
            "Placement",
            "metadata/labels",
            json!({"Example.com/a": "b"}),
            server,
        ),
        (
            "Placement",
            "spec/numberOfClusters",
            json!(-1),
            "scheduler then panics",
        ),
        (
            "MachineDeployment",
            "spec/template/spec/drainTimeout",
            json!("1d"),
            "cannot decode",
        ),
    ] {
        let run = sound(kind).set(kind, path, value).run("check").exits(1);
        run.prints("invalid-value").prints(effect);
    }
}

#[test]
fn a_stray_field_is_moved_and_never_just_removed() {
    let labels = json!({"matchLabels": {"env": "prod"}});
    for (kind, path, value, fix) in [
        (
            "Placement",
            "spec/predicates/0/matchExpressions",
            json!([]),
            "Move matchExpressions, with its value, under requiredClusterSelector.labelSelector.",
        ),
        (
            "Placement",
            "spec/labelSelector",
            labels.clone(),
            "under predicates[].requiredClusterSelector, in each item",
        ),
        (
            "Placement",
            "spec/clusterSelector",
            labels.clone(),
            "Move its content under predicates[].requiredClusterSelector.labelSelector",
        ),
        (
            "Placement",
            "spec/predicate",
            json!([]),
            "Merge predicate into predicates",
        ),
        (
            "Placement",
            "spec/onlyIn",
            json!("eu"),
            "whatever it was meant to exclude is selected",
        ),
        (
            CRP,
            "spec/strategy/rollingUpdate/minAvailable",
            json!(9),
            "with fields that exist here",
        ),
        (
            "Placement",
            "tolerations",
            json!([]),
            "Move tolerations, with its value, under spec.",
        ),
        (
            SET,
            "spec/orphaningRules",
            json!([]),
            "under manifestWorkTemplate.deleteOption.selectivelyOrphans.",
        ),
        (
            SET,
            "spec/manifestWorkTemplate/maxConcurrency",
            json!(1),
            "under spec.placementRefs[].rolloutStrategy.progressive",
        ),
        (
            SET,
            "spec/manifestWorkTemplate/deleteOption/keep",
            json!(true),
            "what it was meant to keep is deleted",
        ),
        (
            CRP,
            "spec/policy/labelSelector",
            labels.clone(),
            "requiredDuringSchedulingIgnoredDuringExecution.clusterSelectorTerms[]",
        ),
    ] {
        let report = sound(kind)
            .set(kind, path, value)
            .run("check -o json")
            .exits(1)
            .json();
        let found = findings(&report);
        let unknown = found.iter().find(|found| found["code"] == "unknown-field");
        let advice = text(&unknown.unwrap()["fix"]);
        assert!(
            advice.contains(fix) && !advice.contains("Remove"),
            "{path}: {advice}"
        );
    }
}

#[test]
fn nothing_that_has_slipped_into_a_secrets_metadata_is_printed() {
    for stray in [
        json!({"hunter2-key": "hunter2"}),
        json!({"label": {"hunter2 key": "hunter2 !"}}),
        json!({"labels": {"hunter2-key": "hunter2 !"}}),
        json!({"annotations": {"hunter2-key": 7}}),
        json!({"namespace": "hunter2 !"}),
    ] {
        let mut secret = json!({"apiVersion": "v1", "kind": "Secret", "metadata": stray});
        secret["metadata"]["name"] = "login".into();
        let spoilt = sound(SET).set(SET, MANIFESTS, json!([secret]));
        let report = spoilt.run("check -o json").exits(1).json();
        let mut found = findings(&report);
        found.retain(|found| FAULTS.contains(&text(&found["code"])));
        assert!(
            !found.is_empty() && !json!(found).to_string().contains("hunter2"),
            "{found:?}"
        );
    }
}

#[test]
fn a_stored_object_gets_at_most_a_note() {
    let stored = sound(CRP)
        .set(CRP, "metadata/uid", "1")
        .set(CRP, "spec/future", 1)
        .set(CRP, "spec/strategy/applyStrategy/type", "Future");
    stored
        .run("check --fail-on warnings")
        .exits(0)
        .prints("1 note")
        .prints("The hub stores spec.future");
}

#[test]
fn a_partial_manifest_need_not_repeat_what_is_required() {
    let hub = Objects::example("fleet/hub");
    let with = |surge: Value| {
        let spec = json!({"strategy": {"rollingUpdate": {"maxSurge": surge}}});
        diff(&hub, &edit(&hub, CRP, "spec", spec), "-o json").rollout()
    };
    assert_ne!(with(json!(3))["phase"], "Unknown");
    assert_eq!(with(json!(-3))["phase"], "Unknown");
}

#[test]
fn a_negative_number_of_clusters_leaves_the_decisions_as_they_are() {
    let hub = Hub::new(2, &[]).build();
    let change = edit(&hub, "Placement", "spec/numberOfClusters", -1);
    let edited = diff(&hub, &change, "-o json");
    assert!(edited.stdout.contains("scheduler then panics"));
    let stored = hub.set("Placement", "spec/numberOfClusters", -1);
    for rollout in [edited.rollout(), stored.plan("")] {
        assert_eq!(actions(&rollout), ["create c1", "create c2"]);
    }
}

#[test]
fn only_some_kinds_are_refused_without_a_spec() {
    for (kind, effect) in [
        ("Placement", "API server rejects"),
        (SET, "nothing is rolled out"),
    ] {
        let run = sound(kind).set(kind, "spec", Value::Null).run("check");
        run.exits(1).prints(effect);
    }
}

#[test]
fn a_quoted_zero_is_not_corrected_into_no_limit() {
    let path = format!("{STRATEGY}/progressive/maxConcurrency");
    sound(SET)
        .set(SET, &path, "0")
        .run("check")
        .exits(1)
        .prints("Write 1 or more");
}
