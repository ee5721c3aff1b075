//! Builds a placement's engine from loaded objects.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};

use super::api::admission;
use super::api::kinds;
use super::api::kinds::{BUDGET, CLUSTER_PLACEMENT, MEMBER, PLACEMENT};
use super::binding::StoredBinding;
use super::by_placement::ByPlacement;
use super::engine::{
    Binding, BindingId, BindingState, Bindings, Eviction, EvictionId, PlacementEngine, Resources,
    RunState, Setup, Stages, Successor,
};
use super::eviction::{self, StoredEviction};
use super::loaded::{Gap, LoadedPlacement, Rival};
use super::overrides::{self, OverrideSnapshots};
use super::placement::Placement;
use super::release::Release;
use super::resources::{Manifests, ResourceId, Snapshot, Snapshots};
use super::scheduler::Membership;
use super::strategy::Strategy;
use super::update_run::{RequestedState, UpdateRuns};
use crate::controller::{Admission, Context, Inputs, Loader, Pool};
use crate::engine::{Engine as _, Revision, TargetId};
use crate::k8s::{Edit, Object};
use crate::problem::Problem;

/// A snapshot comes within a minute. After this long, what announced one means nothing.
const SNAPSHOT_PATIENCE: SignedDuration = SignedDuration::from_mins(5);

type Lazy<T> = OnceCell<Result<T, Problem>>;

pub struct FleetLoader<'a> {
    pub cx: Context<'a>,
    pub evictions: ByPlacement<StoredEviction<'a>>,
    manifests: OnceCell<Manifests<'a>>,
    membership: Lazy<Membership<'a>>,
    runs: Lazy<UpdateRuns<'a>>,
    override_snapshots: Lazy<OverrideSnapshots<'a>>,
}

fn force<T>(cell: &Lazy<T>, read: impl FnOnce() -> Result<T, Problem>) -> Result<&T, Problem> {
    cell.get_or_init(read).as_ref().map_err(Clone::clone)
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
        let mut loaded = self.read(object)?;
        self.start(&mut loaded)?;
        // Which bindings the evictions delete shows only once the engine has judged them.
        if self.add_successors(&mut loaded)? {
            self.start(&mut loaded)?;
        }
        loaded.rival = self.rival(&loaded)?;
        Ok(loaded)
    }

    fn admit(&self, object: &Object) -> Admission {
        admission::admit(&self.cx, object)
    }

    fn inputs(&self, placement: &'a Object) -> Inputs<'a> {
        let store = self.cx.store;
        let children = kinds::ALL
            .iter()
            .flat_map(|kind| store.labelled(kind, kinds::PARENT, &placement.name));
        let runs = force(&self.runs, || UpdateRuns::new(store)).map(|it| it.all(placement));
        let objects = children
            .chain(runs.unwrap_or_default())
            .chain(self.evictions_of(placement).map(|eviction| eviction.object))
            .chain(
                store
                    .get(&BUDGET, "", &placement.name)
                    .filter(|_| !placement.kind.namespaced),
            );
        Inputs {
            objects: objects.collect(),
            kinds: Vec::new(),
            pools: vec![Pool {
                kind: &MEMBER,
                namespace: None,
            }],
        }
    }
}

impl<'a> FleetLoader<'a> {
    pub fn new(cx: Context<'a>) -> Result<Self, Problem> {
        Ok(Self {
            cx,
            evictions: ByPlacement::new(eviction::read(cx.store)?, |eviction| {
                Some(eviction.placement.clone())
            }),
            manifests: OnceCell::new(),
            membership: OnceCell::new(),
            runs: OnceCell::new(),
            override_snapshots: OnceCell::new(),
        })
    }

