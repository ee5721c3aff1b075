//! What each cluster has of a template add-on and what it is to get, as the hub renders them.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use serde_json::Value;

use super::api::config::ConfigName;
use super::api::kinds::{DEPLOYMENT_CONFIG, TEMPLATE};
use super::engine::{Presence, Readiness};
use super::render::{Recipe, Unrenderable};
use super::rollout::LoadedAddOn;
use crate::engine::TargetId;
use crate::k8s::{Edit, Ignored, Kind, Object, View};
use crate::projects::ocm::api::manifest::Manifest;
use crate::projects::ocm::api::outline;
use crate::projects::ocm::api::template::Template;
use crate::projects::ocm::api::work_status::WorkStatus;
use crate::projects::ocm::sharing;
use crate::projects::ocm::work::{
    self, Apply, Delta, Evaluation, History, Holding, Interpreter, Pruned,
};

/// The clusters that are to get the same configs. There are none where no cluster is known.
pub struct Landing {
    pub template: ConfigName,
    pub clusters: Vec<TargetId>,
    /// As rendered for the first cluster, unless a config is missing or breaks it.
    pub work: Option<(Template, Evaluation)>,
    pub unrenderable: Option<Unrenderable>,
    pub updates: Vec<Update>,
}

impl Landing {
    /// The clusters on which the first apply is sure to fail, or never comes.
    pub fn refusing(&self) -> Vec<TargetId> {
        let fails = |(work, evaluation): &(Template, Evaluation)| {
            let forecasts =
                work::forecasts(work, evaluation, &work::general_deltas(work, evaluation));
            forecasts.iter().all(|it| it.apply == Apply::Fails)
        };
        if self.unrenderable.is_some() || self.work.as_ref().is_some_and(fails) {
            return self.clusters.clone();
        }
        let refused =
            (self.updates.iter()).filter(|it| it.delta.as_ref().is_some_and(Delta::is_refused));
        refused.flat_map(|it| it.clusters.iter().copied()).collect()
    }
}

/// Those of the clusters that now have the same other configs.
pub struct Update {
    pub clusters: Vec<TargetId>,
    /// What the agent writes, if the configs of both sides are loaded.
    pub delta: Option<Delta>,
    /// By title and by whether it is deleted.
    pub pruned: BTreeMap<(String, bool), (Pruned, Vec<TargetId>)>,
    /// The install namespace before and after, if it changes.
    pub relocation: Option<[Option<String>; 2]>,
    /// A config that the clusters have, where neither it nor their works are loaded.
    pub unseen: Option<ConfigName>,
}

/// Of several configs of one kind, the hub renders the first.
fn first<'c>(names: &'c [ConfigName], kind: &Kind) -> Option<&'c ConfigName> {
    names.iter().find(|it| it.kind() == Some(kind))
}

/// The error is the config that is not loaded. An add-on with no template has no recipe.
fn recipe<'o>(
    names: &[ConfigName],
    find: impl Fn(&ConfigName) -> Option<&'o Object>,
) -> Option<Result<Recipe, ConfigName>> {
    let loaded = |name: &ConfigName| find(name).ok_or_else(|| name.clone());
    let template = loaded(first(names, &TEMPLATE)?);
    let config = first(names, &DEPLOYMENT_CONFIG).map(loaded).transpose();
    Some(template.and_then(|it| Ok(Recipe::new(it, config?))))
}

/// The config as it was before the merge, which may edit or remove it.
fn on_hub<'r>(rollout: &'r LoadedAddOn<'_>, name: &ConfigName) -> Option<&'r Object> {
    let edits = &rollout.inventory.cx.store.edits;
    match edits
        .of_name(name.kind()?, &name.namespace, &name.name)
        .next()
    {
        Some(Edit::Changed { before, .. } | Edit::Removed(before)) => Some(before),
        Some(Edit::Added(_)) | None => rollout.config_object(name),
    }
}

fn held_names(rollout: &LoadedAddOn<'_>, cluster: TargetId) -> Vec<ConfigName> {
    let managed = rollout.managed(cluster).into_iter();
    let references = managed.flat_map(|it| it.status.config_references);
    references.filter_map(|it| Some(it.desired()?.0)).collect()
}

/// What the cluster's works hold, as far as they are loaded.
pub fn holdings(rollout: &LoadedAddOn<'_>, cluster: TargetId) -> Vec<Holding> {
    let works = rollout.sites[cluster].works.iter().filter_map(|work| {
        let head: View<Ignored, WorkStatus> = work.decode_head().ok()?;
        let (spec, history) = (
            sharing::spec_of(work),
            History::new(&head.metadata, &head.status),
        );
        spec.manifests().next()?;
        let shipments = rollout.inventory.hub().shipments();
        let neighbours = shipments.neighbours(&rollout.management.object, &spec);
        Some(Holding {
            spec: Rc::new(spec),
            history,
            company: shipments.company(&neighbours, &work.namespace),
        })
    });
    works.collect()
}

fn grouped<K: std::hash::Hash + Eq>(
    all: impl Iterator<Item = (K, TargetId)>,
) -> Vec<Vec<TargetId>> {
    let mut alike = HashMap::<K, Vec<TargetId>>::new();
    for (key, id) in all {
        alike.entry(key).or_default().push(id);
    }
    let mut groups = Vec::from_iter(alike.into_values());
    groups.sort();
    groups
}

