//! What a cluster's agent reports once it has the template, for the engine's stand-ins.

use std::collections::BTreeMap;

use super::delta::{Delta, Impact, containers};
use super::evaluation::{AT_REST, Evaluation, Subject};
use super::{COMPLETE, Interpreter};
use crate::engine::TargetStatus;
use crate::k8s::workload::{Moment, ReleaseStep, WorkloadKind};
use crate::projects::ocm::api::manifest::Manifest;
use crate::projects::ocm::api::release::Release;
use crate::projects::ocm::api::template::{Template, UpdateStrategy};
use crate::projects::ocm::replica_set::engine::{Apply, Course, CourseId, Passage, Passages};

/// The ways in which clusters come by one template.
pub struct Courses<'t> {
    template: &'t Template,
    evaluation: &'t Evaluation,
    cel: &'t Interpreter,
    /// By `CourseId`.
    deltas: Vec<Delta>,
}

impl<'t> Courses<'t> {
    pub fn new(template: &'t Template, evaluation: &'t Evaluation, cel: &'t Interpreter) -> Self {
        Self {
            template,
            evaluation,
            cel,
            deltas: [install(evaluation), generic_update(evaluation)]
                .map(|delta| Delta {
                    containers: containers(template),
                    ..delta
                })
                .into(),
        }
    }

    /// Adds the update from `held`. `is_applied` says that the agent has applied that.
    pub fn add(&mut self, held: &Template, is_applied: bool) -> CourseId {
        let new = (self.template, self.evaluation);
        self.deltas
            .push(Delta::new((held, is_applied), new, self.cel));
        CourseId(self.deltas.len() - 1)
    }

    /// Both by `CourseId`.
    pub fn finish(self) -> (Vec<Course>, Vec<Delta>) {
        let mut subjects = self
            .evaluation
            .subjects
            .iter()
            .zip(self.template.manifests());
        let apply = if self.template.manifests().any(Manifest::lacks_namespace) {
            Apply::Fails
        } else if subjects.any(|(subject, manifest)| fails_second_apply(subject, manifest)) {
            Apply::FailsLater
        } else {
            Apply::Succeeds
        };
        let courses = self
            .deltas
            .iter()
            .map(|it| course(self.evaluation, it, apply));
        (courses.collect(), self.deltas)
    }
}

/// The Update strategy sends a Job back without the selector that Kubernetes has added.
pub fn fails_second_apply(subject: &Subject, manifest: Manifest<'_>) -> bool {
    subject.kind == Some(WorkloadKind::Job)
        && subject.strategy == UpdateStrategy::Update
        && manifest.0["spec"]["manualSelector"] != true
        && !subject.completes()
}

fn of_every_object(evaluation: &Evaluation, step: ReleaseStep) -> Delta {
    let impact = |subject: &Subject| match subject.moves(step) {
        true => (subject.index, Impact::Moves(step)),
        false => (subject.index, Impact::Written),
    };
    Delta {
        impacts: evaluation.subjects.iter().map(impact).collect(),
        pruned: Vec::new(),
        shrunk: Vec::new(),
        containers: Vec::new(),
        stays_complete: evaluation.reports(COMPLETE),
    }
}

fn install(evaluation: &Evaluation) -> Delta {
    of_every_object(evaluation, ReleaseStep::Install)
}

/// For a work whose earlier spec is not known. A template of Jobs alone has only installs.
fn generic_update(evaluation: &Evaluation) -> Delta {
    match (evaluation.subjects.iter()).any(|subject| subject.moves(ReleaseStep::Update)) {
        true => of_every_object(evaluation, ReleaseStep::Update),
        false => install(evaluation),
    }
}

/// `apply` is how the template fares whatever the work had before.
fn course(evaluation: &Evaluation, delta: &Delta, apply: Apply) -> Course {
    // A change of settings alone cannot be bad, so the next release is asked about in its place.
    let next = delta.changes_nothing().then(|| generic_update(evaluation));
    let passages = |release| Passages {
        good: good(evaluation, delta, release),
        bad: bad(evaluation, next.as_ref().unwrap_or(delta), release),
    };
    Course {
        apply: if delta.is_refused() {
            Apply::Fails
        } else {
            apply
        },
        stays_complete: delta.stays_complete,
        at_rest: Release::OLDEST_FIRST.map(|release| evaluation.read(release, |_| AT_REST)),
        passages: Release::OLDEST_FIRST.map(passages),
    }
}

fn good(evaluation: &Evaluation, delta: &Delta, release: Release) -> Passage {
    let steps: BTreeMap<usize, ReleaseStep> = (delta.moving(evaluation))
        .map(|(subject, step)| (subject.index, step))
        .collect();
    let at = |moment| {
        evaluation.read(release, |subject| match steps.get(&subject.index) {
            Some(step) => (*step, moment),
            // Such as a new pod template that is held back by OnDelete.
            None if delta.impacts.get(&subject.index) == Some(&Impact::Written) => {
                (ReleaseStep::Update, Moment::Healthy)
            }
            None => AT_REST,
        })
    };
    Passage {
        starting: at(Moment::Starting),
        end: at(Moment::Healthy),
    }
}

/// The worst of the changed workloads breaking.
fn bad(evaluation: &Evaluation, delta: &Delta, release: Release) -> Passage {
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
        Passage { starting, end }
    };
    let badness = |passage: &Passage| {
        let is_noticed = passage.end.status() == TargetStatus::Failed;
        (passage.end.is_success(), passage.is_instant(), !is_noticed)
    };
    let passages = delta.moving(evaluation).map(breaking);
    passages.max_by_key(badness).unwrap_or(good)
}
