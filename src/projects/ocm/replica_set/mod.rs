//! The hub's ManifestWorkReplicaSet controller.

pub mod engine;
mod exclusion;
pub mod hub_status;
pub mod inventory;
pub mod load;
mod loader;
pub mod remedies;
pub mod rollout;
pub mod vocabulary;
pub mod wording;
