//! One ClusterManagementAddOn's engine, with the objects that its indexes stand for.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::api::config;
use super::api::config::ConfigName;
use super::api::management::{Entry, ManagementAddOn};
use super::engine::{AddOnEngine, ByHand, EntryId};
use super::hash::Found;
use super::inventory::AddOnInventory;
use super::landing::{Landing, Update};
use super::managed::ManagedAddOn;
use super::{hash, managed};
use crate::controller;
use crate::engine::{Revision, TargetId};
use crate::k8s::{Condition, FieldPath, Object};
use crate::projects::ocm::placement::{Placement, Selection};
use crate::report::Group;

pub type Assessment<'e> = controller::Assessment<'e, AddOnEngine>;

pub struct LoadedAddOn<'a> {
    pub inventory: Rc<AddOnInventory<'a>>,
    pub management: ManagementAddOn,
    pub engine: AddOnEngine,
    /// By `TargetId`.
    pub names: Vec<String>,
    /// By `TargetId`.
    pub sites: Vec<Site<'a>>,
    /// By `EntryId`. A Placement that is not loaded has no selection.
    pub selections: Vec<Option<Rc<Selection>>>,
    /// By `EntryId`, then `GroupId`.
    pub groups: Vec<Vec<Group>>,
    /// Every config that a layer names.
    pub configs: BTreeMap<ConfigName, Found>,
    pub refused_configs: Vec<(&'a Object, FieldPath)>,
    /// Whether any of the add-on's works is loaded.
    pub has_works: bool,
    pub landings: Vec<Landing>,
}

/// What one cluster has of the add-on.
#[derive(Default)]
pub struct Site<'a> {
    /// Whether a decision of any of the add-on's Placements names the cluster.
    pub is_selected: bool,
    pub object: Option<&'a Object>,
    pub by_hand: Option<ByHand>,
    pub works: Vec<&'a Object>,
    /// The cluster's condition, if the cluster is not available.
    pub outage: Option<Box<Condition>>,
}

impl LoadedAddOn<'_> {
    pub fn updates(&self) -> impl Iterator<Item = (&Landing, &Update)> {
        let all = self.landings.iter();
        all.flat_map(|landing| landing.updates.iter().map(move |it| (landing, it)))
    }

    pub fn entry_ids(&self) -> impl Iterator<Item = EntryId> + use<> {
        (0..self.engine.setup.entries.len()).map(EntryId)
    }

    pub fn entry(&self, id: EntryId) -> &Entry {
        &self.management.entries[id]
    }

    pub fn names_of(&self, clusters: impl IntoIterator<Item = TargetId>) -> Vec<&String> {
        clusters.into_iter().map(|it| &self.names[it]).collect()
    }

    pub fn clusters_of(&self, entry: EntryId) -> impl Iterator<Item = TargetId> {
        let all = TargetId::each(&self.engine.setup.clusters);
        all.filter(move |(_, it)| it.entry == Some(entry))
            .map(|(id, _)| id)
    }

    pub fn group_of(&self, cluster: TargetId) -> Option<&Group> {
        let entry = self.engine.setup.clusters[cluster].entry?;
        let group = self.engine.setup.entries[entry].groups.group_of(cluster)?;
        Some(&self.groups[entry][group])
    }

    pub fn managed(&self, cluster: TargetId) -> Option<ManagedAddOn> {
        ManagedAddOn::new(self.sites[cluster].object?).ok()
    }

    pub fn config_object(&self, name: &ConfigName) -> Option<&Object> {
        hash::object_of(self.inventory.cx.store, name).map(AsRef::as_ref)
    }

    pub fn wanted_names(&self, cluster: TargetId) -> Vec<ConfigName> {
        let entry = self.engine.setup.clusters[cluster].entry;
        let below = self.management.configs_of(entry.map(|id| self.entry(id)));
        let own = self.sites[cluster]
            .object
            .map(managed::own_configs)
            .unwrap_or_default();
        config::overlay(&below, &own).into_iter().cloned().collect()
    }

    pub fn config_named(&self, digest: Revision) -> Option<(&ConfigName, &Found)> {
        let mut all = self.configs.iter();
        all.find(|(name, _)| name.with_hash("").name == digest)
    }

    pub fn placements(&self) -> impl Iterator<Item = &Placement> {
        self.selections.iter().flatten().map(|it| &it.placement)
    }
}
