//! The machine-controller-manager's objects, as the API server stores them.

pub mod deployment;
pub mod kinds;
pub mod schema;
pub mod status;
