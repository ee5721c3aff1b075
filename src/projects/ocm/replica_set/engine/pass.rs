//! The controller's passes, and what they write.

use std::cell::OnceCell;
use std::collections::HashSet;

use std::rc::Rc;

use jiff::Timestamp;

use super::setup::{Mode, Null};
use super::state::{Decided, ReplicaSetEngine};
use super::work::{ExtraLabels, RefId, Reports, Work};
use crate::engine::{TargetId, TargetStatus, Verb, Wave, Workload, Write};
use crate::projects::ocm::work::DeltaId;

/// Passes that only repeat earlier writes, before the rollout counts as never settling.
const REPEATING_PASSES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cause {
    pub why: Why,
    pub reference: Option<RefId>,
    /// What a deletion of the work does to its workload.
    pub fate: Workload,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Why {
    RolloutDeleted,
    RefRemoved,
    LeftPlacement,
    /// The work gets the template.
    Template,
    /// Only its labels change.
    Labels,
}

/// The passes of one moment.
struct Passes<'e> {
    engine: &'e mut ReplicaSetEngine,
    now: Timestamp,
    /// Each verb once for each cluster.
    writes: Vec<Write<Cause>>,
    seen: HashSet<(Verb, TargetId)>,
    /// Whether the present pass has written, if only what an earlier one did.
    has_written: bool,
    /// How many passes in a row have written nothing new.
    repeats: usize,
}

pub fn settle(engine: &mut ReplicaSetEngine, now: Timestamp) -> Wave<Cause> {
    engine
        .refs
        .iter_mut()
        .for_each(|state| state.tracker.advance(now));
    let mut passes = Passes::new(engine, now);
    loop {
        let distinct = passes.writes.len();
        passes.has_written = false;
        passes.engine.last_pass = passes.pass();
        passes.repeats = if passes.writes.len() == distinct {
            passes.repeats + 1
        } else {
            0
        };
        if !passes.has_written || passes.repeats == REPEATING_PASSES {
            return Wave {
                never_settles: passes.has_written,
                ..Wave::of(passes.writes)
            };
        }
    }
}

pub fn write_early(engine: &mut ReplicaSetEngine, cluster: TargetId, now: Timestamp) {
    let first = engine.selectors(cluster).next().map(|(id, _)| id);
    if let Some(id) = first {
        Passes::new(engine, now).apply(id, cluster);
    }
}

impl<'e> Passes<'e> {
    fn new(engine: &'e mut ReplicaSetEngine, now: Timestamp) -> Self {
        Self {
            engine,
            now,
            writes: Vec::new(),
            seen: HashSet::new(),
            has_written: false,
            repeats: 0,
        }
    }

    fn pass(&mut self) -> Vec<Option<Decided>> {
        let setup = self.engine.setup.clone();
        match setup.mode {
            Mode::ControllerDown | Mode::GateOff | Mode::OwnerLabelTooLong => return Vec::new(),
            Mode::Deleting => {
                self.delete_everywhere(|_| true, Why::RolloutDeleted);
                return Vec::new();
            }
            Mode::Running => {}
        }
        if self.engine.release.deletes_works_of_removed_refs()
            && std::mem::take(&mut self.engine.has_strays)
        {
            self.delete_everywhere(|work| work.reference.is_none(), Why::RefRemoved);
        }
        // A missing Placement ends the pass.
        let reached = setup
            .each_ref()
            .take_while(|(_, it)| it.placement.is_some());
        reached.map(|(id, _)| self.roll_out(id)).collect()
    }

    fn roll_out(&mut self, id: RefId) -> Option<Decided> {
        if self.engine.setup.refs[id].placement?.has_bad_index {
            return None;
        }
        let state = &self.engine.refs[id];
        let decision = state.tracker.decide()?;
        let list = OnceCell::new();
        // A list that is made later would not be this pass's, if the pass writes and is the last.
        let to_apply = if state.mismatched.is_empty() && self.repeats == 0 {
            state.tracker.starting(&decision)
        } else {
            let listed = list.get_or_init(|| state.tracker.list(&decision)).iter();
            listed
                .filter(|listed| listed.status == TargetStatus::ToApply)
                .map(|listed| listed.cluster)
                .collect()
        };
        let (departed, first) = (state.departed.clone(), self.engine.setup.refs[id].first);
        if !self.engine.setup.is_refused {
            for cluster in to_apply {
                self.apply(id, cluster);
            }
        }
        for cluster in departed {
            self.delete(
                cluster,
                |work| work.reference == Some(first),
                Why::LeftPlacement,
            );
        }
        Some((decision, list))
    }

