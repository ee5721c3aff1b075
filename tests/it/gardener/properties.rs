//! Each simulated wave is what `plan` gives for the objects as they would be by then.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::pool::*;
use crate::support::{Objects, items, text};

const USUAL_MINUTES: usize = 5;

#[derive(Clone, Copy, Debug)]
enum Updater {
    Takes(usize),
    Fails,
    Silent,
}

/// The pool as the test plays it. Times are minutes after noon.
struct World {
    replicas: usize,
    limits: (usize, usize),
    /// That of `m0`. The others take the usual time.
    odd_one: Updater,
    /// When `m0`, `m1`… were selected.
    selected: Vec<usize>,
    surge_machines: usize,
}

fn time(minute: usize) -> String {
    format!("2026-09-14T{}:{:02}:00Z", 12 + minute / 60, minute % 60)
}

impl World {
    fn updater(&self, number: usize) -> Updater {
        if number == 0 {
            self.odd_one
        } else {
            Updater::Takes(USUAL_MINUTES)
        }
    }

    fn reports_at(&self, number: usize) -> Option<usize> {
        let start = self.selected.get(number)?;
        match self.updater(number) {
            Updater::Takes(minutes) => Some(start + minutes),
            Updater::Fails => Some(start + USUAL_MINUTES),
            Updater::Silent => None,
        }
    }

    fn objects(&self, now: usize) -> Objects {
        let mut objects = due(self.replicas, self.limits.0, self.limits.1);
        if now == 0 {
            return objects;
        }
        let mut moved = 0;
        for (number, start) in self.selected.iter().enumerate() {
            let (machine, node) = (format!("Machine/m{number}"), format!("Node/n{number}"));
            let reported = self.reports_at(number).filter(|at| *at <= now);
            let fails = matches!(self.updater(number), Updater::Fails);
            if !fails && reported.is_some_and(|at| at < now) {
                objects = objects.set(&machine, "metadata/labels/machine-template-hash", "v2");
                moved += 1;
                continue;
            }
            let (reason, result) = match reported {
                None => ("ReadyForUpdate", Value::Null),
                Some(_) if fails => ("UpdateFailed", json!("failed")),
                Some(_) => ("UpdateSuccessful", json!("successful")),
            };
            let condition = json!({"type": "InPlaceUpdate", "status": "True", "reason": reason});
            objects = objects
                .phase(number, "InPlaceUpdating", &time(*start))
                .set(&node, SELECTED, "true")
                .set(&node, RESULT, result)
                .set(&node, "status/conditions/1", condition);
        }
        let objects = objects
            .without("MachineSet")
            .and(set("v1", self.replicas - moved, self.replicas))
            .and(set("v2", self.surge_machines + moved, self.replicas));
        (0..self.surge_machines).fold(objects, |all, at| {
            all.and(machine(self.replicas + at, "v2"))
        })
    }
}

fn verbs(holder: &Value) -> Vec<&str> {
    items(&holder["actions"])
        .iter()
        .map(|it| text(&it["action"]))
        .collect()
}

/// Every machine that an action may be for.
fn candidates(holder: &Value) -> BTreeSet<&str> {
    let all = items(&holder["actions"]).iter();
    let names = all.flat_map(|it| items(&it["anyOf"]).iter().chain([&it["target"]]));
    names.filter_map(Value::as_str).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn each_wave_is_the_plan_of_its_moment(
        replicas in 1..8_usize,
        limits in (0..3_usize, 0..5_usize),
        odd_one in select(vec![Updater::Takes(5), Updater::Takes(7), Updater::Takes(32), Updater::Fails, Updater::Silent]),
    ) {
        let mut world = World { replicas, limits, odd_one, selected: Vec::new(), surge_machines: 0 };
        let what_if = match odd_one {
            Updater::Takes(minutes) => format!("--slow m0={minutes}m"),
            Updater::Fails => "--fail m0".into(),
            Updater::Silent => "--offline m0".into(),
        };
        let run = world.objects(0).run(&format!("simulate -o json {what_if}")).rollout();
        let waves: Vec<&Value> = items(&run["waves"]).iter().filter(|it| !verbs(it).is_empty()).collect();
        let (mut moments, mut seen, mut is_retired) = (BTreeSet::from([0]), 0, false);
        while let Some(now) = moments.pop_first().filter(|_| !is_retired) {
            let plan = world.objects(now).plan(&format!("--now {}", time(now)));
            let wave = waves.iter().copied().find(|it| it["start"] == time(now).as_str());
            seen += usize::from(wave.is_some());
            let wave = wave.unwrap_or(&Value::Null);
            prop_assert_eq!(verbs(wave), verbs(&plan), "at {}", now);
            prop_assert!(candidates(wave).is_superset(&candidates(&plan)));
            for verb in verbs(&plan) {
                match verb {
                    "update" => {
                        world.selected.push(now);
                        moments.extend(world.reports_at(world.selected.len() - 1));
                    }
                    "create" => {
                        world.surge_machines += 1;
                        moments.insert(now + USUAL_MINUTES);
                    }
                    _ => is_retired = true,
                }
            }
        }
        prop_assert_eq!(seen, waves.len());
        if !is_retired {
            let end = world.objects(600).plan(&format!("--now {}", time(600)));
            prop_assert_eq!(&run["phase"], &end["phase"]);
        }
    }
}
