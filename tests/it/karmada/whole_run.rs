//! `simulate`, and the waves of `diff`.

use jiff::{SignedDuration, Timestamp};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::settled;
use crate::support::{Folder, NOW, Objects, actions, diff, edit, items, mwrs, text};

const SERVICE_WORK: &str = "web-b97f76f44";

fn with_new_port() -> Objects {
    settled().set("Service", "spec/ports/0/port", 81)
}

#[test]
fn a_run_ends_as_its_members_answer() {
    let end = |flags: &str| {
        let rollout = with_new_port()
            .run(&format!("simulate -o json {flags}"))
            .rollout();
        json!([rollout["phase"], rollout["findings"][0]["code"]])
    };
    assert_eq!(end(""), json!(["Complete", null]));
    assert_eq!(end("--offline west"), json!(["Stuck", "agent-silent"]));
    assert_eq!(
        end("--fail west"),
        json!(["CompleteWithFailures", "service-apply-failed"])
    );
}

#[test]
fn a_bad_release_reaches_every_cluster_unnoticed() {
    let change = edit(&settled(), "Service", "spec/ports/0/port", 81);
    let report = diff(&settled(), &change, "--max-blast 1 -o json")
        .exits(1)
        .rollout();
    assert_eq!(
        (
            &report["blastRadius"]["reached"],
            &report["blastRadius"]["noticed"]
        ),
        (&json!(2), &json!(false))
    );
    // A marker never reaches its cluster.
    let marker_only = edit(
        &settled(),
        "MultiClusterService",
        "metadata/annotations/team",
        "shop",
    );
    diff(&settled(), &marker_only, "--max-blast 0").exits(0);
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Has {
    Nothing,
    Old,
    Current,
}

/// `east` provides, and `c0` and so on consume. A task is whether it purges, and its minutes.
fn hub(members: &[(Has, Option<(bool, i64)>)]) -> Objects {
    let base = settled().without("Work/x1");
    let mut hub = base
        .clone()
        .without("Cluster/west")
        .without("Work/karmada-es-west");
    let (mut named, mut scheduled, mut tasks) =
        (Vec::new(), vec![json!({"name": "east"})], Vec::new());
    for (index, (has, task)) in members.iter().enumerate() {
        let name = format!("c{index}");
        hub = hub.and(base.clone().only("Cluster/west").set(
            "Cluster",
            "metadata/name",
            name.as_str(),
        ));
        if *has != Has::Nothing {
            let port = if *has == Has::Old { 79 } else { 80 };
            hub = hub.and(work_on(&name).set(
                "Work",
                "spec/workload/manifests/0/spec/ports/0/port",
                port,
            ));
        }
        match task {
            Some((purges, minutes)) => tasks.push(json!({
                "fromCluster": name, "purgeMode": if *purges { "Directly" } else { "Gracefully" },
                "creationTimestamp": NOW, "gracePeriodSeconds": minutes * 60,
            })),
            None => scheduled.extend((*has != Has::Nothing).then(|| json!({"name": name}))),
        }
        named.push(json!({"name": name}));
    }
    hub.set(
        "MultiClusterService",
        "spec/consumerClusters",
        named.clone(),
    )
    .set(
        "Work/7548968995",
        "spec/workload/manifests/0/spec/consumerClusters",
        named,
    )
    .set("ResourceBinding", "spec/clusters", scheduled)
    .set("ResourceBinding", "spec/gracefulEvictionTasks", tasks)
}

fn work_on(cluster: &str) -> Objects {
    let work = settled().without("Work/x1").only("Work/karmada-es-west");
    work.set(
        "Work",
        "metadata/namespace",
        format!("karmada-es-{cluster}"),
    )
}

fn time(value: &Value) -> Timestamp {
    text(value).parse().unwrap()
}

/// The objects at `now`, after the earlier waves. A member takes five minutes over a deletion.
fn state_at(mut hub: Objects, earlier: &[Value], now: Timestamp) -> Objects {
    for wave in earlier {
        for action in items(&wave["actions"]) {
            let cluster = text(&action["target"]);
            let which = format!("Work/karmada-es-{cluster}\"\"{SERVICE_WORK}");
            let is_gone = time(&wave["start"]) + SignedDuration::from_mins(5) <= now;
            hub = match text(&action["action"]) {
                "delete" if is_gone => hub.without(&which),
                "delete" => hub.set(&which, "metadata/deletionTimestamp", wave["start"].clone()),
                _ => hub.without(&which).and(work_on(cluster)),
            };
        }
    }
    let binding = hub.clone().only("ResourceBinding").0.remove(0);
    let mut tasks = items(&binding["spec"]["gracefulEvictionTasks"]).to_vec();
    let grace =
        |task: &Value| SignedDuration::from_secs(task["gracePeriodSeconds"].as_i64().unwrap());
    tasks.retain(|task| time(&task["creationTimestamp"]) + grace(task) > now);
    hub.set("ResourceBinding", "spec/gracefulEvictionTasks", tasks)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn each_wave_is_the_plan_for_the_state_at_its_time(
        members in prop::collection::vec(
            (select(vec![Has::Nothing, Has::Old, Has::Current]), prop::option::of((any::<bool>(), select(vec![2, 7, 10])))),
            1..5,
        ),
    ) {
        let (hub, folder) = (hub(&members), Folder::new());
        let run = hub.run("simulate -o json").rollout();
        let waves = items(&run["waves"]);
        let starts = waves.iter().map(|wave| &wave["start"]).chain([&run["simulation"]["end"]]);
        for (index, start) in starts.enumerate() {
            let state = state_at(hub.clone(), &waves[..index], time(start));
            let line = format!("plan -o json --now {} -f {}", text(start), folder.write("hub.json", state.json()));
            let due = waves.get(index).map(actions).unwrap_or_default();
            prop_assert_eq!(actions(&mwrs(&line).exits(0).rollout()), due);
        }
        prop_assert_eq!(&run["phase"], "Complete");
    }
}

#[test]
fn a_consumer_loses_its_endpoints_also_if_the_base_leaves_them_out() {
    let (kind, both) = (
        "MultiClusterService",
        json!([{"name": "east"}, {"name": "west"}]),
    );
    let mut hub = settled().set(kind, "spec/providerClusters", both);
    hub.0
        .retain(|it| it["spec"]["workload"]["manifests"][0]["kind"] != "EndpointSlice");
    let label = edit(&hub, kind, "metadata/labels/team", "a");
    diff(&hub, &label, "--fail-on deletes").exits(0);
    let change = edit(
        &hub,
        kind,
        "spec/consumerClusters",
        json!([{"name": "east"}]),
    );
    diff(&hub, &change, "--fail-on deletes")
        .exits(1)
        .prints("The Service stays on west");
    (hub.without("Work").run("explain web --cluster west"))
        .prints("Service Work: not in the input");
}

#[test]
fn a_wave_names_each_cluster_once() {
    mwrs("simulate -f testdata/karmada/hub.yaml").prints("█  east, west");
}
