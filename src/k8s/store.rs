//! Everything that was loaded, and what is known to be missing from it.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Edit, Edits, Kind, KindKey, LabelSelector, ManifestEdit, Object, ObjectKey};

/// Whether "no such object" can be believed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Coverage {
    /// A hub listed the kind: what is absent does not exist.
    Listed,
    /// The same, but only for the namespaces in scope.
    ListedInScope,
    /// A hub would not list it, for this reason.
    Unreadable(String),
}

/// What the manifests stand for: those objects that no API server has stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Manifests {
    /// A hub that has them all.
    #[default]
    Applied,
    /// Files of a repository. They need not be applied together, nor be all that the hub has.
    Unapplied,
}

/// Iteration is by namespace and name, so the order of the input never shows.
#[derive(Clone, Debug, Default)]
pub struct Store {
    tables: BTreeMap<KindKey, Table>,
    coverage: BTreeMap<KindKey, Coverage>,
    /// The objects of the kind `OTHER`, in the order in which they were read. Several can share a name.
    pub unmodelled: Vec<Arc<Object>>,
    pub edits: Edits,
    /// The same, for objects of other kinds.
    pub manifest_edits: Vec<ManifestEdit>,
    pub manifests: Manifests,
    /// Whether it comes from a snapshot that kept too little of each delivery to compare it.
    pub predates_deliveries: bool,
    /// The namespaces whose rollouts a hub listed, unless it listed them all.
    pub namespaces: Option<BTreeSet<String>>,
}

/// By the label's key, then its value.
type LabelIndex = HashMap<String, HashMap<String, Vec<Arc<Object>>>>;

/// The objects of one kind.
#[derive(Clone, Debug, Default)]
struct Table {
    objects: BTreeMap<ObjectKey, Arc<Object>>,
    /// Built by the first lookup, and dropped by any change.
    by_label: OnceCell<LabelIndex>,
}

impl Table {
    fn objects_mut(&mut self) -> &mut BTreeMap<ObjectKey, Arc<Object>> {
        self.by_label.take();
        &mut self.objects
    }

    fn by_label(&self) -> &LabelIndex {
        self.by_label.get_or_init(|| {
            let mut index = LabelIndex::new();
            for object in self.objects.values() {
                for (key, value) in object.labels.iter() {
                    let values = index.entry(key.clone()).or_default();
                    let objects = values.entry(value.clone()).or_default();
                    objects.push(object.clone());
                }
            }
            index
        })
    }
}

impl Store {
    /// Returns the object that it replaces.
    pub fn insert(&mut self, object: Arc<Object>) -> Option<Arc<Object>> {
        let table = self.tables.entry(object.kind.key()).or_default();
        table.objects_mut().insert(object.key(), object)
    }

    pub fn remove(&mut self, object: &Object) -> Option<Arc<Object>> {
        let table = self.tables.get_mut(&object.kind.key())?;
        table.objects_mut().remove(&object.key())
    }

    /// Replaces each object for which `change` gives a new one of the same identity.
    pub fn rewrite(&mut self, mut change: impl FnMut(&Object) -> Option<Object>) {
        let tables = self.tables.values_mut();
        for object in tables.flat_map(|table| table.objects_mut().values_mut()) {
            if let Some(changed) = change(object) {
                *object = Arc::new(changed);
            }
        }
    }

    /// This store's object of the same kind, namespace and name.
    pub fn version_of(&self, object: &Object) -> Option<&Arc<Object>> {
        let table = self.tables.get(&object.kind.key())?;
        table.objects.get(&object.key())
    }

    pub fn get(&self, kind: &Kind, namespace: &str, name: &str) -> Option<&Arc<Object>> {
        if kind.family.is_some() {
            return self.named(kind, namespace, name).next();
        }
        let table = self.tables.get(&kind.key())?;
        table.objects.get(&ObjectKey::new(namespace, name))
    }

