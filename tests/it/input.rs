//! Files as people really have them give the same answer as clean ones.

use serde_json::{Value, json};

use crate::support::Work::*;
use crate::support::hub::{SET, WORK_GROUP};
use crate::support::{Folder, Hub, Objects, actions, items, mwrs, pipe, placeless, read};

const SERVICE: &str = "apiVersion: v1\nkind: Service\nmetadata: {name: web, namespace: shop}\n";

/// One that is parsed whole, and one that is large enough to be read item by item.
fn hubs() -> [Objects; 2] {
    [4, 150].map(|size| {
        let works: Vec<_> = [Succeeded, Outdated, Progressing]
            .into_iter()
            .cycle()
            .take(size - 1)
            .collect();
        Hub::new(size, &works)
            .progressive(json!({"maxConcurrency": "50%"}))
            .build()
    })
}

fn answer(bytes: impl AsRef<[u8]>) -> Value {
    placeless(pipe("plan -f - -o json", bytes).exits(0).json())
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(bytes)
        .collect()
}

fn documents(objects: &[Value], separator: &str) -> String {
    objects
        .iter()
        .map(|object| serde_yaml::to_string(object).unwrap() + separator)
        .collect()
}

#[test]
fn encodings_and_line_ends() {
    for hub in hubs() {
        let clean = answer(hub.json());
        for text in [hub.yaml(), hub.json()] {
            let crlf = text.replace('\n', "\r\n");
            let forms = [
                utf16(&crlf, u16::to_le_bytes),
                utf16(&text, u16::to_be_bytes),
                format!("\u{feff}{text}").into(),
                text.trim_end().into(),
                crlf.into(),
                text.replace('\n', "\r").into(),
            ];
            forms
                .iter()
                .for_each(|bytes| assert_eq!(answer(bytes), clean));
        }
        assert_eq!(
            answer(format!("# a dump\n{}", documents(&hub.0, "---\n")).replace('\n', "\r")),
            clean
        );
    }
}

#[test]
fn layouts() {
    for hub in hubs() {
        let (clean, yaml) = (answer(hub.json()), hub.yaml());
        let indented: String = yaml
            .lines()
            .map(|line| {
                format!(
                    "{}{line}\n",
                    if line.starts_with(['-', ' ']) {
                        "    "
                    } else {
                        ""
                    }
                )
            })
            .collect();
        let forms = [
            indented,
            format!(
                "# a dump\n\n---\n{}",
                yaml.replace("\n- ", "\n\n# the next\n- ")
                    .replace("items:", "items:  # all")
            ),
            format!("kind: List\n{}", yaml.replace("kind: List\n", "")),
            yaml.replace("\n- ", "\n-\n  "),
            documents(&hub.0, "---\n--- # empty\n\n---\n"),
            documents(&hub.0, "...\n---\n"),
            hub.list().to_string(),
            hub.0.iter().map(Value::to_string).collect(),
            hub.0
                .iter()
                .map(|object| format!("{object:#}\n---\n"))
                .collect(),
            format!(
                "{}\n---\n{}",
                Objects(hub.0[..3].to_vec()).json(),
                Objects(hub.0[3..].to_vec()).yaml()
            ),
            format!("{yaml}---\n{yaml}"),
            json!({"apiVersion": "v1", "kind": "List", "items": [hub.list()]}).to_string(),
        ];
        forms
            .iter()
            .enumerate()
            .for_each(|(index, text)| assert_eq!(answer(text), clean, "form {index}"));
    }
}

#[test]
fn typed_lists_whose_items_lack_a_kind() {
    for hub in hubs() {
        let bare = hub
            .clone()
            .only("ManifestWork")
            .set("ManifestWork", "apiVersion", Value::Null)
            .set("ManifestWork", "kind", Value::Null);
        let list = json!({"apiVersion": format!("{WORK_GROUP}/v1"), "items": bare.0, "kind": "ManifestWorkList", "metadata": {"continue": ""}});
        let rest = hub.clone().without("ManifestWork");
        assert_eq!(
            answer(format!("{list:#}{}", rest.json())),
            answer(hub.json())
        );
        assert_eq!(
            answer(documents(&[list, rest.list()], "---\n")),
            answer(hub.json())
        );
    }
}

#[test]
fn anchors_across_items() {
    for hub in hubs() {
        let aliased = hub.clone().set("ManagedCluster", "status", "ALIAS").yaml();
        let status = "&up {conditions: [{type: ManagedClusterConditionAvailable, status: 'True'}]}";
        assert_eq!(
            answer(aliased.replacen("ALIAS", status, 1).replace("ALIAS", "*up")),
            answer(hub.json())
        );
    }
}

#[test]
fn bookkeeping_nulls_and_offsets() {
    let [hub, _] = hubs();
    let managed = json!([{"manager": "hub", "operation": "Update", "time": "2026-09-14T11:58:00Z", "fieldsV1": {"f:spec": {".": {}}}}]);
    let mut noisy = hub
        .clone()
        .set("ManifestWork", "metadata/managedFields", managed);
    for object in &mut noisy.0 {
        (
            object["metadata"]["annotations"],
            object["metadata"]["deletionTimestamp"],
            object["spec"]["unset"],
        ) = (Value::Null, Value::Null, Value::Null);
    }
    assert_eq!(
        answer(noisy.yaml().replace("11:58:00Z", "13:58:00.000+02:00")),
        answer(hub.json())
    );
}

