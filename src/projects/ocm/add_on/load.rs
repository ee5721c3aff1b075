//! Builds the engine from loaded objects. Clusters become indexes, in bytewise order of name.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use serde_json::Value;

use super::api::config;
use super::api::config::ConfigName;
use super::api::kinds::{ADD_ON_NAME, ADD_ON_NAMESPACE};
use super::api::management;
use super::api::management::{Entry, ManagementAddOn};
use super::engine::{
    AddOn, AddOnEngine, Agent, ByHand, Cluster, Configs, EntryId, EntrySetup, Mode, PlacementState,
    Presence, Setup, Verdict,
};
use super::hash::{Found, Hasher};
use super::inventory::AddOnInventory;
use super::landing::{self, Landing};
use super::managed::{self, ManagedAddOn};
use super::rollout::{LoadedAddOn, Site};
use crate::engine::{Revision, TargetId};
use crate::k8s::{Coverage, Edit, FieldPath, IntOrString, Object, Store, Truth};
use crate::problem::Problem;
use crate::projects::ocm::api::kinds::{CLUSTER, DECISION, PLACEMENT, PLACEMENT_LABEL, WORK};
use crate::projects::ocm::placement::Selection;
use crate::projects::ocm::replica_set::load::{decided, group_keys, groups};
use crate::projects::ocm::strategy::{RolloutStrategy, StrategyType};

pub fn rollout<'a>(
    inventory: &Rc<AddOnInventory<'a>>,
    object: &Arc<Object>,
) -> Result<LoadedAddOn<'a>, Problem> {
    let hub = inventory.hub();
    let management = ManagementAddOn::new(object, hub.crds)?;
    let mode = mode(inventory, &management);
    let entries = match mode {
        Mode::SelfManaged => &[][..],
        _ => &management.entries,
    };
    let selection = |it: &Entry| {
        hub.placements
            .selection(it.placement.namespace(), it.placement.name())
    };
    let selections = entries
        .iter()
        .map(selection)
        .collect::<Result<Vec<_>, _>>()?;
    let (names, sites) = sites(inventory, object, &selections)?;
    let setups = entries
        .iter()
        .zip(&selections)
        .map(|(entry, selection)| EntrySetup {
            placement: placement_state(hub.cx.store, entry, selection.as_deref()),
            ..entry_setup(&entry.strategy, selection, &names)
        });
    let setups: Vec<EntrySetup> = setups.collect();

    let mut hasher = Hasher::new(hub, &management, &sites);
    let has_works = sites.iter().any(|site| !site.works.is_empty());
    let defaults = hasher.configs(&management.configs_of(None), None);
    let of_entries = entries
        .iter()
        .map(|it| hasher.configs(&management.configs_of(Some(it)), None));
    let of_entries: Vec<Configs> = of_entries.collect();
    let installs = management.installs && mode != Mode::SelfManaged;
    let is_known = (setups.iter()).all(|it| it.placement != PlacementState::Unknown);
    let store = hub.cx.store;
    let needs_cluster = hub.release.installs_only_on_known_clusters() && store.is_loaded(&CLUSTER);
    let (mut clusters, mut add_ons) = (Vec::new(), Vec::new());
    for (id, site) in TargetId::each(&sites) {
        let presence = match site.is_selected {
            true if needs_cluster && store.get(&CLUSTER, "", &names[id]).is_none() => {
                Presence::Impossible
            }
            true => Presence::Required,
            false if installs && is_known => Presence::Unwanted,
            false => Presence::Left,
        };
        let holders = EntryId::each(&setups).filter(|(_, it)| it.groups.selects(id));
        let entry = holders.map(|(entry, _)| entry).last();
        let mut wanted = entry.map_or(&defaults, |it| &of_entries[it]).clone();
        let managed = site.object.map(ManagedAddOn::new).transpose()?;
        if let Some(managed) = managed.as_ref().filter(|it| !it.own.is_empty()) {
            let below = management.configs_of(entry.map(|it| &entries[it]));
            wanted = hasher.configs(&config::overlay(&below, &managed.own), Some(managed));
        }
        add_ons.push(
            managed
                .map(|it| add_on(&it, site, &mut hasher, has_works))
                .transpose()?,
        );
        clusters.push(Cluster {
            entry,
            presence,
            wanted,
            refuses: false,
        });
    }
    let configs = hasher.found;
    let unhashed = configs.iter().filter(|(_, found)| found.hash().is_empty());
    let presumed = entries
        .iter()
        .zip(&selections)
        .filter(|(entry, selection)| {
            selection.is_none() && !is_surely_missing(hub.cx.store, entry)
        });
    let presumed = Vec::from_iter(presumed.map(|(entry, _)| &entry.placement));
    let setup = Setup {
        presumed_missing: (!presumed.is_empty()).then(|| Revision::of(&presumed)),
        mode,
        installs,
        entries: setups,
        clusters,
        unhashed: unhashed.map(|(name, _)| name.with_hash("")).collect(),
        revision: Revision::of(&(&defaults, &of_entries)),
    };
    let unreachable = sites.iter().map(|site| site.outage.is_some()).collect();
    let mut rollout = LoadedAddOn {
        engine: AddOnEngine::new(Rc::new(setup), add_ons, unreachable, hub.cx.now),
        refused_configs: refused_configs(inventory, &configs),
        groups: selections.iter().map(group_keys).collect(),
        inventory: inventory.clone(),
        management,
        names,
        sites,
        selections,
        configs,
        has_works,
        landings: Vec::new(),
    };
    rollout.landings = landing::all(&rollout);
    let setup = Rc::make_mut(&mut rollout.engine.setup);
    for cluster in rollout.landings.iter().flat_map(Landing::refusing) {
        setup.clusters[cluster].refuses = true;
    }
    Ok(rollout)
}

