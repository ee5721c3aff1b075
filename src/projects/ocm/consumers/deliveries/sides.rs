//! What the models of all deliveries ask of a merge: what changed, and where a route leads.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::rc::Rc;
use std::sync::Arc;

use serde_json::Value;

use crate::controller::delivery::{Effect, MergeFiles, Place};
use crate::controller::fields::{self, without};
use crate::engine::Revision;
use crate::k8s::{Coverage, Identity, Kind, Object, ObjectKey, Store};
use crate::projects::ocm::api::kinds::{CLUSTER, PLACEMENT};
use crate::projects::ocm::api::summary::pruned;
use crate::projects::ocm::consumers::changes;
use crate::projects::ocm::consumers::index::Consumers;
use crate::projects::ocm::consumers::kinds::PLACEMENT_RULE;
use crate::projects::ocm::consumers::route::Route;
use crate::projects::ocm::placement::{Placements, Rule};
use crate::report::{Change, ChangeKind, Delivery, FieldChange};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Before,
    After,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Before, Self::After];
}

/// One object on both sides of the merge.
pub struct Pair<'s> {
    pub kind: &'static Kind,
    pub key: ObjectKey,
    pub objects: [Option<&'s Arc<Object>>; 2],
    pub routes: [&'s [Route]; 2],
}

impl<'s> Pair<'s> {
    /// The newest version. There is none where the object is only named.
    pub fn object(&self) -> Option<&'s Arc<Object>> {
        self.objects[1].or(self.objects[0])
    }

    pub fn identity(&self) -> [&str; 3] {
        [self.kind.name, self.key.namespace(), self.key.name()]
    }

    /// Null on a side that lacks the object.
    pub fn specs(&self) -> [Value; 2] {
        (self.objects).map(|it| it.and_then(|it| it.decode_spec().ok()).unwrap_or_default())
    }

    pub fn differs(&self) -> bool {
        let [old, new] = self.objects.map(|it| it.map(|it| (&it.spec, &it.labels)));
        old != new
    }
}

/// The clusters that can be affected. Looking only at those keeps a small merge quick.
pub enum Extent {
    All,
    Only(BTreeSet<String>),
}

type Clusters = Option<Rc<BTreeSet<String>>>;

pub struct Sides<'s, 'a> {
    pub hubs: [&'s Consumers<'a>; 2],
    pub files: &'s MergeFiles<'s>,
    exposed: HashSet<ObjectKey>,
    has_cluster_edits: bool,
    /// By source, and by whether that is a PlacementRule.
    moved: RefCell<HashMap<(ObjectKey, bool), Clusters>>,
    /// Of the base, the earlier files and the new ones.
    wholes: OnceCell<[HashMap<Identity<'s>, &'s Object>; 3]>,
}

