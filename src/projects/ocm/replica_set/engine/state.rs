//! The works, and for each placementRef the sets that spare a pass from scanning them.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use jiff::Timestamp;
use smallvec::SmallVec;

use super::concern::Concerns;
use super::setup::{Mode, RefSetup, Setup};
use super::work::{RefId, Work};
use crate::engine::{TargetId, TargetStatus};
use crate::projects::ocm::api::release::Release;
use crate::projects::ocm::strategy::{Decision, Listed, Observed, Tracker};

/// The works on one cluster: nearly always one, or none. Copies of an engine share those that stay as they are.
pub type Works = SmallVec<[Rc<Work>; 1]>;

#[derive(Clone)]
pub struct ReplicaSetEngine {
    pub setup: Rc<Setup>,
    pub release: Release,
    /// By cluster. Whoever changes one calls `refresh`.
    pub works: Vec<Works>,
    /// By cluster: whether its ManagedCluster is not available.
    pub unreachable: Vec<bool>,
    pub(super) refs: Vec<RefState>,
    concerns: Rc<Concerns>,
    /// Whether works of no ref are still to be deleted. No pass makes such a work.
    pub(super) has_strays: bool,
    /// For each ref that the last pass reached, its decision, unless a bad value made it skip the ref.
    pub(super) last_pass: Vec<Option<Decided>>,
}

#[derive(Clone)]
pub(super) struct RefState {
    pub tracker: Tracker,
    /// The clusters that have a live work of the ref without being selected.
    pub departed: BTreeSet<TargetId>,
    /// The clusters whose work is up to date and ToApply, and would still be written again.
    pub mismatched: BTreeSet<TargetId>,
}

/// A pass's decision for one ref. Its list can be long, so that is made only on demand.
pub(super) type Decided = (Decision, OnceCell<Vec<Listed>>);

fn observed(
    works: &[Rc<Work>],
    reference: RefId,
    release: Release,
) -> impl Iterator<Item = Observed> {
    let seen = works.iter().filter(move |work| work.is_seen_by(reference));
    seen.map(move |work| work.observed(release))
}

impl ReplicaSetEngine {
    pub fn new(
        setup: Rc<Setup>,
        release: Release,
        works: Vec<Works>,
        unreachable: Vec<bool>,
        now: Timestamp,
    ) -> Self {
        let state = |reference: &RefSetup| RefState {
            tracker: Tracker::new(
                reference.strategy.clone(),
                reference.groups.clone(),
                now,
                |cluster| observed(&works[cluster], reference.first, release),
            ),
            departed: BTreeSet::new(),
            mismatched: BTreeSet::new(),
        };
        let held = TargetId::each(&works).flat_map(|(cluster, own)| {
            own.iter()
                .filter_map(move |it| Some((cluster, it.reference?)))
        });
        let mut engine = Self {
            concerns: Rc::new(Concerns::new(&setup, works.len(), held)),
            refs: setup.refs.iter().map(state).collect(),
            has_strays: works.iter().flatten().any(|work| work.reference.is_none()),
            last_pass: Vec::new(),
            setup,
            release,
            works,
            unreachable,
        };
        engine.clusters().for_each(|cluster| engine.refile(cluster));
        engine
    }

    /// The same objects, under another release of the controller.
    pub fn under(&self, release: Release, now: Timestamp) -> Self {
        let mut setup = self.setup.clone();
        if setup.mode == Mode::OwnerLabelTooLong && release.hashes_owner() {
            Rc::make_mut(&mut setup).mode = Mode::Running;
        }
        Self::new(
            setup,
            release,
            self.works.clone(),
            self.unreachable.clone(),
            now,
        )
    }

    pub fn clusters(&self) -> impl Iterator<Item = TargetId> + use<> {
        (0..self.works.len()).map(TargetId)
    }

    /// The refs that list the cluster, or have had a work on it.
    pub fn refs_of(&self, cluster: TargetId) -> impl Iterator<Item = (RefId, &RefSetup)> {
        let refs = self.concerns.refs[cluster].iter();
        refs.map(|id| (*id, &self.setup.refs[*id]))
    }

    /// The clusters that the ref lists, or has had a work on.
    pub fn clusters_of(&self, reference: RefId) -> impl Iterator<Item = TargetId> {
        self.concerns.clusters[reference].iter().copied()
    }

    pub fn selectors(&self, cluster: TargetId) -> impl Iterator<Item = (RefId, &RefSetup)> {
        (self.refs_of(cluster)).filter(move |(_, it)| it.groups.selects(cluster))
    }

    pub fn selects(&self, cluster: TargetId) -> bool {
        self.selectors(cluster).next().is_some()
    }

    pub fn seen_by(&self, reference: RefId, cluster: TargetId) -> impl Iterator<Item = &Rc<Work>> {
        let first = self.setup.refs[reference].first;
        self.works[cluster]
            .iter()
            .filter(move |work| work.is_seen_by(first))
    }

    pub(super) fn refresh(&mut self, cluster: TargetId) {
        for &id in &self.concerns.refs[cluster] {
            let seen = observed(
                &self.works[cluster],
                self.setup.refs[id].first,
                self.release,
            );
            self.refs[id].tracker.set(cluster, seen);
        }
        self.refile(cluster);
    }

