//! `simulate --suggest`: rehearses other strategies, and keeps those that pass the gates.

use std::collections::HashMap;

use serde_json::Value;

use super::input::Input;
use super::made_up;
use crate::analysis::{self, Scenario};
use crate::catalog::scaffold::strategies;
use crate::k8s::Store;
use crate::report::{Gates, Outcome, Phase, Suggestion};

pub fn add(
    outcome: &mut Outcome,
    (input, store): (&Input<'_>, &Store),
    scenario: &Scenario,
    gates: &Gates,
) -> anyhow::Result<()> {
    let scenario = Scenario {
        bad_release: false,
        ..scenario.clone()
    };
    let mut passing = HashMap::<_, Vec<Suggestion>>::new();
    for concurrency in strategies::concurrencies() {
        let manifests = strategies::with_concurrency(store, &concurrency)?;
        let key = |it: &Value| {
            [
                &it["kind"],
                &it["metadata"]["namespace"],
                &it["metadata"]["name"],
            ]
            .map(|it| it.as_str().unwrap_or_default().to_owned())
        };
        let tried = HashMap::<_, _>::from_iter(manifests.iter().map(|it| {
            (
                key(it),
                it["spec"]["placementRefs"][0]["rolloutStrategy"].clone(),
            )
        }));
        let mut store = store.clone();
        made_up::add(manifests, &mut store, input)?;
        for rollout in analysis::simulate(
            &input.controllers,
            input.context(&store),
            input.settings(),
            &scenario,
        )?
        .rollouts
        {
            let key = [
                rollout.kind.clone(),
                rollout.namespace.clone().unwrap_or_default(),
                rollout.name.clone(),
            ];
            let (Some(strategy), Some(run), Some(blast)) =
                (tried.get(&key), &rollout.simulation, &rollout.blast_radius)
            else {
                continue;
            };
            let own = passing.entry(key).or_default();
            // With no cluster to update, every strategy looks perfect.
            let is_sound = run.final_phase == Phase::Complete
                && blast.reached > 0
                && gates.limits_allow(&rollout);
            if is_sound
                && own
                    .last()
                    .is_none_or(|slower| run.total_seconds < slower.total_seconds)
            {
                own.push(Suggestion {
                    rollout_strategy: strategy.clone(),
                    total_seconds: run.total_seconds,
                    reached: blast.reached,
                    reached_if_missed: blast.reached_if_missed.unwrap_or(blast.reached),
                });
            }
        }
    }
    for rollout in &mut outcome.rollouts {
        let key = [
            rollout.kind.clone(),
            rollout.namespace.clone().unwrap_or_default(),
            rollout.name.clone(),
        ];
        let all = passing.remove(&key).unwrap_or_default();
        // The most careful, one in the middle, and the fastest.
        let places = [0, all.len() / 2, all.len().saturating_sub(1)];
        let few = all
            .into_iter()
            .enumerate()
            .filter(|(at, _)| places.contains(at));
        rollout.suggestions = Some(few.map(|(_, it)| it).collect());
    }
    Ok(())
}
