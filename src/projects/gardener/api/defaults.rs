//! The form in which the hub stores a MachineDeployment or a MachineSet.

use serde_json::{Value, json};

use crate::k8s::{apply, duration, each};

/// The controller writes a deployment back through its Go types, which leave out what is zero or
/// empty and spell out durations. This gives a manifest and the hub's copy one form.
pub fn as_stored(spec: &mut Value) {
    apply::fill(
        spec,
        json!({"replicas": 0, "paused": false, "minReadySeconds": 0, "autoPreserveFailedMachineMax": 0}),
    );
    for (pointer, key, empty) in [
        ("/selector", "matchExpressions", json!([])),
        ("/template/metadata", "annotations", json!({})),
        ("/template/spec", "providerID", json!("")),
        ("/template/spec/class", "apiGroup", json!("")),
        (
            "/template/spec/nodeTemplate/metadata",
            "annotations",
            json!({}),
        ),
        ("/template/spec/nodeTemplate/metadata", "labels", json!({})),
        ("/template/spec/nodeTemplate/spec", "taints", json!([])),
        (
            "/template/spec/nodeTemplate/spec",
            "unschedulable",
            json!(false),
        ),
    ] {
        if let Some(Value::Object(fields)) = spec.pointer_mut(pointer) {
            fields.retain(|own, value| own != key || *value != empty);
        }
    }
    for taint in each(spec, "/template/spec/nodeTemplate/spec/taints") {
        if let Value::Object(fields) = taint {
            fields.retain(|key, value| key != "value" || *value != "");
        }
    }
    let settings = spec
        .pointer_mut("/template/spec")
        .and_then(Value::as_object_mut);
    for (key, value) in settings.into_iter().flatten() {
        if key.ends_with("Timeout")
            && let Some(text) = value.as_str().and_then(spelt_out)
        {
            *value = text.into();
        }
    }
}

/// `90m` as Go prints it: `1h30m0s`.
fn spelt_out(text: &str) -> Option<String> {
    let timeout = duration::parse(text).filter(|it| it.subsec_nanos() == 0 && !it.is_negative())?;
    Some(duration::print(timeout.as_secs().unsigned_abs()))
}
