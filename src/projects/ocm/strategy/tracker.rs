//! Keeps the counts that a strategy decides by, so that an event costs no scan of the clusters.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use jiff::Timestamp;
use smallvec::SmallVec;

use super::groups::{DecisionGroups, GroupId};
use crate::engine::{TargetId, TargetStatus, Timer};
use crate::projects::ocm::api::rollout_strategy::{Observed, RolloutStrategy, Standing, size};

/// One strategy over one Placement's clusters.
#[derive(Clone)]
pub struct Tracker {
    pub(super) strategy: Rc<RolloutStrategy>,
    pub(super) groups: Rc<DecisionGroups>,
    now: Timestamp,
    /// By listed cluster: nearly always one, or none if it does not have the current revision.
    entries: Vec<SmallVec<[(Observed, Standing); 1]>>,
    timers: BTreeSet<(Timer, TargetId)>,
    pub(super) totals: Totals,
    /// The clusters with an entry that is active or a failure.
    pub(super) notable: BTreeSet<TargetId>,
    /// The clusters outside the mandatory groups that have no entry.
    pub(super) vacant: BTreeSet<TargetId>,
    pub(super) by_group: Vec<GroupTally>,
    pub(super) mandatory: Round,
    pub(super) others: Round,
}

/// Counts of entries, of which a cluster can have several.
#[derive(Clone, Copy, Default)]
pub(super) struct Totals {
    pub active: usize,
    /// Active, and past ToApply.
    pub under_way: usize,
    pub failures: usize,
    pub timeouts: usize,
}

/// Counts of one group's clusters.
#[derive(Clone, Default)]
pub(super) struct GroupTally {
    pub vacant: BTreeSet<TargetId>,
    pub to_apply: usize,
    pub failures: usize,
}

/// The mandatory groups or the others, which are walked apart.
#[derive(Clone, Default)]
pub(super) struct Round {
    /// The groups at which a walk can stop: with clusters to apply, or over their budget.
    pub open: BTreeSet<GroupId>,
    pub failures: usize,
    pub failures_by_group: BTreeMap<GroupId, usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Change {
    Add,
    Remove,
}

impl Change {
    fn count(self, counter: &mut usize, applies: bool) {
        match self {
            Self::Add => *counter += usize::from(applies),
            Self::Remove => *counter -= usize::from(applies),
        }
    }

    fn list<T: Ord>(self, set: &mut BTreeSet<T>, item: T) {
        match self {
            Self::Add => set.insert(item),
            Self::Remove => set.remove(&item),
        };
    }
}

impl GroupTally {
    pub fn pending(&self) -> usize {
        self.vacant.len() + self.to_apply
    }
}

impl Tracker {
    /// `observed` is asked only about selected clusters.
    pub fn new<I: IntoIterator<Item = Observed>>(
        strategy: Rc<RolloutStrategy>,
        groups: Rc<DecisionGroups>,
        now: Timestamp,
        observed: impl Fn(TargetId) -> I,
    ) -> Self {
        let mut tracker = Self {
            by_group: vec![GroupTally::default(); groups.all.len()],
            entries: vec![SmallVec::new(); groups.listed().len()],
            strategy,
            groups: groups.clone(),
            now,
            timers: BTreeSet::new(),
            totals: Totals::default(),
            notable: BTreeSet::new(),
            vacant: BTreeSet::new(),
            mandatory: Round::default(),
            others: Round::default(),
        };
        for cluster in groups.listed() {
            tracker.file(cluster, observed(cluster));
        }
        tracker
    }

    /// Replaces what is known of a cluster. One that is not selected never has an entry.
    pub fn set(&mut self, cluster: TargetId, observed: impl IntoIterator<Item = Observed>) {
        self.tally(cluster, Change::Remove);
        self.file(cluster, observed);
    }

