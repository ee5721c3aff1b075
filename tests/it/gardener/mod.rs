//! Gardener.

pub mod findings;
mod live;
mod plan;