pub fn all(rollout: &LoadedAddOn<'_>) -> Vec<Landing> {
    let (management, cel) = (&rollout.management, Interpreter::default());
    let wanting = TargetId::each(&rollout.engine.setup.clusters)
        .filter(|(_, it)| it.presence != Presence::Unwanted)
        .map(|(id, it)| (&it.wanted, id));
    let groups = grouped(wanting).into_iter();
    let mut groups = Vec::from_iter(groups.map(|it| (rollout.wanted_names(it[0]), it)));
    if groups.is_empty() {
        let entries = management.entries.iter().map(Some);
        let layers = entries.chain(management.entries.is_empty().then_some(None));
        let names = layers.map(|it| management.configs_of(it).into_iter().cloned().collect());
        groups.extend(names.map(|it| (it, Vec::new())));
    }
    let landing = |(names, clusters): (Vec<ConfigName>, Vec<TargetId>)| {
        let new = recipe(&names, |it| rollout.config_object(it))?.ok();
        let example = clusters.first().map_or("cluster", |it| &rollout.names[*it]);
        let outdated = clusters.iter().filter_map(|id| {
            let add_on = rollout.engine.add_ons[*id].as_ref()?;
            let wanted = &rollout.engine.setup.clusters[*id].wanted;
            (!add_on.has(wanted)).then(|| (add_on.desired(), *id))
        });
        let updates = grouped(outdated).into_iter();
        let (work, unrenderable) = match new.as_ref().map(|it| it.render(example)).transpose() {
            Ok(work) => (work.map(|it| evaluated(rollout, it, &clusters, &cel)), None),
            Err(why) => (None, Some(why)),
        };
        let update = |it| update(rollout, it, new.as_ref()?, (example, work.as_ref()?), &cel);
        Some(Landing {
            template: first(&names, &TEMPLATE)?.clone(),
            updates: updates.filter_map(update).collect(),
            work,
            unrenderable,
            clusters,
        })
    };
    groups.into_iter().filter_map(landing).collect()
}

/// What a cluster has taken is no flaw. One of them stands for all.
fn evaluated(
    rollout: &LoadedAddOn<'_>,
    work: Template,
    clusters: &[TargetId],
    cel: &Interpreter,
) -> (Template, Evaluation) {
    let is_applied = |id: &&TargetId| {
        let works = rollout.engine.add_ons[**id].iter().flat_map(|it| &it.works);
        works.map(|it| it.readiness).eq([Readiness::Ready])
    };
    let held = (clusters.iter().find(is_applied).into_iter()).flat_map(|it| holdings(rollout, *it));
    let mut evaluation = Evaluation::new(&work, cel);
    evaluation.flawed = work::flawed_manifests(&work, held.map(|it| Template::clone(&it.spec)));
    (work, evaluation)
}

/// What is written is the same on each cluster but for its name, so one example shows it.
fn update(
    rollout: &LoadedAddOn<'_>,
    clusters: Vec<TargetId>,
    new: &Recipe,
    (example, (work, evaluation)): (&str, &(Template, Evaluation)),
    cel: &Interpreter,
) -> Option<Update> {
    let old = recipe(&held_names(rollout, *clusters.first()?), |it| {
        on_hub(rollout, it)
    });
    let (old, missing) = (
        old.as_ref().and_then(|it| it.as_ref().ok()),
        old.as_ref().and_then(|it| it.as_ref().err()),
    );
    let presumed = |cluster: &str| Some(Holding::presumed(old?.render(cluster).ok()?));
    let (mut pruned, mut unseen) = (BTreeMap::new(), None);
    let is_named_by_cluster = new.names_objects_by_cluster();
    for &id in &clusters {
        let own = is_named_by_cluster.then(|| new.render(&rollout.names[id]));
        let own = own.transpose().ok()?;
        if keeps_everything(&rollout.sites[id].works, own.as_ref().unwrap_or(work)) {
            continue;
        }
        let mut held = holdings(rollout, id);
        if held.is_empty() {
            held.extend(presumed(&rollout.names[id]));
            unseen = missing.cloned();
        }
        for it in held
            .iter()
            .flat_map(|it| it.pruned(own.as_ref().unwrap_or(work)))
        {
            let entry = pruned.entry((it.title.clone(), it.is_deleted()));
            entry.or_insert((it, Vec::new())).1.push(id);
        }
    }
    let delta = presumed(example).map(|held| Delta::new(&held, (work, evaluation), cel));
    let namespaces = old.map(|old| [old, new].map(|it| it.install_namespace().map(String::from)));
    Some(Update {
        clusters,
        delta,
        pruned,
        relocation: namespaces.filter(|[old, new]| old != new),
        unseen,
    })
}

/// Whether the works are known to hold something, and nothing that the template lacks.
fn keeps_everything(works: &[&Object], template: &Template) -> bool {
    let kept = BTreeSet::from_iter(template.manifests().map(Manifest::identity));
    let stays = |held: Vec<Value>| {
        !held.is_empty()
            && held
                .iter()
                .all(|it| kept.contains(&Manifest(it).identity()))
    };
    !works.is_empty()
        && works
            .iter()
            .all(|it| outline::manifests(it).is_some_and(stays))
}
