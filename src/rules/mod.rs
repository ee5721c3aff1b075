//! One file for each finding, under its code's name: its detection, message, fix and documentation.
//!
//! A rule reads the typed facts of a model in `projects`. It has no say in the phase or the gates.

mod cluster_api;
pub mod common;
mod fleet;
mod gardener;
pub mod karmada;
mod nodes;
pub mod ocm;
#[cfg(test)]
mod tests;

use crate::report::RuleSet;

/// In the order of `docs/findings.md`.
pub const ALL: &[RuleSet] = &[
    common::RULES,
    ocm::replica_set::RULES,
    ocm::strategy::RULES,
    ocm::placement::RULES,
    ocm::delivery::RULES,
    ocm::add_on::RULES,
    fleet::RULES,
    karmada::RULES,
    cluster_api::RULES,
    gardener::RULES,
];
