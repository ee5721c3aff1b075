//! Placements: their stored decisions, and what the scheduler would decide now.

pub mod cel;
pub mod changes;
mod clusters;
mod decisions;
pub mod drift;
mod layout;
pub mod overview;
mod scheduler;
mod score;
mod selection;
mod spec;

pub use clusters::Taint;
pub use decisions::{Decisions, any_torn, decisions_of};
pub use layout::{Decision, Layout};
pub use scheduler::{Evaluation, Scheduler};
pub use selection::Selection;
pub use spec::Placement;
