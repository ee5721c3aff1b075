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

/// Why there is no plan.
#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Fault {
    WorkerAhead {
        worker: Box<Version>,
        target: Box<Version>,
    },
    WorkerFarBehind {
        worker: Box<Version>,
        control_plane: Box<Version>,
    },
    /// The workers' version and their next step differ only in a build word.
    NoOrder { workers: Box<Version> },
    NotNewer {
        from: Box<Version>,
        step: Box<Version>,
    },
    SkipsMinor {
        from: Box<Version>,
        step: Box<Version>,
    },
    NoWay {
        from: Box<Version>,
        target: Box<Version>,
    },
}

impl Fault {
    /// Outside the range that upstream supports, so that nothing is predicted.
    pub fn is_unsupported(&self) -> bool {
        matches!(
            self,
            Self::WorkerAhead { .. } | Self::WorkerFarBehind { .. }
        )
    }
}

fn boxed(version: &Version) -> Box<Version> {
    Box::new(version.clone())
}

pub fn plan(
    source: &StepSource,
    current: &Version,
    workers: &[&Version],
    target: &Version,
) -> Result<Steps, Fault> {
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
    let has_no_order = steps
        .workers
        .first()
        .is_some_and(|first| first.order(lowest).is_none());
    if has_no_order && lowest != current {
        return Err(Fault::NoOrder {
            workers: boxed(lowest),
        });
    }
    Ok(steps)
}

/// Fails if a worker is outside the supported skew.
fn lowest_worker<'v>(
    workers: &[&'v Version],
    current: &Version,
    target: &Version,
) -> Result<Option<&'v Version>, Fault> {
    let is_ahead = |version: &Version| version.order(target) == Some(Ordering::Greater);
    if let Some(worker) = workers
        .iter()
        .find(|worker| is_ahead(worker) && !is_ahead(current))
    {
        return Err(Fault::WorkerAhead {
            worker: boxed(worker),
            target: boxed(target),
        });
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
            Err(Fault::WorkerFarBehind {
                worker: boxed(worker),
                control_plane: boxed(current),
            })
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

fn validate(steps: &[Version], current: &Version, target: &Version) -> Result<(), Fault> {
    let mut from = current;
    for step in steps {
        if !step.is_newer_than(from) {
            return Err(Fault::NotNewer {
                from: boxed(from),
                step: boxed(step),
            });
        } else if step.minor() > from.minor() + 1 {
            return Err(Fault::SkipsMinor {
                from: boxed(from),
                step: boxed(step),
            });
        }
        from = step;
    }
    if from == target {
        Ok(())
    } else {
        Err(Fault::NoWay {
            from: boxed(current),
            target: boxed(target),
        })
    }
}
