//! Which objects a placement's `resourceSelectors` take.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::Deserialize;
use serde_json::Value;

use super::{Content, ResourceId};
use crate::k8s::{LabelSelector, Labels, ManifestEdit, Store, as_copied};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Selector {
    group: String,
    kind: String,
    /// Empty for every object of the kind, or for those with some labels.
    name: String,
    label_selector: Option<LabelSelector>,
    selection_scope: SelectionScope,
}

#[derive(Default, PartialEq, Deserialize)]
enum SelectionScope {
    #[serde(rename = "NamespaceOnly")]
    Alone,
    #[serde(rename = "NamespaceWithResourceSelectors")]
    WithResourceSelectors,
    #[default]
    #[serde(other)]
    WithResources,
}

pub struct Selection<'p> {
    pub selectors: &'p [Selector],
    /// The namespace of a ResourcePlacement. A cluster-scoped placement has none.
    pub own_namespace: &'p str,
}

/// The manifests that are laid over the hub, the last of each identity.
#[derive(Default)]
pub struct Manifests<'a> {
    all: BTreeMap<ResourceId, &'a ManifestEdit>,
    /// Those that name no namespace, by their identity without one.
    homeless: BTreeMap<ResourceId, &'a ManifestEdit>,
    removed_namespaces: HashSet<&'a str>,
}

fn is_system(namespace: &str) -> bool {
    ["kube-", "fleet-"]
        .iter()
        .any(|it| namespace.starts_with(it))
}

impl Selector {
    fn is_for_namespaces(&self) -> bool {
        self.group.is_empty() && self.kind == "Namespace"
    }

    fn takes_contents(&self) -> bool {
        self.is_for_namespaces() && self.selection_scope == SelectionScope::WithResources
    }

    fn matches(&self, id: &ResourceId, object: &Value) -> bool {
        let has_labels = |selector: &LabelSelector| {
            let labels = Labels::deserialize(&object["metadata"]["labels"]);
            selector.matches(&labels.unwrap_or_default())
        };
        let is_reserved = id.is_namespace() && is_system(&id.name);
        (self.group == id.group && self.kind == id.kind && !is_reserved)
            && match self.name.as_str() {
                "" => self.label_selector.as_ref().is_none_or(has_labels),
                name => name == id.name,
            }
    }

    /// The least identity that it can match in a namespace.
    fn first(&self, namespace: &str) -> ResourceId {
        ResourceId {
            namespace: namespace.into(),
            group: self.group.clone(),
            kind: self.kind.clone(),
            name: self.name.clone(),
        }
    }

    /// The entries that it matches if their labels fit.
    fn among<'m, T>(
        &'m self,
        all: &'m BTreeMap<ResourceId, T>,
        namespace: &'m str,
    ) -> impl Iterator<Item = (&'m ResourceId, &'m T)> {
        all.range(self.first(namespace)..)
            .take_while(move |(id, _)| {
                (id.namespace == namespace && id.group == self.group && id.kind == self.kind)
                    && (self.name.is_empty() || id.name == self.name)
            })
    }
}

impl<'a> Manifests<'a> {
    pub fn new(edits: &'a [ManifestEdit]) -> Self {
        let mut manifests = Self::default();
        for edit in edits {
            let manifest = &edit.manifest;
            let mut id = ResourceId {
                namespace: manifest.namespace.clone(),
                group: manifest.group().into(),
                kind: manifest.kind_name().into(),
                name: manifest.name.clone(),
            };
            if id.is_namespace() && edit.is_removed {
                manifests.removed_namespaces.insert(&manifest.name);
            }
            if id.is_namespace() || manifest.is_cluster_scoped() {
                id.namespace.clear();
            } else if manifest.has_default_namespace() {
                let id = ResourceId {
                    namespace: String::new(),
                    ..id.clone()
                };
                manifests.homeless.insert(id, edit);
            }
            manifests.all.insert(id, edit);
        }
        manifests
    }

    pub fn of(store: &'a Store) -> Self {
        Self::new(&store.manifest_edits)
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn removes_namespace(&self, name: &str) -> bool {
        self.removed_namespaces.contains(name)
    }

    /// The held objects for which a manifest may be meant, though nothing names its namespace.
    pub fn namesakes<'c>(&self, held: &'c Content) -> Vec<&'c ResourceId> {
        let has_namesake = |id: &&ResourceId| {
            let bare = ResourceId {
                namespace: String::new(),
                ..ResourceId::clone(id)
            };
            self.homeless.get(&bare).is_some_and(|edit| {
                let manifest = &edit.manifest;
                manifest.may_be_anywhere()
                    && manifest.namespace != id.namespace
                    && !edit.is_untouched()
            })
        };
        let namespaced = held.keys().filter(|id| !id.namespace.is_empty());
        namespaced.filter(has_namesake).collect()
    }
}

