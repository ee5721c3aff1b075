//! Which Applications an ApplicationSet creates, updates and deletes. They are matched by name.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde_json::Value;

use super::generators::{Generators, IN_CLUSTER, MOST_APPLICATIONS, Stop};
use super::git_source;
use super::sides::{Extent, Pair, Side, Sides};
use crate::controller::delivery::{self, Effect, GitSource, Place, Reach};
use crate::engine::{Revision, Workload};
use crate::k8s::apply::fill;
use crate::projects::ocm::api::summary::text;
use crate::projects::ocm::api::template::list;
use crate::projects::ocm::consumers::application_set;
use crate::projects::ocm::consumers::fate::Fate;
use crate::projects::ocm::consumers::summaries::parameters::{Parameters, SERVER_OF, names_in};
use crate::report::{Change, ChangeKind, Delivery};

/// The name, and a digest of what goes into the part of it that is not known.
type Name = (String, Option<Revision>);

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Application {
    content: Revision,
    namespace: String,
    sources: Vec<GitSource>,
    /// A digest of the settings that pick and name its objects.
    naming: String,
    is_automated: bool,
    prunes: bool,
}

type Applications = BTreeMap<Name, Application>;

/// The error says why the effect is not known.
pub fn of(sides: &Sides<'_, '_>, pair: &Pair<'_>) -> Result<Option<Delivery>, String> {
    let specs = pair.specs();
    // Its generators can also read other objects than its routes, and the repository.
    let reads_more = sides.files.commits.is_some()
        || pair
            .object()
            .is_some_and(|it| it.json().contains("\"clusters\":"));
    let own = sides.extent(pair);
    if own.is_none() && !reads_more {
        return Ok(None);
    }
    if pair.objects.iter().all(Option::is_some)
        && specs[0]["movingPatch"] != specs[1]["movingPatch"]
    {
        return Err("its templatePatch changes, and can rename or move its Applications".into());
    }
    let extent = own.filter(|_| !reads_more).unwrap_or(Extent::All);
    let reaches =
        match Side::BOTH.map(|side| reach(sides, pair, side, &specs[side as usize], &extent)) {
            [Err(Stop::TooMany), _] | [_, Err(Stop::TooMany)] => {
                return Err(format!(
                    "it generates over {MOST_APPLICATIONS} Applications"
                ));
            }
            [_, Err(Stop::Frozen)] => return Ok(None),
            [Err(Stop::Frozen), Ok(new)] => [Reach::new(), new],
            [Ok(old), Ok(new)] => [old, new],
        };
    let step = Step {
        sides,
        kept: reaches[1].values().flat_map(BTreeMap::keys).collect(),
        fate: fate(&specs),
        updates: specs[1]["syncPolicy"]["applicationsSync"] != "create-only",
        edit: sides.edit_of(pair, &[]),
    };
    let delivery = delivery::compare(pair.identity(), &reaches, |old, new| step.effect(old, new));
    Ok(delivery.map(|it| sides.finish(pair, &extent, it)))
}

/// An Application has the finalizers that it was last given, and a set owns its Applications.
fn fate([old, new]: &[Value; 2]) -> Fate {
    let mut spec = old.clone();
    let policy = match new.is_null() && old["outlivesApplications"] == true {
        true => old,
        false => new,
    };
    if let Some(own) = spec
        .pointer_mut("/syncPolicy")
        .and_then(Value::as_object_mut)
    {
        own.remove("applicationsSync");
    }
    match application_set::fate(policy) {
        Fate::ApplicationsKept => Fate::ApplicationsKept,
        _ => application_set::fate(&spec),
    }
}

fn reach(
    sides: &Sides<'_, '_>,
    pair: &Pair<'_>,
    side: Side,
    spec: &Value,
    extent: &Extent,
) -> Result<Reach<Applications>, Stop> {
    let mut reach = Reach::<Applications>::new();
    let Some(set) = pair.objects[side as usize] else {
        return Ok(reach);
    };
    let generators = Generators {
        sides,
        side,
        set,
        extent,
    };
    let reads = BTreeSet::from_iter(list(&spec["reads"]).map(|it| text(it).to_owned()));
    for parameters in generators.all(&spec["generators"])? {
        let mut own = parameters.template.clone();
        own.iter_mut()
            .for_each(|it| fill(it, spec["template"].clone()));
        let template = own.as_ref().unwrap_or(&spec["template"]);
        let render = |value: &Value| parameters.render(text(value));
        let name = render(&template["metadata"]["name"]);
        let rest = Revision::of(&(parameters.unknown, parameters.read_by(&names_in(&name))));
        let name = (
            name.clone(),
            (name.contains("{{") || parameters.unknown.is_some()).then_some(rest),
        );
        let source = |it: &Value| GitSource {
            url: render(&it["repoURL"]),
            revision: render(&it["targetRevision"]),
            path: render(it.get("path").unwrap_or(&it["chart"])),
            is_recursive: it["recurse"] == true,
        };
        let digests = [
            &spec["digest"],
            &spec["template"]["digest"],
            &template["digest"],
        ]
        .map(text);
        let preserves = spec["syncPolicy"]["preserveResourcesOnDeletion"] == true;
        let application = Application {
            content: Revision::of(&(
                digests,
                preserves,
                parameters.read_by(&reads),
                &parameters.content,
            )),
            namespace: render(&template["destination"]["namespace"]),
            sources: list(&template["sources"]).map(source).collect(),
            naming: list(&template["sources"])
                .map(|it| text(&it["naming"]))
                .collect(),
            is_automated: template["isAutomated"] == true,
            prunes: template["prunes"] == true,
        };
        let on_cluster = reach.entry(destination(template, &parameters)).or_default();
        on_cluster.insert(name, application);
    }
    Ok(reach)
}

