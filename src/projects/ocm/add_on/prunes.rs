//! What clusters lose when an add-on is uninstalled, or gets another template.

use std::collections::{BTreeSet, HashMap};

use serde_json::Value;

use super::api::config::ConfigName;
use super::api::kinds::TEMPLATE;
use super::engine::Presence;
use super::rollout::LoadedAddOn;
use crate::engine::{TargetId, Workload};
use crate::k8s::schema::{Conform, Version};
use crate::k8s::{Edit, Object};
use crate::projects::ocm::api::template::Template;
use crate::projects::ocm::work;
use crate::projects::ocm::work::Pruned;
use crate::projects::ocm::work::changes::removal;
use crate::report::Change;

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

fn held_template(rollout: &LoadedAddOn<'_>, cluster: TargetId) -> Option<ConfigName> {
    let references = rollout.managed(cluster)?.status.config_references;
    let mut held = references.iter().filter_map(|it| Some(it.desired()?.0));
    held.find(ConfigName::is_template)
}

/// The template as it was before the merge, which may edit or remove it.
fn template_on_hub<'r>(rollout: &'r LoadedAddOn<'_>, name: &ConfigName) -> Option<&'r Object> {
    let edits = &rollout.inventory.cx.store.edits;
    match edits.of_name(&TEMPLATE, "", &name.name).next() {
        Some(Edit::Changed { before, .. } | Edit::Removed(before)) => Some(before),
        Some(Edit::Added(_)) | None => rollout.config_object(name),
    }
}

/// The clusters that wait for other configs, grouped by what they have and what they are to get.
fn outdated(rollout: &LoadedAddOn<'_>, is_wanted: impl Fn(&String) -> bool) -> Vec<Vec<TargetId>> {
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
    let mut groups = Vec::from_iter(alike.into_values());
    groups.sort();
    groups
}

/// What leaves each template that clusters have yet to get, with those clusters.
pub fn pending<'r>(
    rollout: &'r LoadedAddOn<'_>,
    is_wanted: impl Fn(&String) -> bool,
) -> Vec<(&'r Object, Pruned, Vec<&'r String>)> {
    let prunes = |clusters: Vec<TargetId>| {
        let old = template_on_hub(rollout, &held_template(rollout, *clusters.first()?)?)?;
        let wanted = rollout.wanted_names(*clusters.first()?);
        let new = rollout.config_object(wanted.iter().find(|it| it.is_template())?)?;
        let pruned = work::pruned(&agent_spec(old), true, &agent_spec(new)).into_iter();
        Some(pruned.map(move |it| (new, it, rollout.names_of(clusters.clone()))))
    };
    let groups = outdated(rollout, is_wanted);
    groups.into_iter().filter_map(prunes).flatten().collect()
}

pub fn of_older_templates(rollout: &LoadedAddOn<'_>, updated: &BTreeSet<&String>) -> Vec<Change> {
    let mut seen = BTreeSet::new();
    let all = pending(rollout, |name| updated.contains(name)).into_iter();
    let distinct = all.filter(|(_, it, _)| seen.insert(it.title.clone()));
    let change = |(_, pruned, _)| Change {
        note: Some(
            "it was removed from an earlier template, and some clusters still have it".into(),
        ),
        ..removal(&pruned)
    };
    distinct.map(change).collect()
}

pub fn why_unknown(rollout: &LoadedAddOn<'_>, updated: &BTreeSet<&String>) -> Option<String> {
    let groups = outdated(rollout, |name| updated.contains(name));
    groups.iter().find_map(|clusters| {
        let id = *clusters.first()?;
        let cluster = &rollout.names[id];
        let held = held_template(rollout, id)?;
        let is_replaced = !rollout.wanted_names(id).contains(&held);
        (is_replaced && template_on_hub(rollout, &held).is_none()).then(|| {
            format!("{cluster} has {}, which is not in the input, so it is not known what the update deletes", held.title())
        })
    })
}

pub fn spec_of(object: &Object) -> Value {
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

pub fn agent_spec(template: &Object) -> Template {
    as_template(spec_of(template)["agentSpec"].clone())
}
