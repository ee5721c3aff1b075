//! Which clusters gain, lose or change each resource in a merge.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use serde::Deserialize as _;

use super::placement;
use super::policy::{Match, Patches, Policies, Policy};
use super::resource::{Binding, BindingKey, Reference, claim_in};
use super::step::{Fate, Plane, Resource, Step, Trap};
use crate::controller::delivery::{self, Copied, Effect, MergeFiles, Place, Reach};
use crate::controller::{Context, fields};
use crate::engine::Workload;
use crate::k8s::{Labels, Object, Store};
use crate::projects::karmada::api::kinds::{
    BINDING, CLUSTER_BINDING, MULTI_CLUSTER_SERVICE, SERVICE,
};
use crate::report::{Change, ChangeKind, Delivery};

#[derive(Default)]
pub struct Found {
    pub all: Vec<Delivery>,
    /// Each with the resource, and the policy or else the binding.
    pub traps: Vec<(Reference, Arc<Object>, Trap)>,
    pub gaps: Vec<(Arc<Object>, String)>,
}

#[derive(Default)]
struct Subject<'m> {
    binding: Binding,
    resource: Resource,
    object: Option<Arc<Object>>,
    edit: Option<&'m Copied>,
}

/// What one cluster's Work has.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Work {
    replicas: Option<i64>,
    overrides: Vec<(String, Vec<Patches>)>,
    is_suspended: bool,
}

