//! What the API server does to a spec: it fills in defaults, drops unknown fields, refuses bad values.

mod conform;
mod correction;
mod fault;
mod limits;
mod meant;
mod metadata;
pub mod names;
mod object;
mod parse;
mod table;

pub use conform::Conform;
pub use correction::Correction;
pub use fault::{Consequence, Fault, Issue};
pub use limits::{choice, repeats};
pub use meant::Meant;
pub use object::ConformedSpec;
pub use table::{Amendment, Change, Node, Shape, Table, Version, fill_defaults};
