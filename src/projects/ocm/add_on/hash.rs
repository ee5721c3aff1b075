//! The hash by which the hub tells one content of a config from another, computed with no hub.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use serde_json::{Value, json};
use sha2::{Digest as _, Sha256};

use super::admission;
use super::api::config::{ConfigName, Configs};
use super::api::management::ManagementAddOn;
use super::managed::ManagedAddOn;
use super::rollout::Site;
use crate::controller::fields::without;
use crate::k8s::schema::{Conform, Version};
use crate::k8s::{Coverage, Kind, Object, Store, apply, secret};
use crate::projects::ocm::api::release::Release;
use crate::projects::ocm::hub::Hub;

/// What is known of a config.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Found {
    Hashed(String),
    /// The config does not exist.
    Missing,
    /// Nothing hashes its kind for this add-on.
    Unsupported,
    /// The hub has an empty hash for it, and the input does not tell why.
    Unhashed,
    /// The config is not in the input, and the hub has no hash for it.
    Unknown,
}

impl Found {
    pub fn hash(&self) -> &str {
        match self {
            Self::Hashed(hash) => hash,
            _ => "",
        }
    }
}

/// Hashes the configs of one ClusterManagementAddOn, each once.
pub struct Hasher<'a> {
    store: &'a Store,
    release: Version,
    is_template_add_on: bool,
    /// The kinds that its own manager supports, where an add-on tells.
    supported: Vec<ConfigName>,
    /// The hashes in the ClusterManagementAddOn's status.
    stored: HashMap<ConfigName, String>,
    /// The key is a name, with the hash that an add-on has stored for it.
    cache: HashMap<(ConfigName, Option<String>), Found>,
    /// What was first found for each name.
    pub found: BTreeMap<ConfigName, Found>,
}