    /// One object at most, except in a family of kinds.
    pub fn named<'a>(
        &'a self,
        kind: &Kind,
        namespace: &str,
        name: &str,
    ) -> impl Iterator<Item = &'a Arc<Object>> + use<'a> {
        let past = ObjectKey::new(namespace, &format!("{name}\0"));
        self.between(kind, ObjectKey::new(namespace, name), past)
    }

    pub fn in_namespace<'a>(
        &'a self,
        kind: &Kind,
        namespace: &str,
    ) -> impl Iterator<Item = &'a Arc<Object>> + use<'a> {
        let past = ObjectKey::new(&format!("{namespace}\0"), "");
        self.between(kind, ObjectKey::new(namespace, ""), past)
    }

    fn between<'a>(
        &'a self,
        kind: &Kind,
        first: ObjectKey,
        past: ObjectKey,
    ) -> impl Iterator<Item = &'a Arc<Object>> + use<'a> {
        let table = self.tables.get(&kind.key());
        let range = table.map(|table| table.objects.range(first..past));
        range.into_iter().flatten().map(|(_, object)| object)
    }

    pub fn all<'a>(&'a self, kind: &Kind) -> impl Iterator<Item = &'a Arc<Object>> + use<'a> {
        let table = self.tables.get(&kind.key());
        table.into_iter().flat_map(|table| table.objects.values())
    }

    pub fn count(&self, kind: &Kind) -> usize {
        let table = self.tables.get(&kind.key());
        table.map_or(0, |table| table.objects.len())
    }

    /// All but the consumers.
    pub fn objects(&self) -> impl Iterator<Item = &Arc<Object>> {
        self.everything().filter(|it| !it.kind.is_consumer())
    }

    pub fn consumers(&self) -> impl Iterator<Item = &Arc<Object>> {
        self.everything().filter(|it| it.kind.is_consumer())
    }

    pub fn everything(&self) -> impl Iterator<Item = &Arc<Object>> {
        let tables = self.tables.values();
        tables.flat_map(|table| table.objects.values())
    }

    /// Those that have the label, in any namespace.
    pub fn labelled(&self, kind: &Kind, key: &str, value: &str) -> &[Arc<Object>] {
        let table = self.tables.get(&kind.key());
        let found = table.and_then(|table| table.by_label().get(key)?.get(value));
        found.map_or(&[], Vec::as_slice)
    }

    pub fn labelled_in(
        &self,
        kind: &Kind,
        namespace: &str,
        (key, value): (&str, &str),
    ) -> &[Arc<Object>] {
        let objects = self.labelled(kind, key, value);
        let start = objects.partition_point(|object| *object.namespace < *namespace);
        let end = objects.partition_point(|object| *object.namespace <= *namespace);
        &objects[start..end]
    }

    /// Looks only at the objects that have the rarest of the selector's labels.
    pub fn matching(
        &self,
        kind: &Kind,
        namespace: &str,
        selector: &LabelSelector,
    ) -> Vec<&Arc<Object>> {
        let rarest = (selector.match_labels.iter())
            .map(|(key, value)| self.labelled_in(kind, namespace, (key, value)))
            .min_by_key(|objects| objects.len());
        let mut candidates: Vec<_> = match rarest {
            Some(objects) => objects.iter().collect(),
            None => self.in_namespace(kind, namespace).collect(),
        };
        candidates.retain(|object| selector.matches(&object.labels));
        candidates
    }

    /// The object as it was before any overlay changed it.
    pub fn as_on_hub<'a>(&'a self, object: &'a Object) -> &'a Object {
        match self.edits.of_object(object).next() {
            Some(Edit::Changed { before, .. }) => before,
            _ => object,
        }
    }

    /// Whether the hub has the object, or is taken to.
    pub fn is_on_hub(&self, object: &Object) -> bool {
        object.stored || self.manifests == Manifests::Applied
    }

    /// Whether the objects of a kind stand for a hub's. A repository often holds only some.
    pub fn shows_hub(&self, kind: &Kind) -> bool {
        self.manifests == Manifests::Applied || self.all(kind).any(|object| object.stored)
    }

    /// Whether the rollouts of the namespace were looked for. Files are taken to cover any.
    pub fn covers(&self, namespace: &str) -> bool {
        (self.namespaces.as_ref()).is_none_or(|all| all.contains(namespace))
    }

    pub fn coverage(&self, kind: &Kind) -> Option<&Coverage> {
        self.coverage.get(&kind.key())
    }

    pub fn set_coverage(&mut self, kind: &Kind, coverage: Coverage) {
        self.coverage.insert(kind.key(), coverage);
    }

    pub fn is_listed(&self, kind: &Kind) -> bool {
        matches!(
            self.coverage(kind),
            Some(Coverage::Listed | Coverage::ListedInScope)
        )
    }

    /// Whether other namespaces may hold objects of the kind that were not loaded.
    pub fn is_partial(&self, kind: &Kind) -> bool {
        self.coverage(kind) == Some(&Coverage::ListedInScope)
    }

    /// Whether the kind was loaded at all. Files count if they hold one object of it.
    pub fn is_loaded(&self, kind: &Kind) -> bool {
        match self.coverage(kind) {
            Some(_) => self.is_listed(kind),
            None => self.count(kind) > 0,
        }
    }

    /// Why the kind is not loaded, to end a sentence such as "ManagedClusters …".
    pub fn why_not_loaded(&self, kind: &Kind) -> String {
        match self.coverage(kind) {
            Some(Coverage::Unreadable(why)) => format!("could not be read ({why})"),
            _ => "are not in the input".into(),
        }
    }
}
