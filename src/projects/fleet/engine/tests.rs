use std::rc::Rc;

use jiff::SignedDuration;

use super::*;
use crate::engine::Effect;
use crate::engine::Verb::{Create, Delete, Update};
use crate::engine::testing::{at, reasons, settle, stalls, written};
use crate::k8s::IntOrString;
use crate::projects::fleet::api::policy::PlacementType;

/// Bound and available.
fn ready(cluster: usize) -> Binding {
    Binding {
        id: BindingId(cluster),
        cluster: TargetId(cluster),
        state: BindingState::Bound,
        was_bound: true,
        deleted: None,
        has_finalizer: true,
        is_outdated: false,
        wanted: Revision::default(),
        has_apply_strategy: true,
        report: BindingReport {
            is_available: true,
            ..BindingReport::default()
        },
        last_event: Some(at(0)),
        is_unreachable: false,
        refresh: None,
    }
}

fn outdated(cluster: usize) -> Binding {
    Binding {
        is_outdated: true,
        ..ready(cluster)
    }
}

fn pick(picks: i64, (max_unavailable, max_surge): (i64, i64), all: &[Binding]) -> PlacementEngine {
    let own = |cluster| all.iter().filter(move |it| it.cluster == TargetId(cluster));
    let setup = Setup {
        of_cluster: (0..all.len())
            .map(|it| own(it).map(|it| it.id).collect())
            .collect(),
        contested: (0..all.len())
            .filter(|it| own(*it).count() > 1)
            .map(TargetId)
            .collect(),
        mode: Mode::RollingUpdate,
        pick: PlacementType::N,
        picks,
        max_unavailable: IntOrString::Int(max_unavailable),
        max_surge: IntOrString::Int(max_surge),
        waiting_period: SignedDuration::from_mins(1),
        resources: Resources::Resolved(Revision::default()),
        ..Setup::default()
    };
    PlacementEngine {
        bindings: Bindings {
            setup: Rc::new(setup),
            all: all.to_vec(),
            now: at(0),
        },
        ..PlacementEngine::default()
    }
}

#[test]
fn max_unavailable_limits_updates_and_surge_does_not_help() {
    let bindings = [outdated(0), outdated(1), outdated(2)];
    assert_eq!(
        written(&settle(&mut pick(3, (2, 0), &bindings))),
        [(Update, 0), (Update, 1)]
    );
    assert_eq!(
        stalls(&pick(3, (0, 5), &bindings)),
        [(Obstacle::MaxUnavailableZero, Effect::Blocks)]
    );
}

#[test]
fn a_broken_binding_is_updated_at_no_cost() {
    let broken = Binding {
        report: BindingReport {
            is_broken: true,
            ..BindingReport::default()
        },
        ..outdated(1)
    };
    assert_eq!(
        written(&settle(&mut pick(2, (1, 0), &[outdated(0), broken]))),
        [(Update, 1)]
    );
}

#[test]
fn a_replacement_needs_a_surge_slot_or_waits_for_the_removal() {
    let leaving = Binding {
        state: BindingState::Unscheduled,
        ..ready(0)
    };
    let coming = Binding {
        state: BindingState::Scheduled,
        report: BindingReport::default(),
        ..ready(1)
    };
    assert_eq!(
        written(&settle(&mut pick(1, (0, 1), &[leaving, coming]))),
        [(Create, 1)]
    );
    assert_eq!(
        written(&settle(&mut pick(1, (1, 0), &[leaving, coming]))),
        [(Delete, 0)]
    );
}

#[test]
fn an_untrackable_binding_makes_room_just_after_its_waiting_period() {
    let mut waiting = ready(0);
    waiting.report.waits_until = Some(at(1));
    let mut engine = pick(2, (1, 0), &[waiting, outdated(1)]);
    assert_eq!(reasons(&engine), [Reason::WaitingPeriod, Reason::Outdated]);
    assert!(engine.reconcile(at(1)).is_empty());
    assert_eq!(written(&engine.reconcile(at(2))), [(Update, 1)]);
}

#[test]
fn two_bindings_for_one_cluster_stop_every_pass() {
    let second = Binding {
        id: BindingId(1),
        ..outdated(0)
    };
    let mut engine = pick(1, (1, 1), &[outdated(0), second]);
    assert_eq!(
        stalls(&engine),
        [(Obstacle::DuplicateBindings(TargetId(0)), Effect::Blocks)]
    );
    assert!(settle(&mut engine).is_empty());
}

#[test]
fn a_new_apply_strategy_is_no_write_but_voids_readiness() {
    let bindings = [outdated(0), ready(1)].map(|binding| Binding {
        has_apply_strategy: false,
        ..binding
    });
    let wave = settle(&mut pick(2, (1, 0), &bindings));
    assert!(wave.has_bookkeeping && wave.writes.is_empty());
}

#[test]
fn the_first_eviction_uses_up_the_disruption_budget() {
    let mut engine = pick(3, (1, 0), &[ready(0), ready(1), ready(2)]);
    engine.disruption_budget = Some(DisruptionBudget {
        max_unavailable: Some(IntOrString::Int(1)),
        min_available: None,
    });
    engine.evictions = [(0, 2), (1, 0)]
        .map(|(id, cluster)| Eviction {
            id: EvictionId(id),
            cluster: TargetId(cluster),
            is_refused: false,
        })
        .to_vec();
    assert_eq!(written(&settle(&mut engine)), [(Delete, 2)]);
    assert_eq!(
        engine.rulings[1].verdict,
        Verdict::Refused(Refused::BeyondBudget(Availability {
            available: 2,
            total: 3
        }))
    );
}
