//! The ways past a stall. `analysis` rehearses them, and offers only those that move something.

use std::collections::BTreeSet;
use std::rc::Rc;

use serde_json::json;

use super::engine::{Obstacle, RefId, ReplicaSetEngine, Setup, Works};
use super::exclusion::{self, MOST_NAMED};
use super::rollout::{Assessment, LoadedReplicaSet, ref_path};
use super::{load, retreat};
use crate::controller::{self, Context, Patience};
use crate::engine::{Stall, TargetId, TargetStatus, Workload};
use crate::projects::ocm::consumers::kinds::POLICY;
use crate::projects::ocm::consumers::wording;
use crate::projects::ocm::kubectl;
use crate::projects::ocm::strategy::{RolloutStrategy, Setting, StrategyEdit};
use crate::report::{Aim, Harm};
use crate::words;

type Remedy = controller::Remedy<ReplicaSetEngine>;

/// Each inner list goes from the mildest remedy to the strongest. Where the release itself fails,
/// those that stop it come first.
pub fn all(
    rollout: &LoadedReplicaSet<'_>,
    stall: &Stall<Obstacle>,
    state: &Assessment<'_>,
) -> Vec<Vec<Remedy>> {
    let mut all = Vec::new();
    let release_fails = matches!(
        stall.kind,
        Obstacle::Halted(..)
            | Obstacle::FailedHoldsSlot(_)
            | Obstacle::Tolerated(_)
            | Obstacle::ApplyFailed
    );
    // Only a hub's own state can be left, and not that of a merge or a run.
    if release_fails
        && state.patience != Patience::RunEnded
        && rollout.inventory.cx.store.edits.iter().next().is_none()
    {
        let stops = [
            retreat::roll_back(rollout, state),
            retreat::pause(rollout, state),
        ];
        all.extend(stops.map(Vec::from_iter));
    }
    all.extend(onward(rollout, stall, state));
    all
}

fn onward(
    rollout: &LoadedReplicaSet<'_>,
    stall: &Stall<Obstacle>,
    state: &Assessment<'_>,
) -> Vec<Vec<Remedy>> {
    let rows = || stall.rows.iter().map(|row| &state.targets[*row]);
    let mut clusters: Vec<TargetId> = rows().map(|row| row.id).collect();
    clusters.dedup();
    let id = match stall.kind {
        Obstacle::RemovalUnreachable | Obstacle::RemovalSilent => {
            return vec![vec![remove_finalizers(rollout, state, &clusters)]];
        }
        Obstacle::NoProgressingRule { has_stages: true } => {
            let refs = Vec::from_iter(rollout.staged().map(|(id, _)| id));
            let edit = StrategyEdit(vec![Setting::AllAtOnce]);
            return vec![vec![edit_strategy(rollout, state, &refs, &edit)]];
        }
        Obstacle::Halted(id, _) | Obstacle::FailedHoldsSlot(id) => Some(id),
        Obstacle::ApplyFailed | Obstacle::Unreachable | Obstacle::Silent => {
            rows().find_map(|row| row.detail.reference)
        }
        _ => None,
    };
    let Some(id) = id else { return Vec::new() };
    let edited = |edit: &StrategyEdit| edit_strategy(rollout, state, &[id], edit);
    let survey = state.step.after.survey(id, &state.targets);
    let mut all = survey.map_or_else(Vec::new, |it| it.remedies(clusters.len(), edited));
    let has_failed = rows().any(|row| row.status == TargetStatus::Failed);
    let mut exclusions = vec![take_out(rollout, state, &clusters, has_failed)];
    // The slot that comes free is lost again if it goes to a cluster which is offline.
    let offline = (state.targets.iter()).filter(|it| it.is_queued() && it.is_unreachable);
    let all_lost = BTreeSet::from_iter(offline.map(|it| it.id).chain(clusters.iter().copied()));
    if all_lost.len() > clusters.len() {
        exclusions.push(take_out(
            rollout,
            state,
            &Vec::from_iter(all_lost),
            has_failed,
        ));
    }
    all.push(exclusions);
    if spreads_loss(rollout, state) {
        for remedy in all.iter_mut().flatten() {
            remedy.cost += " Each cluster that gets the template loses data (data-loss).";
        }
    }
    all
}

fn spreads_loss(rollout: &LoadedReplicaSet<'_>, state: &Assessment<'_>) -> bool {
    let queued = state.targets.iter().filter(|row| row.is_queued());
    let mut works = queued.filter_map(|row| row.detail.work.as_deref());
    works.any(|work| rollout.deltas[work.delta].loses_data())
}

fn restart(state: &Assessment<'_>, setup: Setup, works: Vec<Works>) -> ReplicaSetEngine {
    let (engine, now) = (state.step.before, state.step.now);
    let unreachable = engine.unreachable.clone();
    ReplicaSetEngine::new(Rc::new(setup), engine.release, works, unreachable, now)
}

pub fn edit_strategy(
    rollout: &LoadedReplicaSet<'_>,
    state: &Assessment<'_>,
    refs: &[RefId],
    edit: &StrategyEdit,
) -> Remedy {
    let engine = state.step.before;
    let (mut setup, mut patches) = (Setup::clone(&engine.setup), Vec::new());
    for &id in refs {
        let path = ref_path(id);
        let mut value = rollout.set.spec.value["placementRefs"][id.0]["rolloutStrategy"].clone();
        if !value.is_object() {
            continue;
        }
        patches.extend(edit.apply(&mut value, &path.key("rolloutStrategy")));
        let strategy = Rc::new(RolloutStrategy::new(&value));
        let decided = load::decided(&rollout.selections[id]);
        setup.refs[id].groups = Rc::new(load::groups(&strategy, decided, &rollout.clusters));
        setup.refs[id].strategy = strategy;
    }
    let command = kubectl::patch(&rollout.set.object, &patches);
    edit.remedy(command, restart(state, setup, engine.works.clone()))
}

