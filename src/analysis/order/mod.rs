//! A merge lands one object at a time, so a controller also acts on mixes of the old and the new.

mod judge;
mod mixes;

pub use judge::add;
pub use mixes::Mixes;
