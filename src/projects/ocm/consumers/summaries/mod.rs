//! What is kept of each kind: the fields that its model reads, and digests of the rest.

pub mod application_set;
pub mod hub_templates;
pub mod klusterlet;
pub mod parameters;
pub mod policy;
pub mod subscription;
