//! The machine-controller-manager's objects, as the API server stores them.

mod defaults;
pub mod deployment;
pub mod kinds;
pub mod machine;
pub mod schema;
pub mod status;
