//! Each simulated wave is what `plan` gives for the state at that time.

use jiff::{SignedDuration, Timestamp};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::hub::*;
use crate::support::{NOW, Objects, actions, items, text};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Start {
    Current,
    Outdated,
    Broken,
    Scheduled,
    Unscheduled,
}

#[derive(Debug)]
struct Case {
    starts: Vec<Start>,
    limits: (u8, u8),
    is_untrackable: bool,
    /// The what-if for c0.
    flag: &'static str,
}

impl Case {
    fn hub(&self) -> Objects {
        let wanted = self
            .starts
            .iter()
            .filter(|it| **it != Start::Unscheduled)
            .count();
        let limits = json!({"maxUnavailable": self.limits.0, "maxSurge": self.limits.1});
        let job = in_shop("batch/v1", "Job", "spec", json!({}));
        let selected = selected().and(if self.is_untrackable {
            job
        } else {
            Objects::default()
        });
        let mut hub = placement()
            .set(PLACEMENT, "spec/policy/numberOfClusters", wanted)
            .set(PLACEMENT, "spec/strategy/rollingUpdate", limits)
            .and(snapshot(1, true, selected));
        for (index, start) in self.starts.iter().enumerate() {
            let own = binding(&format!("c{index}"));
            let older = own
                .clone()
                .set(BINDING, "spec/resourceSnapshotName", "web-0-snapshot");
            hub = hub.and(match start {
                Start::Current => own,
                Start::Outdated => older,
                Start::Broken => older.set(BINDING, "status/conditions/0/status", "False"),
                Start::Scheduled => {
                    own.set(BINDING, "spec/state", "Scheduled")
                        .set(BINDING, "status", Value::Null)
                }
                Start::Unscheduled => older.set(BINDING, "spec/state", "Unscheduled"),
            });
        }
        hub
    }

    /// The objects at `now`, as the hub and the members leave them after an action at `then`.
    fn answer(&self, hub: Objects, action: &Value, then: Timestamp, now: Timestamp) -> Objects {
        let cluster = text(&action["target"]);
        let (which, flag) = (
            format!("{BINDING}/-{cluster}-"),
            if cluster == "c0" { self.flag } else { "" },
        );
        let answered = then + SignedDuration::from_mins(if flag.contains("slow") { 12 } else { 5 });
        let has_answered = answered <= now && !flag.contains("offline");
        if action["action"] == "delete" {
            return match has_answered {
                true => hub.without(&which),
                false => hub
                    .set(&which, "metadata/deletionTimestamp", then.to_string())
                    .set(&which, "status", Value::Null),
            };
        }
        let mut report = match (has_answered, flag.contains("fail"), self.is_untrackable) {
            (false, ..) => condition("Applied", "False", "ApplyInProgress"),
            (_, true, _) => condition("Available", "False", "NotAllWorkAreAvailable"),
            (_, _, true) => condition("Available", "True", "NotAllWorkAreAvailabilityTrackable"),
            _ => condition("Available", "True", "AllWorkAreAvailable"),
        };
        report["lastTransitionTime"] = answered.min(now).to_string().into();
        hub.set(&which, "spec/state", "Bound")
            .set(&which, "spec/resourceSnapshotName", "web-1-snapshot")
            .set(&which, "status/conditions", json!([report]))
    }
}

fn cases() -> impl Strategy<Value = Case> {
    use Start::*;
    let start = select(vec![
        Current,
        Outdated,
        Outdated,
        Outdated,
        Broken,
        Scheduled,
        Unscheduled,
    ]);
    let flag = select(vec!["", "--fail c0", "--offline c0", "--slow c0=12m"]);
    (
        prop::collection::vec(start, 2..8),
        (0..4_u8, 0..3_u8),
        any::<bool>(),
        flag,
    )
        .prop_map(|(starts, limits, is_untrackable, flag)| Case {
            starts,
            limits,
            is_untrackable,
            flag,
        })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(15), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn each_wave_is_the_plan_for_the_state_at_its_time(case in cases()) {
        let rollout = case.hub().run(&format!("simulate -o json {}", case.flag)).rollout();
        let time = |wave: &Value| text(&wave["start"]).parse::<Timestamp>().unwrap();
        let plan = |earlier: &[Value], now: Timestamp| {
            let written = earlier.iter().flat_map(|wave| items(&wave["actions"]).iter().map(|it| (it, time(wave))));
            let hub = written.fold(case.hub(), |hub, (action, then)| case.answer(hub, action, then, now));
            hub.plan(&format!("--now {now}"))
        };
        let waves = items(&rollout["waves"]);
        for (index, wave) in waves.iter().enumerate() {
            prop_assert_eq!(actions(&plan(&waves[..index], time(wave))), actions(wave), "wave {}", index);
        }
        let end = plan(waves, NOW.parse::<Timestamp>().unwrap() + SignedDuration::from_hours(24));
        prop_assert_eq!((actions(&end), &end["phase"]), (Vec::new(), &rollout["phase"]));
    }
}
