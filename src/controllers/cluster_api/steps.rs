//! The upgrade plan: the versions that the control plane and the workers pass through.

use std::cmp::Ordering;

use super::version::Version;

const MOST_SKEW: u64 = 3;

/// Where the control plane's steps come from.
#[derive(Clone)]
pub enum Source {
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

pub enum Fault {
    Invalid(String),
    /// Outside the range that upstream supports, so nothing is predicted.
    Unsupported(String),
}

pub fn plan(
    source: &Source,
    current: &Version,
    workers: &[&Version],
    target: &Version,
) -> Result<Steps, Fault> {
    if let Some(worker) = workers.iter().find(|worker| {
        worker.order(target) == Some(Ordering::Greater)
            && current.order(target) != Some(Ordering::Greater)
    }) {
        return Err(Fault::Unsupported(format!(
            "a worker is at {worker}, newer than {target}"
        )));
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
    if let Some(worker) = lowest.filter(|worker| worker.minor() + MOST_SKEW < current.minor()) {
        return Err(Fault::Unsupported(format!(
            "a worker is at {worker}, over three minors behind the control plane at {current}"
        )));
    }
    let behind = lowest.filter(|lowest| *lowest != target);
    let mut steps = Steps::default();
    match source {
        Source::Listed(versions) if current != target => {
            steps.control_plane = listed(versions, current, target)
        }
        Source::Listed(_) => {}
        Source::Extension {
            control_plane,
            workers,
        } => {
            let is_usable =
                |plan: &[Version], is_needed: bool| !is_needed || plan.last() == Some(target);
            if !is_usable(control_plane, current != target) || !is_usable(workers, behind.is_some())
            {
                let only =
                    |is_needed: bool| is_needed.then(|| target.clone()).into_iter().collect();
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
    if let Some(lowest) = behind {
        if steps.workers.is_empty() {
            let of_minor = |minor| {
                steps
                    .control_plane
                    .iter()
                    .rfind(|step| step.minor() == minor)
                    .or(Some(current).filter(|c| c.minor() == minor))
            };
            let minors = (1..)
                .map(|step| lowest.minor() + step * MOST_SKEW)
                .take_while(|minor| *minor < target.minor());
            steps.workers = minors
                .filter_map(of_minor)
                .chain([target])
                .cloned()
                .collect();
        }
        if steps
            .workers
            .first()
            .is_some_and(|first| first.order(lowest).is_none())
            && lowest != current
        {
            return Err(Fault::Invalid(format!(
                "the workers' {lowest} and the next step differ only in a build word, which has no order"
            )));
        }
    }
    Ok(steps)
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
            return Err(Fault::Invalid(format!("{step} is not newer than {from}")));
        } else if step.minor() > from.minor() + 1 {
            return Err(Fault::Invalid(format!(
                "going from {from} to {step} skips a minor"
            )));
        }
        from = step;
    }
    if from == target {
        Ok(())
    } else {
        Err(Fault::Invalid(format!(
            "the class's kubernetesVersions do not lead from {current} to {target}"
        )))
    }
}
