//! What stops a release that fails: a rollback, and a pause.

use std::sync::Arc;

use super::engine::ReplicaSetEngine;
use super::remedies::edit_strategy;
use super::rollout::{Assessment, LoadedReplicaSet};
use super::{broken_pods, load, versions};
use crate::controller::{Remedy, version};
use crate::k8s::{Object, secret};
use crate::projects::ocm::kubectl;
use crate::projects::ocm::strategy::{Setting, StrategyEdit};
use crate::projects::ocm::work;
use crate::report::{Aim, Version};
use crate::words;

pub fn roll_back(
    rollout: &LoadedReplicaSet<'_>,
    state: &Assessment<'_>,
) -> Option<Remedy<ReplicaSetEngine>> {
    let held = versions::all(rollout, state);
    let reported = version::report(&held, &rollout.clusters, state);
    let name = &Version::to_return_to(&reported)?.name;
    let place = version::names(&held).iter().position(|it| it == name)?;
    let manifest = versions::manifest_for(rollout, &state.targets[*held[place].rows.first()?])?;
    let edited = Arc::new(Object {
        spec: Some(manifest["spec"].to_string().into()),
        authored: None,
        ..Object::clone(&rollout.set.object)
    });
    let earlier = load::rollout(&rollout.inventory, &edited).ok()?;
    let mut cost = String::from(
        "If GitOps manages the rollout, commit what `mwrs undo` prints instead, or it is undone.",
    );
    let wedged = broken_pods::wedged_clusters(&earlier);
    if !wedged.is_empty() {
        cost += &format!(
            " It hangs on {}, because a StatefulSet replaces no pod while one is not ready: delete the broken pod there afterwards.",
            words::few(&wedged)
        );
    }
    let mut works = earlier.engine.works.iter().flatten();
    let deleted = works.find_map(|it| earlier.deltas[it.delta].deleted().next());
    cost.extend(deleted.map(|it: &work::Pruned| {
        format!(" It deletes what the release added, such as {}.", it.title)
    }));
    // In a pipe, the credentials reach only kubectl.
    let id = rollout.set.object.id();
    let mut undo = vec!["mwrs", "undo", &id, "--to", name];
    undo.extend(secret::holds_any(&manifest).then_some("--show-secrets"));
    let commands = [
        kubectl::line(&undo),
        kubectl::line(&["kubectl", "apply", "-f", "-"]),
    ];
    Some(Remedy {
        aim: Aim::RollBack,
        action: format!("Roll back to {name}."),
        cost,
        commands: Option::from_iter(commands).unwrap_or_default(),
        engine: earlier.engine,
    })
}

pub fn pause(
    rollout: &LoadedReplicaSet<'_>,
    state: &Assessment<'_>,
) -> Option<Remedy<ReplicaSetEngine>> {
    let running = rollout.staged().filter(|(_, it)| !it.strategy.is_paused());
    let refs = Vec::from_iter(running.map(|(id, _)| id));
    (!refs.is_empty() && state.targets.iter().any(|it| it.is_queued())).then(|| Remedy {
        aim: Aim::Pause,
        ..edit_strategy(rollout, state, &refs, &StrategyEdit(vec![Setting::Paused]))
    })
}
