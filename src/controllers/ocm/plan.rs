//! One ManifestWorkReplicaSet, from its objects to its part of the report.

use std::sync::Arc;

use super::assess::{Assessment, Outlook, Row};
use super::engine::{self, Cause, Engine, Setup, Write};
use super::inventory::Inventory;
use super::replica_set::ReplicaSet;
use super::{findings, kinds, story};
use crate::k8s::Object;
use crate::problem::Problem;
use crate::report::{Action, Phase, Rollout, Target, Verb};

pub struct Plan {
    pub set: ReplicaSet,
    /// Before the next wave.
    pub engine: Engine,
    pub outlook: Outlook,
    pub rollout: Rollout,
}

impl Plan {
    pub fn new(inventory: &Inventory<'_>, object: &Arc<Object>) -> Result<Self, Problem> {
        let cx = &inventory.cx;
        let set = ReplicaSet::new(cx, inventory.release, object)?;
        let engine = engine::build(inventory, &set)?;
        let outage = |name: &String| {
            Ok(inventory
                .availability(name)?
                .filter(|condition| !condition.is_true())
                .map(Box::new))
        };
        let transitions = set
            .status
            .conditions
            .0
            .iter()
            .filter_map(|condition| condition.last_transition_time);
        let outlook = Outlook {
            now: cx.now,
            stuck_after: cx.stuck_after,
            outages: engine
                .setup
                .clusters
                .iter()
                .map(outage)
                .collect::<Result<_, Problem>>()?,
            has_health_rule: set.template.reports("Progressing"),
            set_changed: transitions
                .chain(set.meta.spec_written())
                .chain(set.meta.creation_timestamp)
                .max(),
            is_final: false,
        };
        let state = Assessment::new(&engine, &outlook);
        let mut rollout = Rollout::new(object, inventory.model.clone(), "cluster");
        rollout.findings = findings::of_rollout(inventory, &set, &state)?;
        rollout.phase = if rollout.is_incomplete() && state.phase != Phase::Deleting {
            Phase::Unknown
        } else {
            state.phase
        };
        rollout.strategy = strategy(&engine.setup);
        rollout.actions = actions(&engine.setup, &state.wave.writes);
        rollout.hub_status = Some(state.after.hub_status(&state.wave, set.stored_status()));
        rollout.set_targets(
            state
                .rows
                .iter()
                .map(|row| target(inventory, &state, row))
                .collect::<Result<_, _>>()?,
        );
        story::tell(inventory, &state, &mut rollout)?;
        for selection in engine
            .setup
            .refs
            .iter()
            .filter_map(|reference| reference.selection.as_ref())
        {
            rollout.assumptions.extend(selection.computed.map(|why| {
                format!(
                    "The decisions of Placement {} are computed from the ManagedClusters, because {why}.",
                    selection.placement.name
                )
            }));
        }
        if !cx.store.is_loaded(&kinds::CLUSTER) {
            let why = cx.store.why_not_loaded(&kinds::CLUSTER);
            rollout.assumptions.push(format!(
                "ManagedClusters {why}, so an unavailable cluster looks like a silent agent."
            ));
        }
        Ok(Self {
            set,
            engine,
            outlook,
            rollout,
        })
    }
}

fn strategy(setup: &Setup) -> String {
    let describe = |reference: &engine::Ref| {
        let counts = reference
            .is_known()
            .then_some((reference.selected, reference.other_clusters.len()));
        let text = reference
            .strategy
            .describe(counts.filter(|(selected, _)| *selected > 0));
        if setup.refs.len() == 1 {
            text
        } else {
            format!("{}: {text}", reference.name)
        }
    };
    setup
        .refs
        .iter()
        .map(describe)
        .collect::<Vec<_>>()
        .join("; ")
}

pub fn actions(setup: &Setup, writes: &[Write]) -> Vec<Action> {
    let action = |write: &Write| {
        let placement = write.reference.map_or("", |index| &setup.refs[index].name);
        Action {
            cause: match write.cause {
                Cause::RolloutDeleted => Some("the rollout is deleted".into()),
                Cause::RefRemoved => Some("their placementRef is gone".into()),
                Cause::LeftPlacement => {
                    Some(format!("Placement {placement} no longer selects them"))
                }
                Cause::Labels => Some("only the work's labels change".into()),
                Cause::Template => None,
            },
            workload: (write.verb == Verb::Delete).then_some(write.fate),
            ..Action::new(write.verb, &setup.clusters[write.cluster])
        }
    };
    let mut actions: Vec<Action> = writes.iter().map(action).collect();
    actions.sort_by(Action::order);
    actions
}

fn target(
    inventory: &Inventory<'_>,
    state: &Assessment<'_>,
    row: &Row<'_>,
) -> Result<Target, Problem> {
    let name = state.name(row.cluster);
    let reference = row.reference.map(|index| &state.engine.setup.refs[index]);
    let label = || {
        row.work?
            .object
            .as_ref()?
            .label(kinds::PLACEMENT_REF)
            .map(str::to_owned)
    };
    Ok(Target {
        placement: reference
            .map(|reference| reference.name.clone())
            .or_else(label),
        group: reference.and_then(|reference| {
            Some(
                reference.groups[reference.group_of[row.cluster]?]
                    .key
                    .clone(),
            )
        }),
        since: row.since,
        detail: state.detail(row),
        story: if inventory.cx.focus == Some(name) {
            story::of_cluster(inventory, state, row)?
        } else {
            Vec::new()
        },
        ..Target::new(name, row.status, row.reason)
    })
}
