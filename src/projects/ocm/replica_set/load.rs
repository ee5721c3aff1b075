//! Builds the engine from loaded objects. Clusters become indexes, in bytewise order of name.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use std::sync::Arc;

use super::broken_pods;
use super::engine::{
    ExtraLabels, Mode, Null, PlacementState, RefId, RefSetup, ReplicaSetEngine, Reports, RuleError,
    RuledConditions, Setup, Work, WorkId, Works,
};
use super::inventory::Inventory;
use super::rollout::LoadedReplicaSet;
use crate::engine::{Revision, TargetId, Workload};
use crate::k8s::{Edit, Ignored, Object, Truth, View};
use crate::problem::Problem;
use crate::projects::ocm::api::replica_set::{PlacementRef, ReplicaSet};
use crate::projects::ocm::api::template::Template;
use crate::projects::ocm::api::webhook;
use crate::projects::ocm::api::work_status::WorkStatus;
use crate::projects::ocm::api::{kinds, owner};
use crate::projects::ocm::hub::Hub;
use crate::projects::ocm::placement::Selection;
use crate::projects::ocm::sharing::Neighbours;
use crate::projects::ocm::strategy::{DecisionGroup, DecisionGroups, RolloutStrategy};
use crate::projects::ocm::work::{
    self, AT_REST, Answer, Company, DEGRADED, Delta, DeltaId, Evaluation, History, Holding,
    Interpreter, PROGRESSING,
};
use crate::report::{Group, PlacementGroup};

pub fn rollout<'a>(
    inventory: &Rc<Inventory<'a>>,
    object: &Arc<Object>,
) -> Result<LoadedReplicaSet<'a>, Problem> {
    let set = ReplicaSet::new(object, inventory.crds)?;
    let selections = set.refs.iter().map(|reference| {
        inventory
            .hub
            .placements
            .selection(&object.namespace, &reference.name)
    });
    let selections = selections.collect::<Result<Vec<_>, _>>()?;
    let own_works = inventory.works_of(object);
    let clusters = cluster_names(&selections, own_works);

    let mut evaluation = Evaluation::new(&set.template, &inventory.cel);
    evaluation.flawed = work::flawed_manifests(&set.template, applied_specs(&set, own_works));
    let mut reader = WorkReader {
        deltas: work::general_deltas(&set.template, &evaluation),
        evaluation: &evaluation,
        cel: &inventory.cel,
        rule_never_runs: evaluation.rules(PROGRESSING).any(|(subject, rule)| {
            matches!(subject.answer(rule, AT_REST), Answer::DoesNotCompile(_))
        }),
        set: &set,
        owner: owner::key(object),
        objects: Vec::new(),
        hub: &inventory.hub,
        holdings: Vec::new(),
        specs: HashMap::new(),
        compared: HashMap::new(),
    };
    let (mut works, mut unreachable) = (Vec::new(), Vec::new());
    let own_count = own_works.len();
    let mut own_works = own_works.iter().copied().peekable();
    for cluster in &clusters {
        let own = std::iter::from_fn(|| own_works.next_if(|work| work.namespace == *cluster));
        let namesake = inventory
            .cx
            .store
            .get(&kinds::WORK, cluster, &object.name)
            .filter(|work| reader.is_foreign(work));
        works.push(
            own.chain(namesake)
                .map(|work| reader.read(work).map(Rc::new))
                .collect::<Result<Works, _>>()?,
        );
        let availability = inventory.hub.availability(cluster)?;
        unreachable.push(availability.is_some_and(|it| !it.is_true()));
    }
    let replaced = replaced_template(inventory, &set).filter(|_| own_count == 0);
    let delta_of_edit = replaced.map(|held| reader.add_delta(&Holding::presumed(held)));
    let (work_objects, holdings, deltas) = (reader.objects, reader.holdings, reader.deltas);

    let mut setup = setup(
        inventory,
        (&set, &evaluation, &deltas),
        &selections,
        &clusters,
    );
    // Where the hub has stored a work with this template, no webhook stands in its way.
    setup.is_refused &= !works.iter().flatten().any(|work| work.is_up_to_date);
    let (release, now) = (inventory.release, inventory.cx.now);
    Ok(LoadedReplicaSet {
        are_configs_settled: Default::default(),
        inventory: inventory.clone(),
        engine: ReplicaSetEngine::new(Rc::new(setup), release, works, unreachable, now),
        groups: selections.iter().map(group_keys).collect(),
        set,
        clusters,
        selections,
        works: work_objects,
        holdings,
        evaluation,
        deltas,
        delta_of_edit,
    })
}

