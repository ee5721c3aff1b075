//! Open Cluster Management's rollout strategies, over nothing but cluster, status and time.
//!
//! Follows sdk-go's `rollout.go`, as OCM v1.3.1 uses it:
//! <https://github.com/open-cluster-management-io/sdk-go/blob/main/pkg/apis/cluster/v1alpha1/rollout.go>

mod decision;
mod groups;
#[cfg(test)]
mod oracle;
mod remedy;
mod survey;
mod tracker;
mod wording;

pub use super::api::rollout_strategy::{
    GroupKey, Observed, RolloutStrategy, StrategyType, asked, size,
};
pub use decision::{Decision, Halt, Listed};
pub use groups::{DecisionGroup, DecisionGroups, GroupId};
pub use remedy::{Setting, StrategyEdit};
pub use survey::Survey;
pub use tracker::Tracker;
