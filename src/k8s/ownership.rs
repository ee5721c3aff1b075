//! Reads `managedFields`: which fields go when a server-side applier stops sending them.

use serde_json::{Map, Value, json};

/// In the shape of what was applied, marks a map of which only the named keys are the applier's.
pub const ONLY_NAMED_KEYS: &str = ".";

/// How the field managers of the tools that apply a repository start.
const APPLIERS: [&str; 5] = ["kubectl", "kustomize-", "argocd", "helm", "Terraform"];
/// Cluster API's controllers use server-side apply on the objects that people write.
const CONTROLLERS: [&str; 1] = ["capi-"];

/// The shape of the fields that the repository's applier alone owns, if it is known who that is.
pub fn of_applier(entries: &[Value]) -> Option<Value> {
    let is_one_of = |entry: &Value, names: &[&str]| {
        let manager = entry["manager"].as_str().unwrap_or_default();
        names.iter().any(|name| manager.starts_with(name))
    };
    let mut appliers: Vec<&Value> = entries
        .iter()
        .filter(|entry| entry["operation"] == "Apply" && entry["subresource"].is_null())
        .filter(|entry| !is_one_of(entry, &CONTROLLERS))
        .collect();
    if appliers.len() > 1 {
        // Whoever applies labels may be the repository's own tool, whatever its name.
        let has_labels = |entry: &Value| entry["fieldsV1"]["f:metadata"]["f:labels"].is_object();
        appliers.retain(|entry| is_one_of(entry, &APPLIERS) || has_labels(entry));
    }
    let [applier] = appliers[..] else {
        return None;
    };
    let others = entries
        .iter()
        .filter(|entry| !std::ptr::eq(*entry, applier));
    let others: Vec<&Value> = others.map(|entry| &entry["fieldsV1"]).collect();
    owned_alone(&applier["fieldsV1"], &others)
}

/// `others` are the other managers' claims on the same field. A list counts as one value.
fn owned_alone(claim: &Value, others: &[&Value]) -> Option<Value> {
    let fields = claim.as_object()?.iter();
    let mut fields = fields.filter(|(key, _)| key.starts_with("f:")).peekable();
    if fields.peek().is_none() {
        return others.is_empty().then(|| json!({}));
    }
    let mut shape = Map::from_iter([(ONLY_NAMED_KEYS.into(), json!({}))]);
    for (key, claim) in fields {
        let others: Vec<&Value> = others.iter().filter_map(|other| other.get(key)).collect();
        let name = key.strip_prefix("f:")?;
        shape.extend(owned_alone(claim, &others).map(|child| (name.to_owned(), child)));
    }
    Some(shape.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(manager: &str, operation: &str, labels: &[&str]) -> Value {
        let labels = labels.iter().map(|key| (format!("f:{key}"), json!({})));
        let fields = json!({"f:metadata": {"f:labels": Map::from_iter(labels)}});
        json!({"manager": manager, "operation": operation, "fieldsV1": fields})
    }

    fn owned_labels(entries: &[Value]) -> Option<Vec<String>> {
        let shape = of_applier(entries)?;
        let keys = shape["metadata"]["labels"].as_object()?.keys();
        Some(
            keys.filter(|key| *key != ONLY_NAMED_KEYS)
                .cloned()
                .collect(),
        )
    }

    #[test]
    fn a_field_that_another_manager_shares_is_not_the_appliers() {
        let entries = [
            entry("kustomize-controller", "Apply", &["env", "ring"]),
            entry("kubectl-label", "Update", &["ring"]),
        ];
        assert_eq!(owned_labels(&entries).unwrap(), ["env"]);
    }

    #[test]
    fn of_two_that_apply_labels_neither_is_taken_for_the_repositorys() {
        let (own, flux) = (
            entry("ci", "Apply", &["a"]),
            entry("kustomize-controller", "Apply", &["env"]),
        );
        assert_eq!(owned_labels(&[own, flux.clone()]), None);
        let operator =
            json!({"manager": "operator", "operation": "Apply", "fieldsV1": {"f:spec": {}}});
        assert_eq!(owned_labels(&[operator, flux]).unwrap(), ["env"]);
        assert_eq!(
            owned_labels(&[entry("capi-topology", "Apply", &["a"])]),
            None
        );
    }
}
