//! Cluster API's objects, as the API server stores them.

mod conversion;
pub mod defaults;
pub mod fields;
pub mod hooks;
pub mod kinds;
pub mod schema;
pub mod version;
