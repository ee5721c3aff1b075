//! Kubernetes' own nouns, with no I/O: what `source` fills and `controllers` read.

pub mod apply;
pub mod builtin;
pub mod cel;
mod digests;
pub mod duration;
mod edits;
mod expected;
mod intstr;
mod kind;
mod lines;
mod manifest;
mod meta;
pub mod names;
mod object;
pub mod ownership;
mod path;
pub mod quantity;
pub mod redact;
pub mod schema;
pub mod secret;
mod selector;
mod store;
pub mod validation;
pub mod workload;

pub use digests::{APPLIED_FIELDS, Digests, INPUTS};
pub use edits::{Edit, Edits};
pub use intstr::IntOrString;
pub use kind::{
    KUSTOMIZE_GROUP, Kind, KindKey, OTHER, Role, SUMMARY, Webhooks, each, group_of, retain,
};
pub use lines::{LazyLines, Lines};
pub use manifest::{ManifestEdit, as_copied, fold_string_data, keep_content};
pub use meta::{Condition, Conditions, Labels, Meta, Truth};
pub use names::is_label_value;
pub use object::{Authored, Identity, Ignored, Member, Object, ObjectKey, OnlyConditions, View};
pub use path::{FieldPath, Segment, field};
pub use selector::LabelSelector;
pub use store::{Coverage, Manifests, Store};