impl Selection<'_> {
    pub fn is_cluster_scoped(&self) -> bool {
        self.own_namespace.is_empty()
    }

    /// Where the selectors of namespaced kinds look, or "" if nowhere.
    fn home(&self) -> &str {
        let is_home = |it: &&Selector| {
            it.is_for_namespaces() && it.selection_scope == SelectionScope::WithResourceSelectors
        };
        let named = self.selectors.iter().find(is_home);
        named.map_or(self.own_namespace, |selector| &selector.name)
    }

    /// The first namespace that it names and Fleet never places.
    pub fn reserved_namespace(&self) -> Option<&str> {
        let names = self.selectors.iter().filter(|it| it.is_for_namespaces());
        names
            .map(|it| it.name.as_str())
            .find(|name| *name == "default" || is_system(name))
    }

    /// Names something that both select by name.
    pub fn overlap(&self, other: &Selection<'_>) -> Option<String> {
        let mut pairs =
            (self.selectors.iter()).flat_map(|a| other.selectors.iter().map(move |b| (a, b)));
        let holds = |outer: &Selector, inner: &Selection<'_>| {
            outer.takes_contents() && !outer.name.is_empty() && outer.name == inner.home()
        };
        pairs.find_map(|(a, b)| match () {
            () if holds(a, other) => Some(format!("objects in the namespace {}", a.name)),
            () if holds(b, self) => Some(format!("objects in the namespace {}", b.name)),
            () => {
                let is_same = !a.name.is_empty() && a.first("") == b.first("");
                (is_same && (a.is_for_namespaces() || self.home() == other.home()))
                    .then(|| format!("{} {}", a.kind, a.name))
            }
        })
    }

    /// Whether it could take a namespaced object of the kind, in one namespace or another.
    pub fn may_take(&self, group: &str, kind: &str) -> bool {
        let names_kind = |it: &Selector| it.group == group && it.kind == kind;
        (self.selectors.iter())
            .any(|it| it.takes_contents() || (names_kind(it) && !self.home().is_empty()))
    }

    /// Whether only a snapshot tells which namespaces it takes with all that is in them.
    pub fn has_unnamed_namespaces(&self) -> bool {
        (self.selectors.iter()).any(|it| it.takes_contents() && it.name.is_empty())
    }

    /// Those that it takes with all that is in them.
    pub fn namespaces(&self, content: &Content) -> BTreeSet<String> {
        let mut namespaces = BTreeSet::new();
        for selector in self.selectors.iter().filter(|it| it.takes_contents()) {
            let matching = selector.among(content, "");
            let matching = matching.filter(|(id, object)| selector.matches(id, object));
            namespaces.extend(matching.map(|(id, _)| id.name.clone()));
            namespaces.extend((!selector.name.is_empty()).then(|| selector.name.clone()));
        }
        namespaces
    }

    pub fn takes(&self, id: &ResourceId, object: &Value, namespaces: &BTreeSet<String>) -> bool {
        let is_in_reach = match id.namespace.as_str() {
            "" => self.is_cluster_scoped(),
            namespace => namespace == self.home(),
        };
        namespaces.contains(&id.namespace)
            || (is_in_reach && self.selectors.iter().any(|it| it.matches(id, object)))
    }

    /// Whether the content is what these selectors take, as far as it shows.
    pub fn fits(&self, content: &Content) -> bool {
        let namespaces = self.namespaces(content);
        let is_found = |it: &Selector| {
            let mut found = it.among(content, "").chain(it.among(content, self.home()));
            it.name.is_empty() || found.next().is_some()
        };
        self.selectors.iter().all(is_found)
            && (content.iter()).all(|(id, object)| self.takes(id, object, &namespaces))
    }

    /// The manifests of the objects that it holds, or would take.
    pub fn candidates<'m>(
        &self,
        held: &Content,
        manifests: &Manifests<'m>,
    ) -> BTreeMap<ResourceId, &'m ManifestEdit> {
        let mut found = BTreeMap::new();
        if manifests.is_empty() {
            return found;
        }
        let (mut namespaces, home) = (self.namespaces(held), self.home());
        for selector in self.selectors {
            // A custom kind that is cluster-scoped looks like a manifest that names no namespace.
            let places = match (self.is_cluster_scoped(), home) {
                (true, "") => vec![(&manifests.all, ""), (&manifests.homeless, "")],
                (true, _) => vec![(&manifests.all, ""), (&manifests.all, home)],
                (false, _) => vec![(&manifests.all, home)],
            };
            for (id, edit) in (places.into_iter()).flat_map(|(all, at)| selector.among(all, at)) {
                if held.contains_key(id) || selector.matches(id, &as_copied(&edit.manifest)) {
                    found.insert(id.clone(), *edit);
                    namespaces.extend(selector.takes_contents().then(|| id.name.clone()));
                }
            }
        }
        // A Namespace is held, even where a snapshot did not keep the labels that select it.
        if self.selectors.iter().any(Selector::takes_contents) {
            let inhabited = held.keys().filter(|id| !id.namespace.is_empty());
            namespaces.extend(inhabited.map(|id| id.namespace.clone()));
        }
        for namespace in namespaces {
            let first = ResourceId {
                namespace: namespace.clone(),
                ..ResourceId::default()
            };
            let inside = manifests.all.range(first..);
            let inside = inside.take_while(|(id, _)| id.namespace == namespace);
            found.extend(inside.map(|(id, edit)| (id.clone(), *edit)));
        }
        found
    }
}
