//! What the agent deletes when a manifest leaves its work, or when the work is deleted.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::{DEGRADED, PROGRESSING};
use crate::engine::Workload;
use crate::k8s::{Meta, builtin};
use crate::projects::ocm::api::manifest::{Manifest, ObjectId};
use crate::projects::ocm::api::template::{Template, UpdateStrategy, list};
use crate::projects::ocm::api::work_status::WorkStatus;

/// What one work has on its cluster. An owner reference is set or cleared only while its object is
/// in the spec, so this spec decides what is deleted, and not the next one.
pub struct Holding {
    pub spec: Rc<Template>,
    pub history: History,
    pub company: Company,
}

/// What is known of a work's past and progress.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct History {
    specs: Specs,
    running: Running,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Specs {
    /// The work has never had another spec.
    #[default]
    First,
    Later,
    /// The agent has yet to apply this one.
    Lagging,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
enum Running {
    #[default]
    Nothing,
    Titles(BTreeSet<String>),
    Anything,
}

/// What the other works on the cluster have to do with this one's objects.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Company {
    /// The objects that another work owns and goes on owning, each with its rollout's title.
    pub keepers: BTreeMap<ObjectId, Rc<str>>,
    /// For a Namespace or a CRD, the titles of the other rollouts that have objects in it.
    pub lodgers: BTreeMap<ObjectId, BTreeSet<Rc<str>>>,
}

/// The worst first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum End {
    Deleted(Ownership),
    /// A Job that is over gives way to one of another name.
    Replaced,
    Orphaned,
    KeptBy(Rc<str>),
}

/// Why an object is taken to carry the work's owner reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ownership {
    Certain,
    /// The work's spec orphans it, but the agent has not applied that spec.
    OrphaningPending,
    /// It is ReadOnly, which leaves in place the reference that an earlier spec may have set.
    Inherited,
}

/// A manifest that leaves the template.
#[derive(Clone)]
pub struct Pruned {
    pub title: String,
    pub end: End,
    pub holds_data: bool,
    /// What else is deleted with it, in words.
    pub takes: Option<&'static str>,
    /// The other manifests, of either template, and the other rollouts' objects that go with it.
    pub contents: BTreeSet<String>,
}

impl Pruned {
    pub fn is_deleted(&self) -> bool {
        matches!(self.end, End::Deleted(_))
    }
}

impl History {
    pub fn new(meta: &Meta, status: &WorkStatus) -> Self {
        let applied = status.conditions.get("Applied");
        let lags = applied.is_some_and(|it| (1..meta.generation).contains(&it.observed_generation));
        let specs = match meta.generation {
            _ if lags => Specs::Lagging,
            ..=1 => Specs::First,
            _ => Specs::Later,
        };
        let with = |kind: &str| -> BTreeSet<String> {
            let all = status.of_manifests();
            let found = all.filter(|(_, it)| it.kind == kind && it.is_true());
            found.map(|(title, _)| title).collect()
        };
        let running = if !status.conditions.is_true(PROGRESSING) {
            Running::Nothing
        } else if !with(PROGRESSING).is_empty() {
            Running::Titles(&with(PROGRESSING) - &with(DEGRADED))
        } else if status.conditions.is_true(DEGRADED) {
            Running::Nothing
        } else {
            Running::Anything
        };
        Self { specs, running }
    }

    pub fn is_applied(&self) -> bool {
        self.specs != Specs::Lagging
    }

    fn may_run(&self, job: Manifest<'_>) -> bool {
        let is_reported = match &self.running {
            Running::Nothing => false,
            Running::Titles(titles) => titles.contains(&job.title()),
            Running::Anything => true,
        };
        is_reported || !self.is_applied() || job.0["spec"]["suspend"] == true
    }
}

impl Holding {
    /// For a spec that no work shows.
    pub fn presumed(spec: Template) -> Self {
        Self {
            spec: Rc::new(spec),
            history: History::default(),
            company: Company::default(),
        }
    }

    /// What becomes of the object, unless its Namespace or its CRD goes too.
    fn end(&self, manifest: Manifest<'_>) -> End {
        if let Some(keeper) = self.company.keepers.get(&manifest.id()) {
            return End::KeptBy(keeper.clone());
        }
        let is_read_only = self.spec.update_strategy(manifest) == UpdateStrategy::ReadOnly;
        match self.history.specs {
            _ if self.spec.owns(manifest) => End::Deleted(Ownership::Certain),
            Specs::Later | Specs::Lagging if is_read_only => End::Deleted(Ownership::Inherited),
            Specs::Lagging => End::Deleted(Ownership::OrphaningPending),
            Specs::First | Specs::Later => End::Orphaned,
        }
    }

