//! Kubernetes' own nouns, with no I/O: what `source` fills and `controllers` read.

pub mod apply;
pub mod duration;
mod intstr;
mod kind;
mod meta;
mod object;
pub mod quantity;
pub mod secret;
mod selector;
mod store;

pub use intstr::IntOrString;
pub use kind::{Kind, Role, each, retain};
pub use meta::{Condition, Conditions, Labels, Meta, Truth};
pub use object::{Authored, Ignored, Lines, Object, OnlyConditions, View};
pub use selector::{LabelSelector, is_label_value};
pub use store::{Coverage, Edit, Store};
