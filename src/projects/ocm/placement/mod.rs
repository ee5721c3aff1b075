//! Placements: their stored decisions, and what the scheduler would decide now.

mod cache;
pub mod cel;
mod clusters;
mod decisions;
pub mod detour;
pub mod drift;
mod layout;
pub mod order;
pub mod overview;
mod queries;
mod rule;
mod scheduler;
mod score;
mod selection;
mod spec;

pub use cache::Placements;
pub use decisions::{Decisions, any_torn, decisions_of};
pub use layout::{DECISION_SIZE, Layout};
pub use queries::queries;
pub use rule::Rule;
pub use selection::Selection;
pub use spec::{Placement, Spec, TaintEffect};