pub fn between(sides: [Context<'_>; 2], files: &MergeFiles<'_>) -> Found {
    let (stores, mut found) = (sides.map(|it| it.store), Found::default());
    let (policies, overrides) = (
        stores.map(Policies::of_propagation),
        stores.map(Policies::of_overrides),
    );
    if policies
        .iter()
        .chain(&overrides)
        .all(|it| it.all.is_empty() && it.unreadable.is_empty())
        && files.copies.is_empty()
        && Binding::objects(stores[0]).next().is_none()
    {
        return found;
    }
    let unreadable = policies[1]
        .unreadable
        .iter()
        .chain(&overrides[1].unreadable);
    (found.gaps).extend(unreadable.map(|it| (Arc::clone(it), "its spec cannot be read".into())));
    let members = stores.map(placement::members);
    let names = BTreeSet::from_iter(members.iter().flat_map(BTreeMap::keys));
    let edited = names
        .into_iter()
        .filter(|it| members[0].get(*it) != members[1].get(*it));
    let plane = Plane {
        edited_members: edited.cloned().collect(),
        members,
        policies,
    };

    let subjects = subjects(stores, files);
    let mut steps = BTreeMap::new();
    for (key, subject) in &subjects {
        if let Some(gap) = lacks_binding(&plane, subject).filter(|_| is_exposed(&plane, subject)) {
            found.gaps.push(gap);
            continue;
        }
        match plane.step(&subject.binding, &subject.resource) {
            Ok(step) => drop(steps.insert(key.clone(), step)),
            Err(why) if is_exposed(&plane, subject) => {
                let object = subject.object.as_ref().or(subject.binding.object.as_ref());
                found.gaps.extend(object.map(|it| (it.clone(), why.into())));
            }
            Err(_) => {}
        }
    }
    follow_dependencies(&subjects, &mut steps);
    for (key, step) in steps {
        let Some(subject) = subjects.get(&key) else {
            continue;
        };
        let reaches = [0, 1].map(|at| {
            let applying = overrides[at]
                .selecting(&subject.binding.resource, subject.resource.labels.as_ref());
            works(
                [&subject.binding, &step.after][at],
                &applying,
                &plane.members[at],
            )
        });
        let refusal = subject.object.clone().zip(refusal(subject, &reaches));
        found.gaps.extend(refusal);
        found
            .all
            .extend(delivery(&key, subject, &step, &reaches, files.show_secrets));
        let place = step
            .policy
            .as_ref()
            .or(subject.binding.object.as_ref())
            .or(subject.object.as_ref());
        let traps = step.traps.into_iter();
        (found.traps).extend(
            traps.filter_map(|it| Some((subject.binding.resource.clone(), place?.clone(), it))),
        );
    }
    found.all.extend(of_unseen(&plane, &subjects, stores[0]));
    found
}

/// A policy on the control plane has made a binding for each resource there that it selects.
fn lacks_binding(plane: &Plane<'_>, subject: &Subject<'_>) -> Option<(Arc<Object>, String)> {
    let object = subject
        .object
        .as_ref()
        .filter(|_| subject.binding.object.is_none() && !subject.resource.is_released)?;
    let on_hub = subject
        .edit
        .map_or(Some(object), |it| it.before.as_ref())
        .filter(|it| it.stored)?;
    let selecting = plane.policies[0].selecting(&subject.binding.resource, Some(&on_hub.labels));
    let (policy, _) = selecting.first().filter(|(it, _)| !it.is_lazy())?;
    Some((
        object.clone(),
        format!(
            "{} selects it, and the base does not have its binding",
            policy.object.title()
        ),
    ))
}

/// What keeps an edit of the resource, or a new override of it, from being applied.
fn refusal(subject: &Subject<'_>, reaches: &[Reach<Work>; 2]) -> Option<String> {
    let manifest = subject.resource.manifest.as_ref()?;
    let earlier = subject
        .edit
        .and_then(|it| it.before.as_ref())
        .filter(|it| it.group() == "apps");
    if earlier.is_some_and(|it| it.content()["spec"]["selector"] != manifest["spec"]["selector"]) {
        return Some("its selector changes, and the API server refuses that".into());
    }
    let [old, new] = reaches.each_ref().map(|reach| {
        BTreeSet::from_iter(
            reach
                .values()
                .flat_map(|it| &it.overrides)
                .flat_map(|(_, rules)| rules),
        )
    });
    new.difference(&old).find_map(|(_, paths)| {
        // A default can fill in the last field, and another patch can add its parent.
        let is_lost = |parent: &str| manifest.pointer(parent).is_none() && !paths.iter().any(|it| parent.starts_with(it)) && !parent.starts_with("/metadata");
        let lost = paths.iter().find(|it| it.rsplit_once('/').is_some_and(|(parent, _)| is_lost(parent)))?;
        Some(format!("an override patches {lost}, which is not in it, and Karmada stops updating a Work whose patch fails"))
    })
}

/// Whether the merge changes anything that bears on the resource.
fn is_exposed(plane: &Plane<'_>, subject: &Subject<'_>) -> bool {
    let (resource, labels) = (&subject.binding.resource, subject.resource.labels.as_ref());
    let [old, new] = plane.policies.each_ref().map(|it| {
        Vec::from_iter(
            it.selecting(resource, labels)
                .into_iter()
                .map(|(it, _)| &it.spec),
        )
    });
    subject.edit.is_some() || !plane.edited_members.is_empty() || old != new
}

/// Each resource that has a binding or is in the input.
fn subjects<'m>(
    [before, after]: [&Store; 2],
    files: &'m MergeFiles<'_>,
) -> BTreeMap<BindingKey, Subject<'m>> {
    let mut all = BTreeMap::<_, Subject<'_>>::new();
    for binding in Binding::objects(before).filter_map(Binding::read) {
        let own = all.entry(binding.resource.binding_key()).or_default();
        own.binding = binding;
    }
    let edited = files.copies.iter().map(|it| (&it.object, Some(it)));
    let known = (after.unmodelled.iter().chain(after.all(&SERVICE))).map(|it| (it, None));
    // Karmada copies a Namespace with no policy, and its own objects not at all.
    let is_resource =
        |it: &Object| !it.group().ends_with("karmada.io") && it.kind_name() != "Namespace";
    for (object, edit) in known.chain(edited).filter(|it| is_resource(it.0)) {
        let (reference, content) = (Reference::of(object), object.content());
        let own = all.entry(reference.binding_key()).or_default();
        let map = |key: &str| Labels::deserialize(&content["metadata"][key]).unwrap_or_default();
        if own.binding.object.is_none() {
            own.binding.resource = reference;
            own.binding.claim = own.binding.claim.take().or(claim_in(&map("annotations")));
        }
        own.resource.labels = Some(map("labels"));
        if let Some(edit) = edit {
            own.resource.fate = if edit.change == ChangeKind::Removed {
                Fate::Removed
            } else {
                Fate::Edited
            };
            let earlier = edit.before.iter().filter(|it| !it.stored);
            own.resource.had_replicas = earlier
                .map(|it| it.content())
                .any(|it| !it["spec"]["replicas"].is_null());
        }
        (own.resource.manifest, own.object, own.edit) = (Some(content), Some(object.clone()), edit);
    }
    // A MultiClusterService has its own model, until it gives its Service up.
    all.retain(|_, subject| {
        let Reference {
            kind,
            namespace,
            name,
            ..
        } = &subject.binding.resource;
        let owner = after
            .get(&MULTI_CLUSTER_SERVICE, namespace, name)
            .filter(|_| kind == SERVICE.name);
        let is_leaving = owner.is_some_and(|it| it.meta().is_ok_and(|it| it.is_deleting()));
        subject.resource.is_released = is_leaving && after.get(&SERVICE, namespace, name).is_some();
        subject.resource.is_released
            || (owner.is_none() && !subject.binding.is_of_multi_cluster_service)
    });
    all
}

