//! What the API server does to a spec: it fills in defaults, drops unknown fields, refuses bad values.

mod conform;
mod correction;
mod fault;
mod limits;
mod meant;
mod metadata;
mod node;
mod object;
mod parse;
mod table;
mod version;
mod walk;

pub use conform::Conform;
pub use fault::{Consequence, Correction, Fault, Issue, Meant};
pub use limits::{choice, repeats};
pub use node::{Amendment, Change};
pub use object::ConformedSpec;
pub use table::{Table, fill_defaults};
pub use version::Version;
