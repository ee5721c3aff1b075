//! The rollout controller's budgets and passes.

use std::rc::Rc;

use jiff::{SignedDuration, Timestamp};

use super::binding::{Binding, BindingId, BindingState};
use crate::engine::{Revision, TargetId, Verb, Write, index};
use crate::k8s::{IntOrString, duration};
use crate::projects::fleet::api::policy::PlacementType;

index!(
    /// One of the placement's evictions, the oldest first.
    EvictionId
);

/// How soon the hub restores the conditions of a binding whose resources stay as they are.
const REFRESH: SignedDuration = SignedDuration::from_secs(10);

/// What no pass changes.
#[derive(Default)]
pub struct Setup {
    pub mode: Mode,
    pub pick: PlacementType,
    /// How many clusters the policy asks for, unless it picks all.
    pub picks: i64,
    pub max_unavailable: IntOrString,
    pub max_surge: IntOrString,
    pub waiting_period: SignedDuration,
    pub resources: Resources,
    /// Whether the input has gaps, so that a stall would be a guess.
    pub is_uncertain: bool,
    /// Whether the bindings are all that the scheduler is predicted to find.
    pub is_rescheduled: bool,
    /// Whether the hub is about to make a snapshot whose content is not known.
    pub awaits_snapshot: bool,
    /// Whether the scheduler has yet to answer the spec that the hub has.
    pub awaits_scheduler: bool,
    pub run: Option<RunState>,
    pub agent_view: AgentView,
    /// The bindings of each cluster, by `TargetId`.
    pub of_cluster: Vec<Vec<BindingId>>,
    /// The clusters that have several, in order.
    pub contested: Vec<TargetId>,
}

/// What the selected objects let a member agent tell.
#[derive(Clone, Copy, Debug, Default)]
pub struct AgentView {
    /// With `ReportDiff`, nothing is applied.
    pub only_diffs: bool,
    pub has_untrackable: bool,
    /// Whether the release changes something whose failure no agent sees.
    pub hides_faults: bool,
}

/// How a staged update run is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunState {
    /// A merge starts the run, and the engine has its stages.
    Predicted,
    Progressing,
    /// The run waits for a time that ends by itself.
    Waiting,
    AwaitsApproval,
    /// A cluster takes too long.
    Stuck,
    Paused,
    Failed,
    Succeeded,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    RollingUpdate,
    /// Staged update runs drive the placement.
    External,
    Deleting,
}

/// What there is to roll out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Resources {
    Resolved(Revision),
    /// Bindings list overrides, but only resource snapshots can be compared.
    WithoutOverrides(Revision),
    NoSnapshot,
    /// The snapshot has this many parts, which is not the number that it declares.
    MissingParts(usize),
    MissingMember(TargetId),
    /// The snapshot is not loaded or not needed, which is no fault of the placement.
    #[default]
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Rollout,
    Unscheduled,
    Eviction(EvictionId),
}

/// A placement's bindings at one moment.
#[derive(Clone, Default)]
pub struct Bindings {
    pub setup: Rc<Setup>,
    /// The bindings are sorted by name.
    pub all: Vec<Binding>,
    pub now: Timestamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    pub wanted: i64,
    pub up: i64,
    pub occupied: i64,
    pub max_unavailable: i64,
    pub max_surge: i64,
    pub take_down: i64,
    pub bring_up: i64,
}

/// Two bindings for one cluster, which stop every pass.
#[derive(Clone, Copy)]
pub enum Clash {
    BothLive(TargetId),
    OneDeleting(TargetId),
}

/// Percentages round up, and a number in quotes comes to 0.
pub fn scale(value: &IntOrString, total: i64) -> i64 {
    value.scaled(total, f64::ceil).unwrap_or(0)
}

/// Takes one from a budget, if it has any left.
fn spend(left: &mut i64) -> bool {
    let has_any = *left > 0;
    *left -= i64::from(has_any);
    has_any
}

impl Resources {
    pub fn revision(self) -> Option<Revision> {
        match self {
            Self::Resolved(revision) | Self::WithoutOverrides(revision) => Some(revision),
            _ => None,
        }
    }
}

impl Bindings {
    pub fn count(&self, wanted: impl Fn(&Binding) -> bool) -> i64 {
        self.all.iter().filter(|binding| wanted(binding)).count() as i64
    }

    pub fn scheduled(&self) -> i64 {
        self.count(|it| it.deleted.is_none() && it.state != BindingState::Unscheduled)
    }

