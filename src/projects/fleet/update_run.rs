//! The staged update run that drives an `External` placement, as its status tells of it.

use std::collections::HashMap;
use std::sync::Arc;

use jiff::Timestamp;
use serde::Deserialize;

use super::api::kinds;
use super::api::kinds::{CLUSTER_RUN, RUN};
use super::engine::RunState;
use crate::k8s::{Condition, Conditions, Edit, Ignored, Object, OnlyConditions, Store, View};
use crate::problem::Problem;

pub struct UpdateRun<'a> {
    pub object: &'a Object,
    pub state: RunState,
    pub requested: RequestedState,
    /// The condition that says why it does not move.
    pub condition: Option<Condition>,
    /// The stage that it is in, and how many it has finished of how many.
    pub stage: Option<String>,
    pub stages: (usize, usize),
    /// The approval request that it waits for.
    pub approval: Option<String>,
    pub snapshot_index: String,
    /// The name of its strategy.
    pub strategy: String,
    /// Whether a merge creates the run, while no other run of the placement is under way.
    pub is_new: bool,
    /// A clause on why a new run fails before it starts.
    pub fault: Option<String>,
}

/// The runs of each placement, by its namespace and name.
pub struct UpdateRuns<'a>(HashMap<(&'a str, String), Vec<Created<'a>>>);