    fn apply(&mut self, id: RefId, cluster: TargetId) {
        let Some(place) = self.engine.work_to_write(id, cluster) else {
            return self.create(id, cluster);
        };
        if self.engine.is_contested(id, cluster) {
            self.put(Verb::Create, id, cluster, Why::Template);
        }
        if !self
            .engine
            .needs_no_update(id, &self.engine.works[cluster][place])
        {
            self.update(id, cluster, place);
        }
    }

    fn create(&mut self, id: RefId, cluster: TargetId) {
        let work = Work {
            id: None,
            is_foreign: false,
            has_set_name: !self.engine.release.generates_names(),
            reference: Some(self.engine.setup.refs[id].first),
            is_up_to_date: true,
            extra_labels: ExtraLabels::AS_WANTED,
            fate: self.engine.setup.fate,
            generation: 1,
            created: self.now,
            written: Some(self.now),
            deleted: None,
            has_finalizer: false,
            reports: Reports::default(),
            rule_error: None,
            delta: DeltaId::INSTALL,
            is_wedged: false,
        };
        self.engine.works[cluster].push(Rc::new(work));
        self.engine.refresh(cluster);
        self.put(Verb::Create, id, cluster, Why::Template);
    }

    fn update(&mut self, id: RefId, cluster: TargetId, place: usize) {
        let (setup, work) = (
            &self.engine.setup,
            Rc::make_mut(&mut self.engine.works[cluster][place]),
        );
        let why = if work.is_up_to_date {
            Why::Labels
        } else {
            Why::Template
        };
        if why == Why::Template {
            work.is_up_to_date = setup.null != Some(Null::Stored);
            work.fate = setup.fate;
            work.written = Some(self.now);
            work.generation = work.generation.saturating_add(1);
        }
        work.is_foreign = false;
        work.reference = Some(setup.refs[id].first);
        work.extra_labels = ExtraLabels::AS_WANTED;
        // An update of a work that this wave deletes changes nothing on the cluster.
        let is_moot = work.deleted.is_some() && self.seen.contains(&(Verb::Delete, cluster));
        self.engine.refresh(cluster);
        if is_moot {
            self.has_written = true;
        } else {
            self.put(Verb::Update, id, cluster, why);
        }
    }

    fn delete_everywhere(&mut self, is_doomed: impl Fn(&Work) -> bool, why: Why) {
        for cluster in self.engine.clusters() {
            self.delete(cluster, &is_doomed, why);
        }
    }

    fn delete(&mut self, cluster: TargetId, is_doomed: impl Fn(&Work) -> bool, why: Why) {
        let mut first_cause = None;
        self.engine.works[cluster].retain(|work| {
            if !(work.is_live() && is_doomed(work)) {
                return true;
            }
            first_cause.get_or_insert(Cause {
                why,
                reference: work.reference,
                fate: work.fate,
            });
            let work = Rc::make_mut(work);
            work.deleted = Some(self.now);
            work.generation = work.generation.saturating_add(1);
            work.has_finalizer
        });
        if let Some(cause) = first_cause {
            self.engine.refresh(cluster);
            self.record(cluster, Write::delete(cluster, cause));
        }
    }

    fn put(&mut self, verb: Verb, id: RefId, cluster: TargetId, why: Why) {
        let setup = &self.engine.setup;
        let cause = Cause {
            why,
            reference: Some(id),
            fate: setup.fate,
        };
        let write = Write {
            is_answered: why != Why::Labels,
            ..Write::put(verb, cluster, cause, setup.revision)
        };
        self.record(cluster, write);
    }

    fn record(&mut self, cluster: TargetId, write: Write<Cause>) {
        self.has_written = true;
        if self.seen.insert((write.verb, cluster)) {
            self.writes.push(write);
        }
    }
}
