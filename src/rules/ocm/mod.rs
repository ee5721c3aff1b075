//! The findings on Open Cluster Management, by component.

pub mod add_on;
pub mod delivery;
mod evidence;
pub mod placement;
mod release_too_new;
pub mod replica_set;
mod reviews;
pub mod strategy;