impl<'s, 'a: 's> Sides<'s, 'a> {
    pub fn new(hubs: [&'s Consumers<'a>; 2], files: &'s MergeFiles<'s>) -> Self {
        let [before, after] = hubs.map(|it| &*it.placements);
        let edits = after.store.edits.since(&before.store.edits);
        let edited = edits.of_kind(&PLACEMENT).map(|it| it.object());
        let exposed = changes::exposed(after, &edits).into_iter().chain(edited);
        Self {
            hubs,
            files,
            exposed: exposed.map(|it| it.key()).collect(),
            has_cluster_edits: edits.of_kind(&CLUSTER).next().is_some(),
            moved: RefCell::default(),
            wholes: OnceCell::new(),
        }
    }

    pub fn placements(&self, side: Side) -> &'s Placements<'a> {
        &self.hubs[side as usize].placements
    }

    pub fn store(&self, side: Side) -> &'a Store {
        self.placements(side).store
    }

    pub fn has_cluster_edits(&self) -> bool {
        self.has_cluster_edits
    }

    pub fn pair(&self, kind: &'static Kind, key: ObjectKey) -> Pair<'s> {
        Pair {
            objects: Side::BOTH.map(|it| self.store(it).get(kind, key.namespace(), key.name())),
            routes: self.hubs.map(|it| it.routes_of(kind, &key)),
            kind,
            key,
        }
    }

    /// Each object of the kind on either side, and each that a binding names.
    pub fn pairs(&self, kind: &'static Kind) -> Vec<Pair<'s>> {
        let stored = Side::BOTH
            .into_iter()
            .flat_map(|it| self.store(it).all(kind));
        let named = self.hubs.iter().flat_map(|it| it.keys_of(kind));
        let keys = BTreeSet::from_iter(stored.map(|it| it.key()).chain(named.cloned()));
        keys.into_iter().map(|key| self.pair(kind, key)).collect()
    }

    fn edited_metadata(&self, pair: &Pair<'_>) -> &[String] {
        let edited = &self.files.edited_metadata;
        let paths = (!edited.is_empty()).then(|| edited.get(&(pair.kind.key(), pair.key.clone())));
        paths.flatten().map_or(&[], Vec::as_slice)
    }

    pub fn edited_inputs(&self, pair: &Pair<'_>) -> &[Change] {
        let edited = &self.files.edited_inputs;
        let object = pair.object().filter(|_| !edited.is_empty());
        let changes = object.and_then(|it| edited.get(&it.identity().map(String::from)));
        changes.map_or(&[], Vec::as_slice)
    }

    pub fn is_edited(&self, pair: &Pair<'_>) -> bool {
        pair.differs()
            || !self.edited_metadata(pair).is_empty()
            || !self.edited_inputs(pair).is_empty()
    }

    /// Returns `None` if neither the object nor its clusters change.
    pub fn extent(&self, pair: &Pair<'_>) -> Option<Extent> {
        if self.is_edited(pair) || pair.routes[0] != pair.routes[1] {
            return Some(Extent::All);
        }
        let mut clusters = BTreeSet::new();
        for route in pair.routes[1] {
            match self.moved(route) {
                Some(moved) => clusters.extend(moved.iter().cloned()),
                None => return Some(Extent::All),
            }
        }
        (!clusters.is_empty()).then_some(Extent::Only(clusters))
    }

    /// Those that join or leave the route's source or change their decision, if that is known.
    pub fn moved(&self, route: &Route) -> Clusters {
        let find = || {
            let whole = route.unfiltered();
            let is_exposed = match route.is_of_rule {
                true => {
                    self.has_cluster_edits
                        || self.pair(&PLACEMENT_RULE, whole.source.clone()).differs()
                }
                false => self.exposed.contains(&route.source),
            };
            if !is_exposed {
                return Some(Rc::default());
            }
            let [old, new] = Side::BOTH.map(|side| self.clusters(side, &whole, &Extent::All));
            let Some((old, new)) = old.zip(new) else {
                // A Placement that cannot be evaluated is a gap of its own.
                return (!route.is_of_rule).then(Rc::default);
            };
            let [old, new] = [old, new].map(BTreeSet::from_iter);
            let mut moved = &old ^ &new;
            let layouts = Side::BOTH.map(|it| self.placements(it).layout(route.placement()?));
            if let [Some(old), Some(new)] = layouts {
                let decision = |it: &str| [&old, &new].map(|side| side.decision_of(it));
                moved.extend(
                    new.clusters()
                        .filter(|it| decision(it)[0] != decision(it)[1])
                        .cloned(),
                );
            }
            Some(Rc::new(moved))
        };
        let key = (route.source.clone(), route.is_of_rule);
        let known = self.moved.borrow().get(&key).cloned();
        known.unwrap_or_else(|| self.moved.borrow_mut().entry(key).or_insert(find()).clone())
    }

    fn source(&self, side: Side, route: &Route) -> Option<&'a Arc<Object>> {
        (self.store(side)).get(
            route.source_kind(),
            route.source.namespace(),
            route.source.name(),
        )
    }

    /// Returns `None` if the input does not tell.
    fn clusters(&self, side: Side, route: &Route, extent: &Extent) -> Option<Vec<String>> {
        let sources = Side::BOTH.map(|it| self.source(it, route));
        let placements = self.placements(side);
        if sources[side as usize].is_none() && sources.iter().any(Option::is_some) {
            return Some(Vec::new());
        } else if !self.files.has_hub {
            return None;
        }
        let wanted =
            |all: &mut dyn Iterator<Item = &String>, has: &dyn Fn(&str) -> bool| match extent {
                Extent::All => all.filter(|it| has(it)).cloned().collect(),
                Extent::Only(some) => some.iter().filter(|it| has(it)).cloned().collect(),
            };
        if !route.is_of_rule {
            let layout = placements.layout(&route.source)?;
            return Some(wanted(&mut layout.clusters(), &|it| {
                route.takes(&layout, it)
            }));
        }
        // A file's rule takes over the picks of the hub's.
        let with_picks = || {
            let [old, new] = sources.map(|it| it?.decode_spec::<Rule>().ok());
            let mut rule =
                new.filter(|_| side == Side::After && !placements.store.predates_deliveries)?;
            rule.decided = old?.decided;
            rule.select(placements.store).map(Rc::new)
        };
        let selected = placements.rule(&route.source).or_else(with_picks)?;
        Some(wanted(&mut selected.iter(), &|it| {
            selected.contains(it) && !route.excludes(it)
        }))
    }

    /// Where one side is not known, neither counts as known, so that no cluster seems to leave.
    pub fn places(&self, side: Side, route: &Route, extent: &Extent) -> Vec<Place> {
        let none = Extent::Only(BTreeSet::new());
        let is_known = Side::BOTH.map(|it| self.clusters(it, route, &none).is_some());
        let source = self.source(side, route);
        if is_known[side as usize] && (is_known == [true; 2] || source.is_none()) {
            let clusters = self.clusters(side, route, extent).unwrap_or_default();
            return clusters.into_iter().map(Place::Cluster).collect();
        }
        let mut spec = String::new();
        if let Some(rule) = source.filter(|_| route.is_of_rule) {
            spec = without(&rule.decode_spec().unwrap_or_default(), &["decided"]).to_string();
        }
        let has_other_picks = route.is_of_rule && side == Side::After && is_known[0] != is_known[1];
        let revision = Revision::of(&(spec, has_other_picks, route.filter_words()));
        let place = Place::Among(format!("the clusters of {}", route.title()), revision);
        Vec::from_iter(matches!(extent, Extent::All).then_some(place))
    }

    /// Whether the hub can have objects of the kind that matter and were not read.
    pub fn may_have_more(&self, kind: &Kind, has_none: bool) -> bool {
        let store = self.store(Side::Before);
        matches!(store.coverage(kind), Some(Coverage::Unreadable(_)))
            || (has_none && !(self.files.has_hub && store.is_loaded(kind)))
    }

    /// The whole objects, or null where only a summary is kept.
    pub fn bodies(&self, pair: &Pair<'_>) -> [Value; 2] {
        let files = self.files;
        let [base, previous, incoming] = self.wholes.get_or_init(|| {
            [self.store(Side::Before), files.previous, files.incoming].map(|store| {
                store
                    .unmodelled
                    .iter()
                    .map(|it| (it.identity(), &**it))
                    .collect()
            })
        });
        let identity = [
            pair.kind.group,
            pair.kind.name,
            pair.key.namespace(),
            pair.key.name(),
        ];
        let is_as_on_hub = |_: &&&Object| {
            let written = pair.objects[0].and_then(|it| files.previous.version_of(it));
            written.map(|it| &it.spec) == pair.objects[0].map(|it| &it.spec)
        };
        let find = |all: &HashMap<Identity<'_>, &'s Object>| all.get(&identity).copied();
        let old = find(base).or(find(previous).as_ref().filter(is_as_on_hub).copied());
        [old, find(incoming)].map(|it| it.map(Object::content).unwrap_or_default())
    }

    /// How the spec of an object that stays is edited, field by field where both bodies are there.
    pub fn edit_of(&self, pair: &Pair<'_>, left_out: &[&str]) -> Option<Change> {
        let [old, new] = pair
            .specs()
            .map(|it| (!it.is_null()).then(|| without(&it, left_out)));
        old.zip(new).filter(|(old, new)| old != new)?;
        let bodies = self.bodies(pair);
        let [old, new] = match bodies.iter().any(Value::is_null) {
            true => pair
                .specs()
                .map(|it| without(&it, &["digest", "reads", "generators"])),
            false => bodies.map(|it| pruned(it["spec"].clone())),
        }
        .map(|spec| Value::from_iter([("spec", spec)]));
        let mut fields = fields::compare(&old, &new, self.files.show_secrets);
        fields.retain(|it| !it.path.ends_with(".digest"));
        Some(Change::new(
            pair.object()?.title(),
            ChangeKind::Changed,
            fields,
        ))
    }

    /// The hub copies the claimed annotations to each cluster.
    pub fn add_metadata(&self, pair: &Pair<'_>, effect: &mut Effect) {
        let paths = self.edited_metadata(pair);
        if paths.is_empty() {
            return;
        }
        let annotations = self.bodies(pair).map(|body| {
            let keys = paths
                .iter()
                .filter_map(|it| it.strip_prefix("metadata.annotations."));
            let values = keys
                .filter_map(|key| Some((key, body["metadata"]["annotations"].get(key)?.clone())));
            Value::from_iter(BTreeMap::from_iter(values))
        });
        let fields: Vec<FieldChange> =
            fields::compare(&annotations[0], &annotations[1], self.files.show_secrets);
        effect.is_update = true;
        (effect.changes).push(Change::new("its annotations", ChangeKind::Changed, fields));
    }

    /// Adds what depends on the merge as a whole.
    pub fn finish(&self, pair: &Pair<'_>, extent: &Extent, mut delivery: Delivery) -> Delivery {
        if let Extent::Only(_) = extent {
            let moves_by_rule =
                |it: &Route| it.is_of_rule && self.moved(it).is_some_and(|it| !it.is_empty());
            delivery.follows_placement = !pair.routes[1].iter().any(moves_by_rule);
            let sizes = pair.routes[1]
                .iter()
                .flat_map(|route| Side::BOTH.map(|side| route.size(self.placements(side))));
            delivery.size = sizes.fold(delivery.size, usize::max);
        }
        let versions = [self.files.previous, self.files.incoming]
            .map(|files| Some(&files.version_of(pair.object()?)?.spec));
        if pair.differs() && versions[0].is_some() && versions[0] == versions[1] {
            delivery.notes.push("The merge does not edit it, but its manifest differs from the base, and the next apply makes that change.".into());
        }
        delivery
    }
}
