//! Phases, releases, scope and gates.

use serde_json::{Value, json};

use crate::support::Work::{self, *};
use crate::support::hub::{JUST_NOW, LONG_AGO, MANIFESTS, SET, STRATEGY, object};
use crate::support::{Hub, Objects, actions, findings, items, mwrs};

fn one_by_one(works: &[Work], more: Value) -> Hub {
    let mut settings = more;
    settings["maxConcurrency"] = 1.into();
    Hub::new(2, works).progressive(settings)
}

#[test]
fn each_phase() {
    let all = |works: &[Work]| Hub::new(2, works);
    for (phase, hub) in [
        (
            "Deleting",
            all(&[Succeeded])
                .build()
                .set(SET, "metadata/deletionTimestamp", JUST_NOW),
        ),
        ("Unknown", all(&[]).build().only(SET)),
        ("Progressing", all(&[Succeeded]).build()),
        ("Progressing", all(&[Succeeded, Silent]).build()),
        ("Stuck", all(&[Succeeded, Silent]).long_ago().build()),
        ("Complete", all(&[Succeeded, Succeeded]).build()),
        (
            "Delivered",
            all(&[Applied, Applied]).without_rules().long_ago().build(),
        ),
        ("CompleteWithFailures", all(&[Succeeded, Failed]).build()),
        ("Progressing", all(&[Progressing, Failed]).build()),
        (
            "Progressing",
            one_by_one(&[Succeeded, Succeeded], json!({"minSuccessTime": "1h"})).build(),
        ),
    ] {
        assert_eq!(hub.plan("")["phase"], phase, "{}", hub.run("plan").stdout);
    }
}

#[test]
fn a_timer_counts_only_if_it_unblocks_something() {
    let failed = |budget: u8| {
        one_by_one(
            &[Failed],
            json!({"progressDeadline": "30m", "maxFailures": budget}),
        )
        .build()
        .plan("")
    };
    assert_eq!(
        (&failed(1)["phase"], &failed(1)["next"]["at"]),
        (&json!("Progressing"), &json!("2026-09-14T12:28:00Z"))
    );
    assert_eq!(
        (&failed(0)["phase"], &failed(0)["next"]["at"]),
        (&json!("Stuck"), &Value::Null)
    );
}

#[test]
fn an_agents_fast_clock_only_delays_the_next_wave() {
    let rollout = one_by_one(&[Succeeded], json!({}))
        .build()
        .plan("--now 2026-09-14T11:57:58Z");
    assert_eq!(
        (&rollout["phase"], &rollout["next"]["at"]),
        (&json!("Progressing"), &json!(JUST_NOW))
    );
}

#[test]
fn silence_counts_from_the_last_write_of_the_spec() {
    let updated = |time: &str| {
        let managers = json!([{"time": time, "fieldsV1": {"f:spec": {}}}, {"time": JUST_NOW, "fieldsV1": {"f:status": {}}}]);
        Hub::new(1, &[Succeeded])
            .long_ago()
            .build()
            .set("ManifestWork", "metadata/generation", 2)
            .set("ManifestWork", "metadata/managedFields", managers)
    };
    // On 1.0 the hub counts the stale report as a success, and mwrs must not.
    for release in ["--ocm-version 1.0", "--ocm-version 1.3"] {
        assert_eq!(updated(JUST_NOW).plan(release)["phase"], "Progressing");
        assert_eq!(
            updated(LONG_AGO).plan(release)["targets"][0]["reason"],
            "agent-silent"
        );
    }
    assert_eq!(updated(JUST_NOW).plan("--stuck-after 1m")["phase"], "Stuck");
}

#[test]
fn passes_that_never_settle_are_stuck_and_list_each_action_once() {
    let hub = Hub::new(2, &[Outdated]).build().set(
        SET,
        &format!("{MANIFESTS}/0/data"),
        json!({"key": null}),
    );
    let rollout = hub.plan("");
    assert_eq!(
        (&rollout["phase"], actions(&rollout)),
        (
            &json!("Stuck"),
            vec!["create c2".into(), "update c1".into()]
        )
    );
}

#[test]
fn one_unreadable_soak_stops_every_rollout() {
    let hub = Hub::new(2, &[]).build();
    let culprit = hub
        .clone()
        .only(SET)
        .set(SET, "metadata/namespace", "other")
        .set(SET, &format!("{STRATEGY}/all/minSuccessTime"), "1d");
    let rollout = hub.and(culprit).plan("-n shop");
    assert_eq!(
        (&rollout["phase"], actions(&rollout).len()),
        (&json!("Stuck"), 0)
    );
    assert_eq!(
        rollout["findings"][0]["object"],
        "ManifestWorkReplicaSet other/web"
    );
}

#[test]
fn the_newest_sign_gives_the_release_and_a_flag_overrides_it() {
    let hub = |image: &str| {
        let manager = object(
            "operator.open-cluster-management.io/v1",
            "ClusterManager",
            "",
            "m",
            json!({"spec": {"workImagePullSpec": image}}),
        );
        Hub::new(1, &[])
            .build()
            .set(
                SET,
                "status/placementSummary",
                json!([{"summary": {"applied": 0}}]),
            )
            .and(Objects(vec![manager]))
    };
    for (image, flags, version, source) in [
        ("example.com:5000/work:v1.2.1", "", "1.2", "detected"),
        ("work:v1.0.0", "", "1.1", "detected"),
        ("work@sha256:1.3", "", "1.1", "detected"),
        ("work:v1.9.0", "", "1.4", "detected"),
        ("work:v1.2.1", "--ocm-version 0.16", "1.0", "flag"),
    ] {
        let model = &hub(image).plan(flags)["model"];
        assert_eq!(
            (&model["version"], &model["source"]),
            (&json!(version), &json!(source)),
            "{image}"
        );
    }
    assert_eq!(
        Hub::new(1, &[]).build().plan("")["model"]["source"],
        "assumed"
    );
    mwrs("plan --ocm-version 2.0")
        .exits(2)
        .warns("1.0, 1.1, 1.2, 1.3 and 1.4");
}

