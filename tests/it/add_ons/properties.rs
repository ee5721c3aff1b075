//! Each simulated wave is what `plan` gives for the objects as they would be by then.

use jiff::{SignedDuration, Timestamp};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use sha2::Digest as _;

use super::*;
use crate::support::{actions, items, text};

const TAKES: SignedDuration = SignedDuration::from_mins(5);

/// The add-on of one cluster, which got the new template at `updated`.
fn at(hub: Objects, cluster: &str, (updated, now): (Timestamp, Timestamp), fails: bool) -> Objects {
    let content = json!({"spec": release().only(TEMPLATE).0[0]["spec"]});
    let hash = format!("{:x}", sha2::Sha256::digest(content.to_string()));
    let config = json!({"name": "logs-v2", "specHash": hash});
    let is_done = updated + TAKES <= now && !fails;
    let condition = match is_done {
        true => {
            json!({"type": "Progressing", "status": "False", "reason": "Completed", "lastTransitionTime": updated + TAKES})
        }
        false => {
            json!({"type": "Progressing", "status": "True", "reason": "Progressing", "lastTransitionTime": updated})
        }
    };
    let which = format!("{ADD_ON}/{cluster}");
    hub.set(&which, "status/conditions/0", condition)
        .set(
            &which,
            "status/configReferences/1/desiredConfig",
            config.clone(),
        )
        .set(
            &which,
            "status/configReferences/1/lastAppliedConfig",
            if is_done { config } else { Value::Null },
        )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(16), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn each_wave_is_the_plan_of_its_time(
        slots in 1..4usize,
        budget in 0..3usize,
        soak in select(&["0", "7m"][..]),
        deadline in select(&["None", "3m", "20m"][..]),
        failing in select(&["", "edge-1", "edge-3"][..]),
    ) {
        let settings = json!({"maxConcurrency": slots, "maxFailures": budget, "minSuccessTime": soak, "progressDeadline": deadline});
        let start = with_strategy(hub().without("ManifestWork").without(CMA).and(release()), settings);
        let flag = if failing.is_empty() { String::new() } else { format!("--fail {failing}") };
        let run = start.run(&format!("simulate -o json {flag}")).rollout();
        let mut updated: Vec<(String, Timestamp)> = Vec::new();
        prop_assert!(!items(&run["waves"]).is_empty());
        for wave in items(&run["waves"]) {
            let now: Timestamp = text(&wave["start"]).parse().unwrap();
            let play = |hub, (cluster, time): &(String, Timestamp)| at(hub, cluster, (*time, now), cluster == failing);
            let then = updated.iter().fold(start.clone(), play);
            prop_assert_eq!(actions(&then.plan(&format!("--now {now}"))), actions(wave));
            updated.extend(items(&wave["actions"]).iter().map(|it| (text(&it["target"]).to_owned(), now)));
        }
    }
}
