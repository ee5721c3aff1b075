//! Whole runs, in `simulate` and `diff`.

use serde_json::{Value, json};

use super::pool::*;
use crate::support::{Folder, Objects, actions, diff, edit, items, text};

fn run(pool: &Objects, flags: &str) -> Value {
    pool.run(&format!("simulate -o json {flags}")).rollout()
}

/// `Complete: update update; update`.
fn outline(pool: &Objects, flags: &str) -> String {
    let rollout = run(pool, flags);
    let waves = items(&rollout["waves"])
        .iter()
        .map(|wave| actions(wave).join(" "));
    let waves: Vec<String> = waves.filter(|wave| !wave.is_empty()).collect();
    format!("{}: {}", text(&rollout["phase"]), waves.join("; "))
}

#[test]
fn no_wave_names_a_machine_that_another_could_stand_for() {
    let pool = due(5, 0, 2);
    assert_eq!(
        outline(&pool, ""),
        "Complete: update update; update update; update"
    );
    assert_eq!(
        run(&pool, "")["waves"][2]["actions"][0]["anyOf"],
        json!(["m0", "m1", "m2", "m3", "m4"])
    );
    let page = pool
        .run("simulate")
        .prints("after 3 waves and about 15m")
        .prints("any 1 of these 5");
    assert!(!page.stdout.contains("assumes that it picks"));
    assert_eq!(outline(&due(2, 0, 2), ""), "Complete: update m0 update m1");
}

#[test]
fn a_surge_machine_is_created_and_a_leftover_deleted() {
    assert_eq!(
        outline(&due(3, 1, 0), ""),
        "Complete: create; update; update; delete"
    );
    due(3, 1, 0)
        .run("simulate")
        .prints("1 new machine")
        .prints("any 1 of these 3 (delete)")
        .prints("3 Succeeded");
    let pool = settled(3, 1, 0);
    diff(
        &pool,
        &edit(&pool, DEPLOYMENT, CLASS, "v2"),
        "--fail-on deletes",
    )
    .exits(1)
    .prints("delete any 1 of these 3");
}

#[test]
fn a_pool_can_grow_from_nothing() {
    let rollout = run(&settled(0, 0, 1).set(DEPLOYMENT, "spec/replicas", 40), "");
    assert_eq!(
        json!([
            rollout["phase"],
            rollout["simulation"]["summary"]["succeeded"]
        ]),
        json!(["Complete", 40])
    );
}

#[test]
fn a_what_if_is_picked_first_and_that_is_said() {
    // Picked last, it would hold up no other machine.
    due(3, 0, 1)
        .run("simulate --fail m2")
        .prints("ends Stuck")
        .prints("assumes that it picks m2.");
    assert_eq!(outline(&due(3, 0, 1), "--fail node=n2"), "Stuck: update");
    assert_eq!(
        outline(&due(4, 0, 3), "--fail m3"),
        "CompleteWithFailures: update update update; update"
    );
    due(3, 0, 1)
        .run("simulate --fail m9")
        .refuses("matches no machine");
}

#[test]
fn an_update_times_out_and_a_late_success_rescues_it() {
    let silent = run(&due(3, 0, 1), "--offline m1");
    assert_eq!(
        json!([
            silent["phase"],
            silent["simulation"]["failed"],
            silent["simulation"]["end"]
        ]),
        json!(["Stuck", ["m1"], "2026-09-14T12:20:01Z"])
    );
    let slow = run(&due(3, 0, 1), "--slow m1=30m");
    assert_eq!(
        json!([slow["phase"], slow["simulation"]["timedOut"]]),
        json!(["Complete", ["m1"]])
    );
    let patient = due(3, 0, 1).set("Machine", "spec/inPlaceUpdateTimeout", "1h");
    assert_eq!(
        run(&patient, "--slow m1=30m")["simulation"]["timedOut"],
        Value::Null
    );
}