    /// Ends every soak and deadline that is due.
    pub fn advance(&mut self, now: Timestamp) {
        self.now = now;
        while let Some(&(_, cluster)) = self.timers.first().filter(|(timer, _)| timer.at <= now) {
            let entries = self.entries(cluster).to_vec();
            self.set(cluster, entries.into_iter().map(|(observed, _)| observed));
        }
    }

    pub fn next_timer(&self) -> Option<Timer> {
        self.timers.first().map(|(timer, _)| *timer)
    }

    fn entries(&self, cluster: TargetId) -> &[(Observed, Standing)] {
        (self.groups.place(cluster)).map_or(&[], |at| &self.entries[at])
    }

    pub(super) fn standings(&self, cluster: TargetId) -> impl Iterator<Item = Standing> {
        self.entries(cluster).iter().map(|(_, standing)| *standing)
    }

    /// Of several entries, the last that is past ToApply counts.
    pub(super) fn status(&self, cluster: TargetId) -> Option<TargetStatus> {
        let statuses = self.standings(cluster).map(|standing| standing.status);
        statuses.reduce(|last, next| {
            if next == TargetStatus::ToApply {
                last
            } else {
                next
            }
        })
    }

    /// How many of a group's clusters may fail.
    pub(super) fn budget_of(&self, id: GroupId) -> usize {
        let group = &self.groups.all[id];
        let budget = size(&self.strategy.max_failures, group.clusters.len(), 0);
        budget.filter(|_| !group.is_mandatory).unwrap_or(0)
    }

    fn file(&mut self, cluster: TargetId, observed: impl IntoIterator<Item = Observed>) {
        let Some(place) = self.groups.place(cluster) else {
            return;
        };
        let is_selected = self.groups.selects(cluster);
        let entry = |observed| (observed, self.strategy.standing(observed, self.now));
        let entries = observed
            .into_iter()
            .filter(|_| is_selected)
            .map(entry)
            .collect();
        self.entries[place] = entries;
        self.tally(cluster, Change::Add);
    }

    fn tally(&mut self, cluster: TargetId, change: Change) {
        let Some(place) = self.groups.place(cluster) else {
            return;
        };
        for &(observed, Standing { status, is_active }) in &self.entries[place] {
            let totals = &mut self.totals;
            change.count(&mut totals.active, is_active);
            change.count(
                &mut totals.under_way,
                is_active && status != TargetStatus::ToApply,
            );
            change.count(&mut totals.failures, status.is_failure());
            change.count(&mut totals.timeouts, status == TargetStatus::TimeOut);
            if is_active || status.is_failure() {
                change.list(&mut self.notable, cluster);
            }
            if let Some(timer) = self.strategy.timer(observed).filter(|_| is_active) {
                change.list(&mut self.timers, (timer, cluster));
            }
        }
        let (status, groups) = (self.status(cluster), self.groups.clone());
        if status.is_none() && groups.is_in_others(cluster) {
            change.list(&mut self.vacant, cluster);
        }
        for group in groups.listing(cluster) {
            self.tally_in_group(group, cluster, status, change);
        }
    }

    fn tally_in_group(
        &mut self,
        group: GroupId,
        cluster: TargetId,
        status: Option<TargetStatus>,
        change: Change,
    ) {
        let budget = self.budget_of(group);
        let round = if self.groups.all[group].is_mandatory {
            &mut self.mandatory
        } else if self.groups.is_other(group) {
            &mut self.others
        } else {
            return;
        };
        let tally = &mut self.by_group[group];
        let has_failed = status.is_some_and(TargetStatus::is_failure);
        if status.is_none() {
            change.list(&mut tally.vacant, cluster);
        }
        change.count(&mut tally.to_apply, status == Some(TargetStatus::ToApply));
        change.count(&mut tally.failures, has_failed);
        change.count(&mut round.failures, has_failed);
        match tally.failures {
            0 => round.failures_by_group.remove(&group),
            failures => round.failures_by_group.insert(group, failures),
        };
        if tally.pending() > 0 || tally.failures > budget {
            round.open.insert(group);
        } else {
            round.open.remove(&group);
        }
    }
}