fn destination(template: &Value, parameters: &Parameters) -> Place {
    let destination = &template["destination"];
    let keys = [
        &template["pullingCluster"],
        &destination["name"],
        &destination["server"],
    ];
    let written = keys.into_iter().find_map(Value::as_str).unwrap_or("{{");
    match parameters.render(written).as_str() {
        IN_CLUSTER => Place::Cluster("in-cluster".into()),
        open if open.contains("{{") => {
            let unknown = || Place::among("the clusters that its generators give");
            parameters.place.clone().unwrap_or_else(unknown)
        }
        name => Place::Cluster(name.trim_start_matches(SERVER_OF).into()),
    }
}

struct Step<'p, 's, 'a> {
    sides: &'p Sides<'s, 'a>,
    /// The Applications after the merge, on any cluster.
    kept: HashSet<&'p Name>,
    fate: Fate,
    updates: bool,
    edit: Option<Change>,
}

impl Step<'_, '_, '_> {
    fn effect(&self, old: Option<&Applications>, new: Option<&Applications>) -> Effect {
        let mut effect = Effect {
            stays: true,
            workload: Some(Workload::Orphaned),
            changes: Vec::from_iter(self.edit.clone()),
            ..Effect::default()
        };
        for name in old.into_iter().flat_map(BTreeMap::keys) {
            if new.is_none_or(|all| !all.contains_key(name)) {
                self.lose(&mut effect, name);
            }
        }
        for (name, application) in new.into_iter().flatten() {
            match old.and_then(|all| all.get(name)) {
                None => {
                    effect.is_update = true;
                    (effect.changes).push(Change::new(title(name), ChangeKind::Added, Vec::new()));
                }
                Some(was) if self.updates => self.update(&mut effect, name, [was, application]),
                Some(was) => self.update(&mut effect, name, [was, was]),
            }
            if !application.is_automated {
                let note = "Its Applications have no automated sync, so they deploy only when someone syncs them.";
                effect.notes.push(note.into());
            }
        }
        effect
    }

    fn lose(&self, effect: &mut Effect, name: &Name) {
        let is_moved = self.kept.contains(name);
        if self.fate == Fate::ApplicationsKept && !is_moved {
            return;
        }
        (effect.is_update, effect.stays) = (true, false);
        let mut change = Change::new(title(name), ChangeKind::Removed, Vec::new());
        if self.fate == Fate::ApplicationsAndResourcesDeleted && !is_moved {
            effect.workload = Some(Workload::Deleted);
            let subject = format!("{} and its resources", title(name));
            effect
                .delete(
                    subject,
                    "its name is no longer generated".into(),
                    name.1.is_none(),
                )
                .may_be_all = true;
        } else {
            change.note = Some("its resources stay there, unmanaged".into());
        }
        effect.changes.push(change);
    }

    fn update(&self, effect: &mut Effect, name: &Name, [old, new]: [&Application; 2]) {
        effect.is_update |= old != new;
        let sources = [&old.sources[..], &new.sources[..]];
        git_source::add(effect, sources, new.prunes, self.sides.files.commits);
        if new.prunes && old.namespace != new.namespace {
            let subject = format!("the resources of {} in {}", title(name), old.namespace);
            effect.may_delete(subject, "its destination namespace changes, and it prunes");
        }
        if new.prunes && old.naming != new.naming {
            let subject = format!("resources of {}", title(name));
            effect.may_delete(
                subject,
                "its source now picks or names its objects differently, and it prunes",
            );
        }
        if new.prunes && !old.prunes {
            let subject = format!(
                "the resources that the source of {} no longer holds",
                title(name)
            );
            effect.may_delete(subject, "it begins to prune");
        }
    }
}

fn title((name, _): &Name) -> String {
    format!("Application {name}")
}
