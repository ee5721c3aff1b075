//! Who ships which object to which cluster once the merge has landed: the rollouts, the add-ons
//! and the ManifestWorks that people wrote. Only what is loaded is known.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::rc::Rc;
use std::sync::Arc;

use serde_json::Value;

use super::api::kinds::{ADD_ON_NAME, PLACEMENT_REF, REPLICA_SET, WORK};
use super::api::manifest::{Container, Manifest, ObjectId};
use super::api::replica_set::placement_names;
use super::api::template::Template;
use super::api::{outline, owner};
use super::placement::Placements;
use super::work::{Company, clashes};
use crate::k8s::{Ignored, Meta, Object, OnlyConditions, Store, View};

/// The indexes of some shippers, by cluster.
type ByCluster = Rc<HashMap<String, Vec<usize>>>;

pub struct Shipments<'a> {
    store: &'a Store,
    placements: Rc<Placements<'a>>,
    /// Whether the merge edits nothing but templates and works, so that no Placement moves.
    is_still: bool,
    shippers: Vec<Shipper<'a>>,
    /// Each shipper of the object, with the index of its manifest.
    by_object: HashMap<ObjectId, Vec<(usize, usize)>>,
    by_container: HashMap<Container, BTreeSet<usize>>,
    keepers: RefCell<HashMap<ObjectId, ByCluster>>,
    lodgers: RefCell<HashMap<Container, ByCluster>>,
}

/// A rollout, or the works of one add-on or one name that have the same spec.
struct Shipper<'a> {
    title: Rc<str>,
    set: Option<&'a Object>,
    /// The rollout, or one of the works.
    source: &'a Object,
    template: OnceCell<Template>,
    works: Vec<&'a Object>,
    clusters: OnceCell<HashSet<String>>,
    lasting: OnceCell<Vec<Lasting<'a>>>,
}

/// A spec that the agents of these clusters have applied, in works that the merge does not delete.
struct Lasting<'a> {
    spec: Template,
    clusters: Vec<&'a str>,
}

/// What may keep, or be lost with, the objects of one spec.
pub struct Neighbours {
    me: String,
    objects: Vec<(ObjectId, Option<ByCluster>, Option<Container>)>,
}

/// An object that another rollout writes with other content.
pub struct Clash {
    pub index: usize,
    pub title: String,
    pub rival: Rc<str>,
    pub clusters: BTreeSet<String>,
}

pub fn template_of(set: &Object) -> Template {
    let mut spec: Value = set.decode_spec().unwrap_or_default();
    let template = spec.get_mut("manifestWorkTemplate").map(Value::take);
    Template::whole(template.unwrap_or_default())
}

pub fn spec_of(work: &Object) -> Template {
    Template::whole(work.decode_spec().unwrap_or_default())
}

fn shipped(object: &Object) -> Template {
    match *object.kind == WORK {
        true => spec_of(object),
        false => template_of(object),
    }
}

fn is_live(object: &Object) -> bool {
    object.meta().is_ok_and(|it: Meta| !it.is_deleting())
}

fn is_applied(work: &Object) -> bool {
    (work.decode_head::<View<Ignored, OnlyConditions>>()).is_ok_and(|head| {
        let (meta, applied) = (&head.metadata, head.status.conditions.get("Applied"));
        !meta.is_deleting()
            && applied.is_some_and(|it| it.is_true() && it.observed_generation == meta.generation)
    })
}

fn manifest(template: &Template, index: usize) -> Manifest<'_> {
    Manifest(&template.0["workload"]["manifests"][index])
}

/// The rollouts or works among `all` that ship one of the objects of `own`, or something in their Namespaces and CRDs.
pub fn related<'s, 'o>(
    all: impl Iterator<Item = &'s Arc<Object>>,
    own: impl IntoIterator<Item = &'o Arc<Object>>,
) -> Vec<&'s Arc<Object>> {
    let (mut objects, mut containers) = (HashSet::new(), HashSet::new());
    for template in own.into_iter().map(|it| template_of(it)) {
        objects.extend(template.manifests().map(Manifest::id));
        containers.extend(template.manifests().filter_map(Manifest::as_container));
    }
    let is_shared = |it: Manifest<'_>| {
        objects.contains(&it.id()) || it.containers().any(|it| containers.contains(&it))
    };
    all.filter(|it| shipped(it).manifests().any(is_shared))
        .collect()
}

