//! Seeded property tests of the engine.

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::support::Work::{self, *};
use crate::support::hub::{CLUSTER_GROUP, JUST_NOW, LONG_AGO, SET};
use crate::support::{Hub, NOW, Objects, actions, items, placeless, text};

const ANY_WORK: [Work; 9] = [
    None,
    Outdated,
    Silent,
    Applied,
    ApplyFailed,
    Progressing,
    Failed,
    Succeeded,
    Degraded,
];

fn hubs(states: &[Work], deadlines: &[&'static str]) -> impl Strategy<Value = Hub> + use<> {
    let size = || select(vec![json!(0), json!(1), json!(2), json!(20), json!("30%")]);
    let settings = (
        size(),
        size(),
        select(vec!["0", "10m"]),
        select(deadlines.to_vec()),
        any::<bool>(),
    );
    let shape = (
        0..3_u8,
        0..3_usize,
        1..5_usize,
        select(vec![JUST_NOW, LONG_AGO]),
    );
    (prop::collection::vec(select(states.to_vec()), 2..9), settings, shape).prop_map(|(works, settings, (style, canaries, group_size, at))| {
        let (concurrency, failures, soak, deadline, is_mandatory) = settings;
        let mandatory = if is_mandatory { json!([{"groupName": "canary"}]) } else { json!([]) };
        let mut settings = json!({"maxFailures": failures, "minSuccessTime": soak, "progressDeadline": deadline, "mandatoryDecisionGroups": mandatory});
        let hub = Hub { at, group_size, ..Hub::new(works.len(), &works).canaries(canaries) };
        match style {
            0 => hub,
            1 => hub.per_group(settings, group_size),
            _ => {
                settings["maxConcurrency"] = concurrency;
                hub.progressive(settings)
            }
        }
    })
}

fn any_hub() -> impl Strategy<Value = Hub> {
    (
        hubs(&ANY_WORK, &["None", "1m", "30m"]),
        prop::bool::weighted(0.8),
    )
        .prop_map(|(hub, has_rules)| Hub { has_rules, ..hub })
}

fn release() -> impl Strategy<Value = String> {
    select(vec!["1.0", "1.1", "1.2", "1.3"]).prop_map(|release| format!("--ocm-version {release}"))
}

/// With one more work, on a cluster that has left the Placement.
fn with_departed(hub: &Hub, work: Work) -> Objects {
    hub.build()
        .and(Objects(hub.work(8, work).into_iter().collect()))
}

/// Does to the objects what the API server would do for each action.
fn apply(mut objects: Objects, hub: &Hub, rollout: &Value) -> Objects {
    let template = objects.clone().only(SET).0[0]["spec"]["manifestWorkTemplate"].clone();
    for action in items(&rollout["actions"]) {
        let which = format!("ManifestWork/{}", text(&action["target"]));
        objects = match text(&action["action"]) {
            "create" => {
                let work = Objects(hub.work(0, Silent).into_iter().collect()).set(
                    "ManifestWork",
                    "metadata/namespace",
                    action["target"].clone(),
                );
                objects.and(work.set(&which, "metadata/creationTimestamp", NOW))
            }
            "update" => {
                objects
                    .set(&which, "spec", template.clone())
                    .set(&which, "metadata/generation", 2)
            }
            _ => objects.set(&which, "metadata/deletionTimestamp", NOW).set(
                &which,
                "metadata/generation",
                2,
            ),
        };
    }
    objects
}

/// The objects at `now`, where each cluster is under way for five minutes after its wave.
fn state_at(hub: &Hub, earlier: &[Value], now: Timestamp) -> Objects {
    let mut objects = hub.build();
    for wave in earlier {
        let start: Timestamp = text(&wave["start"]).parse().unwrap();
        let (work, since) = match start + SignedDuration::from_mins(5) {
            end if end <= now => (Succeeded, end),
            _ => (Progressing, start),
        };
        for cluster in items(&wave["actions"]).iter().map(|it| text(&it["target"])) {
            let mut new = Objects(Vec::from_iter(hub.work(0, work))).set(
                "ManifestWork",
                "metadata/namespace",
                cluster,
            );
            for (index, at) in [start, since, since, start].into_iter().enumerate() {
                let path = format!("status/conditions/{index}/lastTransitionTime");
                new = new.set("ManifestWork", &path, at.to_string());
            }
            objects = objects.without(&format!("ManifestWork/{cluster}")).and(new);
        }
    }
    objects
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: Option::None, ..ProptestConfig::default() })]

    #[test]
    fn the_order_of_objects_does_not_matter(
        (objects, shuffled) in any_hub().prop_flat_map(|hub| (Just(hub.build()), Just(hub.build().0).prop_shuffle())),
        release in release(),
    ) {
        prop_assert_eq!(placeless(objects.plan(&release)), placeless(Objects(shuffled).plan(&release)));
    }

    #[test]
    fn once_the_wave_is_applied_no_action_is_left(hub in any_hub(), departed in select(ANY_WORK.to_vec()), release in release()) {
        let objects = with_departed(&hub, departed);
        let first = objects.plan(&release);
        let second = apply(objects, &hub, &first).plan(&release);
        prop_assert_eq!(actions(&second).len(), 0);
        prop_assert_eq!(&second["hubStatus"], &first["hubStatus"]);
    }

    #[test]
    fn a_stuck_rollout_has_an_error_that_says_why(hub in any_hub(), release in release(), command in select(vec!["plan", "simulate"])) {
        let rollout = hub.build().run(&format!("{command} -o json {release}")).rollout();
        prop_assert!(rollout["phase"] != "Stuck" || rollout["findings"][0]["severity"] == "error", "{:#}", rollout);
    }

    #[test]
    fn the_first_simulated_wave_is_the_plans(hub in any_hub(), departed in select(ANY_WORK.to_vec()), release in release()) {
        let objects = with_departed(&hub, departed);
        let run = objects.run(&format!("simulate -o json --fail c1 {release}")).rollout();
        prop_assert_eq!(actions(&run["waves"][0]), actions(&objects.plan(&release)));
    }

    #[test]
    fn each_wave_is_the_plan_for_the_state_at_its_time(hub in hubs(&[None, Outdated, Succeeded], &["None", "24h"])) {
        let run = hub.build().run("simulate -o json --ocm-version 1.3").rollout();
        let waves = items(&run["waves"]);
        for (index, wave) in waves.iter().enumerate().skip(1) {
            let now = text(&wave["start"]);
            let state = state_at(&hub, &waves[..index], now.parse().unwrap());
            prop_assert_eq!(actions(&state.plan(&format!("--ocm-version 1.3 --now {now}"))), actions(wave));
        }
    }

    #[test]
    fn a_run_ends_even_with_overlapping_placements(hub in any_hub(), other in any_hub(), release in release()) {
        let twin = other.build().only("Placement").and(other.build().only("PlacementDecision")).set("Placement", "metadata/name", "other");
        let mut twin = twin.set("PlacementDecision", &format!("metadata/labels/{CLUSTER_GROUP}~placement"), "other");
        twin.0.iter_mut().skip(1).for_each(|decision| decision["metadata"]["name"] = format!("other-{}", decision["metadata"]["name"]).into());
        let refs = json!([{"name": "fleet", "rolloutStrategy": hub.strategy}, {"name": "other", "rolloutStrategy": other.strategy}]);
        let run = hub.build().set(SET, "spec/placementRefs", refs).and(twin).run(&format!("simulate -o json {release}")).rollout();
        prop_assert_ne!(&run["phase"], "Progressing");
        prop_assert!(items(&run["findings"]).iter().any(|finding| finding["code"] == "overlapping-placements"));
    }

    #[test]
    fn a_healthy_run_writes_each_cluster_that_needs_it_once(hub in hubs(&[None, Outdated, Succeeded], &["None", "24h"]), release in release()) {
        let run = hub.build().run(&format!("simulate -o json {release}")).rollout();
        let mut written: Vec<String> = items(&run["waves"]).iter().flat_map(actions).collect();
        written.sort();
        let due = hub.works.iter().enumerate().filter(|(_, work)| **work != Succeeded);
        let due: BTreeSet<String> = due.map(|(index, work)| format!("{} {}", if *work == None { "create" } else { "update" }, hub.name(index))).collect();
        prop_assert_eq!(written, due.into_iter().collect::<Vec<_>>());
        prop_assert_eq!(&run["phase"], "Complete");
    }
}
