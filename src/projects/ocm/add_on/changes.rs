//! What a merge changes in an add-on's configs, field by field.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde_json::{Value, json};

use super::api::config::ConfigName;
use super::api::kinds::TEMPLATE;
use super::engine::Presence;
use super::prunes;
use super::render::{Recipe, spec_of};
use super::rollout::LoadedAddOn;
use crate::controller::fields;
use crate::controller::fields::without;
use crate::engine::TargetId;
use crate::k8s::{Edit, Object, redact, secret};
use crate::projects::ocm::work::changes::{of_manifests, removal, worst_ends};
use crate::projects::ocm::work::{Holding, Pruned};
use crate::report::{Change, ChangeKind};

pub fn between<'a>(
    old: &LoadedAddOn<'a>,
    new: &LoadedAddOn<'a>,
    show_secrets: bool,
) -> Vec<Change> {
    let is_secret = LazyCell::new(|| secrecy([old, new]));
    let shown = |config: &Object| {
        let mut spec = spec_of(config);
        redact::mask_variables(&mut spec, "", |name| !show_secrets && is_secret(name));
        json!({"spec": spec})
    };
    let pruned = prunes::pending(new, |_| true);
    let rendered = new.updates().next().map(|_| &pruned);
    let mut changes = Vec::new();
    for (was, is) in successions(old, new) {
        let subject = match was == is {
            true => is.title(),
            false => format!("{}, instead of {}", is.title(), was.name),
        };
        match (old.config_object(&was), new.config_object(&is)) {
            (Some(before), Some(after)) if *after.kind == TEMPLATE => {
                changes.extend(of_template(
                    subject,
                    [before, after],
                    rendered,
                    show_secrets,
                ));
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
    let removed = changes.iter().filter(|it| it.change == ChangeKind::Removed);
    let told = BTreeSet::from_iter(removed.map(|it| it.subject.clone()));
    let earlier = prunes::pending(old, |_| true);
    let untold = (pruned.values())
        .filter(|it| !told.contains(&it.title) && !earlier.contains_key(&it.title));
    changes.extend(untold.map(|it| {
        let mut change = removal(it);
        change
            .note
            .get_or_insert("the new configs no longer render it".into());
        change
    }));
    changes.extend(of_management(old, new, show_secrets));
    changes
}

fn changed(subject: String, [before, after]: [Value; 2], show_secrets: bool) -> Option<Change> {
    let fields = fields::compare(&before, &after, show_secrets);
    (!fields.is_empty()).then(|| Change::new(subject, ChangeKind::Changed, fields))
}

/// Compares the two objects as the overlay did, in one API version.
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

/// `rendered` is what leaves the clusters. Where none is to be updated, the written manifests tell.
fn of_template(
    subject: String,
    objects: [&Object; 2],
    rendered: Option<&BTreeMap<&String, &Pruned>>,
    show_secrets: bool,
) -> Vec<Change> {
    let [old, new] = objects.map(|it| Recipe::new(it, None).unrendered());
    let written = Holding::presumed(old.clone()).pruned(&new);
    let written = worst_ends(&written);
    let mut changes = of_manifests(&old, &new, rendered.unwrap_or(&written), show_secrets);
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

/// Tells by a variable's name whether it may end up in a Secret.
fn secrecy(sides: [&LoadedAddOn<'_>; 2]) -> impl Fn(&str) -> bool {
    let stores = sides.iter().map(|it| it.inventory.cx.store);
    let secret = BTreeSet::from_iter(stores.flat_map(redact::secret_variables));
    let templates = sides.iter().flat_map(|side| {
        let names = side.configs.keys().filter(|it| it.is_template());
        names.filter_map(|it| side.config_object(it))
    });
    // Where a template's Secrets are digests, only the variables that the rest shows are safe.
    let is_sealed =
        (templates.clone()).any(|it| it.spec.as_deref().is_some_and(secret::holds_digest));
    let public = templates.flat_map(|it| redact::placeholders(&spec_of(it)).into_keys());
    let public = BTreeSet::from_iter(public);
    move |variable| secret.contains(variable) || (is_sealed && !public.contains(variable))
}
