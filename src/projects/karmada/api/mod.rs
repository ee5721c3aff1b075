//! Karmada's kinds, and what its API server accepts.

pub mod admission;
pub mod kinds;
mod multi_cluster_service;

pub use multi_cluster_service::{MultiClusterService, Named, Spec};
