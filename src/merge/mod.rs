//! The ledger of a merge: every object that it adds, edits or removes, with each changed field.
//!
//! A field is Unknown until a model claims it, or until it is shown to reach no cluster. The gaps
//! that fail the gates, and the count of ignored objects, come from here alone.

mod base;
mod changes;
mod claims;
mod drift;
mod entry;
mod files;
mod gap;
mod gitops;
mod kept;
mod ledger;
mod models;
mod references;
mod shadowed;
mod sides;
mod templates;

pub use claims::DECIDES;
pub use entry::{CREATION, Change, DELETION, Entry};
pub use gap::{Gap, Incomplete, NotJudged};
pub use ledger::{Claimant, Ledger};
pub use models::Models;
pub use sides::{Merge, Sides};
pub use templates::{Template, Yield};
