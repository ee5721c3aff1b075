//! The topology controller's passes, as of Cluster API v1.14 (`exp/topology/desiredstate`).

use super::hooks::Hooks;
use super::kinds;
use super::observe::Member;
use super::steps::{self, Fault, Source, Steps};
use super::version::Version;
use crate::k8s::Kind;
use crate::report::{Action, Verb};

pub const CONTROL_PLANE: &str = "control-plane";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Deployment,
    Pool,
}

impl Sort {
    pub fn kind(self) -> &'static Kind {
        if self == Self::Pool {
            &kinds::POOL
        } else {
            &kinds::DEPLOYMENT
        }
    }
}

#[derive(Clone)]
pub struct State {
    pub target: Version,
    pub source: Source,
    pub control_plane: Option<ControlPlane>,
    /// Of the control plane, as the topology wants it.
    pub replicas: Option<i64>,
    pub workers: Vec<Worker>,
    /// The topology's list: MachineDeployments, then MachinePools.
    pub entries: Vec<Entry>,
    pub concurrency: usize,
    pub hooks: Hooks,
}

#[derive(Clone)]
pub struct ControlPlane {
    pub version: Version,
    pub reported: Vec<Version>,
    pub replicas: Option<i64>,
    pub failure: Option<String>,
}

#[derive(Clone)]
pub struct Worker {
    pub sort: Sort,
    pub name: String,
    pub version: Version,
    pub replicas: Option<i64>,
    /// `None` if they are not loaded. It then counts as upgrading, so that nothing is promised.
    pub members: Option<Vec<Member>>,
    pub is_deleting: bool,
    pub has_finalizer: bool,
    pub failure: Option<String>,
}

#[derive(Clone)]
pub struct Entry {
    pub sort: Sort,
    pub name: String,
    pub deferred_by: Option<String>,
    pub replicas: Option<i64>,
}

/// Why nothing is written to a target that is not at the version yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hold {
    /// It is still provisioning, or taking its last step.
    Busy,
    Hook(&'static str),
    ForWorkers,
    ForControlPlane,
    NoSlot,
    Deferred(String),
}

#[derive(Default)]
pub struct Wave {
    pub actions: Vec<Action>,
    /// Once the actions are done. The control plane has no sort.
    pub holds: Vec<(Option<Sort>, String, Hold)>,
    /// Of the first pass.
    pub steps: Steps,
    pub fault: Option<Fault>,
}

impl ControlPlane {
    pub fn is_busy(&self) -> bool {
        self.reported.is_empty()
            || self
                .reported
                .iter()
                .any(|reported| self.version.is_newer_than(reported))
    }
}

impl Worker {
    /// Its Machines or Nodes that are at another version.
    pub fn laggards(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().flatten().filter(|member| {
            member
                .versions
                .iter()
                .any(|version| *version != self.version.text)
        })
    }

    pub fn is_upgrading(&self) -> bool {
        self.members.is_none() || self.laggards().next().is_some()
    }
}

impl State {
    pub fn worker(&self, entry: &Entry) -> Option<&Worker> {
        self.workers
            .iter()
            .find(|worker| worker.sort == entry.sort && worker.name == entry.name)
    }

    pub fn is_listed(&self, worker: &Worker) -> bool {
        self.entries
            .iter()
            .any(|entry| entry.sort == worker.sort && entry.name == worker.name)
    }

    /// Every write starts another pass.
    pub fn settle(&mut self) -> Wave {
        let mut wave = Wave::default();
        // Each pass that writes moves some target on by a step, so this bound is never reached.
        for pass in 0..1000 {
            let versions: Vec<&Version> =
                self.workers.iter().map(|worker| &worker.version).collect();
            let planned = self
                .control_plane
                .as_ref()
                .map(|plane| steps::plan(&self.source, &plane.version, &versions, &self.target));
            let steps = match planned.transpose() {
                Ok(steps) => steps.unwrap_or_default(),
                Err(fault) => {
                    return Wave {
                        fault: Some(fault),
                        ..wave
                    };
                }
            };
            let written = wave.actions.len();
            wave.holds.clear();
            self.pass(&steps, &mut wave);
            if pass == 0 {
                wave.steps = steps;
            }
            if wave.actions.len() == written {
                break;
            }
        }
        wave
    }

