use std::rc::Rc;

use super::writes::Scale;
use super::*;
use crate::engine::Verb::{Create, Delete, Update};
use crate::engine::testing::{reasons, settle, stalls, written};
use crate::engine::{Effect, TargetId};
use crate::projects::cluster_api::api::hooks::{Hook, Hooks};
use crate::projects::cluster_api::api::kinds::WorkerKind;
use crate::projects::cluster_api::api::version::Version;

const OLD: &str = "v1.31.0";
const NEW: &str = "v1.32.0";

fn version(text: &str) -> Version {
    Version::parse(text).unwrap()
}

/// With two workers of one machine each at `OLD`, on the way to `NEW`.
fn topology(control_plane: &str) -> Topology {
    let entry = |place| Entry {
        id: TargetId(place + 1),
        kind: WorkerKind::Deployment,
        worker: Some(WorkerId(place)),
        deferral: None,
        replicas: Some(1),
    };
    let entries = vec![entry(0), entry(1)];
    let machine = || Machine {
        name: Some("old".into()),
        version: Some(OLD.into()),
        kubelet: None,
        stage: Stage::Running,
        changed: None,
    };
    let worker = |entry| Worker {
        machines: Some(Rc::new([machine()])),
        ..Worker::created(entry, &version(OLD))
    };
    let control_plane = version(control_plane);
    Topology {
        target: version(NEW),
        source: StepSource::Listed(Vec::new()),
        control_plane: Some(ControlPlane {
            reported: vec![control_plane.clone()],
            version: control_plane,
            replicas: None,
            machines: Rc::default(),
            activity: Activity::default(),
        }),
        replicas: None,
        workers: entries.iter().map(worker).collect(),
        entries,
        concurrency: 1,
        hooks: Hooks::default(),
        began: None,
        ..Topology::default()
    }
}

fn engine(topology: Topology) -> TopologyEngine {
    TopologyEngine {
        cluster: ClusterState::default(),
        topology,
        settled: Settled::default(),
    }
}

#[test]
fn the_control_plane_goes_first_and_then_one_worker_at_a_time() {
    assert_eq!(written(&settle(&mut engine(topology(OLD)))), [(Update, 0)]);
    let mut engine = engine(topology(NEW));
    assert_eq!(
        reasons(&engine),
        [Reason::Healthy, Reason::Queued, Reason::Held]
    );
    assert_eq!(written(&settle(&mut engine)), [(Update, 1)]);
    assert_eq!(engine.settled.holds[&TargetId(2)], Hold::NoSlot);
}

#[test]
fn a_deferred_worker_leaves_its_slot_to_the_next() {
    let mut topology = topology(NEW);
    topology.entries[0].deferral = Some(Deferral::DeferUpgrade(TargetId(1)));
    let mut engine = engine(topology);
    assert_eq!(
        stalls(&engine),
        [(
            Obstacle::Deferred {
                stops_control_plane: false
            },
            Effect::Delays
        )]
    );
    assert_eq!(written(&settle(&mut engine)), [(Update, 2)]);
}

#[test]
fn a_hook_holds_the_workers_but_not_a_deletion() {
    let mut topology = topology(NEW);
    topology.hooks.before_workers = Some(Hook::BeforeWorkersUpgrade);
    topology.entries.pop();
    topology.workers[1].is_listed = false;
    let mut engine = engine(topology);
    assert_eq!(
        stalls(&engine),
        [(Obstacle::Hook(Hook::BeforeWorkersUpgrade), Effect::Delays)]
    );
    assert_eq!(written(&settle(&mut engine)), [(Delete, 2)]);
}

#[test]
fn a_new_worker_waits_for_a_stable_control_plane_and_takes_no_slot() {
    let with_new_entry = |control_plane| {
        let mut topology = topology(control_plane);
        topology.entries.push(Entry {
            id: TargetId(3),
            worker: None,
            ..topology.entries[0]
        });
        written(&settle(&mut engine(topology)))
    };
    assert_eq!(with_new_entry(OLD), [(Update, 0)]);
    assert_eq!(with_new_entry(NEW), [(Update, 1), (Create, 3)]);
}

#[test]
fn replicas_land_with_the_version_or_are_held_with_it() {
    let mut topology = topology(NEW);
    topology
        .entries
        .iter_mut()
        .for_each(|entry| entry.replicas = Some(3));
    let (mut engine, scale) = (engine(topology), Scale { from: 1, to: 3 });
    assert_eq!(settle(&mut engine).writes[0].cause.scale, Some(scale));
    assert_eq!(engine.settled.held_scales, [(TargetId(2), scale)].into());
}

#[test]
fn a_skipped_minor_needs_the_steps_listed_in_the_class() {
    let far = Topology {
        target: version("v1.33.0"),
        ..topology(OLD)
    };
    assert!(matches!(
        stalls(&engine(far.clone()))[..],
        [(
            Obstacle::NoPlan(PlanError::Step(BadStep::SkipsMinor, ..)),
            Effect::Halts
        )]
    ));
    let source = StepSource::Listed([NEW, "v1.32.5", "v1.33.0"].map(version).to_vec());
    let wave = settle(&mut engine(Topology { source, ..far }));
    assert_eq!(wave.writes[0].cause.version, Some(version("v1.32.5")));
}

#[test]
fn a_pause_halts_only_an_upgrade_that_has_work_left() {
    let paused = |topology| TopologyEngine {
        cluster: ClusterState {
            is_paused: true,
            ..ClusterState::default()
        },
        ..engine(topology)
    };
    assert_eq!(
        stalls(&paused(topology(OLD))),
        [(Obstacle::Paused, Effect::Halts)]
    );
    assert_eq!(
        stalls(&paused(Topology {
            target: version(OLD),
            ..topology(OLD)
        })),
        [(Obstacle::Paused, Effect::None)]
    );
}
