//! What a cluster's agent reports once it has the template, for the engine's stand-ins.

use std::collections::BTreeMap;

use super::COMPLETE;
use super::delta::{Delta, Impact};
use super::evaluation::{AT_REST, Evaluation, Reading, Subject};
use super::hazards::{hazards, locks_out_executor};
use super::shipped::Shipped;
use crate::engine::{Health, TargetStatus, index};
use crate::k8s::workload::{Moment, ReleaseStep, WorkloadKind};
use crate::projects::ocm::api::manifest::Manifest;
use crate::projects::ocm::api::release::Release;
use crate::projects::ocm::api::template::{Template, UpdateStrategy};

index!(
    /// One way to come by the template: an install, or an update from one older spec.
    DeltaId
);

impl DeltaId {
    pub const INSTALL: Self = Self(0);
    /// An update from a spec that is no longer known.
    pub const UPDATE: Self = Self(1);
}

#[derive(Clone, Copy)]
pub struct Forecast {
    pub apply: Apply,
    /// Whether a work that is Complete stays so, and is then not applied.
    pub stays_complete: bool,
    /// For each OCM release, what the rules say while the objects stay as they were.
    pub at_rest: [Reading; Release::OLDEST_FIRST.len()],
    /// For each OCM release, what the rules say of a template that works.
    pub good: [Readings; Release::OLDEST_FIRST.len()],
    /// For each OCM release, what the rules say of a template that is broken.
    pub bad: [Readings; Release::OLDEST_FIRST.len()],
}

/// From the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Apply {
    Succeeds,
    /// The first apply succeeds, and the one that follows in a few minutes does not.
    FailsLater,
    Fails,
}

/// A work's conditions while its pods start, and once they have settled.
#[derive(Clone, Copy)]
pub struct Readings {
    pub starting: Reading,
    pub end: Reading,
}

impl Forecast {
    pub fn readings(&self, release: Release, health: Health) -> Readings {
        match health {
            Health::Broken => self.bad[release as usize],
            _ => self.good[release as usize],
        }
    }
}

impl Readings {
    /// Whether the hub sees a success from the agent's first look on.
    pub fn is_instant(self) -> bool {
        self.starting.is_success() && self.end.is_success()
    }
}

/// The deltas that `DeltaId::INSTALL` and `DeltaId::UPDATE` stand for. Both write every object.
pub fn general_deltas(template: &Template, evaluation: &Evaluation) -> Vec<Delta> {
    let of_every_object = |(step, is_new): (ReleaseStep, bool)| {
        let impact = |subject: &Subject| match subject.moves(step) {
            true => (subject.index, Impact::Moves(step)),
            false => (subject.index, Impact::Written),
        };
        Delta {
            impacts: evaluation.subjects.iter().map(impact).collect(),
            landings: Vec::new(),
            is_forbidden: is_new && locks_out_executor(None, template),
            pruned: Vec::new(),
            same_pods: Default::default(),
            shrunk: Vec::new(),
            stays_complete: evaluation.reports(COMPLETE),
        }
    };
    // A template of Jobs alone has only installs.
    let update = match (evaluation.subjects.iter()).any(|it| it.moves(ReleaseStep::Update)) {
        true => ReleaseStep::Update,
        false => ReleaseStep::Install,
    };
    [(ReleaseStep::Install, true), (update, false)]
        .map(of_every_object)
        .into()
}

/// One for each of `deltas`, which start with the general ones.
pub fn forecasts(template: &Template, evaluation: &Evaluation, deltas: &[Delta]) -> Vec<Forecast> {
    let mut subjects = evaluation.subjects.iter().zip(template.manifests());
    let apply = if template.manifests().any(Manifest::lacks_namespace) || evaluation.is_refused() {
        Apply::Fails
    } else if subjects.any(|(subject, manifest)| fails_second_apply(subject, manifest)) {
        Apply::FailsLater
    } else {
        Apply::Succeeds
    };
    let shipped = Shipped::all(template);
    let hazards = shipped.iter().flat_map(hazards);
    let apply = hazards.map(|it| it.apply()).fold(apply, Apply::max);
    let forecast = |delta: &Delta| Forecast {
        apply: if delta.is_refused() {
            Apply::Fails
        } else {
            apply
        },
        stays_complete: delta.stays_complete,
        at_rest: Release::OLDEST_FIRST.map(|release| evaluation.read(release, |_| AT_REST)),
        good: Release::OLDEST_FIRST.map(|release| good(evaluation, delta, release)),
        bad: Release::OLDEST_FIRST.map(|release| bad(evaluation, delta.or_next(deltas), release)),
    };
    deltas.iter().map(forecast).collect()
}

/// The Update strategy sends a Job back without the selector that Kubernetes has added.
pub fn fails_second_apply(subject: &Subject, manifest: Manifest<'_>) -> bool {
    subject.kind == Some(WorkloadKind::Job)
        && subject.strategy == UpdateStrategy::Update
        && manifest.0["spec"]["manualSelector"] != true
        && !subject.completes()
}

fn good(evaluation: &Evaluation, delta: &Delta, release: Release) -> Readings {
    let steps: BTreeMap<usize, ReleaseStep> = (delta.moving(evaluation))
        .map(|(subject, step)| (subject.index, step))
        .collect();
    let at = |moment| {
        evaluation.read(release, |subject| match steps.get(&subject.index) {
            Some(step) => (*step, moment),
            // An example is a new pod template that OnDelete holds back.
            None if delta.impacts.get(&subject.index) == Some(&Impact::Written) => {
                (ReleaseStep::Update, Moment::Healthy)
            }
            None => AT_REST,
        })
    };
    Readings {
        starting: at(Moment::Starting),
        end: at(Moment::Healthy),
    }
}

/// The worst of the changed workloads breaking.
fn bad(evaluation: &Evaluation, delta: &Delta, release: Release) -> Readings {
    let good = good(evaluation, delta, release);
    // A pruned object is gone only after the cluster has been judged without it.
    if delta.loses_data() {
        return good;
    }
    let breaking = |(subject, step)| {
        let at = |moment| evaluation.read_alone(release, subject, (step, moment));
        let starting = at(Moment::Starting);
        // The hub has moved on by the time that the workload's own deadline passes.
        let end = if starting.is_success() {
            starting
        } else {
            at(Moment::Broken)
        };
        Readings { starting, end }
    };
    let badness = |readings: &Readings| {
        let is_noticed = readings.end.status() == TargetStatus::Failed;
        (
            readings.end.is_success(),
            readings.is_instant(),
            !is_noticed,
        )
    };
    let outcomes = delta.moving(evaluation).map(breaking);
    outcomes.max_by_key(badness).unwrap_or(good)
}
