//! One object in its two API versions.

use serde_json::{Value, json};

use crate::k8s::each;
use crate::projects::ocm::api::template::list;

/// In v1beta1, the name of a default that only declares a kind.
pub const NO_DEFAULT: &str = "__reserved_no_default__";
/// Where v1beta1 keeps the `installNamespace` of v1alpha1.
const INSTALL_NAMESPACE: &str = "addon.open-cluster-management.io/v1alpha1-install-namespace";
const USUAL_NAMESPACE: &str = "open-cluster-management-agent-addon";

pub fn management_add_on(object: &mut Value, manifest: &Value) {
    let Some(Value::Object(spec)) = object.get_mut("spec") else {
        return;
    };
    let version = manifest["apiVersion"].as_str().unwrap_or_default();
    let (from, to, convert): (_, _, fn(&Value) -> Value) = match version.ends_with("/v1beta1") {
        true => ("supportedConfigs", "defaultConfigs", as_default),
        false => ("defaultConfigs", "supportedConfigs", as_supported),
    };
    if let Some(configs) = spec.remove(from) {
        spec.insert(to.into(), list(&configs).map(convert).collect());
    }
    if to == "defaultConfigs" {
        spec.remove("addOnConfiguration");
    }
}

fn as_default(supported: &Value) -> Value {
    let mut config = json!({"group": supported["group"], "resource": supported["resource"]});
    let default = &supported["defaultConfig"];
    config["name"] = default["name"].as_str().unwrap_or(NO_DEFAULT).into();
    if let Some(namespace) = default.get("namespace") {
        config["namespace"] = namespace.clone();
    }
    config
}

fn as_supported(default: &Value) -> Value {
    let mut config = json!({"group": default["group"], "resource": default["resource"]});
    if default["name"] != NO_DEFAULT {
        config["defaultConfig"] = json!({"name": default["name"]});
        if let Some(namespace) = default.get("namespace") {
            config["defaultConfig"]["namespace"] = namespace.clone();
        }
    }
    config
}

/// Gives a ManagedClusterAddOn one form, whatever its version and whether defaults are written.
pub fn settle_add_on(add_on: &mut Value) {
    let annotations = add_on.pointer_mut("/metadata/annotations");
    let annotated = annotations.and_then(|it| it.as_object_mut()?.remove(INSTALL_NAMESPACE));
    if let Some(Value::Object(metadata)) = add_on.get_mut("metadata") {
        metadata.retain(|key, value| key != "annotations" || *value != json!({}));
    }
    let Some(fields) = add_on.as_object_mut() else {
        return;
    };
    if let Value::Object(spec) = fields.entry("spec").or_insert(json!({})) {
        let namespace = spec.remove("installNamespace").or(annotated);
        let unusual = namespace.filter(|it| it != USUAL_NAMESPACE && it != "");
        spec.extend(unusual.map(|it| ("installNamespace".to_owned(), it)));
    }
    for config in each(add_on, "/spec/configs").filter_map(Value::as_object_mut) {
        config.retain(|_, value| value != "");
    }
}
