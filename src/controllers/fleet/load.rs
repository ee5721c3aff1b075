//! Builds a placement's engine from loaded objects.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use serde_json::Value;

use super::binding::StoredBinding;
use super::by_placement::ByPlacement;
use super::engine::{
    Binding, BindingId, BindingState, Bindings, Eviction, EvictionId, PlacementEngine, Resources,
};
use super::eviction::{self, Stage, StoredEviction};
use super::kinds::{
    self, BUDGET, CLUSTER_OVERRIDE, CLUSTER_PLACEMENT, MEMBER, OVERRIDE, PLACEMENT,
};
use super::overrides::{self, OverrideSnapshots};
use super::placement::Placement;
use super::rollout::{Gap, LoadedPlacement, UnpredictableEdit};
use super::wording;
use crate::controllers::{Context, Inputs, Loader};
use crate::engine::{Revision, TargetId};
use crate::k8s::{Edit, Kind, Object};
use crate::problem::Problem;
use crate::report::Finding;

const RESOURCE_HASH: &str = "kubernetes-fleet.io/resource-hash";

pub struct FleetLoader<'a> {
    cx: Context<'a>,
    evictions: ByPlacement<StoredEviction<'a>>,
    /// The overrides that an overlay edits. No other is read.
    edited_overrides: ByPlacement<&'a Arc<Object>>,
    override_snapshots: OnceCell<Result<OverrideSnapshots<'a>, Problem>>,
}

impl<'a> Loader<'a> for FleetLoader<'a> {
    type Rollout = LoadedPlacement<'a>;

    fn rollouts(&self) -> Vec<&'a Arc<Object>> {
        self.cx
            .in_scope(&CLUSTER_PLACEMENT)
            .chain(self.cx.in_scope(&PLACEMENT))
            .collect()
    }

    fn load(&self, object: &'a Arc<Object>) -> Result<LoadedPlacement<'a>, Problem> {
        let placement = Placement::new(object)?;
        let (binding_kind, _) = kinds::children(object.kind);
        let stored = self
            .children(binding_kind, object)
            .iter()
            .map(|binding| StoredBinding::new(binding));
        let stored = stored.collect::<Result<Vec<_>, _>>()?;
        let evictions: Vec<_> = self
            .evictions_of(object)
            .filter(|eviction| eviction.stage != Stage::Finished)
            .cloned()
            .collect();
        let names = stored
            .iter()
            .map(|binding| &binding.cluster)
            .chain(evictions.iter().map(|eviction| &eviction.cluster));
        let clusters: Vec<String> = names
            .collect::<BTreeSet<_>>()
            .into_iter()
            .cloned()
            .collect();
        let id_of = |name: &String| TargetId(clusters.partition_point(|other| other < name));
        let slim = |(id, binding): (BindingId, &StoredBinding)| {
            binding.slim(id, id_of(&binding.cluster), &placement)
        };
        let mut bindings: Vec<Binding> = BindingId::each(&stored).map(slim).collect();

        let mut gaps = Vec::from_iter(
            (!self.cx.store.is_loaded(binding_kind)).then_some(Gap::Bindings(binding_kind)),
        );
        if gaps.is_empty() && !self.cx.store.is_listed(binding_kind) {
            let bound: BTreeSet<_> = stored.iter().map(|binding| &binding.cluster).collect();
            let unbound = placement
                .status
                .clusters()
                .filter(|name| !bound.contains(name));
            let unbound: Vec<String> = unbound.cloned().collect();
            gaps.extend((!unbound.is_empty()).then_some(Gap::BindingsOf(unbound)));
        }
        let edits = self.unpredictable_edits(object, !stored.is_empty())?;
        gaps.extend((!edits.is_empty()).then_some(Gap::Edits(edits)));
        let snapshot = self.newest_snapshot(object);
        let resources = match snapshot {
            Some(snapshot) => self.compare_with(snapshot, object, &stored, &mut bindings)?,
            None => Resources::NoSnapshot,
        };
        let resources = self.unless_left_out(resources, &placement, &mut gaps);

        let setup = Rc::new(placement.setup(resources, !gaps.is_empty()));
        let pending = |(id, eviction): (EvictionId, &StoredEviction<'_>)| Eviction {
            id,
            cluster: id_of(&eviction.cluster),
            is_refused: eviction.stage != Stage::Pending,
        };
        let budget = self
            .cx
            .store
            .get(&BUDGET, "", &object.name)
            .filter(|_| !evictions.is_empty());
        let engine = PlacementEngine::new(
            Bindings {
                setup,
                all: bindings,
                now: self.cx.now,
            },
            EvictionId::each(&evictions).map(pending).collect(),
            budget.map(|budget| budget.decode_spec()).transpose()?,
        );
        Ok(LoadedPlacement {
            cx: self.cx,
            placement,
            engine,
            clusters,
            bindings: stored,
            evictions,
            snapshot,
            gaps,
        })
    }

    fn inputs(&self, placement: &'a Object) -> Inputs<'a> {
        let store = self.cx.store;
        let children = kinds::ALL
            .iter()
            .flat_map(|kind| store.labelled(kind, kinds::PARENT, &placement.name));
        let objects = children
            .chain(self.evictions_of(placement).map(|eviction| eviction.object))
            .chain(
                store
                    .get(&BUDGET, "", &placement.name)
                    .filter(|_| !placement.kind.namespaced),
            )
            .chain(self.edited_overrides.of(&placement.name).copied());
        Inputs {
            objects: objects.collect(),
            kinds: vec![&MEMBER],
            pools: Vec::new(),
        }
    }

    /// Pending evictions whose placement does not exist.
    fn findings(&self) -> Vec<Finding> {
        let store = self.cx.store;
        let is_orphan = |eviction: &&StoredEviction<'_>| {
            eviction.stage == Stage::Pending
                && store.is_loaded(&CLUSTER_PLACEMENT)
                && store
                    .get(&CLUSTER_PLACEMENT, "", &eviction.placement)
                    .is_none()
        };
        self.evictions
            .all()
            .iter()
            .filter(is_orphan)
            .map(wording::orphan)
            .collect()
    }
}

