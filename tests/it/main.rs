//! Tests of the program as its users run it. One binary, so that it is linked once.

// A test that cannot go on should stop there.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod accounting;
mod add_ons;
mod admission;
mod agent;
mod agreement;
mod architecture;
mod bad_input;
mod cases;
#[cfg(unix)]
mod certificates;
mod check;
#[cfg(target_os = "linux")]
mod ci;
mod cluster_api;
mod consumers;
mod controllers;
mod diff;
mod docs;
mod drift;
mod everyday;
mod faulty_hub;
mod field;
mod findings;
mod fix;
mod fleet;
mod gardener;
mod health;
mod input;
mod karmada;
mod landing;
mod ledger;
mod live;
mod lone_work;
mod new;
mod on_call;
mod order;
mod output;
mod partial_base;
mod placement;
mod plan;
mod properties;
mod reading;
#[cfg(unix)]
mod refused;
mod releases;
mod rendered;
mod repository;
mod secrets;
mod sharing;
mod simulate;
#[cfg(unix)]
mod since;
mod snapshot;
mod support;
mod unread;
mod wait;
mod watches;
mod ways_in;
mod ways_out;
mod within_bounds;
mod without_discovery;
