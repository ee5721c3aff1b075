//! YAML that means what it means to kubectl.

mod anchors;
mod lines;
mod outline;
mod scalar;
mod shared_spec;
mod split;
mod tag;
mod value;
mod write;

pub use anchors::Anchors;
pub use lines::lines;
pub use outline::parse_outline;
pub use scalar::number;
pub use shared_spec::{SpecCut, cut_spec};
pub use split::{last_item, split};
pub use value::parse;
pub use write::{is_block, to_string};
