//! JSON, cut up so that a large List is read item by item.

mod shared_spec;
mod split;

pub use shared_spec::SpecSkipper;
pub use split::split;