/// Each spec that some agent reports as applied. A work that cannot be read is reported later.
fn applied_specs(set: &ReplicaSet, works: &[&Arc<Object>]) -> impl Iterator<Item = Template> {
    let mut seen = HashSet::new();
    works.iter().filter_map(move |work| {
        let address = Some(work.spec.as_ref()?.as_ptr()).filter(|it| !seen.contains(it))?;
        let head: View<Ignored, WorkStatus> = work.decode_head().ok()?;
        let applied = Reports::new(&head.status.conditions).applied?;
        let is_applied =
            applied.status == Truth::True && applied.generation == head.metadata.generation;
        (is_applied && seen.insert(address)).then_some(())?;
        Some(Template::new(work.decode_spec().ok()?, set.spec.conform))
    })
}

/// The template that an overlay has changed.
fn replaced_template(inventory: &Inventory<'_>, set: &ReplicaSet) -> Option<Template> {
    let Edit::Changed { before, .. } = inventory.cx.store.edits.of_object(&set.object).last()?
    else {
        return None;
    };
    let template = ReplicaSet::new(before, inventory.crds).ok()?.template;
    (template != set.template).then_some(template)
}

pub fn decided(selection: &Option<Rc<Selection>>) -> &[PlacementGroup] {
    selection
        .as_ref()
        .map_or(&[], |selection| &selection.decisions.groups)
}

pub fn group_keys(selection: &Option<Rc<Selection>>) -> Vec<Group> {
    let key = |group: &PlacementGroup| Group {
        index: group.index,
        name: group.name.clone(),
    };
    decided(selection).iter().map(key).collect()
}

/// The clusters that are selected or have a work.
fn cluster_names(selections: &[Option<Rc<Selection>>], works: &[&Arc<Object>]) -> Vec<String> {
    let selected = selections
        .iter()
        .flat_map(decided)
        .flat_map(|group| &group.clusters);
    let mut names: Vec<&String> = selected
        .chain(works.iter().map(|work| &work.namespace))
        .collect();
    names.sort();
    names.dedup();
    names.into_iter().cloned().collect()
}

fn setup(
    inventory: &Inventory<'_>,
    (set, evaluation, deltas): (&ReplicaSet, &Evaluation, &[Delta]),
    selections: &[Option<Rc<Selection>>],
    clusters: &[String],
) -> Setup {
    let mode = if set.meta.is_deleting() {
        Mode::Deleting
    } else if inventory.settings.gate_off.is_some() {
        Mode::GateOff
    } else if inventory.stopped_by.is_some() {
        Mode::ControllerDown
    } else if !inventory.release.hashes_owner() && !owner::fits_label(&owner::key(&set.object)) {
        Mode::OwnerLabelTooLong
    } else {
        Mode::Running
    };
    let reference =
        |((id, reference), selection): ((RefId, &PlacementRef), &Option<Rc<Selection>>)| RefSetup {
            first: first_ref_named(set, &reference.name).unwrap_or(id),
            strategy: reference.strategy.clone(),
            groups: Rc::new(groups(&reference.strategy, decided(selection), clusters)),
            placement: selection.as_ref().map(|selection| PlacementState {
                reported: selection.decisions.reported,
                has_bad_index: selection.decisions.bad_index.is_some(),
                is_doubtful: !selection.unknown.is_empty(),
            }),
        };
    let template = &set.template;
    let null_in_file = || {
        set.written_template()?
            .first_null()
            .map(|_| Null::OnlyInFile)
    };
    Setup {
        mode,
        refs: RefId::each(&set.refs)
            .zip(selections)
            .map(reference)
            .collect(),
        revision: Revision::of(&template.0),
        fate: Holding::presumed(template.clone()).fate(),
        null: template
            .first_null()
            .map(|_| Null::Stored)
            .or_else(null_in_file),
        rules: RuledConditions {
            progressing: evaluation.reports(PROGRESSING),
            degraded: evaluation.reports(DEGRADED),
        },
        forecasts: work::forecasts(template, evaluation, deltas),
        is_refused: !webhook::refusals(template, inventory.release).is_empty(),
        last_change: set.last_change(),
    }
}

fn first_ref_named(set: &ReplicaSet, name: &str) -> Option<RefId> {
    set.refs
        .iter()
        .position(|reference| reference.name == name)
        .map(RefId)
}

pub fn groups(
    strategy: &RolloutStrategy,
    decided: &[PlacementGroup],
    clusters: &[String],
) -> DecisionGroups {
    let id = |name| clusters.binary_search(name).ok().map(TargetId);
    let groups = decided.iter().map(|group| DecisionGroup {
        index: group.index,
        clusters: group.clusters.iter().filter_map(id).collect(),
        is_mandatory: strategy
            .mandatory
            .iter()
            .any(|key| key.names(group.index, &group.name)),
    });
    DecisionGroups::new(groups.collect())
}

pub fn extra_labels(object: &Object) -> impl Iterator<Item = (&String, &String)> {
    object.labels.iter().filter(|(key, _)| {
        ![owner::LABEL, owner::HASH_LABEL, kinds::PLACEMENT_REF].contains(&key.as_str())
    })
}