    pub fn budget(&self) -> Budget {
        let setup = &self.setup;
        let (mut selected, mut up, mut occupied) = (0, 0, 0);
        for it in &self.all {
            let is_placed = it.state != BindingState::Scheduled;
            selected += i64::from(it.state != BindingState::Unscheduled);
            up += i64::from(is_placed && it.deleted.is_none() && it.is_ready(self.now));
            occupied += i64::from(is_placed && it.is_serving());
        }
        let wanted = match setup.pick {
            PlacementType::N | PlacementType::Fixed => setup.picks,
            PlacementType::All => selected,
        };
        let max_unavailable = scale(&setup.max_unavailable, wanted);
        let max_surge = scale(&setup.max_surge, wanted);
        Budget {
            wanted,
            up,
            occupied,
            max_unavailable,
            max_surge,
            take_down: (up - (wanted - max_unavailable)).max(0),
            bring_up: (wanted + max_surge - occupied).max(0),
        }
    }

    pub fn clash(&self) -> Option<Clash> {
        self.setup.contested.iter().find_map(|&cluster| {
            let own = || self.of_cluster(cluster).map(|at| &self.all[at]);
            let live = own().filter(|it| it.deleted.is_none()).count();
            match (live, own().count() - live) {
                (2.., _) => Some(Clash::BothLive(cluster)),
                (1, 1..) => Some(Clash::OneDeleting(cluster)),
                _ => None,
            }
        })
    }

    /// The places in `all` of the cluster's bindings.
    fn of_cluster(&self, cluster: TargetId) -> impl Iterator<Item = usize> {
        let ids = self.setup.of_cluster.get(cluster.0).into_iter().flatten();
        ids.filter_map(|id| self.place(*id))
    }

    /// The binding's place in `all`, unless it is gone.
    pub(super) fn place(&self, id: BindingId) -> Option<usize> {
        self.all.binary_search_by_key(&id, |it| it.id).ok()
    }

    /// Patches the apply strategy into every binding at once, outside any budget. Returns their clusters.
    pub fn align_apply_strategy(&mut self) -> Vec<TargetId> {
        let mut patched = Vec::new();
        for binding in &mut self.all {
            if self.setup.mode == Mode::RollingUpdate
                && binding.deleted.is_none()
                && !binding.has_apply_strategy
            {
                binding.has_apply_strategy = true;
                let earlier = binding.report;
                binding.touch();
                binding.refresh = Some((duration::after(self.now, REFRESH), earlier));
                patched.push(binding.cluster);
            }
        }
        patched
    }

    /// Passes follow each other at once, so the wave is all that they write.
    pub fn settle(&mut self) -> Vec<Write<Cause>> {
        let runs =
            self.setup.mode == Mode::RollingUpdate && self.setup.resources.revision().is_some();
        let mut writes = Vec::new();
        while runs && self.clash().is_none() {
            let written = self.pass();
            if written.is_empty() {
                break;
            }
            writes.extend(written);
        }
        writes
    }

    fn pass(&mut self) -> Vec<Write<Cause>> {
        let mut budget = self.budget();
        let mut writes = Vec::new();
        self.delete(|binding| {
            let goes = binding.state == BindingState::Unscheduled && spend(&mut budget.take_down);
            writes.extend(goes.then(|| Write::delete(binding.cluster, Cause::Unscheduled)));
            goes
        });
        for binding in &mut self.all {
            let is_due = binding.is_live() && binding.is_outdated;
            // A broken binding costs nothing to update.
            let verb = if is_due && (binding.report.is_broken || spend(&mut budget.take_down)) {
                Verb::Update
            } else if binding.state == BindingState::Scheduled && spend(&mut budget.bring_up) {
                Verb::Create
            } else {
                continue;
            };
            writes.push(Write::put(
                verb,
                binding.cluster,
                Cause::Rollout,
                binding.wanted,
            ));
            binding.rewrite(self.now);
        }
        writes
    }

    pub fn evict(&mut self, id: BindingId) {
        self.delete(|binding| binding.id == id);
    }

    /// `should_delete` is asked in order, about each binding that is not being deleted already.
    pub(super) fn delete(&mut self, mut should_delete: impl FnMut(&Binding) -> bool) {
        self.all.retain_mut(|binding| {
            if binding.deleted.is_some() || !should_delete(binding) {
                return true;
            }
            binding.deleted = Some(self.now);
            binding.touch();
            binding.has_finalizer
        });
    }

    /// All that the rollout does before any cluster reports, if deletions go through.
    pub fn writes_after_removals(&self) -> Vec<Write<Cause>> {
        let mut later = self.clone();
        let mut writes = later.settle();
        later.all.retain(|binding| binding.deleted.is_none());
        writes.extend(later.settle());
        writes
    }
}
