//! Gardener.

pub mod findings;
mod live;
mod machines;
mod plan;
mod pool;
mod properties;
mod simulate;
