//! Everything that was loaded, and what is known to be missing from it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Kind, Object};

type KindKey = (&'static str, &'static str);
/// Namespace, name and, in a family of kinds, the kind's name.
type ObjectKey = (String, String, String);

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

/// What a later layer did to one object.
#[derive(Clone, Debug)]
pub enum Edit {
    Added(Arc<Object>),
    Changed {
        before: Arc<Object>,
        after: Arc<Object>,
    },
    Removed(Arc<Object>),
}

impl Edit {
    pub fn is_of(&self, object: &Object) -> bool {
        let own = self.object();
        own.kind == object.kind && own.namespace == object.namespace && own.name == object.name
    }

    /// The newest form of the object.
    pub fn object(&self) -> &Arc<Object> {
        match self {
            Self::Added(object) | Self::Changed { after: object, .. } | Self::Removed(object) => {
                object
            }
        }
    }
}

/// Iteration is by namespace and name, so the order of the input never shows.
#[derive(Clone, Debug, Default)]
pub struct Store {
    objects: BTreeMap<KindKey, BTreeMap<ObjectKey, Arc<Object>>>,
    coverage: BTreeMap<KindKey, Coverage>,
    pub edits: Vec<Edit>,
    /// The namespaces whose rollouts a hub listed, unless it listed them all.
    pub namespaces: Option<BTreeSet<String>>,
}

fn kind_key(kind: &Kind) -> KindKey {
    (kind.group, kind.name)
}

fn object_key(object: &Object) -> ObjectKey {
    let member = object.kind.family.map(|_| object.kind_name.to_string());
    (
        object.namespace.clone(),
        object.name.clone(),
        member.unwrap_or_default(),
    )
}

impl Store {
    /// Returns the object that it replaces.
    pub fn insert(&mut self, object: Arc<Object>) -> Option<Arc<Object>> {
        self.objects
            .entry(kind_key(object.kind))
            .or_default()
            .insert(object_key(&object), object)
    }

    pub fn remove(&mut self, object: &Object) -> Option<Arc<Object>> {
        self.objects
            .get_mut(&kind_key(object.kind))?
            .remove(&object_key(object))
    }

    /// The object with the same identity.
    pub fn twin(&self, object: &Object) -> Option<&Arc<Object>> {
        self.objects
            .get(&kind_key(object.kind))?
            .get(&object_key(object))
    }

    pub fn get(&self, kind: &Kind, namespace: &str, name: &str) -> Option<&Arc<Object>> {
        let key = (namespace.to_owned(), name.to_owned(), String::new());
        let (_, object) = self.objects.get(&kind_key(kind))?.range(key..).next()?;
        (object.namespace == namespace && object.name == name).then_some(object)
    }

    pub fn all<'a>(&'a self, kind: &Kind) -> impl Iterator<Item = &'a Arc<Object>> + use<'a> {
        self.objects
            .get(&kind_key(kind))
            .into_iter()
            .flat_map(BTreeMap::values)
    }

    pub fn in_namespace<'a>(
        &'a self,
        kind: &Kind,
        namespace: &str,
    ) -> impl Iterator<Item = &'a Arc<Object>> + use<'a> {
        let first = (namespace.to_owned(), String::new(), String::new());
        let past = (format!("{namespace}\0"), String::new(), String::new());
        let range = self
            .objects
            .get(&kind_key(kind))
            .map(|objects| objects.range(first..past));
        range.into_iter().flatten().map(|(_, object)| object)
    }

    pub fn objects(&self) -> impl Iterator<Item = &Arc<Object>> {
        self.objects.values().flat_map(BTreeMap::values)
    }

    /// Replaces each object for which `change` gives a new one of the same identity.
    pub fn rewrite(&mut self, mut change: impl FnMut(&Object) -> Option<Object>) {
        for object in self.objects.values_mut().flat_map(BTreeMap::values_mut) {
            if let Some(changed) = change(object) {
                *object = Arc::new(changed);
            }
        }
    }

    pub fn coverage(&self, kind: &Kind) -> Option<&Coverage> {
        self.coverage.get(&kind_key(kind))
    }

    pub fn set_coverage(&mut self, kind: &Kind, coverage: Coverage) {
        self.coverage.insert(kind_key(kind), coverage);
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
            None => self.all(kind).next().is_some(),
        }
    }

    /// Why the kind is not loaded, to end a sentence such as "ManagedClusters …".
    pub fn why_not_loaded(&self, kind: &Kind) -> String {
        match self.coverage(kind) {
            Some(Coverage::Unreadable(why)) => format!("could not be read ({why})"),
            _ => "are not among the input".into(),
        }
    }

    /// The edits that made this store out of `earlier`.
    pub fn edits_since(&self, earlier: &Self) -> &[Edit] {
        self.edits.get(earlier.edits.len()..).unwrap_or_default()
    }

    pub fn edits_of<'a>(&'a self, kind: &'a Kind) -> impl Iterator<Item = &'a Edit> {
        self.edits
            .iter()
            .filter(move |edit| edit.object().kind == kind)
    }
}
