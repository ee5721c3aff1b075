//! Fleet's kinds, their defaults, and what its API server accepts.

pub mod admission;
mod defaults;
pub mod kinds;
pub mod member;
pub mod policy;

pub use defaults::fill_override;