#[test]
fn machines_that_never_join_are_replaced_without_end() {
    assert_eq!(
        outline(&due(3, 1, 0), "--duration 30m"),
        "Stuck: create; delete create"
    );
    due(3, 1, 0)
        .run("simulate --fail *")
        .prints("do not join within creationTimeout");
    assert_eq!(
        outline(&due(3, 1, 0), "--offline *"),
        "Stuck: create; delete create"
    );
}

#[test]
fn a_lost_old_machine_comes_back_in_the_new_set() {
    let pool = due(3, 0, 1).phase(0, "Unknown", JUST_NOW).not_ready(0);
    assert_eq!(
        outline(&pool, ""),
        "Complete: delete m0; create; update; update"
    );
    assert_eq!(
        outline(&pool, "--recover"),
        "Complete: update; update; update"
    );
}

#[test]
fn what_is_broken_today_stays_so_unless_it_recovers() {
    let failed = due(3, 0, 1)
        .phase(0, "InPlaceUpdateFailed", LONG_AGO)
        .set("Node/n0", SELECTED, "true");
    let sick = due(2, 0, 2).phase(0, "Unknown", LONG_AGO).not_ready(0).set(
        "Machine",
        "spec/disableHealthTimeout",
        true,
    );
    for pool in [failed, sick, refused(), frozen(3), rejoining(LONG_AGO)] {
        assert_eq!(
            ["", "--recover"].map(|flags| run(&pool, flags)["phase"].clone()),
            ["Stuck", "Complete"]
        );
    }
    assert_eq!(outline(&rejoining(JUST_NOW), ""), "Complete: ");
}

#[test]
fn the_blast_radius_is_the_most_that_a_bad_release_can_reach() {
    let blast = |pool: Objects| {
        let blast = run(&pool, "--bad-release")["blastRadius"].take();
        json!([blast["reached"], blast["selected"]])
    };
    assert_eq!(blast(due(9, 0, 2)), json!([2, 9]));
    // The surge machine, and one more for the room that it makes.
    assert_eq!(blast(due(9, 1, 2)), json!([4, 10]));
    due(9, 0, 2)
        .run("simulate --bad-release --max-blast 2")
        .exits(0)
        .prints("A bad release stops there.")
        .prints("reaches every machine")
        .prints("m0, m1 (in the order that this run assumes)");
    due(2, 0, 2)
        .run("simulate --bad-release")
        .prints("Nothing stops a bad release");
}

#[test]
fn manual_orchestration_limits_nothing() {
    let pool = due(4, 0, 1).manual().set("Node/n1", SELECTED, "true");
    pool.run("simulate")
        .prints("manual-selection-needed")
        .prints("1 Succeeded");
    let gated = "simulate --bad-release --max-blast 1";
    pool.run(gated)
        .exits(1)
        .prints("only if nobody selects another Node");
    pool.run(&format!("{gated} --waive manual-selection-unlimited"))
        .exits(0);
}

#[test]
fn removing_the_deployment_deletes_its_machines() {
    let (pool, folder) = (settled(3, 0, 1), Folder::new());
    let previous = folder.write("old.json", pool.clone().only(DEPLOYMENT).json());
    diff(
        &pool,
        &Objects::default(),
        &format!("--previous {previous} --fail-on deletes"),
    )
    .exits(1)
    .prints("Deletes from 3 machines");
}

#[test]
fn updates_that_were_due_anyway_are_not_the_merges_doing() {
    let pool = due(2, 0, 1);
    let larger = edit(&pool, DEPLOYMENT, "spec/replicas", 3);
    let rollout = diff(&pool, &larger, "-o json").rollout();
    let all = items(&rollout["waves"])
        .iter()
        .flat_map(|wave| items(&wave["actions"]));
    let caused: Vec<_> = all
        .filter(|it| it["causedByMerge"] == true)
        .map(|it| &it["action"])
        .collect();
    assert_eq!(caused, ["create"]);
}
