//! YAML that means what it means to kubectl.

mod anchors;
mod dialect;
mod outline;
mod scalar;
mod shared_spec;
mod split;
mod value;
mod write;

pub use anchors::Anchors;
pub use outline::parse_outline;
pub use scalar::number;
pub use shared_spec::{SpecCut, cut_spec};
pub use split::{last_item, split};
pub use value::{parse, parse_with_lines};
pub use write::{is_block, to_string};
