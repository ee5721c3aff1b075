//! Entry points for the targets in `.fuzz/`. Compiled only under `cargo fuzz`.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::analysis::{Scenario, Settings};
use crate::catalog;
use crate::controller::{Context, Scope};
use crate::k8s::{Store, duration, quantity};

/// Reads the bytes both ways, which must agree, then plans and simulates what was read.
pub fn reader(bytes: &[u8]) {
    let mut store = Store::default();
    for object in crate::source::differential::assert_agreement(bytes)
        .into_iter()
        .flatten()
    {
        store.insert(Arc::new(object));
    }
    let cx = Context {
        store: &store,
        now: "2026-09-14T12:00:00Z".parse().unwrap_or_default(),
        scope: &Scope::default(),
        releases: &BTreeMap::new(),
    };
    let settings = Settings {
        stuck_after: jiff::SignedDuration::from_mins(10),
        focus: None,
        show_secrets: false,
        kubectl_flags: "",
    };
    for controller in catalog::ALL {
        controller.plan(cx, settings).ok();
        controller.rehearse(cx, settings, &Scenario::default()).ok();
    }
}

pub fn duration(text: &str) {
    duration::parse(text);
}

pub fn quantity(text: &str) {
    assert!(quantity::parse(text).is_none_or(f64::is_finite));
}