type Created<'a> = (Timestamp, &'a Arc<Object>);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum RequestedState {
    Run,
    Stop,
    #[default]
    #[serde(other)]
    Initialize,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Spec {
    placement_name: String,
    resource_snapshot_index: String,
    staged_rollout_strategy_name: String,
    state: RequestedState,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Status {
    conditions: Conditions,
    resource_snapshot_index_used: String,
    stages_status: Vec<Stage>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Stage {
    stage_name: String,
    conditions: Conditions,
    clusters: Vec<OnlyConditions>,
    before_stage_task_status: Vec<Task>,
    after_stage_task_status: Vec<Task>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Task {
    approval_request_name: String,
    conditions: Conditions,
}

impl<'a> UpdateRuns<'a> {
    pub fn new(store: &'a Store) -> Result<Self, Problem> {
        let mut runs = HashMap::<_, Vec<_>>::new();
        for object in store.all(&CLUSTER_RUN).chain(store.all(&RUN)) {
            let view: View<Spec, Ignored> = object.decode()?;
            let created = view.metadata.creation_timestamp.unwrap_or(Timestamp::MAX);
            let key = (object.namespace.as_str(), view.spec.placement_name);
            runs.entry(key).or_default().push((created, object));
        }
        runs.values_mut()
            .for_each(|own| own.sort_by_key(|(created, _)| *created));
        Ok(Self(runs))
    }

    /// The placement's runs, the newest last.
    pub fn all(&self, placement: &'a Object) -> Vec<&'a Arc<Object>> {
        let own = self
            .0
            .get(&(placement.namespace.as_str(), placement.name.clone()));
        own.into_iter().flatten().map(|(_, run)| *run).collect()
    }

    /// The placement's newest run.
    pub fn of(
        &self,
        store: &Store,
        placement: &'a Object,
    ) -> Result<Option<UpdateRun<'a>>, Problem> {
        let mut all = self.all(placement);
        let Some(newest) = all.pop() else {
            return Ok(None);
        };
        let mut run = UpdateRun::new(store, newest)?;
        let is_idle = |other: &&'a Arc<Object>| {
            UpdateRun::new(store, other).is_ok_and(|it| {
                matches!(
                    it.state,
                    RunState::Paused | RunState::Failed | RunState::Succeeded
                )
            })
        };
        run.is_new = matches!(store.edits.of_object(newest).next(), Some(Edit::Added(_)))
            && !newest.stored
            && all.iter().all(is_idle);
        Ok(Some(run))
    }
}

impl<'a> UpdateRun<'a> {
    pub fn new(store: &Store, object: &'a Object) -> Result<Self, Problem> {
        let View::<Spec, Status> {
            metadata,
            spec,
            status,
        } = object.decode()?;
        let if_false = |kind| status.conditions.get(kind).filter(|it| it.is_false());
        let failure = if_false("Initialized").or(if_false("Succeeded"));
        let not_progressing = if_false("Progressing");
        let not_progressing = not_progressing
            .filter(|it| !(1..metadata.generation).contains(&it.observed_generation));
        let stages = &status.stages_status;
        let finished = (stages.iter())
            .take_while(|stage| stage.conditions.is_true("Succeeded"))
            .count();
        let awaited = stages
            .iter()
            .enumerate()
            .find_map(|(at, stage)| Some((stage, stage.awaited(store, object, at == finished)?)));
        let state = match not_progressing.map(|it| it.reason.as_str()) {
            _ if failure.is_some() => RunState::Failed,
            _ if status.conditions.is_true("Succeeded") => RunState::Succeeded,
            _ if spec.state != RequestedState::Run => RunState::Paused,
            Some("UpdateRunStuck") => RunState::Stuck,
            Some("UpdateRunWaiting") if awaited.is_some() => RunState::AwaitsApproval,
            Some("UpdateRunWaiting") => RunState::Waiting,
            _ => RunState::Progressing,
        };
        let awaited = awaited.filter(|_| state == RunState::AwaitsApproval);
        let stage = awaited.map(|(stage, _)| stage).or(stages.get(finished));
        Ok(Self {
            object,
            state,
            requested: spec.state,
            condition: failure.or(not_progressing).cloned(),
            stage: stage.map(|stage| stage.stage_name.clone()),
            stages: (finished, stages.len()),
            approval: awaited.map(|(_, name)| name.clone()),
            snapshot_index: match object.stored {
                true => status.resource_snapshot_index_used,
                false => spec.resource_snapshot_index,
            },
            strategy: spec.staged_rollout_strategy_name,
            is_new: false,
            fault: None,
        })
    }

    /// Whether a merge starts the run with the resources as the hub then has them.
    pub fn takes_snapshot(&self) -> bool {
        self.is_new && self.snapshot_index.is_empty()
    }

    pub fn held_since(&self) -> Option<Timestamp> {
        self.condition.as_ref()?.last_transition_time
    }

    /// Names the current stage after a space, to end a clause. It is empty outside any stage.
    pub fn in_stage(&self) -> String {
        let stage = self.stage.as_ref();
        stage.map_or_else(String::new, |it| format!(" in stage {it}"))
    }
}

impl Stage {
    /// The status names every request from the start, long before the run gets to it.
    fn awaited(&self, store: &Store, run: &Object, is_current: bool) -> Option<&String> {
        let kind = kinds::approval_of(run.kind);
        let are_clusters_done = (self.clusters.iter()).all(|it| it.conditions.is_true("Succeeded"));
        let before = self.before_stage_task_status.iter().map(|it| (it, true));
        let after = self.after_stage_task_status.iter();
        let mut tasks = before.chain(after.map(|it| (it, are_clusters_done)));
        let (task, _) = tasks.find(|(task, is_due)| {
            let name = &task.approval_request_name;
            let request = store.get(kind, &run.namespace, name);
            let is_asked =
                (is_current && *is_due) || task.conditions.is_true("ApprovalRequestCreated");
            let has_passed = task.conditions.is_true("ApprovalRequestApproved")
                || request.is_some_and(|request| is_approved(request));
            !name.is_empty() && is_asked && !has_passed
        })?;
        Some(&task.approval_request_name)
    }
}

fn is_approved(request: &Object) -> bool {
    let view: View<Ignored, OnlyConditions> = request.decode_head().unwrap_or_default();
    let approved = view.status.conditions.get("Approved");
    approved.is_some_and(|it| it.is_true() && it.observed_generation == view.metadata.generation)
}
