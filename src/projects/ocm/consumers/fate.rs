//! What a consumer does on a cluster that it loses.

use crate::report::Harm;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    WorkDeleted,
    /// A ManifestWorkReplicaSet stops at a Placement that is missing.
    RolloutStops,
    AddOnUninstalled,
    PolicyRemoved(Remains),
    /// The binding is restricted, and only turned enforcement on.
    PolicyUnenforced,
    /// The binding is restricted, and overrides nothing.
    PolicyUnchanged,
    PolicyDisabled,
    ApplicationsAndResourcesDeleted,
    ApplicationsDeleted,
    /// The ApplicationSet's `applicationsSync` forbids deletions.
    ApplicationsKept,
    /// A generator finds no PlacementDecision, which stops the whole ApplicationSet.
    ApplicationsFrozen,
    /// The Placement feeds a later generator of a merge.
    ParametersChange,
    Unregistered,
    SubscriptionUndeployed,
    RecoveryOverruled,
    RecoveryTornDown,
}

/// What becomes of the objects that a removed Policy manages. The worst is last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Remains {
    Stay,
    /// The Policy is only named by a binding or a set.
    Unknown,
    ConstraintsDeleted,
    CreatedDeleted,
    AllDeleted,
}

impl Fate {
    pub fn harm(self) -> Harm {
        match self {
            Self::PolicyUnchanged | Self::PolicyDisabled | Self::ApplicationsKept => Harm::Harmless,
            Self::PolicyRemoved(Remains::Stay)
            | Self::PolicyUnenforced
            | Self::ApplicationsDeleted
            | Self::ApplicationsFrozen
            | Self::ParametersChange
            | Self::RolloutStops => Harm::Mild,
            Self::PolicyRemoved(Remains::Unknown) => Harm::Unknown,
            Self::PolicyRemoved(_)
            | Self::WorkDeleted
            | Self::AddOnUninstalled
            | Self::ApplicationsAndResourcesDeleted
            | Self::Unregistered
            | Self::SubscriptionUndeployed
            | Self::RecoveryOverruled
            | Self::RecoveryTornDown => Harm::Harmful,
        }
    }

    /// Whether a rollout's own part of the report tells of this fate.
    pub fn is_of_rollout(self) -> bool {
        matches!(
            self,
            Self::WorkDeleted | Self::RolloutStops | Self::AddOnUninstalled
        )
    }
}
