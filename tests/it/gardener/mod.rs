//! Gardener.

pub mod findings;
mod live;
mod machines;
mod merges;
mod plan;
mod pool;
mod properties;
mod simulate;
