//! `mwrs simulate`. The times are worked out from the controller's rules, as each comment shows.

use serde_json::{Value, json};

use crate::support::Work::*;
use crate::support::hub::SET;
use crate::support::{Hub, Objects, actions, items, text};

fn simulate(hub: &Objects, flags: &str) -> Value {
    hub.run(&format!("simulate -o json {flags}"))
        .exits(0)
        .rollout()
}

/// Each wave's start and clusters, then the end and the final phase.
fn timeline(hub: &Hub, flags: &str) -> String {
    let run = simulate(&hub.build(), flags);
    let wave = |wave: &Value| {
        format!(
            "{} {}; ",
            &text(&wave["start"])[11..16],
            actions(wave).join(" ").replace("create ", "")
        )
    };
    format!(
        "{}{} {}",
        items(&run["waves"]).iter().map(wave).collect::<String>(),
        &text(&run["simulation"]["end"])[11..16],
        text(&run["phase"])
    )
}

#[test]
fn a_slot_is_freed_when_the_soak_ends() {
    let hub = Hub::new(3, &[]).progressive(json!({"maxConcurrency": 1, "minSuccessTime": "10m"}));
    // Progressing turns False after 5m, and the soak runs from there: 15m a cluster.
    assert_eq!(
        timeline(&hub, ""),
        "12:00 c1; 12:15 c2; 12:30 c3; 12:45 Complete"
    );
    // On 1.0 the soak runs from the work's creation, so the 5m are inside the 10m.
    assert_eq!(
        timeline(&hub, "--ocm-version 1.0"),
        "12:00 c1; 12:10 c2; 12:20 c3; 12:30 Complete"
    );
}

#[test]
fn a_soak_that_is_under_way_delays_the_first_wave() {
    // c1 succeeded at 11:58, so it soaks until 12:08. The first wave is plan's, and so empty.
    let hub = Hub::new(2, &[Succeeded])
        .progressive(json!({"maxConcurrency": 1, "minSuccessTime": "10m"}));
    assert_eq!(timeline(&hub, ""), "12:00 ; 12:08 c2; 12:23 Complete");
}

#[test]
fn a_failed_cluster_holds_its_slot_until_the_deadline() {
    let hub = Hub::new(2, &[])
        .progressive(json!({"maxConcurrency": 1, "maxFailures": 1, "progressDeadline": "30m"}));
    // Degraded turns True at 12:05, and the deadline runs from that.
    assert_eq!(
        timeline(&hub, "--fail c1"),
        "12:00 c1; 12:35 c2; 12:40 CompleteWithFailures"
    );
    // On 1.0 it runs from the Applied transition, at 12:00.
    assert_eq!(
        timeline(&hub, "--fail c1 --ocm-version 1.0"),
        "12:00 c1; 12:30 c2; 12:35 CompleteWithFailures"
    );
    // A slow one is Progressing from 12:00, times out at 12:30, and succeeds after all at 13:00.
    assert_eq!(
        timeline(&hub, "--slow c1=1h"),
        "12:00 c1; 12:30 c2; 13:00 Complete"
    );
    // One that never reports stays ToApply, which has no deadline.
    assert_eq!(timeline(&hub, "--offline c1"), "12:00 c1; 12:00 Stuck");
}

#[test]
fn the_window_slides_unless_there_are_mandatory_groups() {
    let hub = |mandatory: Value| {
        Hub::new(4, &[])
            .canaries(1)
            .progressive(json!({"maxConcurrency": 2, "mandatoryDecisionGroups": mandatory}))
    };
    assert_eq!(
        timeline(&hub(json!([])), "--slow c2=20m"),
        "12:00 c1 c2; 12:05 c3; 12:10 c4; 12:20 Complete"
    );
    // c2 is under way from 12:05 to 12:25, and keeps the mandatory groups' list from being empty.
    assert_eq!(
        timeline(&hub(json!([{"groupName": "canary"}])), "--slow c2=20m"),
        "12:00 c1; 12:05 c2 c3; 12:25 c4; 12:30 Complete"
    );
}

#[test]
fn it_stalls_where_the_real_rollout_would_and_says_why() {
    let hub = Hub::new(3, &[]).progressive(json!({"maxConcurrency": 1}));
    let no_degraded_rule = hub.build().set(
        SET,
        "spec/manifestWorkTemplate/manifestConfigs/0/conditionRules/1/condition",
        "Other",
    );
    for (hub, flags, code) in [
        (
            hub.clone().without_rules().build(),
            "",
            "no-progressing-rule",
        ),
        (hub.build(), "--fail c2", "max-failures-breached"),
        (hub.build(), "--offline 'c[23]'", "agent-silent"),
        (no_degraded_rule, "--fail ring=main", "cluster-failed"),
    ] {
        let run = simulate(&hub, flags);
        assert_eq!(
            (text(&run["phase"]), text(&run["findings"][0]["code"])),
            ("Stuck", code)
        );
        hub.run(&format!("simulate --fail-on stuck {flags}"))
            .exits(1);
    }
}

#[test]
fn todays_trouble_stays_unless_it_is_told_to_recover() {
    let stuck = Objects::example("ocm/stuck");
    assert_eq!(
        (
            &simulate(&stuck, "")["phase"],
            &simulate(&stuck, "--recover")["phase"]
        ),
        (&json!("Stuck"), &json!("Complete"))
    );
}

#[test]
fn a_bad_release_spreads_until_the_hub_halts_it() {
    let hub = |settings: Value| Hub::new(8, &[]).progressive(settings);
    for (hub, flags, reached, noticed) in [
        (hub(json!({"maxConcurrency": 2})), "", 2, true),
        // Each pair times out and frees its slots, until the fourth failure exceeds the budget.
        (
            hub(json!({"maxConcurrency": 2, "maxFailures": 3, "progressDeadline": "30m"})),
            "",
            4,
            true,
        ),
        (
            hub(json!({"maxConcurrency": 2})),
            "--ocm-version 1.0",
            8,
            false,
        ),
        (Hub::new(8, &[]).without_rules(), "", 8, false),
    ] {
        let blast = &simulate(&hub.build(), &format!("--bad-release {flags}"))["blastRadius"];
        assert_eq!(
            (&blast["reached"], &blast["noticed"]),
            (&json!(reached), &json!(noticed)),
            "{flags}"
        );
        hub.build()
            .run(&format!("simulate --bad-release --max-blast 25% {flags}"))
            .exits(i32::from(reached > 2));
    }
}

#[test]
fn a_pattern_that_matches_nothing_is_an_error() {
    for flags in [
        "--fail c9",
        "--fail c1,c9",
        "--offline 'x*'",
        "--slow env=qa=1h",
    ] {
        Hub::new(2, &[])
            .build()
            .run(&format!("simulate {flags}"))
            .refuses("matches no cluster");
    }
}

#[test]
fn absurd_durations_end_at_the_end_of_time() {
    let hub =
        Hub::new(40, &[]).progressive(json!({"maxConcurrency": 1, "minSuccessTime": "2500000h"}));
    assert!(
        text(&simulate(&hub.build(), "--duration 2500000h")["simulation"]["end"])
            .starts_with("9999-")
    );
}

#[test]
fn no_blast_radius_is_given_without_the_clusters() {
    let run = crate::support::mwrs("simulate -f testdata/ocm/web-1.5.yaml --bad-release")
        .prints("Unknown");
    assert!(!run.stdout.contains("Blast radius"), "{}", run.stdout);
}
