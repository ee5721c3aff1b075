//! Cluster API.

pub mod findings;
mod live;
mod plan;
