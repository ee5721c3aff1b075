//! The rules on a placement's resource selectors and strategy.

use serde::Deserialize as _;
use serde_json::Value;

use crate::controller::admission::items;
use crate::k8s::schema::Consequence::{Refused, RefusedByWebhook};
use crate::k8s::schema::{Fault, Issue};
use crate::k8s::{FieldPath, LabelSelector};

const BY_SELECTORS: &str = "NamespaceWithResourceSelectors";

pub fn is_set(value: &Value) -> bool {
    !value.is_null() && value != "" && !value.as_array().is_some_and(Vec::is_empty)
}

/// What the webhook refuses at `path`, if `is_broken`.
pub fn refuse_if(is_broken: bool, path: FieldPath, how: &str, fix: &str) -> Vec<Issue> {
    Vec::from_iter(is_broken.then(|| Issue::new(path, Fault::broken(how, fix, RefusedByWebhook))))
}

/// Only the cluster-scoped kind has this rule.
pub fn reporting_scope(spec: &Value) -> Vec<Issue> {
    let selectors = spec["resourceSelectors"].as_array().into_iter().flatten();
    let namespaces = selectors
        .filter(|selector| selector["kind"] == "Namespace")
        .count();
    let is_broken = spec["statusReportingScope"] == "NamespaceAccessible" && namespaces != 1;
    let fault = Fault::broken(
        format!("is NamespaceAccessible, which needs one Namespace selector, not {namespaces}"),
        "Write ClusterScopeOnly, or give each namespace a placement of its own.",
        Refused,
    );
    Vec::from_iter(is_broken.then(|| Issue::new("spec.statusReportingScope", fault)))
}

pub fn namespace_selectors(spec: &Value, path: &FieldPath) -> Vec<Issue> {
    let is_namespace = |selector: &Value| {
        selector["kind"] == "Namespace" && selector["group"] == "" && selector["version"] == "v1"
    };
    let namespaces: Vec<_> = items(&spec["resourceSelectors"], path.key("resourceSelectors"))
        .filter(|(selector, _)| is_namespace(selector))
        .collect();
    let mut scoped = namespaces.iter();
    let Some((selector, path)) = scoped.find(|(one, _)| one["selectionScope"] == BY_SELECTORS)
    else {
        return Vec::new();
    };
    let (how, fix) = if namespaces.len() > 1 {
        (
            "be the only Namespace selector",
            "Give each namespace a placement of its own.",
        )
    } else if !is_set(&selector["name"]) || is_set(&selector["labelSelector"]) {
        (
            "select by name alone",
            "Name the namespace, instead of any labelSelector.",
        )
    } else {
        return Vec::new();
    };
    let how = format!("has the scope {BY_SELECTORS}, so it must {how}");
    vec![Issue::new(path, Fault::broken(how, fix, Refused))]
}

pub fn name_or_labels(selector: &Value, path: &FieldPath) -> Vec<Issue> {
    refuse_if(
        is_set(&selector["name"]) && is_set(&selector["labelSelector"]),
        path.clone(),
        "has both a name and a labelSelector",
        "Keep the name to select that one object, or the labelSelector to select all that match.",
    )
}

pub fn label_selector(selector: &Value, path: &FieldPath) -> Vec<Issue> {
    let Some(why) = LabelSelector::deserialize(selector)
        .unwrap_or_default()
        .fault()
    else {
        return Vec::new();
    };
    let fix = "Correct it. An empty selector would match everything.";
    refuse_if(true, path.clone(), &format!("cannot be used: {why}"), fix)
}

pub fn strategy(strategy: &Value, path: &FieldPath) -> Vec<Issue> {
    let apply = &strategy["applyStrategy"];
    let external = refuse_if(
        strategy["type"] == "External" && is_set(&strategy["rollingUpdate"]),
        path.key("rollingUpdate"),
        "is set, but the type is External",
        "Write type: RollingUpdate to roll out within these limits at once. With External, remove the block and set the pace in the staged update run.",
    );
    let server_side = refuse_if(
        apply["type"] != "ServerSideApply" && is_set(&apply["serverSideApplyConfig"]),
        path.join("applyStrategy.serverSideApplyConfig"),
        "is set, but the type is not ServerSideApply",
        "Write type: ServerSideApply if that was intended; no other type reads this block.",
    );
    [external, server_side].concat()
}

pub fn report_back(strategy: &Value, path: &FieldPath) -> Vec<Issue> {
    let is_broken = strategy["type"] == "Mirror" && !is_set(&strategy["destination"]);
    Vec::from_iter(is_broken.then(|| Issue::new(path.key("destination"), Fault::Missing)))
}

pub fn rollout_size(value: &Value) -> Option<Fault> {
    let Some(text) = value.as_str() else {
        return not_negative(value);
    };
    let is_number = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| Fault::invalid(value, format!("{text}, without quotes"), RefusedByWebhook))
}

pub fn not_negative(value: &Value) -> Option<Fault> {
    (value.as_i64()? < 0).then(|| Fault::invalid(value, "0 or more", RefusedByWebhook))
}
