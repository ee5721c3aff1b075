//! Builds the engine from loaded objects. Clusters become indexes, in bytewise order of name.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;
use std::sync::Arc;

use jiff::Timestamp;

use super::{Engine, Slot};
use crate::controllers::ocm::inventory::Inventory;
use crate::controllers::ocm::kinds;
use crate::controllers::ocm::replica_set::ReplicaSet;
use crate::controllers::ocm::selection::Selection;
use crate::controllers::ocm::strategy::{GroupKey, Strategy};
use crate::controllers::ocm::template::Template;
use crate::controllers::ocm::work::{Extras, Head, Reports, Work};
use crate::k8s::Object;
use crate::problem::Problem;
use crate::report::{self, Workload};

const LABEL_VALUE_LENGTH: usize = 63;

/// What no pass changes.
pub struct Setup {
    pub clusters: Vec<String>,
    pub refs: Vec<Ref>,
    pub mode: Mode,
    /// An update drops the null, so the work that it leaves is still outdated.
    pub has_null: bool,
    pub has_labels: bool,
    /// Whether any work belongs to no ref. No pass makes such a work.
    pub has_strays: bool,
    pub fate: Workload,
    /// The latest time on any work that was loaded.
    pub last_report: Option<Timestamp>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Running,
    Deleting,
    /// The controller cannot list works by an invalid label.
    OwnerLabelTooLong,
    /// The controller is not running at all.
    Poisoned,
}

pub struct Ref {
    pub name: String,
    /// The first ref of this name. Works are told apart only by that.
    pub label: usize,
    pub strategy: Strategy,
    /// `None` if the Placement is missing.
    pub selection: Option<Rc<Selection>>,
    pub groups: Vec<Group>,
    /// For each cluster, its visible group.
    pub group_of: Vec<Option<usize>>,
    pub selected: usize,
    /// Indexes into `groups`.
    pub mandatory: Vec<usize>,
    pub others: Vec<usize>,
    /// The clusters of `others`, in order.
    pub other_clusters: Vec<usize>,
}

pub struct Group {
    pub key: report::Group,
    pub clusters: Vec<usize>,
    /// With k distinct indexes, the hub looks only at 0 to k-1.
    pub is_visible: bool,
}

impl Group {
    pub fn is(&self, key: &GroupKey) -> bool {
        match key {
            GroupKey::Name(name) => self.key.name == *name,
            GroupKey::Index(index) => self.key.index == *index,
        }
    }
}

impl Ref {
    fn new(
        name: &str,
        label: usize,
        strategy: &Strategy,
        selection: Option<Rc<Selection>>,
        names: &[String],
    ) -> Self {
        let decided = selection
            .as_ref()
            .map_or(&[][..], |selection| &selection.groups);
        let distinct = decided
            .iter()
            .map(|group| group.index)
            .collect::<BTreeSet<_>>()
            .len() as i64;
        let groups: Vec<Group> = decided
            .iter()
            .map(|group| Group {
                key: report::Group {
                    index: group.index,
                    name: group.name.clone(),
                },
                clusters: group
                    .clusters
                    .iter()
                    .filter_map(|cluster| names.binary_search(cluster).ok())
                    .collect(),
                is_visible: (0..distinct).contains(&group.index),
            })
            .collect();
        let (mut mandatory, mut others, mut group_of) =
            (Vec::new(), Vec::new(), vec![None; names.len()]);
        for (index, group) in groups.iter().enumerate() {
            if strategy.mandatory.iter().any(|key| group.is(key)) {
                mandatory.push(index);
            } else if group.is_visible {
                others.push(index);
            }
            for &cluster in group.clusters.iter().filter(|_| group.is_visible) {
                group_of[cluster].get_or_insert(index);
            }
        }
        let other_clusters: BTreeSet<usize> = others
            .iter()
            .flat_map(|&index| &groups[index].clusters)
            .copied()
            .collect();
        Self {
            name: name.to_owned(),
            label,
            strategy: strategy.clone(),
            selection,
            selected: group_of.iter().flatten().count(),
            groups,
            group_of,
            mandatory,
            others,
            other_clusters: other_clusters.into_iter().collect(),
        }
    }

    /// Whether it is certain which clusters are selected.
    pub fn is_known(&self) -> bool {
        self.selection
            .as_ref()
            .is_some_and(|selection| selection.unknown.is_empty() && selection.bad_index.is_none())
    }
}