fn mode(inventory: &AddOnInventory<'_>, management: &ManagementAddOn) -> Mode {
    if management.meta.is_deleting() {
        Mode::Deleting
    } else if inventory.stopped_by().is_some() {
        Mode::ManagerDown
    } else if management::own_lifecycle(&management.meta).is_some() {
        Mode::SelfManaged
    } else {
        Mode::Running
    }
}

/// Every cluster that a decision names, whatever its group.
pub fn in_any_decision(selection: &Selection) -> impl Iterator<Item = &String> {
    let grouped = selection.decisions.groups.iter();
    (grouped.flat_map(|group| &group.clusters)).chain(&selection.decisions.ungrouped)
}

/// The clusters that are selected or have an add-on, and what each has.
fn sites<'a>(
    inventory: &AddOnInventory<'a>,
    rollout: &Object,
    selections: &[Option<Rc<Selection>>],
) -> Result<(Vec<String>, Vec<Site<'a>>), Problem> {
    let mut all: BTreeMap<&String, Site<'a>> = BTreeMap::new();
    for name in selections
        .iter()
        .flatten()
        .flat_map(|it| in_any_decision(it))
    {
        all.entry(name).or_default().is_selected = true;
    }
    for add_on in inventory.add_ons(rollout) {
        all.entry(&add_on.namespace).or_default().object = Some(add_on);
    }
    for edit in inventory.edits(rollout) {
        let site = all.entry(&edit.object().namespace).or_default();
        match edit {
            Edit::Added(add_on) if !add_on.stored => site.by_hand = Some(ByHand::Create),
            Edit::Removed(add_on) => {
                (site.object, site.by_hand) = (Some(&**add_on), Some(ByHand::Delete))
            }
            Edit::Added(_) | Edit::Changed { .. } => {}
        }
    }
    let hook = format!("addon-{}-pre-delete", rollout.name);
    let works = (inventory.cx.store).labelled(&WORK, ADD_ON_NAME, &rollout.name);
    // A hook that runs before an uninstall is no part of the rollout.
    for work in works.iter().filter(|work| !work.name.starts_with(&hook)) {
        let cluster = work.labels.get(ADD_ON_NAMESPACE).unwrap_or(&work.namespace);
        if let Some(site) = all.get_mut(cluster) {
            site.works.push(work);
        }
    }
    for (name, site) in &mut all {
        let mut edits = inventory.cx.store.edits.of_name(&CLUSTER, "", name);
        // The hub deletes the add-ons of a cluster that is detached.
        if edits.any(|edit| matches!(edit, Edit::Removed(_))) {
            site.by_hand = Some(ByHand::Delete);
        }
        let availability = inventory.hub().availability(name)?;
        site.outage = availability.filter(|it| !it.is_true()).map(Box::new);
    }
    Ok(all
        .into_iter()
        .map(|(name, site)| (name.clone(), site))
        .unzip())
}