/// A dependency goes wherever a workload that names it does.
fn follow_dependencies(
    subjects: &BTreeMap<BindingKey, Subject<'_>>,
    steps: &mut BTreeMap<BindingKey, Step>,
) {
    let mut moves = Vec::new();
    for (key, step) in &*steps {
        let Some(old) = subjects.get(key).map(|it| &it.binding) else {
            continue;
        };
        let new = &step.after;
        let wanted = |it: &Binding| {
            Vec::from_iter(
                it.dependencies
                    .iter()
                    .filter(|_| it.settings.propagate_deps)
                    .map(Reference::binding_key),
            )
        };
        if (wanted(old), &old.clusters) != (wanted(new), &new.clusters) {
            moves.extend(wanted(old).into_iter().map(|it| (it, key.1.clone(), None)));
            moves.extend(
                wanted(new)
                    .into_iter()
                    .map(|it| (it, key.1.clone(), Some(new.clusters.clone()))),
            );
        }
    }
    for (dependency, workload, clusters) in moves {
        let is_removed = subjects
            .get(&dependency)
            .is_some_and(|it| it.resource.fate == Fate::Removed);
        if let Some(step) = steps.get_mut(&dependency).filter(|_| !is_removed) {
            step.after.required_by.remove(&workload);
            step.after
                .required_by
                .extend(clusters.map(|it| (workload, it)));
        }
    }
}

