//! Where objects come from: files, snapshots and live hubs all fill one `Store`.

mod decode;
mod deployed;
#[cfg(any(test, fuzzing))]
pub mod differential;
mod feed;
mod files;
mod folder;
mod git;
pub mod hub;
mod inputs;
mod json;
mod kustomization;
pub mod layers;
mod limits;
mod load;
mod merge;
mod piece;
mod queue;
mod recall;
mod record;
pub mod redact;
mod renderer;
mod repository;
mod since;
pub mod snapshot;
mod sniff;
mod stream;
mod syntax;
mod templates;
pub mod texts;
mod unread;
mod unrendered;
mod whole;
pub mod yaml;

pub use feed::Feed;
pub use folder::Folders;
pub use git::is_ignored;
pub use load::{Namespaces, Observer, Options, Source};
pub use merge::{Before, MergePaths};
use record::Recorder;
pub use record::is_stored;
pub use repository::{Pass, Repository};
pub use unread::Unread;
pub use whole::whole_objects;