/// An entry's strategy and groups. The caller sets `placement`, if its clusters are not known.
pub fn entry_setup(
    written: &Value,
    selection: &Option<Rc<Selection>>,
    names: &[String],
) -> EntrySetup {
    let mut strategy = RolloutStrategy::new(written);
    if let Some(selection) = selection
        && strategy.kind == StrategyType::Progressive
        && strategy.max_concurrency == IntOrString::default()
    {
        let size = &selection
            .placement
            .spec
            .groups()
            .clusters_per_decision_group;
        // The schema's default for a group's size, which is no limit.
        if size.percent() != Some(100.0) {
            strategy.max_concurrency = size.clone();
        }
    }
    EntrySetup {
        groups: Rc::new(groups(&strategy, decided(selection), names)),
        strategy: Rc::new(strategy),
        placement: PlacementState::Known,
    }
}

/// Whether a Placement that is not in the store really does not exist.
pub fn is_surely_missing(store: &Store, entry: &Entry) -> bool {
    let (namespace, name) = (entry.placement.namespace(), entry.placement.name());
    store.coverage(&PLACEMENT) == Some(&Coverage::Listed)
        || (store.is_listed(&PLACEMENT) && store.covers(namespace))
        || store
            .edits
            .of_name(&PLACEMENT, namespace, name)
            .next()
            .is_some()
}

fn placement_state(store: &Store, entry: &Entry, selection: Option<&Selection>) -> PlacementState {
    let is_dump = store.coverage(&PLACEMENT).is_none()
        && (store.is_loaded(&DECISION) || store.is_loaded(&CLUSTER));
    let label = (PLACEMENT_LABEL, entry.placement.name());
    let decisions = store.labelled_in(&DECISION, entry.placement.namespace(), label);
    match selection {
        Some(selection) if !selection.unknown.is_empty() => PlacementState::Unknown,
        Some(selection) if selection.decisions.bad_index.is_some() => PlacementState::BadIndex,
        Some(_) => PlacementState::Known,
        None if is_surely_missing(store, entry) => PlacementState::Missing,
        None if is_dump && decisions.is_empty() => PlacementState::Missing,
        None => PlacementState::Unknown,
    }
}

fn refused_configs<'a>(
    inventory: &AddOnInventory<'a>,
    configs: &BTreeMap<ConfigName, Found>,
) -> Vec<(&'a Object, FieldPath)> {
    let cx = &inventory.cx;
    let objects = configs
        .keys()
        .filter_map(|it| super::hash::object_of(cx.store, it));
    let manifests = objects.filter(|it| !it.stored || it.written_spec().is_some());
    let refusal =
        |it: &'a Arc<Object>| Some((&**it, super::admission::of_config(inventory, it).refused?));
    manifests.filter_map(refusal).collect()
}

/// `has_works` tells whether any cluster's works are loaded.
fn add_on(
    managed: &ManagedAddOn,
    site: &Site<'_>,
    hasher: &mut Hasher<'_>,
    has_works: bool,
) -> Result<AddOn, Problem> {
    let (references, progressing) = (managed.references(), managed.progressing());
    let waiting = progressing.filter(|it| it.verdict == Verdict::Progressing);
    let works = match has_works {
        true => managed::read_works(&site.works, waiting.map(|it| it.since))?,
        false => managed.presumed_works(&references),
    };
    let conditions = &managed.status.conditions;
    let agent = conditions.get("Available").map(|it| match it.status {
        Truth::True => Agent::Available,
        Truth::False => Agent::Unavailable {
            since: it.last_transition_time,
        },
        Truth::Unknown => Agent::Unknown,
    });
    Ok(AddOn {
        own: hasher.configs(&Vec::from_iter(&managed.own), Some(managed)),
        has_unsupported_config: !managed.own.iter().all(|it| hasher.supports(it)),
        has_first_report: managed.has_first_report(),
        agent: agent.unwrap_or_default(),
        is_held: conditions.get("Configured").is_some_and(|it| it.is_false()),
        created: managed.meta.creation_timestamp,
        deleted: managed.meta.deletion_timestamp,
        has_finalizer: !managed.meta.finalizers.is_empty(),
        by_hand: site.by_hand,
        references,
        progressing,
        works,
    })
}
