//! What a merge changes in an add-on's configs, field by field.

use std::cell::LazyCell;
use std::collections::{BTreeSet, HashMap, HashSet};

use serde_json::{Value, json};

use crate::controller::fields;
use crate::controller::fields::without;
use crate::engine::{TargetId, Workload};
use crate::k8s::schema::{Conform, Version};
use crate::k8s::{Edit, Object, secret};
use crate::projects::ocm::add_on::config;
use crate::projects::ocm::add_on::config::ConfigName;
use crate::projects::ocm::add_on::engine::Presence;
use crate::projects::ocm::add_on::kinds::TEMPLATE;
use crate::projects::ocm::add_on::rollout::LoadedAddOn;
use crate::projects::ocm::add_on::{hash, managed};
use crate::projects::ocm::api::template::Template;
use crate::projects::ocm::work as agent;
use crate::projects::ocm::work::Pruned;
use crate::projects::ocm::work::changes::{of_manifests, removal};
use crate::report::{Change, ChangeKind, Finding};
use crate::rules::ocm::replica_set::data_loss;

fn spec_of(object: &Object) -> Value {
    let settled = object.with_defaults().and_then(|it| it.decode_spec());
    settled.unwrap_or_default()
}

fn as_template(work_spec: Value) -> Template {
    let conform = Conform {
        version: Version::NEWEST,
        keeps_unknown: true,
    };
    Template::new(work_spec, conform)
}

fn agent_spec(template: &Object) -> Template {
    as_template(spec_of(template)["agentSpec"].clone())
}

/// What becomes of the agent's objects when the add-on is uninstalled.
pub fn fate(rollout: &LoadedAddOn<'_>, cluster: TargetId) -> Workload {
    let of_work = |work: &&Object| match work.spec.as_ref().is_some_and(|it| it.contains("Orphan"))
    {
        true => as_template(work.decode_spec().unwrap_or_default()).fate(),
        false => Workload::Deleted,
    };
    let fates = rollout.sites[cluster].works.iter().map(of_work);
    let fate = fates.reduce(|all, next| {
        if all == next {
            all
        } else {
            Workload::PartlyOrphaned
        }
    });
    fate.unwrap_or(Workload::Deleted)
}

impl LoadedAddOn<'_> {
    fn config_object(&self, name: &ConfigName) -> Option<&Object> {
        hash::object_of(self.inventory.cx.store, name).map(AsRef::as_ref)
    }

    fn held_template(&self, cluster: TargetId) -> Option<ConfigName> {
        let references = self.managed(cluster)?.status.config_references;
        let mut held = references.iter().filter_map(|it| Some(it.desired()?.0));
        held.find(ConfigName::is_template)
    }

    /// As it was before the merge, which may edit or remove it.
    fn template_on_hub(&self, name: &ConfigName) -> Option<&Object> {
        let edits = &self.inventory.cx.store.edits;
        match edits.of_name(&TEMPLATE, "", &name.name).next() {
            Some(Edit::Changed { before, .. } | Edit::Removed(before)) => Some(before),
            Some(Edit::Added(_)) | None => self.config_object(name),
        }
    }

    pub(super) fn wanted_names(&self, cluster: TargetId) -> Vec<ConfigName> {
        let entry = self.engine.setup.clusters[cluster].entry;
        let below = self.management.configs_of(entry.map(|id| self.entry(id)));
        let own = self.sites[cluster]
            .object
            .map(managed::own_configs)
            .unwrap_or_default();
        config::overlay(&below, &own).into_iter().cloned().collect()
    }
}

