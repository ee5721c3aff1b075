//! The findings on Open Cluster Management, by component.

pub mod add_on;
mod evidence;
pub mod placement;
pub mod replica_set;
pub mod strategy;
