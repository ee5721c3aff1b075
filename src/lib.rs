//! Plans and dry-runs multi-cluster Kubernetes rollouts.
//!
//! The interface is the command line and its JSON. Data flows one way:
//! `cli` → `source` → `controllers` → `analysis` → `report` → `render`.

mod analysis;
mod catalog;
mod cli;
mod controller;
mod disk;
mod edit;
mod engine;
mod fix;
mod interrupt;
mod k8s;
mod merge;
mod parallel;
mod problem;
mod projects;
mod render;
mod report;
mod rules;
mod source;
mod words;

#[cfg(fuzzing)]
pub mod fuzzing;

pub use cli::run;