pub fn between<'a>(
    old: &LoadedAddOn<'a>,
    new: &LoadedAddOn<'a>,
    show_secrets: bool,
) -> Vec<Change> {
    let secrecy = LazyCell::new(|| Secrecy::new([old, new]));
    let shown = |config: &Object| {
        let mut spec = spec_of(config);
        secret::mask_variables(&mut spec, "", |name| !show_secrets && secrecy.hides(name));
        json!({"spec": spec})
    };
    let mut changes = Vec::new();
    for (was, is) in successions(old, new) {
        let subject = match was == is {
            true => is.title(),
            false => format!("{}, instead of {}", is.title(), was.name),
        };
        match (old.config_object(&was), new.config_object(&is)) {
            (Some(before), Some(after)) if *after.kind == TEMPLATE => {
                changes.extend(of_template(subject, [before, after], show_secrets));
            }
            (Some(before), Some(after)) => {
                let specs = [before, after].map(shown);
                changes.extend(changed(subject, specs, show_secrets));
            }
            (None, Some(_)) => changes.push(Change::new(subject, ChangeKind::Added, Vec::new())),
            (Some(_), None) if was == is => {
                changes.push(Change::new(subject, ChangeKind::Removed, Vec::new()))
            }
            (_, None) => {}
        }
    }
    changes.extend(of_management(old, new, show_secrets));
    changes
}

fn changed(subject: String, [before, after]: [Value; 2], show_secrets: bool) -> Option<Change> {
    let fields = fields::compare(&before, &after, show_secrets);
    (!fields.is_empty()).then(|| Change::new(subject, ChangeKind::Changed, fields))
}

/// As the overlay compared them, in one API version.
fn of_management(
    old: &LoadedAddOn<'_>,
    new: &LoadedAddOn<'_>,
    show_secrets: bool,
) -> Option<Change> {
    let (object, store) = (&new.management.object, new.inventory.cx.store);
    let earlier_edits = old.inventory.cx.store.edits.of_object(object).count();
    let mut edits = store.edits.of_object(object).skip(earlier_edits);
    let Edit::Changed { before, .. } = edits.next()? else {
        return None;
    };
    let authored = |it: &Object| fields::authored(it).unwrap_or_default();
    changed(
        object.title(),
        [authored(before), authored(object)],
        show_secrets,
    )
}

/// Each config before the merge, with what takes its place on some cluster. That may be itself.
fn successions(old: &LoadedAddOn<'_>, new: &LoadedAddOn<'_>) -> BTreeSet<(ConfigName, ConfigName)> {
    let kept = new.configs.keys().filter(|it| old.configs.contains_key(it));
    let mut pairs = BTreeSet::from_iter(kept.map(|it| (it.clone(), it.clone())));
    let mut seen = HashSet::new();
    for (id, cluster) in TargetId::each(&new.engine.setup.clusters) {
        let Ok(earlier) = old.names.binary_search(&new.names[id]).map(TargetId) else {
            continue;
        };
        let held = &old.engine.setup.clusters[earlier].wanted;
        if cluster.presence == Presence::Unwanted || !seen.insert((held, &cluster.wanted)) {
            continue;
        }
        let (before, after) = (old.wanted_names(earlier), new.wanted_names(id));
        for is in after.iter().filter(|it| !before.contains(it)) {
            let was = before
                .iter()
                .find(|it| it.is_of_same_kind(is) && !after.contains(it));
            pairs.insert((was.unwrap_or(is).clone(), is.clone()));
        }
    }
    pairs
}

fn of_template(subject: String, objects: [&Object; 2], show_secrets: bool) -> Vec<Change> {
    let [old, new] = objects.map(agent_spec);
    let pruned = agent::pruned(&old, true, &new);
    let pruned = pruned.iter().map(|it| (&it.title, it)).collect();
    let mut changes = of_manifests(&old, &new, &pruned, show_secrets);
    for change in &mut changes {
        change.note.get_or_insert_with(|| format!("in {subject}"));
    }
    let rest = objects.map(|object| {
        let mut spec = spec_of(object);
        if let Some(agent) = spec.get_mut("agentSpec") {
            *agent = without(agent, &["workload"]);
        }
        json!({"spec": spec})
    });
    changes.extend(changed(subject, rest, show_secrets));
    changes
}

/// Which variables may end up in a Secret.
struct Secrecy {
    known: BTreeSet<String>,
    /// Where a template's Secrets are digests: the variables that the rest of it shows.
    public: Option<BTreeSet<String>>,
}

