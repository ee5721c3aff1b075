//! The passes that make up one wave.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::{AddOn, AddOnEngine, ByHand, Cause, EntryId, Mode, PlacementState, Presence};
use crate::engine::{Revision, TargetId, TargetStatus, Verb, Write};

/// Runs passes until they stop writing.
pub fn settle(engine: &mut AddOnEngine, now: Timestamp) -> Vec<Write<Cause>> {
    for tracker in &mut engine.trackers {
        tracker.advance(now);
    }
    let mut pass = Pass {
        engine,
        now,
        writes: BTreeMap::new(),
    };
    let mut is_first = true;
    loop {
        while let Some(cluster) = pass.engine.changed.pop_first() {
            pass.look_at(cluster);
        }
        let due = pass.due();
        if due.is_empty() {
            return pass.writes.into_values().collect();
        }
        for cluster in due {
            pass.update(cluster, is_first);
        }
        is_first = false;
    }
}

struct Pass<'e> {
    engine: &'e mut AddOnEngine,
    now: Timestamp,
    writes: BTreeMap<TargetId, Write<Cause>>,
}

impl Pass<'_> {
    /// Does all that need not wait for the cluster's turn.
    fn look_at(&mut self, cluster: TargetId) {
        let mode = self.engine.setup.mode;
        match (self.add_on(cluster)).and_then(|add_on| add_on.by_hand.take()) {
            Some(ByHand::Create) => self.created(cluster, Cause::ByHand),
            Some(ByHand::Delete) => self.delete(cluster, Cause::ByHand),
            None => {}
        }
        match (mode, self.engine.setup.clusters[cluster].presence) {
            (Mode::Deleting, _) => self.delete(cluster, Cause::RolloutDeleted),
            (Mode::Running, Presence::Unwanted) => self.delete(cluster, Cause::Unselected),
            (Mode::Running, Presence::Required) => self.create(cluster),
            _ => {}
        }
        if matches!(mode, Mode::Running | Mode::SelfManaged) {
            self.refresh_own_configs(cluster);
        }
        let now = self.now;
        if let (Mode::Running, Some(add_on)) = (mode, self.add_on(cluster)) {
            add_on.judge(now);
        }
        self.track(cluster);
    }

    fn add_on(&mut self, cluster: TargetId) -> Option<&mut AddOn> {
        self.engine.add_ons[cluster].as_mut()
    }

    fn create(&mut self, cluster: TargetId) {
        if self.engine.add_ons[cluster].is_none() {
            self.engine.add_ons[cluster] = Some(AddOn {
                created: Some(self.now),
                ..AddOn::default()
            });
            self.created(cluster, Cause::Selected);
        }
    }

    /// A new add-on is not applied before its turn, unless it needs no configs.
    fn created(&mut self, cluster: TargetId, cause: Cause) {
        let is_answered = self.engine.setup.clusters[cluster].wanted.all().is_empty();
        let write = Write::put(Verb::Create, cluster, cause, Revision::default());
        self.record(
            cluster,
            Write {
                is_answered,
                ..write
            },
        );
    }

    fn delete(&mut self, cluster: TargetId, cause: Cause) {
        let now = self.now;
        let Some(add_on) = self.add_on(cluster).filter(|it| it.deleted.is_none()) else {
            return;
        };
        add_on.deleted = Some(now);
        // The hub sees a deletion by hand only afterwards, so a reinstall is a wave of its own.
        self.engine.add_ons[cluster].take_if(|it| !it.has_finalizer && cause != Cause::ByHand);
        let revision = (self.engine.setup.presumed_missing).filter(|_| cause == Cause::Unselected);
        let write = Write::delete(cluster, cause);
        self.writes.insert(cluster, Write { revision, ..write });
    }

    fn refresh_own_configs(&mut self, cluster: TargetId) {
        let now = self.now;
        let Some(add_on) = self.add_on(cluster).filter(|it| !it.own.all().is_empty()) else {
            return;
        };
        let configs = add_on.with_own_hashes();
        if configs != add_on.desired() {
            add_on.configure(&configs, now);
            let revision = Revision::of(&configs);
            let write = Write::put(Verb::Update, cluster, Cause::OwnConfigEdited, revision);
            self.record(cluster, write);
        }
    }

    fn track(&mut self, cluster: TargetId) {
        let engine = &mut *self.engine;
        let observed = engine.observed(cluster);
        match engine.setup.clusters[cluster].entry {
            Some(entry) => engine.trackers[entry].set(cluster, observed),
            None if observed.is_some_and(|it| it.status == TargetStatus::ToApply) => {
                engine.unstaged.insert(cluster);
            }
            None => drop(engine.unstaged.remove(&cluster)),
        }
    }

    /// The ToApply add-ons whose turn has come. There are none if any one entry cannot be decided.
    fn due(&self) -> Vec<TargetId> {
        let engine = &*self.engine;
        if engine.setup.mode != Mode::Running {
            return Vec::new();
        }
        let mut due = Vec::from_iter(engine.unstaged.iter().copied());
        for (id, entry) in EntryId::each(&engine.setup.entries) {
            match (entry.placement, engine.decision(id)) {
                (PlacementState::Known, Some(decision)) => {
                    due.extend(engine.trackers[id].due(&decision));
                }
                _ => return Vec::new(),
            }
        }
        // Stored decisions can list a cluster twice.
        due.sort_unstable();
        due.dedup();
        due
    }

    fn update(&mut self, cluster: TargetId, is_first_pass: bool) {
        let (setup, now) = (self.engine.setup.clone(), self.now);
        let wanted = &setup.clusters[cluster].wanted;
        let Some(add_on) = self.add_on(cluster) else {
            return;
        };
        let is_answered = add_on.configure(wanted, now);
        add_on.is_held = false;
        let cause = if !is_answered {
            Cause::Renamed
        } else if setup.clusters[cluster].entry.is_none() {
            Cause::NoEntry
        } else if add_on.status(wanted).0 == TargetStatus::Succeeded {
            Cause::CountsAtOnce {
                is_extra: !is_first_pass,
            }
        } else {
            Cause::Turn
        };
        let write = Write::put(Verb::Update, cluster, cause, Revision::of(wanted));
        self.record(
            cluster,
            Write {
                is_answered,
                ..write
            },
        );
        self.engine.changed.insert(cluster);
    }

    /// A cluster has one action in a wave: a create or a delete hides an update.
    fn record(&mut self, cluster: TargetId, write: Write<Cause>) {
        match self.writes.get_mut(&cluster) {
            None => drop(self.writes.insert(cluster, write)),
            Some(earlier) if earlier.verb == Verb::Delete => {}
            Some(earlier) => {
                earlier.is_answered |= write.is_answered;
                earlier.revision = write.revision;
            }
        }
    }
}