impl<'a> Shipper<'a> {
    fn new(
        title: String,
        set: Option<&'a Object>,
        source: &'a Object,
        works: Vec<&'a Object>,
    ) -> Self {
        Self {
            title: title.into(),
            set,
            source,
            template: OnceCell::new(),
            works,
            clusters: OnceCell::new(),
            lasting: OnceCell::new(),
        }
    }

    fn template(&self) -> &Template {
        self.template.get_or_init(|| shipped(self.source))
    }
}

fn shippers(store: &Store) -> Vec<Shipper<'_>> {
    let mut all = Vec::new();
    let mut owned = owner::works(store);
    for set in store.all(&REPLICA_SET).filter(|it| is_live(it)) {
        let works = owned.remove(&*owner::key(set)).unwrap_or_default();
        let works = works.into_iter().map(AsRef::as_ref).collect();
        all.push(Shipper::new(set.title(), Some(set), set, works));
    }
    let mut alike = BTreeMap::<_, Vec<&Object>>::new();
    for work in store
        .all(&WORK)
        .filter(|it| owner::of_work(it).is_none() && is_live(it))
    {
        let title = match work.label(ADD_ON_NAME) {
            Some(name) => format!("ClusterManagementAddOn {name}"),
            None => format!("ManifestWork {}", work.name),
        };
        alike.entry((title, &work.spec)).or_default().push(work);
    }
    let of_works = |((title, _), works): (_, Vec<_>)| Shipper::new(title, None, works[0], works);
    all.extend(alike.into_iter().map(of_works));
    all
}

impl<'a> Shipments<'a> {
    pub fn new(placements: Rc<Placements<'a>>) -> Self {
        let store = placements.store;
        let shippers = shippers(store);
        let mut by_object = HashMap::<_, Vec<_>>::new();
        let mut by_container = HashMap::<_, BTreeSet<_>>::new();
        for (id, shipper) in shippers.iter().enumerate() {
            let whole = || Vec::from_iter(shipper.template().manifests().map(|it| it.0.clone()));
            let manifests = outline::manifests(shipper.source).unwrap_or_else(whole);
            for (index, manifest) in manifests.iter().map(Manifest).enumerate() {
                by_object
                    .entry(manifest.id())
                    .or_default()
                    .push((id, index));
                for container in manifest.containers() {
                    by_container.entry(container).or_default().insert(id);
                }
            }
        }
        Self {
            is_still: (store.edits.iter())
                .all(|it| [&REPLICA_SET, &WORK].contains(&it.object().kind)),
            store,
            placements,
            shippers,
            by_object,
            by_container,
            keepers: RefCell::default(),
            lodgers: RefCell::default(),
        }
    }

    /// The clusters that the Placement selects, if it is loaded.
    fn selected(&self, set: &Object, placement: &str) -> Option<HashSet<String>> {
        let selection = self
            .placements
            .selection(&set.namespace, placement)
            .ok()??;
        let groups = selection.decisions.groups.iter();
        Some(groups.flat_map(|it| it.clusters.clone()).collect())
    }

    /// Where no Placement is loaded, the works show where it goes.
    fn clusters<'s>(&self, shipper: &'s Shipper<'a>) -> &'s HashSet<String> {
        shipper.clusters.get_or_init(|| {
            let selected = shipper.set.and_then(|set| {
                let each = placement_names(set)
                    .into_iter()
                    .map(|it| self.selected(set, &it));
                each.collect::<Option<Vec<_>>>()
            });
            match selected {
                Some(all) => all.into_iter().flatten().collect(),
                None => (shipper.works.iter().map(|it| it.namespace.clone())).collect(),
            }
        })
    }

    fn lasting<'s>(&self, shipper: &'s Shipper<'a>) -> &'s [Lasting<'a>] {
        shipper.lasting.get_or_init(|| {
            let refs = shipper.set.into_iter().flat_map(|set| {
                let names = placement_names(set).into_iter();
                names.map(move |it| (it.to_string(), self.selected(set, &it)))
            });
            let refs = HashMap::<_, _>::from_iter(refs);
            let stays = |work: &Object| match shipper.set {
                None => self.is_still || work.label(ADD_ON_NAME).is_none(),
                Some(set) => match work.label(PLACEMENT_REF).and_then(|it| refs.get(it)) {
                    Some(Some(selected)) => selected.contains(&work.namespace),
                    Some(None) => self.is_still && !self.store.covers(&set.namespace),
                    None => false,
                },
            };
            let mut by_spec = HashMap::new();
            for work in shipper.works.iter().map(|it| self.store.as_on_hub(it)) {
                if stays(work) && is_applied(work) {
                    let address = work.spec.as_ref().map(|it| it.as_ptr());
                    let lasting = by_spec.entry(address).or_insert_with(|| Lasting {
                        spec: spec_of(work),
                        clusters: Vec::new(),
                    });
                    lasting.clusters.push(work.namespace.as_str());
                }
            }
            by_spec.into_values().collect()
        })
    }

