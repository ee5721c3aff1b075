//! Where objects come from: files, snapshots and live hubs all fill one `Store`.

mod decode;
#[cfg(any(test, fuzzing))]
pub mod differential;
pub mod files;
pub mod hub;
mod json;
mod limits;
mod piece;
mod record;
pub mod snapshot;
mod stream;
mod unrendered;
pub mod yaml;

pub use record::Recorder;
