//! Whether a Work still holds what its source object says.

use serde_json::{Value, json};

use super::api::kinds;
use super::work::StoredWork;
use crate::controller::fields::without;
use crate::engine::Revision;
use crate::k8s::Object;
use crate::k8s::secret::LAST_APPLIED;
use crate::problem::Problem;

const BOOKKEEPING: [&str; 3] = [
    "work.karmada.io/",
    "resourcetemplate.karmada.io/",
    "resourcebinding.karmada.io/",
];
const POLICY_CLAIMS: [&str; 2] = [
    "propagationpolicy.karmada.io/",
    "clusterpropagationpolicy.karmada.io/",
];

/// The parts of a source object that its Works must hold.
pub struct WantedManifest {
    compared: Value,
    pub uid: String,
}

impl WantedManifest {
    pub fn marker(service: &Object) -> Result<Self, Problem> {
        Ok(Self {
            compared: compared(&service.decode()?),
            uid: service.meta()?.uid,
        })
    }

    /// The Service as it is once the MultiClusterService has claimed it.
    pub fn service(service: &Object, owner: &Object) -> Result<Self, Problem> {
        let mut wanted = Self::marker(service)?;
        let claims = [
            (
                "labels",
                json!({kinds::ID: owner.label(kinds::ID).unwrap_or("(not assigned yet)")}),
            ),
            (
                "annotations",
                json!({kinds::NAME: owner.name, kinds::NAMESPACE: owner.namespace}),
            ),
        ];
        for (part, claim) in claims {
            if let (Some(Value::Object(fields)), Value::Object(claim)) =
                (wanted.compared.get_mut(part), claim)
            {
                fields.retain(|key, _| !POLICY_CLAIMS.iter().any(|prefix| key.starts_with(prefix)));
                fields.extend(claim);
            }
        }
        Ok(wanted)
    }

    pub fn revision(&self) -> Revision {
        // The hub's webhook owns the ID, so no merge changes it.
        let mut compared = self.compared.clone();
        compared["labels"] = without(&compared["labels"], &[kinds::ID]);
        Revision::of(&(compared, &self.uid))
    }

    pub fn differs_from(&self, work: &StoredWork) -> bool {
        let uid = work.manifest["metadata"]["annotations"]["resourcetemplate.karmada.io/uid"]
            .as_str()
            .unwrap_or_default();
        uid != self.uid || compared(&work.manifest) != self.compared
    }
}

fn compared(object: &Value) -> Value {
    let own = |part: &str| -> Value {
        // The last-applied annotation is dropped from sources as they are loaded.
        let is_own = |key: &str| {
            key != "karmada.io/managed"
                && key != LAST_APPLIED
                && !BOOKKEEPING.iter().any(|prefix| key.starts_with(prefix))
        };
        let fields = object["metadata"][part].as_object().into_iter().flatten();
        Value::Object(
            fields
                .filter(|(key, _)| is_own(key))
                .map(|(key, value)| (key.clone(), value.clone()))
                .collect(),
        )
    };
    let mut spec = object["spec"].clone();
    if object["kind"] == "Service" {
        kinds::service_defaults(&mut spec);
    }
    if let Value::Object(fields) = &mut spec {
        let is_headless = fields.get("clusterIP").is_some_and(|ip| ip == "None");
        fields.retain(|key, value| match key.as_str() {
            "clusterIP" | "clusterIPs" => is_headless,
            "range" => *value != json!({}),
            _ => *value != json!([]),
        });
    }
    json!({"labels": own("labels"), "annotations": own("annotations"), "spec": spec})
}
