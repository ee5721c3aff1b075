//! Plans and dry-runs multi-cluster Kubernetes rollouts.
//!
//! The interface is the command line and its JSON. Data flows one way:
//! `cli` → `source` → `controllers` → `report` → `render`.

mod cli;
mod controllers;
mod engine;
mod k8s;
mod problem;
mod render;
mod report;
mod source;
mod words;

#[cfg(fuzzing)]
pub mod fuzzing;

pub use cli::run;