struct WorkReader<'s, 'a> {
    set: &'s ReplicaSet,
    owner: String,
    /// By `WorkId`.
    objects: Vec<&'a Object>,
    evaluation: &'s Evaluation,
    cel: &'s Interpreter,
    /// By `DeltaId`.
    deltas: Vec<Delta>,
    /// Whether a Progressing rule does not compile, whatever a work's status still shows of that.
    rule_never_runs: bool,
    hub: &'s Hub<'a>,
    /// By `WorkId`.
    holdings: Vec<Rc<Holding>>,
    /// Thousands of works share a few specs, so each is read once, by its address.
    specs: HashMap<Address, (Rc<Template>, Neighbours)>,
    compared: HashMap<(Address, History, Company), HeldSpec>,
}

type Address = Option<*const u8>;

#[derive(Clone)]
struct HeldSpec {
    holding: Rc<Holding>,
    /// The update to the template, unless the spec is the template.
    update: Option<DeltaId>,
    /// What the work's deletion does to its workload.
    fate: Workload,
}

impl<'a> WorkReader<'_, 'a> {
    fn is_foreign(&self, work: &Object) -> bool {
        owner::of_work(work).as_deref() != Some(&self.owner)
    }

    fn add_delta(&mut self, holding: &Holding) -> DeltaId {
        let new = (&self.set.template, self.evaluation);
        let delta = Delta::new(holding, new, self.cel);
        self.deltas.push(delta);
        DeltaId(self.deltas.len() - 1)
    }

    fn compare_spec(&mut self, work: &Object, history: History) -> Result<HeldSpec, Problem> {
        let (address, shipments) = (
            work.spec.as_ref().map(|it| it.as_ptr()),
            self.hub.shipments(),
        );
        let (spec, neighbours) = match self.specs.entry(address) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                let spec = Template::new(work.decode_spec()?, self.set.spec.conform);
                let neighbours = shipments.neighbours(&self.set.object, &spec);
                place.insert((Rc::new(spec), neighbours))
            }
        };
        let key = (
            address,
            history,
            shipments.company(neighbours, &work.namespace),
        );
        if let Some(known) = self.compared.get(&key) {
            return Ok(known.clone());
        }
        let holding = Rc::new(Holding {
            spec: spec.clone(),
            history: key.1.clone(),
            company: key.2.clone(),
        });
        let held = HeldSpec {
            update: (*holding.spec != self.set.template).then(|| self.add_delta(&holding)),
            fate: holding.fate(),
            holding,
        };
        Ok(self.compared.entry(key).or_insert(held).clone())
    }

    fn rule_error(&self, status: &WorkStatus, is_up_to_date: bool) -> Option<RuleError> {
        let reported = status.rule_errors().map(|(_, it)| match it.kind.as_str() {
            PROGRESSING => RuleError::OfProgressing,
            _ => RuleError::Other,
        });
        let certain = (self.rule_never_runs && is_up_to_date).then_some(RuleError::OfProgressing);
        reported.chain(certain).max()
    }

    fn read(&mut self, object: &'a Object) -> Result<Work, Problem> {
        let head: View<Ignored, WorkStatus> = object.decode_head()?;
        let meta = head.metadata;
        let reports = Reports::new(&head.status.conditions);
        let history = History::new(&meta, &head.status);
        let HeldSpec {
            holding,
            update,
            fate,
        } = self.compare_spec(object, history)?;
        self.holdings.push(holding);
        let is_up_to_date = update.is_none();
        // The hub patches away any owner reference, and any annotation but its own.
        let is_bare = meta.annotations.keys().all(|key| key == owner::ANNOTATION)
            && meta.owner_references.is_empty();
        let id = WorkId(self.objects.len());
        self.objects.push(object);
        let is_wedged = update.is_some_and(|delta| {
            let release = (&self.set.template, self.evaluation, &self.deltas[delta]);
            !broken_pods::wedged(release, &head.status, self.hub.cx.now).is_empty()
        });
        Ok(Work {
            is_wedged,
            id: Some(id),
            is_foreign: self.is_foreign(object),
            has_set_name: object.name == self.set.object.name,
            reference: object
                .label(kinds::PLACEMENT_REF)
                .and_then(|name| first_ref_named(self.set, name)),
            is_up_to_date,
            extra_labels: ExtraLabels {
                none: is_bare && extra_labels(object).next().is_none(),
                same_as_replica_set: is_bare
                    && extra_labels(object).eq(extra_labels(&self.set.object)),
            },
            fate,
            generation: meta.generation,
            created: meta.creation_timestamp.unwrap_or_default(),
            written: if meta.generation <= 1 {
                meta.creation_timestamp
            } else {
                meta.spec_written()
            },
            deleted: meta.deletion_timestamp,
            has_finalizer: !meta.finalizers.is_empty(),
            reports,
            rule_error: self.rule_error(&head.status, is_up_to_date),
            delta: update.unwrap_or(if meta.generation <= 1 {
                DeltaId::INSTALL
            } else {
                DeltaId::UPDATE
            }),
        })
    }
}
