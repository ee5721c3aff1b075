//! Which override snapshots each cluster's binding should list.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::Value;

use super::api;
use super::api::kinds;
use super::api::kinds::{
    CLUSTER_OVERRIDE, CLUSTER_OVERRIDE_SNAPSHOT, MEMBER, OVERRIDE, OVERRIDE_SNAPSHOT,
};
use super::api::policy::{ClusterSelector, Term};
use super::by_placement::ByPlacement;
use super::patches::{self, Patched};
use super::resources::{Content, ResourceId};
use crate::engine::Revision;
use crate::k8s::{Edit, Object, Store};
use crate::problem::Problem;

const PARENT_OVERRIDE: &str = "kubernetes-fleet.io/parent-resource-override";

/// The override snapshots that a binding lists. Their order counts.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct OverrideLists {
    cluster_resource_override_snapshots: Vec<String>,
    resource_override_snapshots: Vec<NamespacedName>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(default)]
struct NamespacedName {
    namespace: String,
    name: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Spec<T> {
    override_spec: T,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Override {
    placement: Option<PlacementRef>,
    #[serde(alias = "clusterResourceSelectors")]
    resource_selectors: Vec<Resource>,
    policy: Policy,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct PlacementRef {
    name: String,
    scope: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Resource {
    group: String,
    version: String,
    kind: String,
    name: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Policy {
    override_rules: Vec<Rule>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Rule {
    cluster_selector: Option<ClusterSelector>,
    override_type: String,
    /// A snapshot can have a digest in place of the list.
    json_patch_overrides: Value,
}

/// One override snapshot, on the hub or about to be.
struct Entry<'a> {
    id: NamespacedName,
    spec: Override,
    /// The edit that makes the snapshot, or that supersedes it.
    edit: Option<&'a Edit>,
    is_superseded: bool,
}

/// The latest snapshot of each override, by namespace and name.
pub struct OverrideSnapshots<'a>(ByPlacement<Entry<'a>>);

/// The override snapshots that touch one placement's resources.
pub struct Overrides<'o, 'a>(Vec<&'o Entry<'a>>);

/// The snapshots labelled as the latest, by the namespace and name of their override.
type Latest<'a> = BTreeMap<(&'a str, &'a str), Vec<&'a Object>>;

impl OverrideLists {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    fn ids(&self) -> impl Iterator<Item = NamespacedName> {
        let of_cluster = self.cluster_resource_override_snapshots.iter();
        let of_cluster = of_cluster.map(|name| NamespacedName {
            namespace: String::new(),
            name: name.clone(),
        });
        of_cluster.chain(self.resource_override_snapshots.iter().cloned())
    }
}

pub fn are_loaded(store: &Store) -> bool {
    store.is_loaded(&CLUSTER_OVERRIDE_SNAPSHOT) || store.is_loaded(&OVERRIDE_SNAPSHOT)
}

fn latest(store: &Store) -> Latest<'_> {
    let mut latest = Latest::new();
    for kind in [&CLUSTER_OVERRIDE_SNAPSHOT, &OVERRIDE_SNAPSHOT] {
        for snapshot in store.labelled(kind, kinds::IS_LATEST, "true") {
            let stem = snapshot.name.rsplit_once('-').map(|(stem, _)| stem);
            let parent = snapshot.label(PARENT_OVERRIDE).or(stem).unwrap_or_default();
            (latest.entry((&snapshot.namespace, parent)).or_default()).push(snapshot);
        }
    }
    latest
}

/// Whether the latest snapshot of an override has its spec.
fn is_taken(latest: &Latest<'_>, object: &Object) -> Result<bool, Problem> {
    let Some([snapshot]) = latest
        .get(&(&object.namespace, &object.name))
        .map(Vec::as_slice)
    else {
        return Ok(false);
    };
    let mut held = snapshot.decode_spec::<Spec<Value>>()?.override_spec;
    api::fill_override(&mut held);
    Ok(held == object.with_defaults()?.decode_spec::<Value>()?)
}

impl<'a> OverrideSnapshots<'a> {
    pub fn new(store: &'a Store) -> Result<Self, Problem> {
        let latest = latest(store);
        let mut edits = BTreeMap::new();
        for edit in store.edits.of_any([], &[&CLUSTER_OVERRIDE, &OVERRIDE]) {
            let object = edit.object();
            edits.insert((object.namespace.as_str(), object.name.as_str()), edit);
        }
        let (mut entries, mut superseding) = (Vec::new(), BTreeMap::new());
        for (key, edit) in edits {
            let object = edit.object();
            if !matches!(edit, Edit::Removed(_)) {
                if is_taken(&latest, object)? {
                    continue;
                }
                // The real name will end in the next index, which no binding lists either.
                let name = format!("{}-{:?}", object.name, Revision::of(&object.spec));
                entries.push(Entry {
                    id: NamespacedName {
                        namespace: object.namespace.clone(),
                        name,
                    },
                    spec: object.decode_spec()?,
                    edit: Some(edit),
                    is_superseded: false,
                });
            }
            superseding.insert(key, edit);
        }
        for (key, snapshots) in &latest {
            let edit = superseding.get(key).copied();
            for snapshot in snapshots {
                let (namespace, name) = (snapshot.namespace.clone(), snapshot.name.clone());
                entries.push(Entry {
                    id: NamespacedName { namespace, name },
                    spec: snapshot.decode_spec::<Spec<Override>>()?.override_spec,
                    edit,
                    is_superseded: edit.is_some(),
                });
            }
        }
        entries.sort_by(|a, b| a.id.cmp(&b.id));
        let placement = |entry: &Entry<'_>| Some(entry.spec.placement.as_ref()?.name.clone());
        Ok(Self(ByPlacement::new(entries, placement)))
    }

    /// The first of the wanted overrides that the hub has, and has yet to take a snapshot of.
    pub fn first_lacking(store: &'a Store, wanted: &Store) -> Result<Option<&'a Object>, Problem> {
        let latest = latest(store);
        let all = wanted.all(&CLUSTER_OVERRIDE).chain(wanted.all(&OVERRIDE));
        for object in all.filter_map(|object| store.version_of(object)) {
            if !is_taken(&latest, object)? {
                return Ok(Some(object));
            }
        }
        Ok(None)
    }

    pub fn is_empty(&self) -> bool {
        self.0.all().iter().all(|entry| entry.is_superseded)
    }

    pub fn touching(&self, placement: &Object, content: &Content) -> Overrides<'_, 'a> {
        let is_for_placement = |entry: &Entry<'_>| {
            (entry.spec.placement.as_ref()).is_none_or(|named| match named.scope.as_str() {
                "Namespaced" => placement.namespace == entry.id.namespace,
                _ => placement.namespace.is_empty(),
            })
        };
        let all = self.0.of(&placement.name);
        let touches =
            |entry: &&Entry<'_>| is_for_placement(entry) && entry.objects(content).next().is_some();
        Overrides(all.filter(touches).collect())
    }
}

impl Entry<'_> {
    /// The selected objects that the override patches. A Namespace stands for all that is in it.
    fn objects<'c>(&'c self, content: &'c Content) -> impl Iterator<Item = &'c ResourceId> {
        self.spec
            .resource_selectors
            .iter()
            .flat_map(move |selector| {
                let id = ResourceId {
                    namespace: self.id.namespace.clone(),
                    group: selector.group.clone(),
                    kind: selector.kind.clone(),
                    name: selector.name.clone(),
                };
                let has_version = |object: &Value| {
                    let api_version = object["apiVersion"].as_str().unwrap_or_default();
                    api_version.rsplit('/').next() == Some(&selector.version)
                };
                let own = content.get_key_value(&id).filter(|(_, it)| has_version(it));
                let takes_contents =
                    id.is_namespace() && id.namespace.is_empty() && selector.version == "v1";
                let first = ResourceId {
                    namespace: id.name,
                    ..ResourceId::default()
                };
                let inside = content.range(first..);
                let inside = inside
                    .take_while(move |(it, _)| takes_contents && it.namespace == selector.name);
                own.into_iter().chain(inside).map(|(id, _)| id)
            })
    }
}

impl<'a> Overrides<'_, 'a> {
    /// What a cluster's binding should list, unless that depends on a MemberCluster that is missing.
    pub fn wanted(&self, store: &Store, cluster: &str) -> Option<OverrideLists> {
        let mut lists = OverrideLists::default();
        let member = store.get(&MEMBER, "", cluster);
        for Entry { id, spec, .. } in self.0.iter().filter(|it| !it.is_superseded) {
            if !spec.policy.applies_to(member?) {
                continue;
            }
            match id.namespace.is_empty() {
                true => (lists.cluster_resource_override_snapshots).push(id.name.clone()),
                false => lists.resource_override_snapshots.push(id.clone()),
            }
        }
        Some(lists)
    }

    /// The objects that a `Delete` rule takes from a cluster, whose binding has `listed` so far.
    pub fn deleted<'c>(
        &'c self,
        store: &Store,
        (cluster, listed): (&str, &OverrideLists),
        content: &'c Content,
    ) -> BTreeSet<&'c ResourceId> {
        let Some(member) = store.get(&MEMBER, "", cluster) else {
            return BTreeSet::new();
        };
        let earlier = store.as_on_hub(member);
        let listed: BTreeSet<_> = listed.ids().collect();
        let did = |it: &Entry<'_>| listed.contains(&it.id) && it.spec.policy.deletes_from(earlier);
        let will = |it: &Entry<'_>| !it.is_superseded && it.spec.policy.deletes_from(member);
        let new = self.0.iter().filter(|it| will(it) && !did(it));
        let mut deleted: BTreeSet<_> = new.flat_map(|it| it.objects(content)).collect();
        if !deleted.is_empty() {
            for id in self
                .0
                .iter()
                .filter(|it| did(it))
                .flat_map(|it| it.objects(content))
            {
                deleted.remove(id);
            }
        }
        deleted
    }

    /// What the edited overrides change in each object, with the clusters that get the same result.
    pub fn preview<'n>(
        &self,
        store: &Store,
        clusters: impl Iterator<Item = &'n String> + Clone,
        content: &Content,
    ) -> Vec<Patched> {
        let edited = self.0.iter().filter(|it| it.edit.is_some());
        // Every value in a Secret is hidden, so there is nothing to show of one.
        let ids: BTreeSet<_> = edited
            .flat_map(|it| it.objects(content))
            .filter(|it| it.kind != "Secret")
            .collect();
        let mut all = Vec::new();
        for (id, object) in content.iter().filter(|(id, _)| ids.contains(id)) {
            let own = Vec::from_iter(
                self.0
                    .iter()
                    .filter(|it| it.objects(content).any(|it| it == id)),
            );
            if (own.iter().flat_map(|it| &it.spec.policy.override_rules))
                .any(|it| it.json_patch_overrides.is_string())
            {
                continue;
            }
            let mut results = BTreeMap::<_, Patched>::new();
            for member in clusters
                .clone()
                .filter_map(|name| store.get(&MEMBER, "", name))
            {
                let [before, after] = [true, false].map(|is_old| {
                    let entries = own
                        .iter()
                        .filter(|it| it.edit.is_none() || it.is_superseded == is_old);
                    let rules = entries
                        .flat_map(|it| &it.spec.policy.override_rules)
                        .filter(|it| it.applies_to(member));
                    let patches = rules.filter_map(|it| it.json_patch_overrides.as_array());
                    Vec::from_iter(patches.flatten())
                });
                if before == after {
                    continue;
                }
                let [before, after] =
                    [before, after].map(|it| patches::apply(object, it.into_iter(), member));
                if before != after {
                    let before = before.unwrap_or_else(|_| object.clone());
                    let key = Revision::of(&(&before, &after));
                    let patched = || Patched {
                        id: id.clone(),
                        before,
                        after,
                        clusters: Vec::new(),
                    };
                    results
                        .entry(key)
                        .or_insert_with(patched)
                        .clusters
                        .push(member.name.clone());
                }
            }
            let first = all.len();
            all.extend(results.into_values());
            all[first..].sort_by(|a, b| a.clusters.cmp(&b.clusters));
        }
        all
    }

    /// The edits that bring about another snapshot.
    pub fn edits(&self) -> Vec<&'a Edit> {
        let edits = self.0.iter().filter_map(|entry| entry.edit);
        let edits: BTreeMap<_, _> = edits.map(|edit| (edit.object().key(), edit)).collect();
        edits.into_values().collect()
    }

    /// The objects that are patched differently once each first list becomes the second. `None`
    /// if an override is not known.
    pub fn patched_differently(
        &self,
        moves: &[(&OverrideLists, OverrideLists)],
        content: &Content,
    ) -> Option<Vec<ResourceId>> {
        let mut differing = BTreeSet::new();
        for (old, new) in moves {
            let [old, new] = [old, new].map(|lists| lists.ids().collect::<BTreeSet<_>>());
            differing.extend(old.symmetric_difference(&new).cloned());
        }
        let known = self.0.iter().filter(|entry| differing.contains(&entry.id));
        let objects = known.clone().flat_map(|entry| entry.objects(content));
        // An older snapshot of an override is taken to select what its latest does.
        let stem = |id: &NamespacedName| {
            let name = id.name.rsplit_once('-').map_or("", |(stem, _)| stem);
            (id.namespace.clone(), name.to_owned())
        };
        let stems: BTreeSet<_> = known.map(|entry| stem(&entry.id)).collect();
        let is_known = differing.iter().all(|id| stems.contains(&stem(id)));
        is_known.then(|| objects.cloned().collect())
    }
}

impl Policy {
    fn applies_to(&self, member: &Object) -> bool {
        self.override_rules.iter().any(|it| it.applies_to(member))
    }

    fn deletes_from(&self, member: &Object) -> bool {
        (self.override_rules.iter()).any(|it| it.override_type == "Delete" && it.applies_to(member))
    }
}

impl Rule {
    fn applies_to(&self, member: &Object) -> bool {
        // Unlike in a placement's policy, a term with no labelSelector matches nothing.
        let matches =
            |term: &Term| term.label_selector.is_some() && term.has_labels(&member.labels);
        (self.cluster_selector.iter())
            .map(|selector| &selector.cluster_selector_terms)
            .any(|terms| terms.is_empty() || terms.iter().any(matches))
    }
}