#[test]
fn a_final_block_keeps_its_newline() {
    let hub = Hub::new(1, &[Succeeded]).without_rules().build();
    let hub = hub
        .set(
            "ManifestWork",
            "spec/workload/manifests/0",
            json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "web", "namespace": "shop"}, "data": {"release": "two\n"}}),
        )
        .without(SET);
    let set = format!(
        "apiVersion: {WORK_GROUP}/v1alpha1\nkind: {SET}\nmetadata: {{name: web}}\nspec:\n  placementRefs: [{{name: fleet}}]\n  manifestWorkTemplate:\n    \
         workload:\n      manifests:\n      - apiVersion: v1\n        kind: ConfigMap\n        metadata: {{name: web, namespace: shop}}\n        \
         data:\n          release: |\n            two"
    );
    assert_eq!(
        pipe(
            "plan -n shop -f - -o json",
            format!("{}---\n{set}", hub.yaml())
        )
        .rollout()["phase"],
        "Complete"
    );
}

#[test]
#[cfg(unix)]
fn a_repository_with_other_things_in_it() {
    let folder = Folder::new();
    let [hub, _] = hubs();
    folder.write("hub/STATE.YAML", hub.clone().without(SET).yaml());
    folder.write("apps/web.Json", hub.clone().only(SET).json());
    folder.write(
        "apps/kustomization.yml",
        "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\npatches: [{target: {kind: Placement}}]\n",
    );
    folder.write("chart/values.yaml", "items:\n- a\nkind: Service\n");
    folder.write(
        "chart/templates/service.yaml",
        "apiVersion: v1\nkind: Service\nmetadata:\n  name: {{ .Release.Name }}\n",
    );
    folder.write("tsconfig.json", "{\"a\": 1, // comment\n]");
    folder.write("data.json", "{\"items\": [1, 2]}");
    folder.write(
        "chart/extra-values.yaml",
        "items:\n- {apiVersion: v1, kind: ConfigMap}\n",
    );
    for (overlay, port) in [("base", "80"), ("prod", "443"), ("dev", "'${PORT}'")] {
        folder.write(
            &format!("{overlay}/service.yaml"),
            format!("{SERVICE}spec: {{ports: [{{port: {port}}}]}}\n"),
        );
    }
    folder.write("empty.yaml", "");
    folder.write("README.md", "- [");
    for (target, link) in [
        ("..", "apps/loop"),
        ("hub", "again"),
        ("itself", "itself"),
        ("nowhere", "dangling"),
    ] {
        std::os::unix::fs::symlink(target, folder.path(link)).unwrap();
    }
    let run = mwrs(&format!("plan -o json -f {}", folder.path("")))
        .exits(0)
        .warns("service.yaml:4");
    assert_eq!(placeless(run.json()), answer(hub.json()));
    // The Services that differ matter once there is a rollout that reads them.
    mwrs(&format!("plan -f {} -f testdata/karmada", folder.path("")))
        .refuses("Service shop/web is also at");
    folder.write(
        "chart/templates/web.yaml",
        read("testdata/ocm/web-1.5.yaml").replace("name: fleet", "name: {{ .Values.placement }}"),
    );
    mwrs(&format!("plan -f {}", folder.path(""))).refuses("web.yaml:9: this is a template");
}

#[test]
fn two_different_objects_with_one_identity_name_both_places() {
    let text = format!(
        "{}---\n{}",
        read("testdata/ocm/web-1.5.yaml"),
        read("testdata/ocm/mistakes.yaml")
    );
    let second = read("testdata/ocm/web-1.5.yaml").lines().count() + 3;
    pipe("plan -f -", text).refuses(&format!(
        "<stdin>:{second}: ManifestWorkReplicaSet shop/web is also at <stdin>:2"
    ));
}

#[test]
fn a_later_file_is_laid_over_as_kubectl_apply_would() {
    let folder = Folder::new();
    let applied = json!({"metadata": {"labels": {"env": "prod"}}}).to_string();
    let hub = Hub::new(2, &[Succeeded; 2]).build();
    let recorded = hub.clone().set(
        "ManagedCluster",
        "metadata/annotations/kubectl.kubernetes.io~last-applied-configuration",
        applied,
    );
    let plan = |hub: &Objects, labels: Value| {
        let change = hub.clone().only("ManagedCluster/c1").manifests().set(
            "ManagedCluster",
            "metadata",
            json!({"name": "c1", "labels": labels}),
        );
        actions(
            &change
                .run(&format!(
                    "plan -o json -f {}",
                    folder.write("hub.json", hub.json())
                ))
                .rollout(),
        )
    };
    // Others' labels stay; one that was applied before goes when it is left out; null removes.
    assert!(plan(&hub, json!({"team": "a"})).is_empty());
    assert_eq!(plan(&recorded, json!({"team": "a"})), ["delete c1"]);
    assert_eq!(plan(&hub, json!({"env": null})), ["delete c1"]);
}

#[test]
fn dumps_of_different_kinds_add_up_in_any_order() {
    let folder = Folder::new();
    let [hub, _] = hubs();
    let kinds = [
        "ManagedCluster",
        "ManifestWork",
        "PlacementDecision",
        SET,
        "Placement",
    ];
    let mut flags =
        kinds.map(|kind| format!("-f {}", folder.write(kind, hub.clone().only(kind).yaml())));
    for _ in 0..2 {
        flags.reverse();
        let report = mwrs(&format!("plan -o json {}", flags.join(" "))).json();
        assert_eq!(
            (items(&report["rollouts"]).len(), placeless(report.clone())),
            (1, answer(hub.json()))
        );
    }
}
