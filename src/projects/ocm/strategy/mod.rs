//! Open Cluster Management's rollout strategies, over nothing but cluster, status and time.
//!
//! Follows sdk-go's `rollout.go`, as OCM v1.3.1 uses it:
//! <https://github.com/open-cluster-management-io/sdk-go/blob/main/pkg/apis/cluster/v1alpha1/rollout.go>

mod decision;
mod groups;
#[cfg(test)]
mod oracle;
mod spec;
mod tracker;
mod wording;

pub use decision::{Decision, Halt, Listed};
pub use groups::{DecisionGroup, DecisionGroups, GroupId};
pub use spec::{
    GroupKey, Observed, RolloutStrategy, StrategyType, asked, fits_deadline_pattern,
    has_unreadable_soak, parse_deadline, size,
};
pub use tracker::Tracker;
