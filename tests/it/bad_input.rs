//! Bad input gets exit 2, the place, and what to try.

use serde_json::json;

use crate::support::Work::Succeeded;
use crate::support::hub::{SET, STRATEGY};
use crate::support::{Hub, Objects, pipe};

#[track_caller]
fn refused(input: impl AsRef<[u8]>, message: &str) {
    pipe("plan -f -", input).refuses(message);
}

#[test]
fn empty_or_binary() {
    refused("", "stdin contains no Kubernetes object");
    refused(
        "# only a comment\n---\n",
        "stdin contains no Kubernetes object",
    );
    refused(
        "error: the server doesn't have a resource type\n",
        "stdin contains no Kubernetes object",
    );
    refused(
        [0x1f, 0x8b, 8, 0, 0xff, 0xfe],
        "<stdin>:1: this is not text",
    );
}

#[test]
fn a_dump_that_is_cut_short() {
    for size in [3, 200] {
        let hub = Hub::new(size, &vec![Succeeded; size]).build();
        let (yaml, json) = (hub.yaml(), hub.json());
        refused(&yaml[..yaml.rfind("\n- ").unwrap()], "truncated");
        refused(&yaml[..yaml.len() - 3], "truncated");
        refused(&json[..json.len() * 9 / 10], "truncated");
        refused(yaml + "metadata: {continue: abc}\n", "one page of several");
    }
}

#[test]
fn files_joined_with_no_separator() {
    let dump = |size| Hub::new(size, &vec![Succeeded; size]).build().yaml();
    refused(
        dump(3).repeat(2),
        "a second object starts here with no `---`",
    );
    refused(dump(200).repeat(2), "the key `items` appears twice");
    let set = serde_yaml::to_string(&Hub::new(1, &[]).build().only(SET).0[0]).unwrap();
    refused(
        format!("{set}apiVersion: v1\nkind: Service\n"),
        &format!("<stdin>:{}: a second", set.lines().count() + 1),
    );
}

#[test]
fn deep_nesting() {
    refused("[".repeat(2_000_000), "nested too deeply");
    refused("[\"]\",".repeat(500_000), "nested too deeply");
    refused("- ".repeat(100_000) + "a", "nested too deeply");
    refused(
        "{\"a\":".repeat(100_000) + "1" + &"}".repeat(100_000),
        "nested too deeply",
    );
}

#[test]
fn alias_bombs() {
    let laughs: String = (1..30)
        .map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9)))
        .collect();
    refused(
        format!("a0: &a0 [x]\n{laughs}"),
        "too large once its aliases are expanded",
    );
    refused(
        format!(
            "a: &a {}\nb: [{}]\n",
            "x".repeat(100_000),
            "*a,".repeat(20_000)
        ),
        "too large once its aliases are expanded",
    );
}

#[test]
fn endless_respelling() {
    refused(
        "- \"\\'\"\n".repeat(500_000),
        "too many places need YAML 1.1",
    );
}

#[test]
fn millions_of_values() {
    refused(format!("[{}]", "{a},".repeat(1_100_000)), "too many values");
    refused(
        format!("{{\"a\": [{}0]}}", "{\"\":0},".repeat(700_000)),
        "too many values",
    );
}

#[test]
fn a_huge_scalar() {
    let huge = "x".repeat(9 << 20);
    refused(
        format!("a: 1\nb: {huge}\n"),
        "<stdin>:2: the object that starts here is over 8 MiB",
    );
    refused(
        format!("{{\"items\": [{{\"a\": \"{huge}\"}}]}}"),
        "over 8 MiB",
    );
}

#[test]
fn what_kubectl_would_refuse() {
    let head = "apiVersion: cluster.open-cluster-management.io/v1\nkind: ManagedCluster\n";
    refused(
        format!("{head}metadata:\n\tname: a\n"),
        "<stdin>:4: cannot read this YAML",
    );
    refused(
        format!("{head}metadata: {{name: a, labels: {{gpu: yes}}}}\n"),
        "metadata.labels.gpu must be a string",
    );
    refused(
        format!("{head}metadata: {{name: 123}}\n"),
        "metadata.name must be a string",
    );
    refused(format!("{head}spec: {{}}\n"), "has no metadata");
    refused(
        format!("{head}--- a: 1\n"),
        "<stdin>:3: only a comment may follow",
    );
    refused(
        format!("{head}metadata: {{name: a}}\n...\nkind: Other\n"),
        "cannot read this YAML",
    );
    refused(format!("```yaml\n{head}```\n"), "Remove the Markdown fence");
    refused(
        format!("{head}metadata:\n  name:\u{a0}a\n  labels: {{}}\n"),
        "has a no-break space",
    );
    refused(
        "kind: Placement\nmetadata: {name: a}\n",
        "has no apiVersion",
    );
    refused(
        json!(Hub::new(1, &[]).build().0).to_string(),
        "a plain list of objects",
    );
}

