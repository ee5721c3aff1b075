//! The hub's ManifestWorkReplicaSet controller.

pub mod broken_pods;
mod changes;
mod detection;
pub mod engine;
mod exclusion;
pub mod health;
mod hub_status;
pub mod inventory;
pub mod load;
mod loader;
pub mod observations;
pub mod remedies;
mod retreat;
pub mod rollout;
pub mod story;
mod versions;
pub mod vocabulary;
mod wording;
