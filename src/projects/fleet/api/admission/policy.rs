//! The webhook's rules on a placement's policy.

use serde_json::Value;

use super::spec::{is_set, refuse_if};
use crate::k8s::names::Name;
use crate::k8s::schema::Consequence::RefusedByWebhook;
use crate::k8s::schema::{Fault, Issue, choice, repeats};
use crate::k8s::{FieldPath, quantity};

const PREFERRED: &str = "affinity.clusterAffinity.preferredDuringSchedulingIgnoredDuringExecution";
/// The fields that only some placement types take.
const TAKEN_BY: [(&str, &[&str]); 6] = [
    ("numberOfClusters", &["PickN"]),
    ("clusterNames", &["PickFixed"]),
    ("affinity", &["PickAll", "PickN"]),
    ("tolerations", &["PickAll", "PickN"]),
    ("topologySpreadConstraints", &["PickN"]),
    (PREFERRED, &["PickN"]),
];

pub fn fits_type(policy: &Value, path: &FieldPath) -> Vec<Issue> {
    let pick = policy["placementType"].as_str().unwrap_or("PickAll");
    let mut issues = refuse_if(
        pick == "PickN" && !is_set(&policy["numberOfClusters"]),
        path.key("numberOfClusters"),
        "is required with PickN",
        "Set numberOfClusters.",
    );
    let without = match pick {
        "PickFixed" => "selects only the clusters in clusterNames",
        "PickN" => "picks from every cluster that matches",
        _ => "selects every cluster that matches",
    };
    for (field, types) in TAKEN_BY {
        let value = field.split('.').fold(policy, |value, key| &value[key]);
        if is_set(value) && !types.contains(&pick) {
            let how = format!("is set, but the placementType is {pick}");
            let types = types.join(" or ");
            let fix =
                format!("It needs placementType {types}. Without the field, {pick} {without}.");
            issues.extend(refuse_if(true, path.join(field), &how, &fix));
        }
    }
    issues
}

pub fn distinct(list: &Value, path: &FieldPath) -> Vec<Issue> {
    let items = list.as_array().map_or(&[][..], Vec::as_slice);
    repeats(items, &[""; 0], path, RefusedByWebhook)
}

pub fn cluster_name(value: &Value) -> Option<Fault> {
    let name = value.as_str()?;
    let rule = if name.len() > super::LONGEST_NAME {
        Name::DnsLabel
    } else {
        Name::Subdomain
    };
    rule.fault(name, RefusedByWebhook)
}

pub fn toleration(toleration: &Value, path: &FieldPath) -> Vec<Issue> {
    let text = |key: &str| toleration[key].as_str().unwrap_or_default();
    let (key, value, exists) = (text("key"), text("value"), text("operator") == "Exists");
    let key_fault = match key {
        "" if exists => None,
        _ => Name::LabelKey.fault(key, RefusedByWebhook),
    };
    let value_fault = if exists && !value.is_empty() {
        let fix = "Write operator: Equal to tolerate only this value; Exists tolerates any.";
        Some(Fault::broken(
            "is set, but the operator is Exists",
            fix,
            RefusedByWebhook,
        ))
    } else {
        Name::LabelValue.fault(value, RefusedByWebhook)
    };
    located(path, [("key", key_fault), ("value", value_fault)])
}

pub fn required_term(term: &Value, path: &FieldPath) -> Vec<Issue> {
    refuse_if(
        is_set(&term["propertySorter"]),
        path.key("propertySorter"),
        "is not allowed in a required term",
        "Move it to a preference under preferredDuringSchedulingIgnoredDuringExecution.",
    )
}

pub fn preferred_term(term: &Value, path: &FieldPath) -> Vec<Issue> {
    refuse_if(
        is_set(&term["propertySelector"]),
        path.key("propertySelector"),
        "is not allowed in a preference",
        "Rank by the property with a propertySorter. In a required term, it would exclude clusters.",
    )
}

pub fn property_requirement(requirement: &Value, path: &FieldPath) -> Vec<Issue> {
    let operator = one_of(
        &requirement["operator"],
        &["Gt", "Ge", "Eq", "Ne", "Lt", "Le"],
    );
    let values = requirement["values"]
        .as_array()
        .map_or(&[][..], Vec::as_slice);
    let is_quantity = matches!(values, [Value::String(text)] if quantity::parse(text).is_some());
    let values = (!is_quantity).then(|| {
        let fix = "Write a list with one value, such as [\"5\"] or [\"16Gi\"].";
        Fault::broken("is not exactly one quantity", fix, RefusedByWebhook)
    });
    located(path, [("operator", operator), ("values", values)])
}

pub fn when_unsatisfiable(value: &Value) -> Option<Fault> {
    one_of(value, &["DoNotSchedule", "ScheduleAnyway", ""])
}

pub fn sort_order(value: &Value) -> Option<Fault> {
    one_of(value, &["Ascending", "Descending"])
}

fn one_of(value: &Value, choices: &[&str]) -> Option<Fault> {
    let wanted = choice(value.as_str()?, choices)?;
    Some(Fault::invalid(value, wanted, RefusedByWebhook))
}

fn located(path: &FieldPath, faults: [(&str, Option<Fault>); 2]) -> Vec<Issue> {
    let issue = |(key, fault): (&str, Option<Fault>)| Some(Issue::new(path.key(key), fault?));
    faults.into_iter().filter_map(issue).collect()
}
