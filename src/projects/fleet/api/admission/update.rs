//! The edits that a stored placement refuses.

use serde_json::Value;

use crate::controller::Admission;
use crate::k8s::Object;

const RECREATE: &str = "Otherwise create another placement. Deleting this one removes its resources from every cluster.";

pub fn refuse(admission: &mut Admission, before: &Object, after: &Object) {
    let spec = |object: &Object| object.with_defaults()?.decode_spec::<Value>();
    let (Ok(old), Ok(new)) = (spec(before), spec(after)) else {
        return;
    };
    let mut refuse = |field: &'static str, why: String, keep: &str| {
        admission.refuse_update(after, field.into(), &why, &format!("{keep} {RECREATE}"));
    };
    for (field, key, pointer) in [
        ("spec.policy.placementType", "placementType", "/policy"),
        ("spec.statusReportingScope", "statusReportingScope", ""),
    ] {
        let [was, is] = [&old, &new].map(|spec| spec.pointer(pointer).and_then(|it| it.get(key)));
        if let Some(stored) = was.and_then(Value::as_str).filter(|_| was != is) {
            let why = format!("{key} cannot change once it is stored, and it is {stored}");
            refuse(field, why, &format!("Keep {stored}."));
        }
    }
    if old["strategy"]["type"] == "External" && new["strategy"]["type"] != "External" {
        let why = "a placement cannot change from the strategy External to another".into();
        refuse(
            "spec.strategy.type",
            why,
            "Keep External, and roll out with a staged update run.",
        );
    }
    let [stored, kept] = [&old, &new].map(|spec| {
        let tolerations = spec["policy"]["tolerations"].as_array();
        let fields = |it: &Value| {
            ["key", "operator", "value", "effect"]
                .map(|key| it[key].as_str().unwrap_or_default().to_owned())
        };
        tolerations
            .into_iter()
            .flatten()
            .map(fields)
            .collect::<std::collections::HashSet<_>>()
    });
    if !stored.is_subset(&kept) {
        let why = "a stored toleration cannot be edited or removed".into();
        refuse(
            "spec.policy.tolerations",
            why,
            "Keep the stored tolerations, and only add to them.",
        );
    }
}
