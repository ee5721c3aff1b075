//! The hub's ManifestWorkReplicaSet controller.

pub mod engine;
pub mod hub_status;
pub mod inventory;
pub mod load;
mod loader;
pub mod rollout;
pub mod tweak;
pub mod vocabulary;
pub mod what_if;
pub mod wording;