impl Secrecy {
    fn new(sides: [&LoadedAddOn<'_>; 2]) -> Self {
        let own = sides.iter().flat_map(|side| {
            let names = side.configs.keys().filter(|it| it.is_template());
            names.filter_map(|it| side.config_object(it))
        });
        let is_sealed = |it: &Object| it.spec.as_deref().is_some_and(secret::holds_digest);
        let public = own
            .clone()
            .flat_map(|it| secret::placeholders(&spec_of(it)).into_keys());
        let stores = sides.iter().map(|it| it.inventory.cx.store);
        Self {
            known: stores.flat_map(secret::secret_variables).collect(),
            public: own.clone().any(is_sealed).then(|| public.collect()),
        }
    }

    fn hides(&self, variable: &str) -> bool {
        self.known.contains(variable)
            || self
                .public
                .as_ref()
                .is_some_and(|it| !it.contains(variable))
    }
}

/// What leaves each template that clusters have yet to get, with those clusters.
fn pending_prunes<'r>(
    rollout: &'r LoadedAddOn<'_>,
    is_wanted: impl Fn(&String) -> bool,
) -> Vec<(&'r Object, Pruned, Vec<&'r String>)> {
    let engine = &rollout.engine;
    let mut alike = HashMap::<_, Vec<TargetId>>::new();
    for (id, cluster) in TargetId::each(&engine.setup.clusters) {
        let outdated = engine.add_ons[id]
            .as_ref()
            .filter(|it| !it.has(&cluster.wanted));
        if let Some(add_on) = outdated
            && cluster.presence != Presence::Unwanted
            && is_wanted(&rollout.names[id])
        {
            alike
                .entry((add_on.desired(), &cluster.wanted))
                .or_default()
                .push(id);
        }
    }
    let prunes = |clusters: Vec<TargetId>| {
        let old = rollout.template_on_hub(&rollout.held_template(*clusters.first()?)?)?;
        let wanted = rollout.wanted_names(*clusters.first()?);
        let new = rollout.config_object(wanted.iter().find(|it| it.is_template())?)?;
        let pruned = agent::pruned(&agent_spec(old), true, &agent_spec(new)).into_iter();
        Some(pruned.map(move |it| (new, it, rollout.names_of(clusters.clone()))))
    };
    let mut groups = Vec::from_iter(alike.into_values());
    groups.sort();
    groups.into_iter().filter_map(prunes).flatten().collect()
}

pub fn of_older_templates(rollout: &LoadedAddOn<'_>, updated: &BTreeSet<&String>) -> Vec<Change> {
    let mut seen = BTreeSet::new();
    let all = pending_prunes(rollout, |name| updated.contains(name)).into_iter();
    let distinct = all.filter(|(_, it, _)| seen.insert(it.title.clone()));
    let change = |(_, pruned, _)| Change {
        note: Some(
            "it was removed from an earlier template, and some clusters still have it".into(),
        ),
        ..removal(&pruned)
    };
    distinct.map(change).collect()
}

pub fn why_prunes_are_unknown(
    rollout: &LoadedAddOn<'_>,
    updated: &BTreeSet<&String>,
) -> Option<String> {
    let mut seen = HashSet::new();
    let clusters = TargetId::each(&rollout.names).filter(|(_, name)| updated.contains(name));
    let mut unlike = clusters.filter(|(id, _)| {
        let add_on = rollout.engine.add_ons[*id].as_ref();
        add_on.is_some_and(|it| {
            seen.insert((it.desired(), &rollout.engine.setup.clusters[*id].wanted))
        })
    });
    unlike.find_map(|(id, cluster)| {
        let held = rollout.held_template(id)?;
        let is_replaced = !rollout.wanted_names(id).contains(&held);
        (is_replaced && rollout.template_on_hub(&held).is_none()).then(|| {
            format!("{cluster} has {}, which is not in the input, so it is not known what the update deletes", held.title())
        })
    })
}

pub fn data_loss(rollout: &LoadedAddOn<'_>) -> Vec<Finding> {
    let all = pending_prunes(rollout, |_| true).into_iter();
    let lost = all.filter(|(_, it, _)| it.holds_data && it.fate == Workload::Deleted);
    let finding = |(template, pruned, clusters)| {
        let mut finding = data_loss::pruned(&pruned).targets::<&String>(clusters);
        finding.comes_with_writes = true;
        finding.at(template, "spec.agentSpec.workload.manifests")
    };
    lost.map(finding).collect()
}
