//! A model of each project that mwrs predicts. A model gives typed facts, and `rules` words them.

pub mod cluster_api;
pub mod fleet;
pub mod gardener;
pub mod karmada;
mod nodes;
pub mod ocm;