    /// Each with the index of its manifest.
    fn shippers_of(&self, object: &ObjectId) -> impl Iterator<Item = (usize, &Shipper<'a>, usize)> {
        let all = self.by_object.get(object).into_iter().flatten();
        all.map(|&(id, index)| (id, &self.shippers[id], index))
    }

    /// Those whose work owns the object now, and whose template goes on owning it.
    fn keepers(&self, object: &ObjectId) -> ByCluster {
        let find = || {
            let mut found = HashMap::<String, Vec<_>>::new();
            for (id, shipper, index) in self.shippers_of(object) {
                let manifest = manifest(shipper.template(), index);
                let owns = |it: &&Lasting<'_>| {
                    shipper.template().owns(manifest)
                        && it.spec.owns(manifest)
                        && it
                            .spec
                            .manifests()
                            .any(|it| it.identity() == manifest.identity())
                };
                let owning = self.lasting(shipper).iter().filter(owns);
                for cluster in owning.flat_map(|it| &it.clusters) {
                    found.entry((*cluster).into()).or_default().push(id);
                }
            }
            Rc::new(found)
        };
        let mut known = self.keepers.borrow_mut();
        known.entry(object.clone()).or_insert_with(find).clone()
    }

    fn lodgers(&self, container: &Container) -> ByCluster {
        let find = || {
            let mut found = HashMap::<String, Vec<_>>::new();
            for &id in self.by_container.get(container).into_iter().flatten() {
                for cluster in self.clusters(&self.shippers[id]) {
                    found.entry(cluster.clone()).or_default().push(id);
                }
            }
            Rc::new(found)
        };
        let mut known = self.lodgers.borrow_mut();
        known.entry(container.clone()).or_insert_with(find).clone()
    }

    /// `rollout` has works with this spec.
    pub fn neighbours(&self, rollout: &Object, spec: &Template) -> Neighbours {
        let me = rollout.title();
        let objects = spec.manifests().filter_map(|manifest| {
            let (id, container) = (manifest.id(), manifest.as_container());
            let is_shared = self.shippers_of(&id).any(|(_, it, _)| *it.title != *me);
            let keepers = is_shared.then(|| self.keepers(&id));
            (is_shared || container.is_some()).then_some((id, keepers, container))
        });
        Neighbours {
            objects: objects.collect(),
            me,
        }
    }

    pub fn company(&self, neighbours: &Neighbours, cluster: &str) -> Company {
        let others = |all: &ByCluster, most: usize| {
            let here = all.get(cluster).into_iter().flatten();
            let titles = here.map(|id| &self.shippers[*id].title);
            BTreeSet::from_iter(
                titles
                    .filter(|it| ***it != *neighbours.me)
                    .take(most)
                    .cloned(),
            )
        };
        let mut company = Company::default();
        for (id, keepers, container) in &neighbours.objects {
            if let Some(keeper) = keepers.as_ref().and_then(|it| others(it, 1).pop_first()) {
                company.keepers.insert(id.clone(), keeper);
            } else if let Some(container) = container {
                let lodgers = others(&self.lodgers(container), usize::MAX);
                company.lodgers.insert(id.clone(), lodgers);
            }
        }
        company
    }

    /// `rollout` gives the template to the clusters.
    pub fn clashes(&self, rollout: &Object, template: &Template, clusters: &[&str]) -> Vec<Clash> {
        let (me, own) = (
            rollout.title(),
            HashSet::<_>::from_iter(clusters.iter().copied()),
        );
        let mut found = BTreeMap::new();
        for (index, manifest) in template.manifests().enumerate() {
            for (_, rival, at) in self.shippers_of(&manifest.id()) {
                let theirs = || (rival.template(), self::manifest(rival.template(), at));
                if *rival.title == *me || !clashes([(template, manifest), theirs()]) {
                    continue;
                }
                for cluster in self
                    .clusters(rival)
                    .iter()
                    .filter(|it| own.contains(it.as_str()))
                {
                    let clash = found.entry((index, &rival.title)).or_insert_with(|| Clash {
                        index,
                        title: manifest.title(),
                        rival: rival.title.clone(),
                        clusters: BTreeSet::new(),
                    });
                    clash.clusters.insert(cluster.clone());
                }
            }
        }
        found.into_values().collect()
    }
}