#[test]
fn name_kind_and_namespace_pick_rollouts() {
    let both = "plan -f testdata/ocm/hub.yaml -f testdata/karmada -o json";
    let count = |flags: &str| items(&mwrs(&format!("{both} {flags}")).json()["rollouts"]).len();
    assert_eq!(
        [
            "web",
            "mwrs/web",
            "MultiClusterService/web",
            "--controller ocm",
            "-n other --allow-empty"
        ]
        .map(count),
        [2, 1, 1, 1, 0]
    );
    mwrs(&format!("{both} wbe"))
        .refuses("no rollout named wbe")
        .warns("ManifestWorkReplicaSet shop/web");
    assert_eq!(count("shop/web"), 2);
    mwrs(&format!("{both} mwrss/web")).refuses("in namespace mwrss");
}

#[test]
fn gates_pass_and_fail() {
    let (done, due) = (
        Hub::new(2, &[Succeeded; 2]).build(),
        Hub::new(4, &[Succeeded; 2]).build(),
    );
    let stuck = one_by_one(&[ApplyFailed], json!({})).build();
    let deleting = done
        .clone()
        .set(SET, "metadata/deletionTimestamp", JUST_NOW);
    let risky = done
        .clone()
        .set("Placement", "spec/tolerations", Value::Null);
    for (gate, fails, passes) in [
        ("--fail-on changes", &due, &stuck),
        ("--fail-on deletes", &deleting, &due),
        ("--fail-on failed", &stuck, &due),
        ("--fail-on stuck", &stuck, &due),
        ("--fail-on errors", &stuck, &risky),
        ("--fail-on warnings", &risky, &done),
        ("--fail-on deletes,apply-failed", &stuck, &risky),
        ("--max-wave 1", &due, &done),
        ("--max-wave 50%", &deleting, &due),
    ] {
        fails
            .run(&format!("plan {gate}"))
            .exits(1)
            .prints("failed:");
        passes.run(&format!("plan {gate}")).exits(0);
        fails.run("plan").exits(0);
    }
    mwrs("plan --fail-on stuk")
        .exits(2)
        .warns("did you mean stuck?");
}

#[test]
fn gates_fail_closed() {
    let unknown = Hub::new(2, &[]).build().only(SET);
    for gate in [
        "--fail-on deletes",
        "--fail-on stuck",
        "--fail-on unknown",
        "--fail-on dotted-name",
        "--max-wave 9",
        "--fail-on errors --waive input-incomplete,placement-missing",
    ] {
        assert_eq!(
            unknown.run(&format!("plan -o json {gate}")).exits(1).json()["gates"][0]["passed"],
            false
        );
    }
}

#[test]
fn a_missing_decision_is_unknown_and_not_a_deletion_to_trust() {
    let hub = Hub::new(4, &[Succeeded; 4])
        .per_group(json!({}), 2)
        .build()
        .without("PlacementDecision/-2");
    assert_eq!(hub.plan("")["phase"], "Unknown");
    hub.run("plan")
        .prints("counts 4 clusters, but its decisions list 2");
}

#[test]
fn fields_of_a_newer_hub_are_only_warnings() {
    let hub = Hub::new(1, &[Succeeded])
        .build()
        .set(SET, "spec/future", 1)
        .set("Placement", "spec/future", 1)
        .set("ManifestWork", "status/future", 1);
    hub.run("plan --fail-on warnings").exits(1);
    let report = hub
        .run("plan -o json --fail-on errors,changes")
        .exits(0)
        .json();
    assert_eq!(
        findings(&report)
            .iter()
            .filter(|finding| finding["code"] == "unknown-field")
            .count(),
        2
    );
}

#[test]
fn explain_tells_one_clusters_place_in_the_queue() {
    let stuck = "explain -f testdata/ocm/stuck.yaml --cluster";
    mwrs(&format!("{stuck} prod-us-1"))
        .exits(0)
        .prints("number 3 of 4 waiting")
        .prints("apply-failed");
    mwrs(&format!("{stuck} prod-eu-1"))
        .prints("not available")
        .prints("it holds a maxConcurrency slot");
    mwrs(&format!("{stuck} prod-us-9")).refuses("no rollout in scope selects prod-us-9");
}

#[test]
fn explain_puts_stuck_rollouts_first_and_says_when_a_soak_ends() {
    let soaking = one_by_one(&[Succeeded], json!({"minSuccessTime": "10m"})).build();
    let stuck = soaking
        .clone()
        .only(SET)
        .set(SET, "metadata/name", "zebra")
        .set(SET, &format!("{STRATEGY}/progressive/maxConcurrency"), "1");
    let run = soaking
        .and(stuck)
        .run("explain -A -o wide")
        .prints("That changes at 2026-09-14T12:08:00Z (in 8m)");
    assert!(run.stdout.find("shop/zebra").unwrap() < run.stdout.find("shop/web").unwrap());
}
