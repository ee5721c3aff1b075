//! Entry points for the targets in `.fuzz/`. Compiled only under `cargo fuzz`.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::controllers::{self, Context, Purpose, Scenario, Scope};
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
    // The CEL interpreter's own panics are caught in the program, but not under the fuzzer.
    if store
        .objects()
        .any(|object| object.json().contains("celSelector"))
    {
        return;
    }
    let cx = Context {
        store: &store,
        now: "2026-09-14T12:00:00Z".parse().unwrap_or_default(),
        scope: &Scope::default(),
        purpose: Purpose::Plan,
        stuck_after: jiff::SignedDuration::from_mins(10),
        releases: &BTreeMap::new(),
        focus: None,
        show_secrets: false,
    };
    for controller in controllers::ALL {
        controller.plan(&cx).ok();
        controller
            .simulator()
            .map(|simulator| simulator.simulate(&cx, &Scenario::default()));
    }
}

pub fn duration(text: &str) {
    duration::parse(text);
}

pub fn quantity(text: &str) {
    assert!(quantity::parse(text).is_none_or(f64::is_finite));
}
