//! Where objects come from: files, snapshots and live hubs all fill one `Store`.

mod decode;
#[cfg(any(test, fuzzing))]
pub mod differential;
mod files;
pub mod hub;
mod json;
mod kept;
pub mod layers;
mod limits;
mod load;
mod merge;
mod piece;
mod record;
pub mod redact;
pub mod snapshot;
mod stream;
mod syntax;
pub mod texts;
mod unrendered;
mod whole;
pub mod yaml;

pub use load::{Namespaces, Observer, Options, Source};
pub use merge::{Merge, MergePaths};
use record::Recorder;
pub use record::is_stored;
pub use whole::whole_objects;
