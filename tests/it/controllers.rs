//! What holds across Fleet, Karmada, Cluster API and Gardener.

use serde_json::json;

use crate::support::{Folder, Objects, diff, edit, items, text};

pub fn removed(hub: &Objects, kind: &str) -> crate::support::Run {
    let folder = Folder::new();
    diff(
        hub,
        &Objects::default(),
        &format!(
            "--previous {}",
            folder.write("old.json", hub.clone().only(kind).manifests().json())
        ),
    )
}

#[test]
fn kinds_of_one_name_are_told_apart_by_group() {
    let all = [
        "fleet/hub",
        "karmada/hub",
        "cluster-api/hub",
        "gardener/hub",
        "gardener/nodes",
        "ocm/hub",
    ]
    .map(Objects::example);
    let together = all.into_iter().fold(Objects::default(), Objects::and);
    let report = together.run("plan -o json").json();
    let phases: Vec<&str> = items(&report["rollouts"])
        .iter()
        .map(|rollout| text(&rollout["phase"]))
        .collect();
    assert_eq!(
        phases,
        [
            "Complete",
            "Progressing",
            "Progressing",
            "Complete",
            "Progressing"
        ]
    );
    let runs = together.run("simulate -o json").exits(0).json();
    assert_eq!(items(&runs["rollouts"]).len(), 5);
}

#[test]
fn a_rollout_without_its_objects_is_unknown_and_passes_check() {
    for (example, kind) in [
        ("fleet", "ClusterResourcePlacement"),
        ("karmada", "MultiClusterService"),
        ("cluster-api", "Cluster"),
        ("gardener", "MachineDeployment"),
    ] {
        let alone = Objects::example(&format!("{example}/hub"))
            .only(kind)
            .manifests();
        assert_eq!(alone.plan("")["phase"], "Unknown", "{example}");
        alone.run("check").exits(0);
    }
}

#[test]
fn a_pending_write_whose_content_the_merge_changes_is_not_pending_anyway() {
    let gardener = Objects::example("gardener/hub").and(Objects::example("gardener/nodes"));
    let karmada = Objects::example("karmada/hub");
    let cluster_api =
        Objects::example("cluster-api/hub").set("Cluster", "spec/topology/version", "v1.32.8");
    let changes = [
        (
            &gardener,
            "MachineDeployment",
            "spec/template/spec/class/name",
            json!("cpu-v3"),
        ),
        (&karmada, "Service", "spec/ports/0/port", json!(81)),
        (
            &cluster_api,
            "Cluster",
            "spec/topology/controlPlane/replicas",
            json!(5),
        ),
    ];
    for (hub, kind, path, value) in changes {
        diff(hub, &edit(hub, kind, path, value), "--fail-on changes").exits(1);
        let harmless = edit(
            hub,
            kind,
            "metadata/finalizers",
            json!(["example.com/keep"]),
        );
        let run = diff(hub, &harmless, "--fail-on changes").exits(0);
        assert!(
            kind == "Service" || run.stdout.contains("already pending without this merge"),
            "{kind}"
        );
    }
    let new_class = edit(
        &gardener,
        "MachineDeployment",
        "spec/template/spec/class/name",
        "cpu-v3",
    );
    assert_eq!(
        diff(&gardener, &new_class, "-o json").rollout()["merge"]["restarts"],
        true
    );
}

#[test]
fn counts_over_several_rollouts_add_up() {
    let copies = |example: &str| {
        let text = Objects::example(example).json();
        let copy = |namespace| Objects::parse(&text.replace("\"infra\"", namespace));
        copy("\"one\"").and(copy("\"two\""))
    };
    let (hub, upgrade) = ("cluster-api/hub", "cluster-api/upgrade");
    let one = diff(&Objects::example(hub), &Objects::example(upgrade), "").stdout;
    let each: usize = one.split(' ').nth(1).unwrap().parse().unwrap();
    diff(&copies(hub), &copies(upgrade), "")
        .prints(&format!("Updates {} targets across 2 rollouts", 2 * each));
}
