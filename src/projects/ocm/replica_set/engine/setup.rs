//! What no pass changes.

use std::rc::Rc;

use jiff::Timestamp;

use super::work::{RefId, Work, is};
use crate::engine::{Revision, Workload};
use crate::k8s::Truth;
use crate::projects::ocm::strategy::{DecisionGroups, RolloutStrategy};
use crate::projects::ocm::work::Forecast;

#[derive(Clone)]
pub struct Setup {
    pub mode: Mode,
    pub refs: Vec<RefSetup>,
    pub revision: Revision,
    /// What becomes of the template's workload when its work is deleted.
    pub fate: Workload,
    pub null: Option<Null>,
    pub rules: RuledConditions,
    /// By `DeltaId`.
    pub forecasts: Vec<Forecast>,
    /// Whether the webhook refuses every work that has the template.
    pub is_refused: bool,
    /// The last time that the ManifestWorkReplicaSet itself is known to have changed.
    pub last_change: Option<Timestamp>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Running,
    Deleting,
    /// The controller cannot list works by an invalid label.
    OwnerLabelTooLong,
    ControllerDown,
    /// The feature gate is off, so there is no controller.
    GateOff,
}

/// A `key: null` in the template's manifests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Null {
    /// An update drops it, so the work that it leaves is still outdated.
    Stored,
    /// `kubectl apply` drops it before the hub sees it.
    OnlyInFile,
}

/// Which conditions the template has rules for.
#[derive(Clone, Copy)]
pub struct RuledConditions {
    pub progressing: bool,
    pub degraded: bool,
}

#[derive(Clone)]
pub struct RefSetup {
    /// The first ref of the same name. Works are told apart only by that.
    pub first: RefId,
    pub strategy: Rc<RolloutStrategy>,
    pub groups: Rc<DecisionGroups>,
    /// A ref whose Placement is missing has none.
    pub placement: Option<PlacementState>,
}

#[derive(Clone, Copy)]
pub struct PlacementState {
    /// `status.numberOfSelectedClusters`.
    pub reported: usize,
    /// A decision's group index is not a number.
    pub has_bad_index: bool,
    /// The input does not tell for certain which clusters it selects.
    pub is_doubtful: bool,
}

impl Setup {
    pub fn each_ref(&self) -> impl Iterator<Item = (RefId, &RefSetup)> + Clone {
        RefId::each(&self.refs)
    }

    /// Leaves out those that name a Placement again.
    pub fn distinct_refs(&self) -> impl Iterator<Item = (RefId, &RefSetup)> {
        self.each_ref()
            .filter(|(id, reference)| reference.first == *id)
    }

    /// Whether the agent applies nothing of the template to the work, as that is Complete.
    pub fn is_frozen(&self, work: &Work) -> bool {
        is(work.reports.complete, Truth::True) && self.forecasts[work.delta].stays_complete
    }

    pub fn is_known(&self) -> bool {
        self.refs.iter().all(RefSetup::is_known)
    }
}

impl RefSetup {
    /// Whether it is certain which clusters are selected.
    pub fn is_known(&self) -> bool {
        self.placement
            .is_some_and(|placement| !placement.is_doubtful && !placement.has_bad_index)
    }
}
