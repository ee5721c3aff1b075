//! How a config is named, and how layers of configs replace each other.

use std::rc::Rc;

use serde::Deserialize;

use super::kinds;
use super::kinds::TEMPLATE;
use crate::engine::Revision;
use crate::k8s::{Kind, Object};

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(default)]
pub struct ConfigName {
    pub group: String,
    pub resource: String,
    pub namespace: String,
    pub name: String,
}

/// One content of a config, as digests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Config {
    pub kind: Revision,
    /// A digest of the kind, the namespace and the name.
    pub name: Revision,
    /// `None` is an empty hash.
    pub hash: Option<Revision>,
}

/// A set, as the hub's comparisons ignore order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Configs(Rc<[Config]>);

impl FromIterator<Config> for Configs {
    fn from_iter<I: IntoIterator<Item = Config>>(configs: I) -> Self {
        let mut configs = Vec::from_iter(configs);
        configs.sort_unstable();
        configs.dedup();
        Self(configs.into())
    }
}

impl Configs {
    pub fn all(&self) -> &[Config] {
        &self.0
    }

    pub fn named(&self, name: Revision) -> Option<Config> {
        self.0.iter().copied().find(|config| config.name == name)
    }

    /// Whether the two sets differ in their names at most.
    pub fn has_content_of(&self, other: &Self) -> bool {
        let content = |configs: &Self| {
            let mut all = Vec::from_iter(configs.0.iter().map(|it| (it.kind, it.hash)));
            all.sort_unstable();
            all
        };
        content(self) == content(other)
    }
}

/// An entry of a status's `configReferences`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct StoredReference {
    group: String,
    resource: String,
    desired_config: Option<Hashed>,
    last_applied_config: Option<Hashed>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Hashed {
    namespace: String,
    name: String,
    spec_hash: String,
}

impl StoredReference {
    /// Gives the config with its hash, which may be empty.
    pub fn desired(&self) -> Option<(ConfigName, &str)> {
        self.desired_config.as_ref().map(|it| self.named(it))
    }

    pub fn applied(&self) -> Option<(ConfigName, &str)> {
        self.last_applied_config.as_ref().map(|it| self.named(it))
    }

    fn named<'r>(&self, config: &'r Hashed) -> (ConfigName, &'r str) {
        let name = ConfigName {
            group: self.group.clone(),
            resource: self.resource.clone(),
            namespace: config.namespace.clone(),
            name: config.name.clone(),
        };
        (name, &config.spec_hash)
    }
}

impl ConfigName {
    /// Parses a key of a work's annotation: `resource.group/namespace/name`.
    pub fn from_key(key: &str) -> Option<Self> {
        let (kind, rest) = key.split_once('/')?;
        let (resource, group) = kind.split_once('.').unwrap_or((kind, ""));
        let (namespace, name) = rest.split_once('/')?;
        Some(Self {
            group: group.into(),
            resource: resource.into(),
            namespace: namespace.into(),
            name: name.into(),
        })
    }

    /// Only the two kinds that the hub itself supports are known.
    pub fn kind(&self) -> Option<&'static Kind> {
        let mut all = kinds::CONFIGS.into_iter();
        all.find(|kind| kind.group == self.group && kind.plural == self.resource)
    }

    /// The `kind` of every `Config` that is an AddOnTemplate.
    pub fn template_kind() -> Revision {
        Revision::of(&(TEMPLATE.group, TEMPLATE.plural))
    }

    pub fn is_template(&self) -> bool {
        self.kind() == Some(&TEMPLATE)
    }

    pub fn is_of_same_kind(&self, other: &Self) -> bool {
        (&self.group, &self.resource) == (&other.group, &other.resource)
    }

    /// A manifest does not tell its resource, so that is taken to be the kind's plural.
    pub fn names(&self, other: &Object) -> bool {
        let stem = other.kind_name().to_lowercase();
        self.group == other.group()
            && self.resource.starts_with(stem.trim_end_matches('y'))
            && self.name == other.name
            && (self.namespace.is_empty() || other.may_be_in(&self.namespace))
    }

    /// `AddOnDeploymentConfig logs/debug`, or with the resource in place of an unknown kind.
    pub fn title(&self) -> String {
        let kind = self.kind().map_or(self.resource.as_str(), |kind| kind.name);
        match self.namespace.as_str() {
            "" => format!("{kind} {}", self.name),
            namespace => format!("{kind} {namespace}/{}", self.name),
        }
    }

    pub fn with_hash(&self, hash: &str) -> Config {
        Config {
            kind: Revision::of(&(&self.group, &self.resource)),
            name: Revision::of(self),
            hash: (!hash.is_empty()).then(|| Revision::of(&hash)),
        }
    }
}

/// A layer that names a kind replaces all earlier configs of that kind.
pub fn overlay<'c>(lower: &[&'c ConfigName], upper: &'c [ConfigName]) -> Vec<&'c ConfigName> {
    let is_kept = |config: &&ConfigName| !upper.iter().any(|it| it.is_of_same_kind(config));
    let mut all: Vec<_> = lower.iter().copied().filter(is_kept).collect();
    for config in upper {
        if !all.contains(&config) {
            all.push(config);
        }
    }
    all
}
