//! What all ManifestWorkReplicaSets of a hub share, each part read when it is first needed.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use super::api::cluster_manager::WorkSettings;
use super::api::kinds;
use super::api::release;
use super::api::release::Release;
use super::api::replica_set;
use super::api::replica_set::ReplicaSet;
use super::consumers::Consumers;
use super::placement::{Layout, Placement, Scheduler, Selection};
use super::work::Interpreter;
use crate::controller::Context;
use crate::k8s::schema::Version;
use crate::k8s::{Condition, Edit, Ignored, Object, ObjectKey, OnlyConditions, View};
use crate::problem::Problem;

pub struct Inventory<'a> {
    pub cx: Context<'a>,
    pub release: Release,
    pub crds: Version,
    /// A ManifestWorkReplicaSet whose `minSuccessTime` stops the controller for all of them.
    pub stopped_by: Option<&'a Arc<Object>>,
    pub settings: WorkSettings<'a>,
    pub scheduler: Scheduler<'a>,
    pub cel: Interpreter,
    new_holders: OnceCell<HashMap<[String; 4], &'a Object>>,
    placements: RefCell<HashMap<ObjectKey, Rc<Placement>>>,
    selections: RefCell<HashMap<ObjectKey, Rc<Selection>>>,
    sets_by_name: OnceCell<HashMap<&'a str, Vec<&'a Object>>>,
    layouts: RefCell<HashMap<ObjectKey, Option<Rc<Layout>>>>,
    consumers: OnceCell<Consumers>,
}

impl<'a> Inventory<'a> {
    pub fn new(cx: Context<'a>) -> Self {
        let mut on_hub = cx
            .store
            .all(&kinds::REPLICA_SET)
            .filter(|set| cx.store.is_on_hub(set));
        let (release, model) = release::choose(&cx);
        Self {
            cx,
            release,
            crds: release::crds(release, &model),
            stopped_by: on_hub.find(|set| replica_set::has_unreadable_soak(set)),
            settings: WorkSettings::new(cx.store),
            scheduler: Scheduler::new(cx),
            cel: Interpreter::default(),
            new_holders: OnceCell::new(),
            placements: RefCell::default(),
            selections: RefCell::default(),
            sets_by_name: OnceCell::new(),
            layouts: RefCell::default(),
            consumers: OnceCell::new(),
        }
    }

    pub fn works_of(&self, replica_set: &Object) -> &'a [Arc<Object>] {
        self.cx
            .store
            .labelled(&kinds::WORK, kinds::OWNER, &kinds::owner(replica_set))
    }

    /// The ManifestWorkReplicaSets of the same name in other namespaces.
    pub fn namesakes(&self, replica_set: &Object) -> Vec<&'a Object> {
        let by_name = self.sets_by_name.get_or_init(|| {
            let mut by_name: HashMap<_, Vec<&Object>> = HashMap::new();
            for set in self.cx.store.all(&kinds::REPLICA_SET) {
                by_name.entry(set.name.as_str()).or_default().push(set);
            }
            by_name
        });
        let same_name = by_name
            .get(replica_set.name.as_str())
            .into_iter()
            .flatten()
            .copied();
        same_name
            .filter(|other| other.namespace != replica_set.namespace)
            .collect()
    }

    /// A ManifestWorkReplicaSet that an overlay adds, and whose template has the object.
    pub fn new_holder_of(&self, identity: [&str; 4]) -> Option<&'a Object> {
        let holders = self.new_holders.get_or_init(|| {
            let mut holders = HashMap::new();
            for edit in self.cx.store.edits.of_kind(&kinds::REPLICA_SET) {
                let Edit::Added(object) = edit else { continue };
                let Ok(set) = ReplicaSet::new(object, self.crds) else {
                    continue;
                };
                let identities = set
                    .template
                    .manifests()
                    .map(|it| it.identity().map(String::from));
                holders.extend(identities.map(|identity| (identity, &**object)));
            }
            holders
        });
        holders.get(&identity.map(String::from)).copied()
    }

    pub fn consumers(&self) -> &Consumers {
        self.consumers.get_or_init(|| Consumers::new(self))
    }

    /// Whether any ManifestWorkReplicaSet refers to the Placement.
    pub fn has_rollout(&self, placement: &Object) -> bool {
        let mut consumers = self.consumers().of(placement).iter();
        consumers.any(|consumer| *consumer.kind == kinds::REPLICA_SET)
    }

    /// A Placement's decisions, once the hub has caught up. `None` if they are not known.
    pub fn decisions(&self, placement: &ObjectKey) -> Option<Rc<Layout>> {
        if let Some(known) = self.layouts.borrow().get(placement) {
            return known.clone();
        }
        let (store, namespace, name) = (self.cx.store, placement.namespace(), placement.name());
        let mut edits = store.edits.of_name(&kinds::PLACEMENT, namespace, name);
        let layout = match self.selection(namespace, name).ok()? {
            Some(selection) => selection.layout(store),
            None if store.is_listed(&kinds::PLACEMENT) && store.covers(namespace) => {
                Some(Layout::default())
            }
            None => edits.next().map(|_removal| Layout::default()),
        };
        let mut layouts = self.layouts.borrow_mut();
        let entry = layouts.entry(placement.clone());
        entry.or_insert(layout.map(Rc::new)).clone()
    }

    pub fn placement(&self, object: &Arc<Object>) -> Result<Rc<Placement>, Problem> {
        cached(&self.placements, object, || {
            Placement::new(object, self.release)
        })
    }

    /// `None` if there is no such Placement.
    pub fn selection(&self, namespace: &str, name: &str) -> Result<Option<Rc<Selection>>, Problem> {
        let Some(object) = self.cx.store.get(&kinds::PLACEMENT, namespace, name) else {
            return Ok(None);
        };
        cached(&self.selections, object, || {
            Selection::new(&self.scheduler, self.placement(object)?)
        })
        .map(Some)
    }

    /// The cluster's availability condition, if it is loaded and has one.
    pub fn availability(&self, cluster: &str) -> Result<Option<Condition>, Problem> {
        let Some(object) = self.cx.store.get(&kinds::CLUSTER, "", cluster) else {
            return Ok(None);
        };
        let head: View<Ignored, OnlyConditions> = object.decode_head()?;
        Ok(head
            .status
            .conditions
            .get("ManagedClusterConditionAvailable")
            .cloned())
    }
}

/// By the value of their owner label, the works in scope whose ManifestWorkReplicaSet is not there.
pub fn ownerless<'a>(cx: &Context<'a>) -> impl Iterator<Item = (&'a str, &'a [Arc<Object>])> {
    let Context { store, scope, .. } = *cx;
    let is_gone = move |owner: &str| {
        let (namespace, name) = owner.split_once('.').unwrap_or_default();
        scope.name.is_none()
            && (scope.namespaces.as_ref()).is_none_or(|all| all.contains(namespace))
            && store.covers(namespace)
            && store.get(&kinds::REPLICA_SET, namespace, name).is_none()
    };
    let all = store.by_label(&kinds::WORK, kinds::OWNER).into_iter();
    all.filter(move |(owner, _)| is_gone(owner))
}

fn cached<T>(
    cache: &RefCell<HashMap<ObjectKey, Rc<T>>>,
    object: &Object,
    read: impl FnOnce() -> Result<T, Problem>,
) -> Result<Rc<T>, Problem> {
    if let Some(known) = cache.borrow().get(&object.key()) {
        return Ok(known.clone());
    }
    let value = Rc::new(read()?);
    cache.borrow_mut().insert(object.key(), value.clone());
    Ok(value)
}