impl<'a> Hasher<'a> {
    pub fn new(hub: &Hub<'a>, management: &ManagementAddOn, sites: &[Site<'_>]) -> Self {
        let mut stored = HashMap::<_, String>::new();
        for (name, hash) in management.stored_hashes() {
            let known = stored.entry(name).or_default();
            if known.is_empty() {
                hash.clone_into(known);
            }
        }
        let mut add_ons = sites.iter().filter_map(|site| site.object);
        let telling = add_ons.find(|it| it.head.contains("\"supportedConfigs\":[{"));
        let status = telling.and_then(|it| Some(ManagedAddOn::new(it).ok()?.status));
        Self {
            store: hub.cx.store,
            release: hub.crds,
            is_template_add_on: management.is_template_add_on,
            supported: status.unwrap_or_default().supported_configs,
            stored,
            cache: HashMap::new(),
            found: BTreeMap::new(),
        }
    }

    /// The named configs with their present hashes. `add_on` may have some of them as its own.
    pub fn configs(&mut self, names: &[&ConfigName], add_on: Option<&ManagedAddOn>) -> Configs {
        let config = |name: &&ConfigName| {
            let owner = add_on.filter(|it| it.own.contains(name));
            let stored = owner.and_then(|it| it.stored_hash(name));
            let key = ((*name).clone(), stored.map(str::to_owned));
            let cached = self.cache.get(&key).cloned();
            let found = cached.unwrap_or_else(|| self.find(name, stored));
            self.found.entry((*name).clone()).or_insert(found.clone());
            name.with_hash(self.cache.entry(key).or_insert(found).hash())
        };
        names.iter().map(config).collect()
    }

    pub fn supports(&self, config: &ConfigName) -> bool {
        match self.is_template_add_on {
            true => config.kind().is_some(),
            false if config.is_template() => false,
            false => {
                self.supported.is_empty()
                    || self.supported.iter().any(|it| it.is_of_same_kind(config))
            }
        }
    }

    /// `on_add_on` is the hash that an add-on has stored for one of its own configs.
    fn find(&self, config: &ConfigName, on_add_on: Option<&str>) -> Found {
        let stored = on_add_on.or(self.stored.get(config).map(String::as_str));
        let has_hash = stored.is_some_and(|hash| !hash.is_empty());
        // An own manager may hash more kinds than it lists.
        let is_hubs_own = self.is_template_add_on || config.is_template();
        if !self.supports(config) && (is_hubs_own || !has_hash) {
            return Found::Unsupported;
        }
        let computed = match object_of(self.store, config) {
            Some(object) => Some(self.of_object(object, stored)),
            None => self.of_config_map(config),
        };
        match (computed, stored) {
            (Some(hash), _) => Found::Hashed(hash),
            _ if config.kind().is_some_and(|it| self.is_absent(it, config)) => Found::Missing,
            (None, Some("")) => Found::Unhashed,
            (None, Some(hash)) => Found::Hashed(hash.to_owned()),
            (None, None) => Found::Unknown,
        }
    }

    fn is_absent(&self, kind: &Kind, config: &ConfigName) -> bool {
        let edits = &self.store.edits;
        let mut removals = edits.of_name(kind, namespace_in(kind, config), &config.name);
        self.store.coverage(kind) == Some(&Coverage::Listed) || removals.next().is_some()
    }

    fn of_object(&self, object: &Object, stored: Option<&str>) -> String {
        let on_hub = self.store.as_on_hub(object);
        let spec = |it: &Object| it.with_defaults().ok()?.spec;
        let is_as_stored = on_hub.stored && spec(on_hub) == spec(object);
        let hash = match is_as_stored {
            true => self.of_stored(on_hub, stored),
            false => self.of_manifest(object),
        };
        match object.spec.as_deref().is_some_and(secret::holds_digest) {
            true => self
                .of_twin(object, stored.filter(|_| is_as_stored))
                .unwrap_or(hash),
            false => hash,
        }
    }

    fn of_stored(&self, object: &Object, stored: Option<&str>) -> String {
        let mut spec: Value = object.decode_spec().unwrap_or_default();
        let hash = digest(&json!({"spec": spec}));
        if object.written_spec().is_none() {
            return hash;
        }
        // An overlay that changes nothing still fills in defaults, which an older hub lacks.
        let conform = Conform {
            version: Release::V1_1.version(),
            keeps_unknown: true,
        };
        admission::conform_config(object, &mut spec, conform);
        let older = digest(&json!({"spec": spec}));
        if stored == Some(&older) { older } else { hash }
    }

    fn of_manifest(&self, object: &Object) -> String {
        let mut spec: Value = object.decode_spec().unwrap_or_default();
        (object.kind.defaults)(&mut spec);
        let conform = Conform {
            version: self.release,
            keeps_unknown: false,
        };
        admission::conform_config(object, &mut spec, conform);
        apply::drop_nulls(&mut spec);
        digest(&json!({"spec": spec}))
    }

    /// A snapshot has digests in place of Secrets, so the hash is that of a config which the hub
    /// has hashed and which has the same content. With no such config, any new hash will do.
    fn of_twin(&self, object: &Object, own: Option<&str>) -> Option<String> {
        if let Some(hash) = own.filter(|hash| !hash.is_empty()) {
            return Some(hash.to_owned());
        }
        let content = self.of_manifest(object);
        let is_twin = |(name, hash): &(&ConfigName, &String)| {
            let other = object_of(self.store, name).map(|it| self.store.as_on_hub(it));
            !hash.is_empty() && other.is_some_and(|it| it.stored && self.of_manifest(it) == content)
        };
        let twins = self.stored.iter().filter(is_twin);
        twins.map(|(_, hash)| hash).min().cloned()
    }

    /// Of the kinds that are not modelled, only a ConfigMap is known to get no defaults.
    fn of_config_map(&self, config: &ConfigName) -> Option<String> {
        let mut latest_first = self.store.unmodelled.iter().rev();
        let found = latest_first.find(|it| it.kind_name() == "ConfigMap" && config.names(it))?;
        let content = without(&found.content(), &["apiVersion", "kind", "metadata"]);
        (!secret::holds_digest(&content.to_string())).then(|| digest(&content))
    }
}

fn namespace_in<'c>(kind: &Kind, config: &'c ConfigName) -> &'c str {
    if kind.namespaced {
        &config.namespace
    } else {
        ""
    }
}

pub fn object_of<'s>(store: &'s Store, config: &ConfigName) -> Option<&'s Arc<Object>> {
    let kind = config.kind()?;
    store.get(kind, namespace_in(kind, config), &config.name)
}

/// Hashes the JSON as Go writes it, which escapes five more characters.
fn digest(content: &Value) -> String {
    let mut json = content.to_string();
    for special in ['<', '>', '&', '\u{2028}', '\u{2029}'] {
        json = json.replace(special, &format!("\\u{:04x}", u32::from(special)));
    }
    format!("{:x}", Sha256::digest(json))
}