    fn ends<'m>(&self, gone: &[Manifest<'m>]) -> Vec<(Manifest<'m>, End)> {
        let mut ends = Vec::from_iter(gone.iter().map(|it| (*it, self.end(*it))));
        let containers = ends.iter().filter_map(|(manifest, end)| match end {
            End::Deleted(why) => Some((manifest.as_container()?, *why)),
            _ => None,
        });
        let containers = BTreeMap::from_iter(containers);
        for (manifest, end) in &mut ends {
            if let Some(why) = manifest.containers().find_map(|it| containers.get(&it)) {
                *end = End::Deleted(*why).min(end.clone());
            }
        }
        ends
    }

    fn lodgers(&self, container: Manifest<'_>) -> impl Iterator<Item = String> {
        let all = self.company.lodgers.get(&container.id()).into_iter();
        all.flatten().map(|it| format!("the objects of {it}"))
    }

    /// What leaves when the work is given `template`.
    pub fn pruned(&self, template: &Template) -> Vec<Pruned> {
        let gone = only_in(&self.spec, template);
        let replaced = replaced_jobs(&gone, &only_in(template, &self.spec));
        let pruned = |(manifest, end): (Manifest<'_>, End)| {
            let is_over =
                replaced.contains(&manifest.identity()) && !self.history.may_run(manifest);
            let end = match end {
                End::Deleted(_) if is_over => End::Replaced,
                end => end,
            };
            let goes = matches!(end, End::Deleted(_));
            let mut contents = BTreeSet::new();
            if goes && manifest.is_container() {
                let others = self.spec.manifests().chain(template.manifests());
                let inside = others.filter(|it| manifest.contains(*it));
                contents.extend(inside.map(Manifest::title).chain(self.lodgers(manifest)));
            }
            Pruned {
                title: manifest.title(),
                end,
                holds_data: builtin::holds_data(manifest.group(), manifest.kind())
                    || deletes_claims(manifest, "whenDeleted"),
                takes: takes(manifest).filter(|_| goes),
                contents,
            }
        };
        self.ends(&gone).into_iter().map(pruned).collect()
    }

    /// What becomes of the workload when the work is deleted.
    pub fn fate(&self) -> Workload {
        let ends = self.ends(&Vec::from_iter(self.spec.manifests()));
        let deleted = ends.iter().filter(|(_, it)| matches!(it, End::Deleted(_)));
        match deleted.count() {
            count if count == ends.len() => Workload::Deleted,
            0 => Workload::Orphaned,
            _ => Workload::PartlyOrphaned,
        }
    }

    /// The titles of the Namespaces and CRDs that are deleted with the work, and what others lose by that.
    pub fn containers(&self) -> (Vec<String>, BTreeSet<String>) {
        let all = self.spec.manifests().filter(|it| it.is_container());
        let deleted = Vec::from_iter(all.filter(|it| matches!(self.end(*it), End::Deleted(_))));
        (
            deleted.iter().map(|it| it.title()).collect(),
            deleted.iter().flat_map(|it| self.lodgers(*it)).collect(),
        )
    }
}

fn only_in<'t>(template: &'t Template, other: &Template) -> Vec<Manifest<'t>> {
    let there: BTreeSet<_> = other.manifests().map(Manifest::identity).collect();
    let all = template.manifests();
    all.filter(|it| !there.contains(&it.identity())).collect()
}

/// Each new Job takes the place of one that leaves its namespace: the one whose name is most alike.
fn replaced_jobs<'m>(gone: &[Manifest<'m>], new: &[Manifest<'_>]) -> BTreeSet<[&'m str; 4]> {
    let is_job = |it: &&Manifest<'_>| (it.group(), it.kind()) == ("batch", "Job");
    let mut replaced = BTreeSet::new();
    for job in new.iter().filter(is_job) {
        let likeness = |old: &&Manifest<'_>| {
            let pairs = old.name().bytes().zip(job.name().bytes());
            pairs.take_while(|(old, new)| old == new).count()
        };
        let free = (gone.iter().filter(is_job))
            .filter(|it| it.namespace() == job.namespace() && !replaced.contains(&it.identity()));
        let old = free.max_by_key(likeness);
        replaced.extend(old.map(|it| it.identity()));
    }
    replaced
}

fn takes(manifest: Manifest<'_>) -> Option<&'static str> {
    if manifest.is_namespace() {
        Some("everything in it, no matter who created it")
    } else if manifest.is_container() {
        Some("every object of its kind, in all namespaces")
    } else {
        deletes_claims(manifest, "whenDeleted").then_some("its PersistentVolumeClaims")
    }
}

/// `when` is a key of a StatefulSet's `persistentVolumeClaimRetentionPolicy`.
pub fn deletes_claims(manifest: Manifest<'_>, when: &str) -> bool {
    let spec = &manifest.0["spec"];
    (manifest.group(), manifest.kind()) == ("apps", "StatefulSet")
        && list(&spec["volumeClaimTemplates"]).next().is_some()
        && spec["persistentVolumeClaimRetentionPolicy"][when] == "Delete"
}
