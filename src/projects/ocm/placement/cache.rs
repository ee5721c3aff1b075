//! The Placements of one store, each evaluated when it is first needed.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;
use jiff::Timestamp;

use super::clusters::ManagedClusters;
use super::layout::Layout;
use super::rule::Rule;
use super::score::DecisionCounts;
use super::selection::Selection;
use super::spec::Placement;
use crate::controller::Context;
use crate::k8s::{Object, ObjectKey, Store};
use crate::problem::Problem;
use crate::projects::ocm::api::kinds;
use crate::projects::ocm::api::release::Release;

type Cache<T> = RefCell<HashMap<ObjectKey, T>>;

pub struct Placements<'a> {
    pub cx: Context<'a>,
    pub store: &'a Store,
    release: Release,
    selections: Cache<Rc<Selection>>,
    layouts: Cache<Option<Rc<Layout>>>,
    rules: Cache<Option<Rc<BTreeSet<String>>>>,
    // What the evaluations of all Placements share.
    pub(super) clusters: OnceCell<Result<ManagedClusters, Problem>>,
    pub(super) decision_counts: OnceCell<Result<DecisionCounts, Problem>>,
    pub(super) clusters_edited: OnceCell<Option<Timestamp>>,
}

impl<'a> Placements<'a> {
    pub fn new(cx: Context<'a>, release: Release) -> Self {
        Self {
            cx,
            store: cx.store,
            release,
            selections: Cache::default(),
            layouts: Cache::default(),
            rules: Cache::default(),
            clusters: OnceCell::new(),
            decision_counts: OnceCell::new(),
            clusters_edited: OnceCell::new(),
        }
    }

    /// Those of another store, under the same release.
    pub fn over<'o>(&self, cx: Context<'o>) -> Placements<'o> {
        Placements::new(cx, self.release)
    }

    pub fn read(&self, object: &Arc<Object>) -> Result<Placement, Problem> {
        Placement::new(object, self.release)
    }

    /// Returns `None` if there is no such Placement.
    pub fn selection(&self, namespace: &str, name: &str) -> Result<Option<Rc<Selection>>, Problem> {
        let Some(object) = self.store.get(&kinds::PLACEMENT, namespace, name) else {
            return Ok(None);
        };
        let select = || Selection::new(self, self.read(object)?).map(Rc::new);
        cached(&self.selections, &object.key(), select).map(Some)
    }

    /// A Placement's decisions once the hub has caught up, or `None` if they are not known.
    pub fn layout(&self, placement: &ObjectKey) -> Option<Rc<Layout>> {
        let (store, namespace, name) = (self.store, placement.namespace(), placement.name());
        let lay_out = || {
            let mut edits = store.edits.of_name(&kinds::PLACEMENT, namespace, name);
            let layout = match self.selection(namespace, name)? {
                Some(selection) => selection.layout(store),
                None if store.is_listed(&kinds::PLACEMENT) && store.covers(namespace) => {
                    Some(Layout::default())
                }
                None => edits.next().map(|_removal| Layout::default()),
            };
            Ok(layout.map(Rc::new))
        };
        cached(&self.layouts, placement, lay_out).ok()?
    }

    /// The clusters of a PlacementRule, or `None` if they are not known.
    pub fn rule(&self, key: &ObjectKey) -> Option<Rc<BTreeSet<String>>> {
        let (store, kind) = (self.store, &kinds::PLACEMENT_RULE);
        let select = || match store.get(kind, key.namespace(), key.name()) {
            Some(rule) if rule.stored && store.predates_deliveries => None,
            Some(rule) => rule.decode_spec::<Rule>().ok()?.select(store),
            None => (store.is_listed(kind) && store.covers(key.namespace())).then(BTreeSet::new),
        };
        cached(&self.rules, key, || Ok(select().map(Rc::new))).ok()?
    }
}

fn cached<T: Clone>(
    cache: &Cache<T>,
    key: &ObjectKey,
    read: impl FnOnce() -> Result<T, Problem>,
) -> Result<T, Problem> {
    if let Some(known) = cache.borrow().get(key) {
        return Ok(known.clone());
    }
    let value = read()?;
    cache.borrow_mut().insert(key.clone(), value.clone());
    Ok(value)
}
