//! OCM's kinds, their schemas and its releases. Nothing here imports another component.

pub mod admission;
pub mod cluster_manager;
pub mod edition;
pub mod kinds;
pub mod manifest;
pub mod outline;
pub mod owner;
pub mod release;
pub mod replica_set;
pub mod rollout_strategy;
pub mod schema;
pub mod summary;
pub mod template;
pub mod webhook;
pub mod work_status;