    fn refile(&mut self, cluster: TargetId) {
        fn file(set: &mut BTreeSet<TargetId>, cluster: TargetId, belongs: bool) {
            if belongs {
                set.insert(cluster)
            } else {
                set.remove(&cluster)
            };
        }
        for &id in &self.concerns.refs[cluster] {
            let is_selected = self.setup.refs[id].groups.selects(cluster);
            let has_departed = !is_selected && self.seen_by(id, cluster).any(|work| work.is_live());
            let is_to_apply =
                |work: &Rc<Work>| work.observed(self.release).status == TargetStatus::ToApply;
            let is_mismatched = is_selected
                && self.seen_by(id, cluster).any(is_to_apply)
                && !self.is_as_wanted(id, cluster);
            file(&mut self.refs[id].departed, cluster, has_departed);
            file(&mut self.refs[id].mismatched, cluster, is_mismatched);
        }
    }

    /// The place, among a cluster's works, of the one that the ref would write to.
    pub(super) fn work_to_write(&self, reference: RefId, cluster: TargetId) -> Option<usize> {
        let first = self.setup.refs[reference].first;
        let is_named = |work: &Work| match self.release.generates_names() {
            true => !work.is_foreign && work.reference == Some(first),
            false => work.has_set_name,
        };
        let named = self.works[cluster]
            .iter()
            .enumerate()
            .filter(|(_, work)| is_named(work));
        named
            .max_by_key(|(_, work)| work.is_up_to_date)
            .map(|(place, _)| place)
    }

    /// With generated names the hub remembers one work a cluster. Where that is another ref's, it
    /// creates yet another, pass after pass. Beside a work that its ref has left behind, that was
    /// seen to stop once the new work is reported on.
    pub(super) fn is_contested(&self, reference: RefId, cluster: TargetId) -> bool {
        let first = self.setup.refs[reference].first;
        let selects_too =
            |other: RefId| other != first && self.setup.refs[other].groups.selects(cluster);
        let is_rival = |work: &Rc<Work>| work.is_live() && work.reference.is_some_and(selects_too);
        self.release.generates_names() && self.works[cluster].iter().any(is_rival)
    }

    /// Whether the cluster's new work awaits its first report beside one that another ref has left
    /// behind, so that the hub may create it again.
    pub fn may_double(&self, cluster: TargetId) -> bool {
        let own = || self.works[cluster].iter().filter(|it| !it.is_foreign);
        let is_left_behind = |work: &&Rc<Work>| {
            (work.reference).is_none_or(|it| !self.setup.refs[it].groups.selects(cluster))
        };
        let is_new = |work: &Rc<Work>| work.id.is_none() && work.reports.applied.is_none();
        self.release.generates_names()
            && own().any(|it| is_left_behind(&it))
            && own().filter(|it| !is_left_behind(it)).any(is_new)
    }

    pub(super) fn needs_no_update(&self, reference: RefId, work: &Work) -> bool {
        let has_wanted_labels = match self.release.copies_labels() {
            true => work.extra_labels.same_as_replica_set,
            false => work.extra_labels.none,
        };
        has_wanted_labels && work.is_seen_by(self.setup.refs[reference].first)
    }

    fn is_as_wanted(&self, reference: RefId, cluster: TargetId) -> bool {
        let work = self
            .work_to_write(reference, cluster)
            .map(|place| &self.works[cluster][place]);
        work.is_some_and(|work| self.needs_no_update(reference, work))
            && !self.is_contested(reference, cluster)
    }

    /// The last pass's decision, if the pass got to the ref.
    pub fn decision(&self, reference: RefId) -> Option<&Decision> {
        let (decision, _) = self.last_pass.get(reference.0)?.as_ref()?;
        Some(decision)
    }

    /// The clusters that the last pass wrote to or left in a slot.
    pub fn list(&self, reference: RefId) -> &[Listed] {
        match self.last_pass.get(reference.0) {
            Some(Some((decision, list))) => {
                list.get_or_init(|| self.refs[reference].tracker.list(decision))
            }
            _ => &[],
        }
    }

    /// The latest thing known to have happened by `now`: a write, a report or the end of a timer.
    pub fn last_event(&self, now: Timestamp) -> Option<Timestamp> {
        let mut last = self
            .works
            .iter()
            .flatten()
            .map(|work| work.last_event())
            .chain(self.setup.last_change)
            .max();
        for (id, reference) in self.setup.each_ref() {
            let selected = self
                .clusters_of(id)
                .filter(|cluster| reference.groups.selects(*cluster));
            let works = selected.flat_map(|cluster| self.seen_by(id, cluster));
            let timers =
                works.filter_map(|work| reference.strategy.timer(work.observed(self.release)));
            last = last.max(timers.map(|timer| timer.at).filter(|at| *at <= now).max());
        }
        last
    }

    /// The clusters that more than one placementRef selects.
    pub fn overlap(&self) -> Vec<TargetId> {
        self.clusters()
            .filter(|cluster| self.selectors(*cluster).count() > 1)
            .collect()
    }
}
