//! What the rules read of a `rolloutStrategy`, whether a placementRef or an add-on holds it.

use crate::controller::Assessment;
use crate::engine::Stall;
use crate::k8s::{FieldPath, Object};
use crate::projects::ocm::placement::Selection;
use crate::projects::ocm::replica_set::engine::{Obstacle, RefId, ReplicaSetEngine};
use crate::projects::ocm::replica_set::rollout::{LoadedReplicaSet, ref_path};
use crate::projects::ocm::strategy::{Decision, DecisionGroups, RolloutStrategy};
use crate::report::{Finding, Group, Rule, Target};
use crate::rules::ocm::evidence::{few, with_evidence};

pub const NOT_BOTH: &str = "Use either mandatory groups or maxFailures; the hub cannot do both.";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RolloutKind {
    ReplicaSet,
    /// An add-on fails only by timing out.
    AddOn,
}

impl RolloutKind {
    /// What a cluster gets in a wave.
    pub fn release(self) -> &'static str {
        match self {
            Self::ReplicaSet => "the template",
            Self::AddOn => "new configs",
        }
    }

    pub fn failed(self) -> &'static str {
        match self {
            Self::ReplicaSet => "failed",
            Self::AddOn => "timed out",
        }
    }

    pub fn failure(self) -> &'static str {
        match self {
            Self::ReplicaSet => "failure",
            Self::AddOn => "timeout",
        }
    }

    pub fn repair(self) -> &'static str {
        match self {
            Self::ReplicaSet => {
                "Fix the workload on those clusters, or push a corrected template, which starts the rollout again."
            }
            Self::AddOn => {
                "Fix the cause on those clusters, or name a corrected config, which starts the rollout again. The hub never rolls back."
            }
        }
    }
}

/// A strategy, where it is written, and the clusters that it stages.
pub struct Staging<'s> {
    pub rollout: RolloutKind,
    pub object: &'s Object,
    /// The path of the `rolloutStrategy`.
    pub path: FieldPath,
    /// What holds the strategy, such as `placementRef fleet`.
    pub holder: String,
    pub strategy: &'s RolloutStrategy,
    /// There are groups only if the Placement's clusters are known.
    pub groups: Option<&'s DecisionGroups>,
    /// There is no selection if the Placement is missing.
    pub selection: Option<&'s Selection>,
    /// What the strategy decides once the next wave is out.
    pub decision: Option<Decision>,
    /// The group at which that decision's walk stopped.
    pub last_group: Option<&'s Group>,
    /// Whether failures hold the rollout already.
    pub is_halted: bool,
}

impl<'s> Staging<'s> {
    pub fn of_ref(
        rollout: &'s LoadedReplicaSet<'_>,
        id: RefId,
        state: &Assessment<'_, ReplicaSetEngine>,
    ) -> Self {
        let (reference, decision) = (
            &rollout.engine.setup.refs[id],
            state.step.after.decision(id),
        );
        let halts = |stall: &Stall<Obstacle>| matches!(stall.kind, Obstacle::Halted(it, _) | Obstacle::FailedHoldsSlot(it) if it == id);
        Self {
            rollout: RolloutKind::ReplicaSet,
            object: &rollout.set.object,
            path: ref_path(id).key("rolloutStrategy"),
            holder: format!("placementRef {}", rollout.ref_name(id)),
            strategy: &reference.strategy,
            groups: reference.is_known().then_some(&reference.groups),
            selection: rollout.selections[id].as_deref(),
            decision: decision.copied(),
            last_group: decision.and_then(|it| Some(&rollout.groups[id][it.group?])),
            is_halted: state.stalls.iter().any(halts),
        }
    }

    /// The path of a setting in the block that `type` names.
    pub fn setting(&self, key: &str) -> FieldPath {
        self.path.key(self.strategy.kind.block()).key(key)
    }

    /// Adds the failed clusters, and points at the setting that makes their failure matter.
    pub fn at(&self, finding: Finding, about: &[Target], setting: &str) -> Finding {
        with_evidence(finding, about).at(self.object, self.setting(setting))
    }

    /// Says what a failure would do, if the strategy seems to allow for some.
    pub fn despite_max_failures(&self, rule: &Rule, effect: &str, fix: &str) -> Option<Finding> {
        (self.strategy.tolerates_failures() && !self.is_halted).then(|| {
            rule.warning(format!("maxFailures allows failures, but {effect}."), fix)
                .particular_to(effect)
                .at(self.object, self.setting("maxFailures"))
        })
    }
}

/// Names a few of the clusters. One that times out as it is updated has no failed row yet.
pub fn who(about: &[Target]) -> String {
    match about {
        [] => "A cluster".into(),
        _ => few(about),
    }
}