pub fn build(inventory: &Inventory<'_>, set: &ReplicaSet) -> Result<Engine, Problem> {
    let selections = set
        .refs
        .iter()
        .map(|reference| inventory.selection(&set.object.namespace, &reference.name));
    let selections = selections.collect::<Result<Vec<_>, _>>()?;
    let (own, foreign) = (
        inventory.works_of(&set.object),
        inventory.namesakes(&set.object),
    );
    let decided = selections
        .iter()
        .flatten()
        .flat_map(|selection| &selection.groups)
        .flat_map(|group| &group.clusters);
    let mut clusters: Vec<&String> = decided
        .chain(own.iter().map(|work| &work.namespace))
        .collect();
    clusters.sort();
    clusters.dedup();
    let clusters: Vec<String> = clusters.into_iter().cloned().collect();

    let mut reader = WorkReader {
        inventory,
        set,
        specs: HashMap::new(),
    };
    let mut works = vec![Slot::new(); clusters.len()];
    for (object, is_foreign) in own
        .iter()
        .map(|work| (work, false))
        .chain(foreign.iter().map(|work| (work, true)))
    {
        if let Ok(cluster) = clusters.binary_search(&object.namespace) {
            works[cluster].push(reader.read(object, is_foreign)?);
        }
    }
    let refs =
        set.refs
            .iter()
            .zip(selections)
            .enumerate()
            .map(|(index, (reference, selection))| {
                let label = set
                    .refs
                    .iter()
                    .position(|other| other.name == reference.name)
                    .unwrap_or(index);
                Ref::new(
                    &reference.name,
                    label,
                    &reference.strategy,
                    selection,
                    &clusters,
                )
            });
    let mode = if set.meta.is_deleting() {
        Mode::Deleting
    } else if inventory.poisoned_by.is_some() {
        Mode::Poisoned
    } else if kinds::owner(&set.object).len() > LABEL_VALUE_LENGTH {
        Mode::OwnerLabelTooLong
    } else {
        Mode::Running
    };
    let setup = Setup {
        refs: refs.collect(),
        clusters,
        mode,
        has_null: set.template.first_null().is_some(),
        has_labels: extra_labels(&set.object).next().is_some(),
        has_strays: works.iter().flatten().any(|work| work.reference.is_none()),
        fate: set.template.fate(),
        last_report: works.iter().flatten().map(Work::last_event).max(),
    };
    Ok(Engine {
        setup: Rc::new(setup),
        release: inventory.release,
        works,
    })
}

fn extra_labels(object: &Object) -> impl Iterator<Item = (&String, &String)> {
    object
        .labels
        .iter()
        .filter(|(key, _)| *key != kinds::OWNER && *key != kinds::PLACEMENT_REF)
}

struct WorkReader<'a> {
    inventory: &'a Inventory<'a>,
    set: &'a ReplicaSet,
    /// Thousands of works share a few specs, so each is compared once, by its address.
    specs: HashMap<Option<*const u8>, (bool, Workload)>,
}

impl WorkReader<'_> {
    fn read(&mut self, object: &Arc<Object>, is_foreign: bool) -> Result<Work, Problem> {
        let Head {
            metadata: meta,
            status,
            ..
        } = object.decode_head()?;
        let address = object.spec.as_ref().map(|spec| spec.as_ptr());
        let (is_up_to_date, fate) = match self.specs.get(&address) {
            Some(known) => *known,
            None => {
                let spec = Template::new(
                    object.decode_spec()?,
                    &self.set.spec.conform(self.inventory.release),
                );
                *self
                    .specs
                    .entry(address)
                    .or_insert((spec == self.set.template, spec.fate()))
            }
        };
        // The hub wants no annotations and no owner on a work, and patches away any that it finds.
        let is_bare = meta.annotations.is_empty() && meta.owner_references.is_empty();
        let reports = Reports::new(&status.conditions);
        let created = meta.creation_timestamp.unwrap_or_default();
        Ok(Work {
            object: Some(object.clone()),
            is_foreign,
            has_set_name: object.name == self.set.object.name,
            reference: self
                .set
                .refs
                .iter()
                .position(|reference| object.label(kinds::PLACEMENT_REF) == Some(&reference.name)),
            is_up_to_date,
            extras: Extras {
                none: is_bare && extra_labels(object).next().is_none(),
                same_as_replica_set: is_bare
                    && extra_labels(object).eq(extra_labels(&self.set.object)),
            },
            fate,
            generation: meta.generation,
            created,
            written: if meta.generation <= 1 {
                meta.creation_timestamp
            } else {
                meta.spec_written()
            },
            deleted: meta.deletion_timestamp,
            has_finalizer: !meta.finalizers.is_empty(),
            reports,
        })
    }
}
