//! Fleet.

mod edits;
pub mod findings;
mod hub;
mod live;
mod plan;
mod properties;
mod scheduler;
mod simulate;
mod update_runs;