fn works(
    binding: &Binding,
    overrides: &[(&Policy<'_>, Match)],
    members: &placement::Members,
) -> Reach<Work> {
    let required = binding.required_by.values().flat_map(BTreeMap::keys);
    let work = |cluster: &String| {
        let of = |(policy, _): &(&Policy<'_>, Match)| {
            let rules = Vec::from_iter(policy.overrides_on(members.get(cluster)?));
            (!rules.is_empty()).then(|| (policy.object.title(), rules))
        };
        let work = Work {
            replicas: binding
                .demand
                .replicas
                .and(binding.clusters.get(cluster).copied()),
            overrides: overrides.iter().filter_map(of).collect(),
            is_suspended: binding.settings.suspends(cluster),
        };
        (Place::Cluster(cluster.clone()), work)
    };
    binding.clusters.keys().chain(required).map(work).collect()
}

fn delivery(
    key: &BindingKey,
    subject: &Subject<'_>,
    step: &Step,
    reaches: &[Reach<Work>; 2],
    show_secrets: bool,
) -> Option<Delivery> {
    let (old, new) = (&subject.binding, &step.after);
    let kind = if key.0.is_empty() {
        CLUSTER_BINDING.name
    } else {
        BINDING.name
    };
    let edit = subject
        .edit
        .map(|it| edit_of(it, &old.resource, show_secrets));
    // Each Work has its own share in place of the resource's replicas.
    let is_scale = |it: &Change| {
        !it.fields.is_empty() && it.fields.iter().all(|it| it.path == "spec.replicas")
    };
    let has_new_content =
        step.is_updated && !(old.demand.replicas.is_some() && edit.as_ref().is_some_and(is_scale));
    let settings = if subject.resource.fate == Fate::Removed {
        &old.settings
    } else {
        &new.settings
    };
    delivery::compare([kind, &key.0, &key.1], reaches, |was, is| {
        let mut effect = Effect {
            changes: Vec::from_iter(edit.clone()),
            ..Effect::default()
        };
        let Some(is) = is else {
            let is_preserved = settings.preserve_resources_on_deletion;
            effect.workload = Some(if is_preserved {
                Workload::Orphaned
            } else {
                Workload::Deleted
            });
            effect.notes.push(match is_preserved {
                true => "Where it is removed, the member keeps the resource, unmanaged.".into(),
                false if subject.resource.fate == Fate::Removed => {
                    "The resource is deleted, and with it every copy.".into()
                }
                false if new.demand.replicas == Some(0) => {
                    "Karmada drops a cluster that has no replicas, and deletes the resource there."
                        .into()
                }
                false => format!("{} is deleted where it is removed.", old.resource.title()),
            });
            return effect;
        };
        let is_held_back = was.is_some_and(|it| it.is_suspended) && !is.is_suspended;
        let differs =
            was.is_some_and(|was| (was.replicas, &was.overrides) != (is.replicas, &is.overrides));
        (effect.is_update, effect.replicas) =
            (has_new_content || differs || is_held_back, is.replicas);
        let overrides = was.iter().flat_map(|it| &it.overrides);
        let (earlier, later) = (
            BTreeSet::from_iter(overrides),
            BTreeSet::from_iter(&is.overrides),
        );
        let changed = earlier
            .symmetric_difference(&later)
            .filter(|_| was.is_some());
        (effect.changes).extend(changed.map(|(title, _)| {
            Change::new(
                format!("what {title} overrides"),
                ChangeKind::Changed,
                Vec::new(),
            )
        }));
        let notes = [
            (
                is.is_suspended,
                "Dispatching is suspended, so a member gets a new or changed resource only once that is lifted.",
            ),
            (
                step.is_estimate,
                "The clusters and their replicas are an estimate: they depend on the room at the time, or on a uid that does not exist yet.",
            ),
        ];
        effect
            .notes
            .extend(notes.into_iter().filter(|it| it.0).map(|it| it.1.into()));
        effect
    })
}

fn edit_of(edit: &Copied, resource: &Reference, show_secrets: bool) -> Change {
    let compare = |old: &Arc<Object>| {
        let mut fields = fields::compare(&old.content(), &edit.object.content(), show_secrets);
        // The API server has added defaults, which a manifest does not remove.
        fields.retain(|it| !old.stored || it.after.is_some() || it.diff.is_some());
        fields
    };
    Change::new(
        resource.title(),
        edit.change,
        edit.before.iter().flat_map(compare).collect(),
    )
}

/// A new selector may claim resources that the input lacks. That can only create.
fn of_unseen(
    plane: &Plane<'_>,
    subjects: &BTreeMap<BindingKey, Subject<'_>>,
    base: &Store,
) -> Vec<Delivery> {
    let shown = base
        .unmodelled
        .iter()
        .filter(|it| it.stored)
        .map(|it| it.kind_name());
    let shown = HashSet::<_>::from_iter(shown);
    let resources = subjects.values().map(|it| &it.binding.resource);
    let known = HashSet::<_>::from_iter(resources.map(|it| (&it.kind, &it.namespace, &it.name)));
    let unseen = |policy: &Policy<'_>| {
        let earlier = plane.policies[0]
            .all
            .get(&policy.key())
            .map(|it| &it.spec.resource_selectors);
        let mut new = (policy.spec.resource_selectors.iter())
            .filter(|it| earlier.is_none_or(|all| !all.contains(it)));
        let selector = new.find(|it| {
            !shown.contains(it.kind.as_str())
                && !known.contains(&(&it.kind, &it.namespace, &it.name))
        })?;
        let place = Place::among(format!(
            "the clusters of any {} that it selects outside the input",
            selector.kind
        ));
        let Object {
            kind,
            namespace,
            name,
            ..
        } = &**policy.object;
        delivery::compare(
            [kind.name, namespace, name],
            &[Reach::new(), Reach::from([(place, ())])],
            |_, _| Effect::default(),
        )
    };
    plane.policies[1]
        .all
        .values()
        .filter(|it| !it.is_lazy())
        .filter_map(unseen)
        .collect()
}
