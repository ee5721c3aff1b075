use serde_json::{Value, json};

use super::*;
use crate::engine::Verb;
use crate::engine::testing::at;
use crate::projects::ocm::strategy::{DecisionGroup, DecisionGroups, RolloutStrategy};

fn configs(name: &str, content: &str) -> Configs {
    Configs::from_iter([Config {
        kind: Revision::default(),
        name: Revision::of(&name),
        hash: Some(Revision::of(&content)),
    }])
}

fn installed() -> Option<AddOn> {
    let mut add_on = AddOn::default();
    add_on.configure(&configs("v1", "old"), at(-60));
    add_on.report(Health::Healthy, at(-60));
    add_on.judge(at(-60));
    Some(add_on)
}

/// One Progressive entry that selects every cluster.
fn engine(settings: Value, wanted: Configs, add_ons: Vec<Option<AddOn>>) -> AddOnEngine {
    let count = add_ons.len();
    let group = DecisionGroup {
        index: 0,
        clusters: (0..count).map(TargetId).collect(),
        is_mandatory: false,
    };
    let strategy = json!({"type": "Progressive", "progressive": settings});
    let cluster = Cluster {
        entry: Some(EntryId(0)),
        presence: Presence::Required,
        wanted,
        refuses: false,
    };
    let setup = Setup {
        mode: Mode::Running,
        installs: true,
        entries: vec![EntrySetup {
            strategy: Rc::new(RolloutStrategy::new(&strategy)),
            groups: Rc::new(DecisionGroups::new(vec![group])),
            placement: PlacementState::Known,
        }],
        clusters: vec![cluster; count],
        presumed_missing: None,
        unhashed: Vec::new(),
        revision: Revision::default(),
    };
    AddOnEngine::new(Rc::new(setup), add_ons, vec![false; count], at(0))
}

fn wave(engine: &mut AddOnEngine, minute: i64) -> Vec<(Verb, usize)> {
    let writes = engine.reconcile(at(minute)).writes.into_iter();
    writes
        .filter_map(|it| Some((it.verb, it.target()?.0)))
        .collect()
}

#[test]
fn a_broken_agent_frees_its_slot_and_a_failed_apply_only_at_the_deadline() {
    let settings = json!({"maxConcurrency": 1, "maxFailures": 1, "progressDeadline": "10m"});
    let mut engine = engine(settings, configs("v2", "new"), vec![installed(); 3]);
    assert_eq!(wave(&mut engine, 0), [(Verb::Update, 0)]);
    engine.observe(TargetId(0), Event::Reported(Health::Broken), at(1));
    assert_eq!(wave(&mut engine, 1), [(Verb::Update, 1)]);
    engine.observe(TargetId(1), Event::Reported(Health::Failing), at(2));
    assert_eq!(wave(&mut engine, 2), []);
    assert_eq!(engine.next_timer().map(|it| it.at), Some(at(11)));
    assert_eq!(wave(&mut engine, 11), [(Verb::Update, 2)]);
}

#[test]
fn a_first_install_has_no_deadline_and_soaks_from_its_creation() {
    let settings = json!({"maxConcurrency": 1, "minSuccessTime": "10m", "progressDeadline": "1m"});
    let mut engine = engine(settings, configs("v1", "old"), vec![None; 2]);
    assert_eq!(wave(&mut engine, 0), [(Verb::Create, 0), (Verb::Create, 1)]);
    assert_eq!(engine.next_timer(), None);
    engine.observe(TargetId(0), Event::Reported(Health::Healthy), at(10));
    assert_eq!(wave(&mut engine, 10), [(Verb::Update, 1)]);
}

#[test]
fn a_new_name_for_the_same_content_needs_no_report() {
    let mut engine = engine(
        json!({"maxConcurrency": 1}),
        configs("copy", "old"),
        vec![installed(); 3],
    );
    let writes = engine.reconcile(at(0)).writes;
    assert_eq!(
        Vec::from_iter(writes.iter().map(|it| it.is_answered)),
        [false; 3]
    );
}

#[test]
fn a_terminating_add_on_is_installed_again_once_it_is_gone() {
    let terminating = installed().map(|add_on| AddOn {
        deleted: Some(at(-1)),
        has_finalizer: true,
        ..add_on
    });
    let mut engine = engine(json!({}), configs("v1", "old"), vec![terminating]);
    assert_eq!(wave(&mut engine, 0), []);
    engine.observe(TargetId(0), Event::CleanedUp, at(1));
    assert_eq!(wave(&mut engine, 1), [(Verb::Create, 0)]);
}
