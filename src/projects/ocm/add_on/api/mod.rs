//! The add-on kinds, their typed specs and their schemas.

pub mod config;
mod conversion;
pub mod kinds;
pub mod management;
pub mod schema;
