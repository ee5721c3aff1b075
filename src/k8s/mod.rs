//! Kubernetes' own nouns, with no I/O: what `source` fills and `controllers` read.

pub mod apply;
pub mod builtin;
pub mod cel;
pub mod duration;
mod edits;
mod expected;
mod intstr;
mod kind;
mod manifest;
mod meta;
mod object;
pub mod ownership;
mod path;
pub mod quantity;
pub mod schema;
pub mod secret;
mod selector;
mod store;
mod unmodelled;
pub mod workload;

pub use edits::{Edit, Edits};
pub use intstr::IntOrString;
pub use kind::{Kind, KindKey, Role, Webhooks, each, retain};
pub use manifest::{ManifestEdit, keep_content};
pub use meta::{Condition, Conditions, Labels, Meta, Truth};
pub use object::{Authored, Ignored, Lines, Object, ObjectKey, OnlyConditions, View};
pub use path::{FieldPath, Segment};
pub use selector::{LabelSelector, is_label_value};
pub use store::{Coverage, Manifests, Store};
pub use unmodelled::{KUSTOMIZE_GROUP, Unmodelled, UnmodelledKey, group_of};