/// Takes the clusters, which are in order, out of every Placement that selects them.
fn take_out(
    rollout: &LoadedReplicaSet<'_>,
    state: &Assessment<'_>,
    clusters: &[TargetId],
    has_failed: bool,
) -> Remedy {
    let engine = state.step.before;
    let (mut setup, mut commands) = (Setup::clone(&engine.setup), Vec::new());
    for (id, reference) in engine.setup.each_ref() {
        let selected = clusters.iter().filter(|it| reference.groups.selects(**it));
        let names: Vec<&String> = selected.map(|it| &rollout.clusters[*it]).collect();
        let selection = rollout.selections[id].as_ref();
        let Some(selection) = selection.filter(|_| !names.is_empty()) else {
            continue;
        };
        let decided = exclusion::regroup(&selection.decisions.groups, &names);
        let groups = load::groups(&reference.strategy, &decided, &rollout.clusters);
        if let Some(placement) = &mut setup.refs[id].placement {
            placement.reported = groups.selected;
        }
        setup.refs[id].groups = Rc::new(groups);
        if reference.first == id {
            let placement = &selection.placement.object;
            commands.push(exclusion::command(&rollout.inventory, placement, &names));
        }
    }
    let names = words::few(&rollout.names(clusters.iter().copied()));
    Remedy {
        aim: Aim::Continue,
        action: format!("Take {names} out of the Placement."),
        cost: cost_of_taking_out(rollout, clusters, has_failed),
        commands: Option::from_iter(commands).unwrap_or_default(),
        engine: restart(state, setup, engine.works.clone()),
    }
}

fn cost_of_taking_out(
    rollout: &LoadedReplicaSet<'_>,
    clusters: &[TargetId],
    has_failed: bool,
) -> String {
    let engine = &rollout.engine;
    let mut cost = String::from(match engine.setup.fate {
        Workload::Orphaned => {
            "The hub deletes the ManifestWork there; the workload stays, and gets no more updates."
        }
        Workload::Deleted | Workload::PartlyOrphaned => {
            "The hub deletes the ManifestWork there, and with it the workload."
        }
    });
    cost += &harm_to_others(rollout, clusters);
    let mut placements = rollout.selections.iter().flatten();
    if placements.any(|it| it.placement.spec.number_of_clusters.is_some()) {
        cost +=
            " The Placement may select another cluster in its place, which then gets the template.";
    }
    let has_groups = rollout.groups.iter().any(|groups| groups.len() > 1);
    if has_groups && engine.setup.fate != Workload::Orphaned {
        cost += " Clusters that move to another group can lose their ManifestWork for a moment (decision-shuffle).";
    }
    if has_failed {
        cost += " A template that has failed then reaches other clusters.";
    }
    let leaves_no_canary = engine.setup.refs.iter().any(|reference| {
        let groups = &reference.groups;
        let mut canaries = groups
            .mandatory
            .iter()
            .flat_map(|id| &groups.all[*id].clusters);
        canaries.clone().next().is_some() && canaries.all(|it| clusters.contains(it))
    });
    if leaves_no_canary {
        cost += " No canary is left, for this release or for later ones.";
    }
    cost
}

/// What the other consumers of the edited Placements lose, in the words that `diff` has for it.
fn harm_to_others(rollout: &LoadedReplicaSet<'_>, clusters: &[TargetId]) -> String {
    let (consumers, own) = (&rollout.inventory.hub.consumers, &rollout.set.object);
    let edited = (rollout.engine.setup.distinct_refs())
        .filter(|(_, it)| clusters.iter().any(|cluster| it.groups.selects(*cluster)))
        .filter_map(|(id, _)| rollout.selections[id].as_ref());
    let others = edited.flat_map(|it| wording::all(consumers, &it.placement.object));
    let others = others.filter(|it| {
        it.harm > Harm::Harmless && (it.kind.as_str(), &it.name) != (own.kind.name, &own.name)
    });
    let mut text: String = others.map(|it| format!(" {}", it.on_leave)).collect();
    let Context { store, scope, .. } = rollout.inventory.cx;
    let were_asked_for =
        scope.demand.is_for_advice && scope.name.is_some() && store.is_listed(own.kind);
    if !(store.is_listed(&POLICY) || were_asked_for)
        || consumers.unreadable_kinds().next().is_some()
    {
        text += " Policies and ApplicationSets that are not in the input may use the Placement too: `mwrs placement` lists those of a live hub.";
    }
    text
}

/// Lets the terminating works on the clusters go at once.
fn remove_finalizers(
    rollout: &LoadedReplicaSet<'_>,
    state: &Assessment<'_>,
    clusters: &[TargetId],
) -> Remedy {
    let engine = state.step.before;
    let (mut works, mut commands) = (engine.works.clone(), Vec::new());
    for &cluster in clusters {
        for work in works[cluster].iter().filter(|work| work.deleted.is_some()) {
            let object = (rollout.work_object(work)).filter(|_| clusters.len() <= MOST_NAMED);
            let fields = json!({"metadata": {"finalizers": null}});
            commands.push(object.and_then(|object| kubectl::merge(object, &fields)));
        }
        works[cluster].retain(|work| work.deleted.is_none());
    }
    Remedy {
        aim: Aim::Continue,
        action: "Remove the ManifestWork's finalizer.".into(),
        cost: "The workload stays on the cluster until its work agent returns.".into(),
        commands: Option::from_iter(commands).unwrap_or_default(),
        engine: restart(state, Setup::clone(&engine.setup), works),
    }
}
