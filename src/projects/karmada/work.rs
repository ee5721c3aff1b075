//! A Work, which carries one manifest to one cluster.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::api::kinds;
use super::binding::Aggregated;
use super::engine::{Applied, Content, Freshness, Work};
use crate::k8s::{Conditions, Meta, Object, Store, Truth, View};
use crate::problem::Problem;

const EXECUTION_NAMESPACE: &str = "karmada-es-";

pub struct StoredWork {
    pub object: Arc<Object>,
    pub meta: Meta,
    pub manifest: Value,
    pub is_suspended: bool,
    pub conditions: Conditions,
    is_unhealthy: bool,
}

impl StoredWork {
    pub fn new(object: &Arc<Object>) -> Result<Self, Problem> {
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        struct WorkStatus {
            conditions: Conditions,
            manifest_statuses: Vec<Aggregated>,
        }
        let View::<Value, WorkStatus> {
            metadata,
            spec,
            status,
        } = object.decode()?;
        Ok(Self {
            object: object.clone(),
            meta: metadata,
            manifest: spec["workload"]["manifests"][0].clone(),
            is_suspended: spec["suspendDispatching"] == true,
            conditions: status.conditions,
            is_unhealthy: status
                .manifest_statuses
                .iter()
                .any(|manifest| manifest.health == "Unhealthy"),
        })
    }

    /// The Work that holds `source`'s namesake of this kind on a cluster.
    pub fn find(
        store: &Store,
        cluster: &str,
        source: &Object,
        content: Content,
    ) -> Result<Option<Self>, Problem> {
        store
            .get(
                &kinds::WORK,
                &format!("{EXECUTION_NAMESPACE}{cluster}"),
                &name(source, content),
            )
            .map(Self::new)
            .transpose()
    }

    /// Whether the Work has the name that the controller writes to.
    pub fn is_named(&self, source: &Object, content: Content) -> bool {
        self.object.namespace.starts_with(EXECUTION_NAMESPACE)
            && self.object.name == name(source, content)
    }

    pub fn for_engine(
        &self,
        content: Content,
        freshness: Freshness,
        (is_named, is_labelled): (bool, bool),
    ) -> Work {
        let condition = self.conditions.get("Applied");
        let applied = match condition.map(|condition| condition.status) {
            None | Some(Truth::Unknown) => Applied::NotYet,
            Some(Truth::False) => Applied::Failed,
            Some(Truth::True) if self.is_unhealthy => Applied::Unhealthy,
            Some(Truth::True) => Applied::Healthy,
        };
        Work {
            content,
            is_named,
            is_labelled,
            freshness,
            is_suspended: self.is_suspended,
            applied,
            applied_since: condition.and_then(|condition| condition.last_transition_time),
            written: self.meta.creation_timestamp.max(self.meta.spec_written()),
            deleted: self.meta.deletion_timestamp,
        }
    }

    pub fn cluster(&self) -> &str {
        self.object
            .namespace
            .strip_prefix(EXECUTION_NAMESPACE)
            .unwrap_or(&self.object.namespace)
    }

    pub fn is_overridden(&self) -> bool {
        self.meta
            .annotations
            .keys()
            .any(|key| key.starts_with("policy.karmada.io/applied-") && key.ends_with("overrides"))
    }
}

/// The name, then a 32-bit FNV-1a hash in decimal, written with other characters.
fn name(source: &Object, content: Content) -> String {
    let kind = content.kind().name;
    let text = format!("{}-{}-{kind}", source.namespace, source.name).to_lowercase();
    let hash = text.bytes().fold(0x811c_9dc5_u32, |hash, byte| {
        (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
    });
    let digits = hash.to_string();
    let suffix: String = digits
        .chars()
        .filter_map(|digit| "456789bcdf".chars().nth(digit.to_digit(10)? as usize))
        .collect();
    format!("{}-{suffix}", source.name)
}
