//! A ClusterManagementAddOn, in either API version.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::config::{self, ConfigName, StoredReference};
use super::conversion::NO_DEFAULT;
use super::kinds::LIFECYCLE;
use super::schema;
use crate::k8s::schema::{ConformedSpec, Version};
use crate::k8s::{Conditions, FieldPath, Ignored, Meta, Object, ObjectKey, View};
use crate::problem::Problem;
use crate::projects::ocm::api::rollout_strategy;
use crate::projects::ocm::api::template::list;

pub const ENTRIES: &str = "spec.installStrategy.placements";

pub struct ManagementAddOn {
    pub object: Arc<Object>,
    pub meta: Meta,
    pub spec: ConformedSpec,
    pub defaults: Layer,
    /// Whether the add-on declares AddOnTemplates, so that the hub itself renders it.
    pub is_template_add_on: bool,
    /// Whether `type` is Placements.
    pub installs: bool,
    /// The list is empty unless the hub installs the add-on.
    pub entries: Vec<Entry>,
    pub status: Status,
}

/// A list of configs, each with the place where it is written.
#[derive(Default)]
pub struct Layer {
    pub configs: Vec<ConfigName>,
    pub paths: Vec<FieldPath>,
}

pub struct Entry {
    pub placement: ObjectKey,
    pub path: FieldPath,
    pub configs: Layer,
    pub strategy: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Status {
    #[serde(alias = "defaultconfigReferences")]
    default_config_references: Vec<StoredReference>,
    pub install_progressions: Vec<Progression>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Progression {
    namespace: String,
    name: String,
    pub config_references: Vec<StoredReference>,
    pub conditions: Conditions,
}

impl ManagementAddOn {
    pub fn new(object: &Arc<Object>, release: Version) -> Result<Self, Problem> {
        let head: View<Ignored, Status> = object.decode_head()?;
        let spec = schema::conform_management(object, release)?;
        let (declared, defaults) = defaults(&spec.value);
        Ok(Self {
            object: object.clone(),
            meta: head.metadata,
            status: head.status,
            is_template_add_on: declared.iter().any(ConfigName::is_template),
            installs: installs(&spec.value),
            entries: entries(&spec.value).collect(),
            defaults,
            spec,
        })
    }

    /// The configs of an entry, or the defaults, before a cluster's own are laid over them.
    pub fn configs_of<'s>(&'s self, entry: Option<&'s Entry>) -> Vec<&'s ConfigName> {
        let defaults = Vec::from_iter(&self.defaults.configs);
        config::overlay(&defaults, entry.map_or(&[], |it| &it.configs.configs))
    }

    pub fn layers(&self) -> impl Iterator<Item = &Layer> {
        let entries = self.entries.iter().map(|entry| &entry.configs);
        [&self.defaults].into_iter().chain(entries)
    }

    /// Each config that the status names, with the hash that the hub has stored.
    pub fn stored_hashes(&self) -> impl Iterator<Item = (ConfigName, &str)> {
        let progressions = self.status.install_progressions.iter();
        let references = progressions.flat_map(|it| &it.config_references);
        (self
            .status
            .default_config_references
            .iter()
            .chain(references))
        .filter_map(StoredReference::desired)
    }

    pub fn progression(&self, entry: &Entry) -> Option<&Progression> {
        let mut all = self.status.install_progressions.iter();
        all.find(|it| ObjectKey::new(&it.namespace, &it.name) == entry.placement)
    }
}

impl Entry {
    /// The Placement's name, such as `shop/fleet`.
    pub fn id(&self) -> String {
        format!("{}/{}", self.placement.namespace(), self.placement.name())
    }
}

impl Layer {
    fn add(&mut self, config: ConfigName, path: FieldPath) {
        if !["", NO_DEFAULT].contains(&config.name.as_str()) {
            self.configs.push(config);
            self.paths.push(path);
        }
    }
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

fn name_of(kind: &Value, referent: &Value) -> ConfigName {
    ConfigName {
        group: text(&kind["group"]),
        resource: text(&kind["resource"]),
        namespace: text(&referent["namespace"]),
        name: text(&referent["name"]),
    }
}

/// Every kind that is declared, and the configs that are named.
fn defaults(spec: &Value) -> (Vec<ConfigName>, Layer) {
    let (mut declared, mut named) = (Vec::new(), Layer::default());
    for key in ["defaultConfigs", "supportedConfigs"] {
        for (index, item) in list(&spec[key]).enumerate() {
            let config = name_of(item, item.get("defaultConfig").unwrap_or(item));
            declared.push(config.clone());
            named.add(config, FieldPath::from("spec").key(key).index(index));
        }
    }
    (declared, named)
}

fn installs(spec: &Value) -> bool {
    spec["installStrategy"]["type"] == "Placements"
}

fn entries(spec: &Value) -> impl Iterator<Item = Entry> {
    let all = list(&spec["installStrategy"]["placements"]).filter(|_| installs(spec));
    all.enumerate().map(|(index, entry)| {
        let path = FieldPath::from(ENTRIES).index(index);
        let mut configs = Layer::default();
        for (index, config) in list(&entry["configs"]).enumerate() {
            configs.add(name_of(config, config), path.key("configs").index(index));
        }
        Entry {
            placement: ObjectKey::new(&text(&entry["namespace"]), &text(&entry["name"])),
            strategy: entry["rolloutStrategy"].clone(),
            configs,
            path,
        }
    })
}

/// The value of the annotation by which the add-on's own manager takes over from the hub's.
pub fn own_lifecycle(meta: &Meta) -> Option<&String> {
    let value = meta.annotations.get(LIFECYCLE);
    value.filter(|it| *it != "addon-manager")
}

/// The Placements by which the hub installs the add-on.
pub fn installing_placements(object: &Object) -> Vec<ObjectKey> {
    let spec: Value = object.decode_spec().unwrap_or_default();
    let is_managed = object.meta().is_ok_and(|it| own_lifecycle(&it).is_none());
    let entries = entries(&spec).filter(|_| is_managed);
    entries.map(|it| it.placement).collect()
}

pub fn named_configs(object: &Object) -> Vec<ConfigName> {
    let spec: Value = object.decode_spec().unwrap_or_default();
    let (_, defaults) = defaults(&spec);
    let of_entries = entries(&spec).flat_map(|it| it.configs.configs);
    defaults.configs.into_iter().chain(of_entries).collect()
}

pub fn has_unreadable_soak(object: &Object) -> bool {
    let spec: Value = object.decode_spec().unwrap_or_default();
    let mut entries = list(&spec["installStrategy"]["placements"]);
    let head: Value = object.decode_head().unwrap_or_default();
    let is_stored_as_it_is =
        (head["apiVersion"].as_str()).is_some_and(|it| it.ends_with("/v1alpha1"));
    is_stored_as_it_is
        && entries.any(|it| rollout_strategy::has_unreadable_soak(&it["rolloutStrategy"]))
}