    fn pass(&mut self, steps: &Steps, wave: &mut Wave) {
        let mut write = |verb, name: &str, version: &Version| {
            let version = (verb == Verb::Create || !steps.is_guess).then(|| version.text.clone());
            wave.actions.push(Action {
                version,
                ..Action::new(verb, name)
            });
        };
        let hook = self.hooks.before_workers;
        let (is_stable, awaits_workers) = match &mut self.control_plane {
            None => {
                write(Verb::Create, CONTROL_PLANE, &self.target);
                self.control_plane = Some(ControlPlane {
                    version: self.target.clone(),
                    reported: Vec::new(),
                    replicas: self.replicas,
                    failure: None,
                });
                (true, false)
            }
            Some(plane) => {
                let is_stable = plane.version == self.target && !plane.is_busy();
                let awaits_workers = !plane.is_busy()
                    && hook.is_none()
                    && steps.workers.first() == Some(&plane.version);
                let hold = if plane.is_busy() {
                    Some(Hold::Busy)
                } else if awaits_workers
                    || (hook.is_none() && self.workers.iter().any(Worker::is_upgrading))
                {
                    Some(Hold::ForWorkers)
                } else {
                    hook.or(self.hooks.before_control_plane).map(Hold::Hook)
                };
                match (steps.control_plane.first(), hold) {
                    (None, _) => {}
                    (Some(_), Some(hold)) => wave.holds.push((None, CONTROL_PLANE.into(), hold)),
                    (Some(step), None) => {
                        write(Verb::Update, CONTROL_PLANE, step);
                        plane.version = step.clone();
                    }
                }
                (is_stable, awaits_workers)
            }
        };
        for sort in [Sort::Deployment, Sort::Pool] {
            let mut used = self
                .workers
                .iter()
                .filter(|worker| worker.sort == sort && worker.is_upgrading())
                .count();
            for entry in self.entries.iter().filter(|entry| entry.sort == sort) {
                let worker = self
                    .workers
                    .iter_mut()
                    .find(|worker| worker.sort == sort && worker.name == entry.name);
                let hold = match (worker, hook, steps.workers.first()) {
                    (Some(worker), ..) if worker.version == self.target => continue,
                    (Some(_), ..) if entry.deferred_by.is_some() => {
                        Hold::Deferred(entry.deferred_by.clone().unwrap_or_default())
                    }
                    (_, Some(hook), _) => Hold::Hook(hook),
                    (None, ..) if is_stable => {
                        write(Verb::Create, &entry.name, &self.target);
                        self.workers.push(Worker::created(entry, &self.target));
                        continue;
                    }
                    (Some(worker), _, Some(step))
                        if (is_stable || awaits_workers) && worker.version != *step =>
                    {
                        if used >= self.concurrency {
                            Hold::NoSlot
                        } else {
                            used += 1;
                            if !worker.is_deleting {
                                write(Verb::Update, &entry.name, step);
                                worker.version = step.clone();
                            }
                            continue;
                        }
                    }
                    _ => Hold::ForControlPlane,
                };
                wave.holds.push((Some(sort), entry.name.clone(), hold));
            }
        }
        self.delete_unlisted(wave);
    }

    fn delete_unlisted(&mut self, wave: &mut Wave) {
        let mut workers = std::mem::take(&mut self.workers);
        workers.retain_mut(|worker| {
            if worker.is_deleting || self.is_listed(worker) {
                return true;
            }
            wave.actions.push(
                Action::new(Verb::Delete, &worker.name)
                    .because("it has left the topology, and its machines go with it"),
            );
            worker.is_deleting = true;
            worker.has_finalizer
        });
        self.workers = workers;
    }
}

impl Worker {
    fn created(entry: &Entry, version: &Version) -> Self {
        Self {
            sort: entry.sort,
            name: entry.name.clone(),
            version: version.clone(),
            replicas: entry.replicas,
            members: Some(Vec::new()),
            is_deleting: false,
            has_finalizer: false,
            failure: None,
        }
    }
}
