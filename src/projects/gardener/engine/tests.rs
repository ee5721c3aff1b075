use std::rc::Rc;

use super::*;
use crate::engine::testing::{at, reasons, settle, stalls, written};
use crate::engine::{Effect, Subject, Verb};
use crate::projects::gardener::api::deployment::{Limits, Orchestration};
use crate::projects::gardener::api::machine::Timeouts;

const REPLICAS: i64 = 4;

fn node(is_selected: bool, result: Option<UpdateResult>) -> NodeState {
    NodeState::Present {
        is_selected,
        result,
        is_healthy: Some(true),
    }
}

/// Running machines in an old set, with a new template that has no set yet.
fn engine(surge: i64, unavailable: i64) -> DeploymentEngine {
    let machine = |id| Machine {
        phase: MachinePhase::Running,
        node: node(false, None),
        ..Machine::fresh(TargetId(id), SetId(0), at(-60))
    };
    let pool = Pool {
        limits: Limits {
            orchestration: Orchestration::Auto,
            replicas: REPLICAS,
            surge,
            unavailable,
            overshoot: REPLICAS + surge + 2,
        },
        is_paused: false,
        template: Revision::of(&"new"),
        sets: vec![Set {
            replicas: REPLICAS,
            observed: REPLICAS,
            desired: Some(REPLICAS),
            ..Set::default()
        }],
        machines: (0..REPLICAS as usize).map(machine).collect(),
        named: REPLICAS as usize,
        created: 0,
        timeouts: Timeouts::default(),
        due_together: None,
    };
    DeploymentEngine {
        mode: Mode::Running,
        has_gaps: false,
        never_settles: false,
        pool,
        settled: Settled::default(),
    }
}

#[test]
fn names_are_certain_only_where_every_candidate_is_taken() {
    let any = Subject::AnyOf((0..4).map(TargetId).collect::<Rc<_>>());
    let subjects: Vec<Subject> = settle(&mut engine(0, 2))
        .writes
        .into_iter()
        .map(|write| write.subject)
        .collect();
    assert_eq!(subjects, [any.clone(), any]);
    assert_eq!(
        written(&settle(&mut engine(0, 4))),
        [0, 1, 2, 3].map(|id| (Verb::Update, id))
    );
}

#[test]
fn a_write_carries_the_template_that_it_rolls_out() {
    let wave = settle(&mut engine(1, 1));
    assert!(wave.writes.iter().any(|write| write.verb == Verb::Create));
    assert!(
        wave.writes
            .iter()
            .all(|write| write.revision == Some(Revision::of(&"new")))
    );
}

#[test]
fn a_failed_update_costs_two_of_max_unavailable() {
    let with_failure = |unavailable| {
        let mut engine = engine(0, unavailable);
        (engine.pool.machines[0].phase, engine.pool.machines[0].node) = (
            MachinePhase::InPlaceUpdateFailed,
            node(true, Some(UpdateResult::Failed)),
        );
        engine
    };
    assert_eq!(
        stalls(&with_failure(2)),
        [(Obstacle::UpdateFailed, Effect::Delays)]
    );
    assert_eq!(
        [2, 3].map(|unavailable| settle(&mut with_failure(unavailable)).writes.len()),
        [0, 1]
    );
}

#[test]
fn an_updated_machine_moves_to_the_new_set_and_frees_its_slot() {
    let mut engine = engine(0, 1);
    (engine.pool.machines[2].stage, engine.pool.machines[2].node) = (
        Stage::Successful,
        node(true, Some(UpdateResult::Successful)),
    );
    assert_eq!(reasons(&engine)[2], Reason::Updated);
    let wave = settle(&mut engine);
    assert_eq!((wave.has_bookkeeping, wave.writes.len()), (true, 1));
    assert_eq!(engine.settled.transferred, [TargetId(2)]);
}

#[test]
fn new_replicas_in_mid_rollout_block_for_ever() {
    let mut engine = engine(0, 1);
    engine.pool.sets[0].replicas = 3;
    engine.pool.sets.push(Set {
        replicas: 1,
        desired: Some(REPLICAS),
        is_new: true,
        ..Set::default()
    });
    engine.pool.machines[3].set = SetId(1);
    engine.pool.limits.replicas = 5;
    assert_eq!(
        stalls(&engine),
        [(Obstacle::ReplicasChanged, Effect::Blocks)]
    );
    assert!(settle(&mut engine).is_empty());
}

#[test]
fn manual_orchestration_and_a_lost_node_select_nothing() {
    let (mut manual, mut lost) = (engine(0, 1), engine(0, 2));
    manual.pool.limits.orchestration = Orchestration::Manual;
    lost.pool.machines[1].node = NodeState::Missing;
    assert_eq!(
        stalls(&manual),
        [(Obstacle::ManualSelection, Effect::Delays)]
    );
    assert_eq!(
        stalls(&lost)[0],
        (Obstacle::NoNode(TargetId(1)), Effect::Delays)
    );
    assert!(settle(&mut manual).is_empty() && settle(&mut lost).is_empty());
}
