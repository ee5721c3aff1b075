use std::rc::Rc;

use serde_json::{Value, json};

use super::*;
use crate::engine::Verb::{Create, Delete, Update};
use crate::engine::testing::{at, reasons, settle, stalls, written};
use crate::engine::{Effect, Health, TimerKind, Workload};
use crate::projects::ocm::api::release::Release;
use crate::projects::ocm::strategy::{DecisionGroup, DecisionGroups, RolloutStrategy};
use crate::projects::ocm::work::{Apply, Forecast, Reading, Readings};

const CLUSTERS: usize = 4;
const REF: RefId = RefId(0);

fn reference(id: usize, settings: Value, selected: &[usize]) -> RefSetup {
    let group = DecisionGroup {
        index: 0,
        clusters: selected.iter().copied().map(TargetId).collect(),
        is_mandatory: false,
    };
    RefSetup {
        first: RefId(id),
        strategy: Rc::new(RolloutStrategy::new(
            &json!({"type": "Progressive", "progressive": settings}),
        )),
        groups: Rc::new(DecisionGroups::new(vec![group])),
        placement: Some(PlacementState {
            reported: selected.len(),
            has_bad_index: false,
            is_doubtful: false,
        }),
    }
}

fn sound_forecast() -> Forecast {
    let reading = |progressing, degraded| Reading {
        progressing: Some(progressing),
        degraded: Some(degraded),
        has_error: false,
    };
    let (starting, healthy) = (reading(true, false), reading(false, false));
    let ending = |end| Readings { starting, end };
    Forecast {
        apply: Apply::Succeeds,
        stays_complete: false,
        at_rest: [healthy; Release::OLDEST_FIRST.len()],
        good: [ending(healthy); Release::OLDEST_FIRST.len()],
        bad: [ending(reading(true, true)); Release::OLDEST_FIRST.len()],
    }
}

fn setup(refs: Vec<RefSetup>) -> Setup {
    Setup {
        mode: Mode::Running,
        refs,
        revision: Revision::default(),
        fate: Workload::Deleted,
        null: None,
        rules: RuledConditions {
            progressing: true,
            degraded: true,
        },
        forecasts: vec![sound_forecast()],
        is_refused: false,
        last_change: None,
    }
}

fn start(setup: Setup, works: Vec<Works>) -> ReplicaSetEngine {
    ReplicaSetEngine::new(
        Rc::new(setup),
        Release::V1_2,
        works,
        vec![false; CLUSTERS],
        at(0),
    )
}

fn fresh(settings: Value) -> ReplicaSetEngine {
    start(
        setup(vec![reference(0, settings, &[0, 1, 2, 3])]),
        vec![Works::new(); CLUSTERS],
    )
}

fn report(engine: &mut ReplicaSetEngine, cluster: usize, health: Health) {
    engine.observe(TargetId(cluster), Event::PickedUp(health), at(0));
    engine.observe(TargetId(cluster), Event::Reported(health), at(0));
}

/// A healthy work on every cluster.
fn rolled_out(is_up_to_date: bool) -> Vec<Works> {
    let mut engine = fresh(json!({}));
    settle(&mut engine);
    (0..CLUSTERS).for_each(|cluster| report(&mut engine, cluster, Health::Healthy));
    engine
        .works
        .iter_mut()
        .flatten()
        .for_each(|work| Rc::make_mut(work).is_up_to_date = is_up_to_date);
    engine.works
}

#[test]
fn a_slot_is_refilled_only_once_the_soak_has_ended() {
    let mut engine = fresh(json!({"maxConcurrency": 2, "minSuccessTime": "10m"}));
    assert_eq!(written(&settle(&mut engine)), [(Create, 0), (Create, 1)]);
    report(&mut engine, 1, Health::Healthy);
    assert_eq!(
        reasons(&engine),
        [
            Reason::WaitingForAgent,
            Reason::Soaking,
            Reason::Queued,
            Reason::Queued
        ]
    );
    assert_eq!(
        engine.next_timer(),
        Some(Timer {
            at: at(10),
            kind: TimerKind::Decides
        })
    );
    assert!(engine.reconcile(at(9)).is_empty());
    assert_eq!(written(&engine.reconcile(at(10))), [(Create, 2)]);
}

