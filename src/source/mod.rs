//! Where objects come from: files, snapshots and live hubs all fill one `Store`.

mod decode;
#[cfg(any(test, fuzzing))]
pub mod differential;
mod drift;
mod feed;
mod files;
mod folder;
mod git;
pub mod hub;
mod json;
mod kept;
mod kustomization;
pub mod layers;
mod limits;
mod load;
mod merge;
mod piece;
mod record;
pub mod redact;
mod renderer;
mod repository;
mod shadowed;
mod since;
pub mod snapshot;
mod sniff;
mod stream;
mod syntax;
pub mod texts;
mod unrendered;
mod whole;
pub mod yaml;

pub use feed::Feed;
pub use folder::Folders;
pub use load::{Namespaces, Observer, Options, Source};
pub use merge::{Before, Doubt, Merge, MergePaths};
use record::Recorder;
pub use record::is_stored;
pub use repository::{Pass, Repository};
pub use whole::whole_objects;