impl<'a> FleetLoader<'a> {
    pub fn new(cx: Context<'a>) -> Result<Self, Problem> {
        let edits = cx.store.edits.of_any([], &[&CLUSTER_OVERRIDE, &OVERRIDE]);
        let named_placement = |object: &&Arc<Object>| {
            Some(
                object.decode_spec::<Value>().ok()?["placement"]["name"]
                    .as_str()?
                    .to_owned(),
            )
        };
        Ok(Self {
            cx,
            evictions: ByPlacement::new(eviction::read(cx.store)?, |eviction| {
                Some(eviction.placement.clone())
            }),
            edited_overrides: ByPlacement::new(
                edits.into_iter().map(Edit::object).collect(),
                named_placement,
            ),
            override_snapshots: OnceCell::new(),
        })
    }

    fn children(&self, kind: &Kind, placement: &Object) -> &'a [Arc<Object>] {
        self.cx
            .store
            .labelled_in(kind, &placement.namespace, (kinds::PARENT, &placement.name))
    }

    /// Only a cluster-scoped placement has any.
    fn evictions_of(&self, placement: &Object) -> impl Iterator<Item = &StoredEviction<'a>> {
        self.evictions
            .of(&placement.name)
            .filter(|_| !placement.kind.namespaced)
    }

    fn unpredictable_edits(
        &self,
        placement: &'a Object,
        has_bindings: bool,
    ) -> Result<Vec<UnpredictableEdit<'a>>, Problem> {
        let overrides = self
            .edited_overrides
            .of(&placement.name)
            .map(|object| Arc::as_ref(object));
        let mut found = Vec::new();
        for edit in self
            .cx
            .store
            .edits
            .of_any(overrides.chain([placement]), &[&MEMBER])
        {
            match edit {
                _ if edit.object().kind != placement.kind => {
                    found.push(UnpredictableEdit::Object(edit.object()))
                }
                Edit::Added(_) if !has_bindings => found.push(UnpredictableEdit::New),
                Edit::Changed { before, after } => {
                    let old: Value = before.with_defaults()?.decode_spec()?;
                    let new: Value = after.with_defaults()?.decode_spec()?;
                    let edited = ["policy", "resourceSelectors"]
                        .into_iter()
                        .filter(|key| old[key] != new[key]);
                    found.extend(edited.map(UnpredictableEdit::Field));
                }
                Edit::Added(_) | Edit::Removed(_) => {}
            }
        }
        Ok(found)
    }

    /// Of the parts of the latest snapshot, the first, which alone has the hash.
    fn newest_snapshot(&self, placement: &Object) -> Option<&'a Object> {
        let has_hash = |snapshot: &Object| {
            let annotations = snapshot.meta().unwrap_or_default().annotations;
            annotations
                .get(RESOURCE_HASH)
                .is_some_and(|hash| !hash.is_empty())
        };
        let mut snapshots = self
            .children(kinds::children(placement.kind).1, placement)
            .iter()
            .map(Arc::as_ref);
        snapshots
            .find(|snapshot| snapshot.label(kinds::IS_LATEST) == Some("true") && has_hash(snapshot))
    }

    /// Marks the outdated bindings, and tells whether there is anything to roll out.
    fn compare_with(
        &self,
        snapshot: &Object,
        placement: &Object,
        stored: &[StoredBinding],
        bindings: &mut [Binding],
    ) -> Result<Resources, Problem> {
        let (store, revision) = (self.cx.store, Revision::of(&snapshot.name));
        for binding in &mut *bindings {
            (binding.is_outdated, binding.wanted) =
                (stored[binding.id].snapshot != snapshot.name, revision);
        }
        if !overrides::are_loaded(store)
            && stored.iter().any(|binding| !binding.overrides.is_empty())
        {
            return Ok(Resources::WithoutOverrides(revision));
        }
        let all = self
            .override_snapshots
            .get_or_init(|| OverrideSnapshots::new(store));
        let overrides = match all
            .as_ref()
            .map_err(Clone::clone)?
            .touching(store, placement, snapshot)?
        {
            Ok(overrides) => overrides,
            Err(overrides::MissingParts { found }) => return Ok(Resources::MissingParts(found)),
        };
        for binding in bindings
            .iter_mut()
            .filter(|binding| binding.state == BindingState::Scheduled || binding.is_live())
        {
            let Some(wanted) = overrides.wanted(store, &stored[binding.id].cluster) else {
                return Ok(Resources::MissingMember(binding.cluster));
            };
            binding.is_outdated |= stored[binding.id].overrides != wanted;
            binding.wanted = Revision::of(&(revision, wanted));
        }
        Ok(Resources::Resolved(revision))
    }

    /// An object of a kind that was not loaded is a gap in the input, not a fault on the hub.
    fn unless_left_out(
        &self,
        resources: Resources,
        placement: &Placement,
        gaps: &mut Vec<Gap<'a>>,
    ) -> Resources {
        let (store, (_, snapshot_kind)) = (self.cx.store, kinds::children(placement.object.kind));
        match resources {
            Resources::NoSnapshot if !store.is_loaded(snapshot_kind) => {
                gaps.push(Gap::Snapshots(snapshot_kind))
            }
            Resources::NoSnapshot if placement.is_external => {}
            Resources::MissingMember(_) if !store.is_loaded(&MEMBER) => gaps.push(Gap::Members),
            other => return other,
        }
        Resources::Unknown
    }
}