    fn membership(&self) -> Result<&Membership<'a>, Problem> {
        force(&self.membership, || Membership::new(self.cx))
    }

    /// Only a cluster-scoped placement has evictions.
    fn evictions_of(&self, placement: &Object) -> impl Iterator<Item = &StoredEviction<'a>> {
        self.evictions
            .of(&placement.name)
            .filter(|_| !placement.kind.namespaced)
    }

    fn is_recent(&self, time: Option<Timestamp>) -> bool {
        time.is_some_and(|time| self.cx.now.duration_since(time).abs() < SNAPSHOT_PATIENCE)
    }

    /// Reads everything but the engine, which `start` builds.
    fn read(&self, object: &'a Arc<Object>) -> Result<LoadedPlacement<'a>, Problem> {
        let store = self.cx.store;
        let placement = Placement::new(store, object)?;
        let (binding_kind, _) = kinds::children(object.kind);
        let stored = store.labelled_in(
            binding_kind,
            &object.namespace,
            (kinds::PARENT, &object.name),
        );
        let stored = stored.iter().map(|binding| StoredBinding::new(binding));
        let mut bindings = stored.collect::<Result<Vec<_>, _>>()?;
        let is_added =
            !object.stored && matches!(store.edits.of_object(object).next(), Some(Edit::Added(_)));
        let is_young = self.is_recent(placement.meta.creation_timestamp)
            && placement
                .any_condition("Scheduled")
                .is_none_or(|it| !it.is_false());
        let is_new = bindings.is_empty()
            && placement.status.clusters().next().is_none()
            && (is_added || is_young);

        let mut gaps = Vec::new();
        if !store.is_loaded(binding_kind) {
            let needs_none = is_new || placement.has_invalid_selectors;
            gaps.extend((!needs_none).then_some(Gap::Bindings(binding_kind)));
        } else if !store.is_listed(binding_kind) {
            let bound: BTreeSet<_> = bindings.iter().map(|binding| &binding.cluster).collect();
            let unbound = placement.status.clusters().filter(|it| !bound.contains(it));
            let unbound: Vec<String> = unbound.cloned().collect();
            gaps.extend((!unbound.is_empty()).then_some(Gap::BindingsOf(unbound)));
        }
        let mut scheduling = self
            .membership()?
            .schedule(&placement, is_new, &mut bindings);
        // The hub is about to show what it picks for a placement that it has.
        let unpredictable = scheduling.unpredictable.filter(|_| is_added || !is_new);
        gaps.extend(unpredictable.map(Gap::Scheduler));
        scheduling.is_awaited = is_new && !scheduling.is_predicted;

        let run = match placement.is_external {
            true => force(&self.runs, || UpdateRuns::new(store))?.of(store, object)?,
            false => None,
        };
        if placement.is_external && run.is_none() && !placement.meta.is_deleting() {
            gaps.push(Gap::NoUpdateRun);
        }
        let snapshots = Snapshots::of(store, object);
        let manifests = self.manifests.get_or_init(|| Manifests::of(store));
        let mut release = Release::new(&placement, snapshots, run.as_ref(), manifests, is_new)?;
        release.compare_with_older(snapshots, &bindings)?;
        let titles = |ids: &[ResourceId]| {
            (!ids.is_empty()).then(|| ids.iter().map(ResourceId::title).collect())
        };
        gaps.extend(titles(&release.selected.unknown).map(Gap::Content));
        gaps.extend(titles(&release.namesakes).map(Gap::Namespace));

        let evictions = self.evictions_of(object).filter(|it| !it.is_finished);
        Ok(LoadedPlacement {
            cx: self.cx,
            evictions: evictions.cloned().collect(),
            engine: PlacementEngine::default(),
            clusters: Vec::new(),
            override_edits: Vec::new(),
            has_other_overrides: false,
            guesses_successors: false,
            rival: None,
            patched: Vec::new(),
            placement,
            bindings,
            release,
            scheduling,
            run,
            gaps,
        })
    }

    /// Builds the engine.
    fn start(&self, loaded: &mut LoadedPlacement<'a>) -> Result<(), Problem> {
        let names = loaded.bindings.iter().map(|binding| &binding.cluster);
        let names = names.chain(loaded.evictions.iter().map(|eviction| &eviction.cluster));
        let clusters = Vec::from_iter(names.collect::<BTreeSet<_>>().into_iter().cloned());
        let id_of = |name: &String| TargetId(clusters.partition_point(|other| other < name));
        let members = &self.membership()?.members;
        let mut of_cluster = vec![Vec::new(); clusters.len()];
        let for_engine = |(id, stored): (BindingId, &StoredBinding)| {
            let (cluster, member) = (id_of(&stored.cluster), members.get(stored.cluster.as_str()));
            of_cluster[cluster].push(id);
            Binding {
                is_unreachable: member.is_some_and(|it| it.silent_since.is_some()),
                ..stored.for_engine(id, cluster, &loaded.placement)
            }
        };
        let mut bindings: Vec<Binding> =
            BindingId::each(&loaded.bindings).map(for_engine).collect();
        let resources = self.compare(loaded, &mut bindings)?;
        let resources = self.gap_if_not_loaded(resources, loaded);

        let stages = self.stages(loaded, id_of)?;

        let LoadedPlacement {
            placement, release, ..
        } = &*loaded;
        let is_edit_noticed =
            self.is_recent(release.snapshot.as_ref().and_then(|it| it.edit_noticed));
        let is_first_due =
            resources == Resources::NoSnapshot && self.is_recent(placement.meta.creation_timestamp);
        let is_due = (is_edit_noticed && !release.is_pending)
            || is_first_due
            || loaded.scheduling.is_awaited;
        let setup = Setup {
            is_uncertain: !loaded.gaps.is_empty(),
            is_rescheduled: loaded.scheduling.is_predicted,
            awaits_snapshot: is_due && !placement.is_external && !placement.has_invalid_selectors,
            awaits_scheduler: placement.is_unscheduled
                && !loaded.scheduling.is_predicted
                && placement
                    .meta
                    .spec_written()
                    .is_none_or(|time| self.is_recent(Some(time))),
            run: loaded.run.as_ref().map(|run| run.state),
            agent_view: release.agent_view(placement),
            contested: (TargetId::each(&of_cluster).filter(|(_, own)| own.len() > 1))
                .map(|(cluster, _)| cluster)
                .collect(),
            of_cluster,
            ..placement.setup(if is_first_due {
                Resources::Unknown
            } else {
                resources
            })
        };
        let mut successors = Vec::new();
        bindings.retain(|&binding| {
            let evicted = loaded.bindings[binding.id].replaces.as_ref().map(id_of);
            successors.extend(evicted.map(|evicted| Successor { evicted, binding }));
            evicted.is_none()
        });
        let pending = |(id, eviction): (EvictionId, &StoredEviction<'_>)| Eviction {
            id,
            cluster: id_of(&eviction.cluster),
            is_refused: eviction.refusal.is_some(),
        };
        let budget = self.cx.store.get(&BUDGET, "", &placement.object.name);
        let budget = budget.filter(|_| !loaded.evictions.is_empty());
        loaded.engine = PlacementEngine {
            bindings: Bindings {
                setup: Rc::new(setup),
                all: bindings,
                now: self.cx.now,
            },
            evictions: EvictionId::each(&loaded.evictions).map(pending).collect(),
            disruption_budget: budget.map(|budget| budget.decode_spec()).transpose()?,
            successors,
            stages,
            ..PlacementEngine::default()
        };
        loaded.clusters = clusters;
        Ok(())
    }

    /// Initializes the update run that a merge creates, and gives its stages if it starts.
    fn stages(
        &self,
        loaded: &mut LoadedPlacement<'a>,
        id_of: impl Fn(&String) -> TargetId,
    ) -> Result<Option<Stages>, Problem> {
        let (store, members) = (self.cx.store, &self.membership()?.members);
        let Some(run) = loaded
            .run
            .as_mut()
            .filter(|it| it.is_new && loaded.gaps.is_empty())
        else {
            return Ok(None);
        };
        let kind = kinds::strategy_of(run.object.kind);
        let scheduled = loaded
            .bindings
            .iter()
            .filter(|it| it.state != BindingState::Unscheduled);
        let scheduled: BTreeMap<_, _> = scheduled
            .map(|it| (it.cluster.as_str(), id_of(&it.cluster)))
            .collect();
        let strategy = store.get(kind, &run.object.namespace, &run.strategy);
        let lacking = match strategy {
            None if !store.is_loaded(kind) => Some(kind),
            _ => scheduled
                .keys()
                .any(|it| !members.contains_key(it))
                .then_some(&MEMBER),
        };
        if let Some(kind) = lacking {
            loaded.gaps.push(Gap::Stages(kind));
            return Ok(None);
        }
        let stages = match strategy {
            None => Err(format!("{} {} does not exist", kind.name, run.strategy)),
            Some(_) if !run.takes_snapshot() && loaded.release.snapshot.is_none() => Err(format!(
                "the placement has no resource snapshot with the index {}",
                run.snapshot_index
            )),
            Some(strategy) => strategy
                .decode_spec::<Strategy>()?
                .stages(&scheduled, members),
        };
        run.state = match (&stages, run.requested) {
            (Err(_), _) => RunState::Failed,
            (Ok(_), RequestedState::Run) => RunState::Predicted,
            (Ok(_), _) => RunState::Paused,
        };
        run.fault = stages.as_ref().err().cloned();
        Ok(stages
            .ok()
            .filter(|_| run.state == RunState::Predicted)
            .map(Stages::new))
    }

    /// Finds another placement that places on a cluster what a merge makes this one select.
    fn rival(&self, loaded: &LoadedPlacement<'a>) -> Result<Option<Rival>, Problem> {
        let (store, own) = (self.cx.store, &loaded.placement);
        let is_added = matches!(
            store.edits.of_object(&own.object).next(),
            Some(Edit::Added(_))
        );
        let applies =
            |it: &Placement| it.apply_strategy["type"] != "ReportDiff" && !it.meta.is_deleting();
        if !(is_added || own.has_new_selector) || !applies(own) {
            return Ok(None);
        }
        let picked = |it: &LoadedPlacement<'_>| -> BTreeSet<String> {
            let bindings = it
                .bindings
                .iter()
                .filter(|it| it.state != BindingState::Unscheduled);
            bindings.map(|it| it.cluster.clone()).collect()
        };
        for object in store.all(&CLUSTER_PLACEMENT).chain(store.all(&PLACEMENT)) {
            let other = Placement::new(store, object)?;
            let shared = own.selection().overlap(&other.selection());
            if let Some(shared) =
                shared.filter(|_| object.identity() != own.object.identity() && applies(&other))
            {
                let clusters = Vec::from_iter(&picked(loaded) & &picked(&self.read(object)?));
                if !clusters.is_empty() {
                    return Ok(Some(Rival {
                        placement: object.title(),
                        shared,
                        clusters,
                    }));
                }
            }
        }
        Ok(None)
    }

    /// Adds the bindings that the scheduler makes in place of evicted ones, and tells if there are any.
    fn add_successors(&self, loaded: &mut LoadedPlacement<'a>) -> Result<bool, Problem> {
        if loaded.evictions.is_empty() || !loaded.gaps.is_empty() {
            return Ok(false);
        }
        let mut engine = loaded.engine.clone();
        engine.reconcile(self.cx.now);
        let executed = engine.rulings.iter().filter(|it| it.follows.is_some());
        let executed: BTreeSet<_> = executed
            .map(|it| &loaded.clusters[it.eviction.cluster])
            .collect();
        let placed = loaded.bindings.iter().filter(|it| it.is_placed());
        let (evicted, staying): (Vec<_>, Vec<_>) =
            placed.partition(|it| executed.contains(&it.cluster));
        let evicted: Vec<String> = evicted.iter().map(|it| it.cluster.clone()).collect();
        if evicted.is_empty() {
            return Ok(false);
        }
        let picks = self.membership()?.picks(&loaded.placement, &staying, false);
        loaded.guesses_successors = picks.is_err();
        let mut picks = picks.unwrap_or_else(|_| evicted.iter().cloned().collect());
        for other in (loaded.bindings.iter()).filter(|it| !executed.contains(&it.cluster)) {
            picks.remove(&other.cluster);
        }
        let (again, others): (Vec<_>, Vec<_>) =
            evicted.into_iter().partition(|it| picks.remove(it));
        let pairs = again.into_iter().map(|it| (it.clone(), it));
        for (evicted, pick) in pairs.chain(others.into_iter().zip(picks)) {
            let mut successor = StoredBinding::predicted(&loaded.placement, pick);
            successor.replaces = Some(evicted);
            loaded.bindings.push(successor);
        }
        loaded.bindings.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(true)
    }

    /// Marks the outdated bindings, and tells whether there is anything to roll out.
    fn compare(
        &self,
        loaded: &mut LoadedPlacement<'a>,
        bindings: &mut [Binding],
    ) -> Result<Resources, Problem> {
        let (store, stored) = (self.cx.store, &loaded.bindings);
        let (placement, release) = (&loaded.placement, &mut loaded.release);
        let Some(revision) = release
            .revision(placement)
            .filter(|_| placement.selection().reserved_namespace().is_none())
        else {
            return Ok(Resources::NoSnapshot);
        };
        for binding in &mut *bindings {
            (binding.is_outdated, binding.wanted) = (!release.is_on(&stored[binding.id]), revision);
        }
        let all = force(&self.override_snapshots, || OverrideSnapshots::new(store))?;
        let overrides = all.touching(&placement.object, &release.selected.content);
        loaded.override_edits = overrides.edits();
        let mut on_hub = store
            .all(&kinds::CLUSTER_OVERRIDE)
            .chain(store.all(&kinds::OVERRIDE));
        let has_overrides = stored.iter().any(|it| !it.overrides.is_empty())
            || (self.membership()?.relabels_any()
                && on_hub.any(|it| store.edits.of_object(it).next().is_none()));
        if !overrides::are_loaded(store) && has_overrides {
            let edits = store
                .edits
                .of_any([], &[&kinds::CLUSTER_OVERRIDE, &kinds::OVERRIDE]);
            if !edits.is_empty() || self.membership()?.relabels_any() {
                loaded.gaps.push(Gap::OverrideSnapshots);
            }
            return Ok(Resources::WithoutOverrides(revision));
        }
        let is_partial = |it: &&Snapshot<'_>| it.expected_parts != Some(it.parts);
        if let Some(snapshot) = release.snapshot.as_ref().filter(is_partial)
            && !(all.is_empty() || placement.is_external)
        {
            return Ok(Resources::MissingParts(snapshot.parts));
        }
        let mut moves = Vec::new();
        for binding in
            (bindings.iter_mut()).filter(|it| it.state == BindingState::Scheduled || it.is_live())
        {
            let own = &stored[binding.id];
            let wanted = overrides.wanted(store, &own.cluster);
            if binding.is_live() {
                let content = &release.selected.content;
                let deleted = overrides.deleted(store, (&own.cluster, &own.overrides), content);
                for id in Vec::from_iter(deleted.into_iter().cloned()) {
                    release.add_deleted(id, &own.cluster);
                }
            }
            // An update run keeps to the overrides that it started with.
            if placement.is_external && !loaded.run.as_ref().is_some_and(|it| it.is_new) {
                loaded.has_other_overrides |= wanted.is_some_and(|it| it != own.overrides);
                continue;
            }
            let Some(wanted) = wanted else {
                return Ok(Resources::MissingMember(binding.cluster));
            };
            binding.wanted = Revision::of(&(revision, &wanted));
            if binding.is_live() && own.overrides != wanted {
                binding.is_outdated = true;
                moves.push((&own.overrides, wanted));
            }
        }
        release.add_overridden(overrides.patched_differently(&moves, &release.selected.content));
        if !loaded.override_edits.is_empty() {
            let clusters = stored
                .iter()
                .filter(|it| it.state != BindingState::Unscheduled);
            loaded.patched = overrides.preview(
                store,
                clusters.map(|it| &it.cluster),
                &release.selected.content,
            );
        }
        Ok(Resources::Resolved(revision))
    }

    /// An object of a kind that was not loaded is a gap in the input, not a fault on the hub.
    fn gap_if_not_loaded(
        &self,
        resources: Resources,
        loaded: &mut LoadedPlacement<'a>,
    ) -> Resources {
        let (store, placement) = (self.cx.store, &loaded.placement);
        let (_, snapshot_kind) = kinds::children(placement.object.kind);
        let is_left_out =
            !store.is_loaded(snapshot_kind) && !self.is_recent(placement.meta.creation_timestamp);
        // With `External`, only an update run needs one.
        let is_needed = !placement.is_external || loaded.run.is_some();
        match resources {
            Resources::NoSnapshot if placement.has_invalid_selectors => {}
            Resources::NoSnapshot if is_left_out && is_needed => {
                loaded.gaps.push(Gap::Snapshots(snapshot_kind));
            }
            Resources::NoSnapshot if placement.is_external => {}
            Resources::MissingMember(_) if !store.is_loaded(&MEMBER) => {
                loaded.gaps.push(Gap::Members)
            }
            other => return other,
        }
        Resources::Unknown
    }
}
