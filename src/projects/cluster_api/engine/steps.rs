//! The upgrade plan: the versions that the control plane and the workers pass through.

use std::cmp::Ordering;

use crate::projects::cluster_api::api::version::Version;

const MOST_SKEW: u64 = 3;

/// Where the control plane's steps come from.
#[derive(Clone)]
pub enum StepSource {
    /// The class's `kubernetesVersions`, which may be none.
    Listed(Vec<Version>),
    /// An extension, whose last answer the Cluster's status may show.
    Extension {
        control_plane: Vec<Version>,
        workers: Vec<Version>,
    },
}

#[derive(Clone, Debug, Default)]
pub struct Steps {
    pub control_plane: Vec<Version>,
    pub workers: Vec<Version>,
    /// An extension decides, and has not said: only the order of targets is known.
    pub is_guess: bool,
}

impl Default for StepSource {
    fn default() -> Self {
        Self::Listed(Vec::new())
    }
}

/// Why there is no plan.
#[derive(Clone, Debug, PartialEq)]
pub enum PlanError {
    Skew(Skew),
    /// The step from the first version to the second cannot be taken.
    Step(BadStep, String, String),
}

/// A worker outside the range that upstream supports, so that nothing is predicted.
#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Skew {
    Ahead { worker: String, target: String },
    FarBehind { worker: String, plane: String },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BadStep {
    /// The workers' version and their next step differ only in a word of the build.
    NoOrder,
    NotNewer,
    SkipsMinor,
    /// The class's versions do not lead to the target.
    NotListed,
}

impl BadStep {
    fn between(self, from: &Version, to: &Version) -> PlanError {
        PlanError::Step(self, from.to_string(), to.to_string())
    }
}

pub fn plan(
    source: &StepSource,
    current: &Version,
    workers: &[&Version],
    target: &Version,
) -> Result<Steps, PlanError> {
    let behind = lowest_worker(workers, current, target)?.filter(|lowest| *lowest != target);
    let mut steps = Steps::default();
    match source {
        StepSource::Listed(versions) if current != target => {
            steps.control_plane = listed(versions, current, target)
        }
        StepSource::Listed(_) => {}
        StepSource::Extension {
            control_plane,
            workers,
        } => {
            let is_usable =
                |plan: &[Version], is_needed: bool| !is_needed || plan.last() == Some(target);
            if !is_usable(control_plane, current != target) || !is_usable(workers, behind.is_some())
            {
                let only = |is_needed: bool| Vec::from_iter(is_needed.then(|| target.clone()));
                return Ok(Steps {
                    control_plane: only(current != target),
                    workers: only(behind.is_some()),
                    is_guess: true,
                });
            }
            steps.control_plane = remaining(control_plane, current, target);
            steps.workers = behind
                .map(|lowest| remaining(workers, lowest, target))
                .unwrap_or_default();
        }
    }
    validate(&steps.control_plane, current, target)?;
    let Some(lowest) = behind else {
        return Ok(steps);
    };
    if steps.workers.is_empty() {
        steps.workers = fewest_worker_steps(&steps.control_plane, current, lowest, target);
    }
    match steps.workers.first() {
        Some(first) if first.order(lowest).is_none() && lowest != current => {
            Err(BadStep::NoOrder.between(lowest, first))
        }
        _ => Ok(steps),
    }
}

/// Fails if a worker is outside the supported skew.
fn lowest_worker<'v>(
    workers: &[&'v Version],
    current: &Version,
    target: &Version,
) -> Result<Option<&'v Version>, PlanError> {
    let is_ahead = |version: &Version| version.order(target) == Some(Ordering::Greater);
    if let Some(worker) = workers
        .iter()
        .find(|worker| is_ahead(worker) && !is_ahead(current))
    {
        let (worker, target) = (worker.to_string(), target.to_string());
        return Err(PlanError::Skew(Skew::Ahead { worker, target }));
    }
    let is_lower = |version: &Version, lowest: &Version| {
        version
            .order(lowest)
            .map_or(version != current, Ordering::is_lt)
    };
    let lowest = workers.iter().copied().reduce(|lowest, version| {
        if is_lower(version, lowest) {
            version
        } else {
            lowest
        }
    });
    match lowest {
        Some(worker) if worker.minor() + MOST_SKEW < current.minor() => {
            let (worker, plane) = (worker.to_string(), current.to_string());
            Err(PlanError::Skew(Skew::FarBehind { worker, plane }))
        }
        lowest => Ok(lowest),
    }
}

/// The workers move only where the skew would otherwise be exceeded, and at the end.
fn fewest_worker_steps(
    control_plane: &[Version],
    current: &Version,
    lowest: &Version,
    target: &Version,
) -> Vec<Version> {
    let of_minor = |minor| {
        control_plane
            .iter()
            .rev()
            .chain([current])
            .find(|step| step.minor() == minor)
    };
    let minors = (1..).map(|step| lowest.minor() + step * MOST_SKEW);
    let on_the_way = minors.take_while(|minor| *minor < target.minor());
    on_the_way
        .filter_map(of_minor)
        .chain([target])
        .cloned()
        .collect()
}

/// The last entry of each minor on the way.
fn listed(versions: &[Version], current: &Version, target: &Version) -> Vec<Version> {
    if versions.is_empty() {
        return vec![target.clone()];
    }
    let above = versions
        .iter()
        .filter(|version| version.order_without_build(current).is_gt());
    let mut on_the_way: Vec<&Version> = above
        .take_while(|version| version.order(target) != Some(Ordering::Greater))
        .collect();
    on_the_way.truncate(
        on_the_way
            .iter()
            .position(|version| *version == target)
            .map_or(usize::MAX, |at| at + 1),
    );
    let lasts = on_the_way
        .chunk_by(|a, b| a.minor() == b.minor())
        .filter_map(|minor| minor.last().copied());
    lasts
        .filter(|step| step.minor() != current.minor() || step.minor() == target.minor())
        .cloned()
        .collect()
}

fn remaining(plan: &[Version], from: &Version, target: &Version) -> Vec<Version> {
    let taken = plan
        .iter()
        .rposition(|step| !step.is_newer_than(from))
        .map_or(0, |at| at + 1);
    plan.iter()
        .skip(taken)
        .filter(|_| from != target)
        .cloned()
        .collect()
}

fn validate(steps: &[Version], current: &Version, target: &Version) -> Result<(), PlanError> {
    let mut from = current;
    for step in steps {
        if !step.is_newer_than(from) {
            return Err(BadStep::NotNewer.between(from, step));
        } else if step.minor() > from.minor() + 1 {
            return Err(BadStep::SkipsMinor.between(from, step));
        }
        from = step;
    }
    if from == target {
        Ok(())
    } else {
        Err(BadStep::NotListed.between(current, target))
    }
}