#[test]
fn a_failure_over_the_budget_blocks_and_one_within_it_keeps_its_slot() {
    let after_failure = |settings| {
        let mut engine = fresh(settings);
        settle(&mut engine);
        report(&mut engine, 0, Health::Broken);
        engine
    };
    let breached = Obstacle::Halted(REF, crate::projects::ocm::strategy::Halt::BudgetBreached);
    assert_eq!(
        stalls(&after_failure(json!({"maxConcurrency": 1}))),
        [(breached, Effect::Blocks)]
    );
    let mut tolerant =
        after_failure(json!({"maxConcurrency": 1, "maxFailures": 1, "progressDeadline": "5m"}));
    assert_eq!(
        stalls(&tolerant),
        [(Obstacle::FailedHoldsSlot(REF), Effect::Delays)]
    );
    assert_eq!(written(&tolerant.reconcile(at(5))), [(Create, 1)]);
}

#[test]
fn release_1_0_does_not_stage_an_update() {
    let one_at_a_time = setup(vec![reference(
        0,
        json!({"maxConcurrency": 1}),
        &[0, 1, 2, 3],
    )]);
    let mut engine = start(one_at_a_time, rolled_out(false));
    assert_eq!(
        settle(&mut engine.under(Release::V1_0, at(0))).writes.len(),
        CLUSTERS
    );
    assert_eq!(written(&settle(&mut engine)), [(Update, 0)]);
}

#[test]
fn only_an_up_to_date_work_is_deleted_when_its_cluster_leaves() {
    let without_last = || setup(vec![reference(0, json!({}), &[0, 1, 2])]);
    assert_eq!(
        written(&settle(&mut start(without_last(), rolled_out(true)))),
        [(Delete, 3)]
    );
    assert_eq!(
        written(&settle(&mut start(without_last(), rolled_out(false)))),
        [(Update, 0), (Update, 1), (Update, 2)]
    );
}

#[test]
fn labels_reach_a_work_that_is_still_to_apply_and_no_other() {
    let mut engine = fresh(json!({"maxConcurrency": 2}));
    settle(&mut engine);
    engine.observe(TargetId(0), Event::PickedUp(Health::Healthy), at(0));
    engine
        .works
        .iter_mut()
        .flatten()
        .for_each(|work| Rc::make_mut(work).extra_labels.same_as_replica_set = false);
    let wave = settle(&mut engine.under(Release::V1_2, at(0)));
    assert_eq!(written(&wave), [(Update, 1)]);
    assert_eq!(
        (wave.writes[0].cause.why, wave.writes[0].is_answered),
        (Why::Labels, false)
    );
}

#[test]
fn a_stored_null_and_an_overlap_never_settle() {
    let null = Setup {
        null: Some(Null::Stored),
        ..setup(vec![reference(
            0,
            json!({"maxConcurrency": 1}),
            &[0, 1, 2, 3],
        )])
    };
    let looping = vec![TargetId(0)];
    assert_eq!(
        stalls(&start(null, rolled_out(false))),
        [(
            Obstacle::Null {
                null: Null::Stored,
                looping
            },
            Effect::Blocks
        )]
    );
    let overlap = setup(vec![
        reference(0, json!({}), &[0, 1]),
        reference(1, json!({}), &[1, 2]),
    ]);
    let mut engine = start(overlap, vec![Works::new(); CLUSTERS]);
    assert_eq!(
        stalls(&engine),
        [(
            Obstacle::Overlap {
                repeated: None,
                shared: vec![TargetId(1)]
            },
            Effect::Blocks
        )]
    );
    assert!(engine.reconcile(at(0)).never_settles);
}

#[test]
fn a_missing_placement_ends_the_pass_before_later_refs() {
    let missing = RefSetup {
        placement: None,
        ..reference(0, json!({}), &[])
    };
    let mut engine = start(
        setup(vec![missing, reference(1, json!({}), &[0])]),
        vec![Works::new(); CLUSTERS],
    );
    assert_eq!(
        stalls(&engine),
        [(
            Obstacle::PlacementMissing {
                reference: REF,
                deleted: Vec::new()
            },
            Effect::Halts
        )]
    );
    assert!(settle(&mut engine).is_empty());
}