#[test]
fn a_field_of_the_wrong_type_names_its_object_and_path() {
    let hub = || Hub::new(1, &[Succeeded]).build();
    refused(
        hub()
            .set(
                "ManifestWork",
                "status/conditions/0/lastTransitionTime",
                "noon",
            )
            .yaml(),
        "ManifestWork c1/web: status.conditions[0].lastTransitionTime",
    );
    refused(
        hub()
            .set("PlacementDecision", "status/decisions", "c1")
            .yaml(),
        "status.decisions must be a sequence",
    );
    refused(
        hub()
            .set(SET, &format!("{STRATEGY}/all/maxFailures"), 1e30)
            .yaml(),
        "maxFailures must be a 32-bit integer",
    );
}

#[test]
fn absurd_group_indexes_and_durations() {
    let indexed = |index: &str| {
        let label = "metadata/labels/cluster.open-cluster-management.io~decision-group-index";
        Hub::new(2, &[])
            .build()
            .set("PlacementDecision", label, index)
    };
    for index in ["2147483647", "-4294967296", &"9".repeat(60)] {
        refused(indexed(index).yaml(), "has a group index beyond 1000000");
    }
    for key in ["minSuccessTime", "progressDeadline"] {
        refused(
            indexed("0")
                .set(SET, &format!("{STRATEGY}/all/{key}"), "9999999999h")
                .yaml(),
            "must be under 292 years",
        );
    }
    // These the real controller meets and goes on with, so they are predicted.
    for (index, code) in [
        ("-1", "group-index-gap"),
        ("first", "invalid-value"),
        ("", "invalid-value"),
    ] {
        let rollout = indexed(index).plan("");
        assert_eq!(
            (&rollout["phase"], &rollout["findings"][0]["code"]),
            (&json!("Stuck"), &json!(code)),
            "{index}"
        );
    }
}

#[test]
fn braces_are_final_only_where_cluster_api_fills_them_in() {
    let is_unrendered = |kind: &str, spec: serde_json::Value| {
        let group = if kind.ends_with("ControlPlane") {
            "controlplane."
        } else {
            ""
        };
        let object = json!({"apiVersion": format!("{group}cluster.x-k8s.io/v1beta2"), "kind": kind, "metadata": {"name": "a"}, "spec": spec});
        let run = Objects::example("cluster-api/hub")
            .and(Objects(vec![object]))
            .run("plan");
        run.stderr.contains("render this first")
    };
    let patch = |patch| json!({"patches": [{"definitions": [{"jsonPatches": [patch]}]}]});
    let node = |name| json!({"agentConfig": {"nodeName": name}});
    for (kind, spec) in [
        (
            "ClusterClass",
            patch(json!({"valueFrom": {"template": "{{ .myValues.a }}"}})),
        ),
        (
            "ClusterClass",
            patch(json!({"value": ["echo ${HOME} {{ local_hostname }}"]})),
        ),
        (
            "ClusterClass",
            json!({"patches": [{"enabledIf": "{{ .on }}"}]}),
        ),
        (
            "ClusterClass",
            json!({"controlPlane": {"naming": {"template": "{{ .cluster.name }}"}}}),
        ),
        (
            "MachineDeployment",
            json!({"machineNaming": {"template": "{{ .random }}"}}),
        ),
        ("RKE2ControlPlane", node("{{ ds.meta_data.hostname }}")),
        ("RKE2ControlPlane", node("${COREOS_EC2_HOSTNAME}")),
    ] {
        assert!(!is_unrendered(kind, spec.clone()), "{spec}");
    }
    for (kind, spec) in [
        (
            "ClusterClass",
            patch(json!({"valueFrom": {"template": "a-{{ $.Values.image }}"}})),
        ),
        ("ClusterClass", patch(json!({"value": "node:${TAG}"}))),
        (
            "ClusterClass",
            json!({"infrastructure": {"templateRef": {"name": "{{ .name }}"}}}),
        ),
        (
            "ClusterClass",
            json!({"kubernetesVersions": ["${VERSION}"]}),
        ),
        (
            "MachineDeployment",
            json!({"template": {"spec": {"version": "{{ .v }}"}}}),
        ),
        ("KubeadmControlPlane", json!({"version": "{{ .v }}"})),
        (
            "KubeadmControlPlane",
            json!({"machineTemplate": {"infrastructureRef": {"name": "{{ .n }}"}}}),
        ),
    ] {
        assert!(is_unrendered(kind, spec.clone()), "{spec}");
    }
}
