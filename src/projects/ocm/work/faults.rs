//! The moments at which the hub reads a template's rules wrongly, and which rule is to blame.

use super::evaluation::{ConditionRule, Evaluation, ReleaseMoment, Subject};
use super::{DEGRADED, PROGRESSING};
use crate::engine::TargetStatus;
use crate::k8s::workload::{Moment, ReleaseStep};
use crate::projects::ocm::api::release::Release;

pub struct Fault<'e> {
    pub kind: FaultKind,
    pub subject: &'e Subject,
    pub rule: Option<&'e ConditionRule>,
    pub times: Vec<ReleaseMoment>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FaultKind {
    RuleError,
    /// The workload is starting or broken, and has no Progressing rule.
    Unwatched,
    /// The workload is starting or broken, and its rule is False.
    Lenient,
    /// The workload's rule is True, but on this release another object's False wins.
    Outvoted,
    SucceedsTooEarly,
    NeverSucceeds,
    DegradedTooEarly,
}

impl Fault<'_> {
    /// The condition that the rule sets. A missing rule is a Progressing rule.
    pub fn condition(&self) -> &str {
        self.rule.map_or(PROGRESSING, |rule| &rule.condition)
    }

    /// Whether the hub reads that condition.
    pub fn is_decisive(&self) -> bool {
        [PROGRESSING, DEGRADED].contains(&self.condition())
    }
}

/// Whether the hub's status is right for a moment at which some workload starts pods.
pub fn is_right(moment: Moment, status: TargetStatus) -> bool {
    match moment {
        Moment::Unobserved => !matches!(status, TargetStatus::Succeeded | TargetStatus::Failed),
        Moment::Starting => status == TargetStatus::Progressing,
        Moment::Healthy => status == TargetStatus::Succeeded,
        Moment::Broken => status != TargetStatus::Succeeded,
    }
}

struct Search<'e> {
    evaluation: &'e Evaluation,
    release: Release,
    /// A frozen work is never updated.
    steps: &'static [ReleaseStep],
}

pub fn faults(evaluation: &Evaluation, release: Release) -> Vec<Fault<'_>> {
    let search = Search {
        evaluation,
        release,
        steps: match evaluation.freezes() {
            true => &[ReleaseStep::Install],
            false => &ReleaseStep::ALL,
        },
    };
    let mut found = Vec::new();
    for subject in &evaluation.subjects {
        found.extend(
            subject
                .rules
                .iter()
                .filter_map(|rule| errors(subject, rule)),
        );
        let passes = search.passes(subject);
        found.extend(passes.or_else(|| search.too_early(subject)));
        found.extend(search.never_succeeds(subject));
        found.extend(search.degraded_too_early(subject));
    }
    found
}

fn fault<'e>(
    kind: FaultKind,
    (subject, rule): (&'e Subject, Option<&'e ConditionRule>),
    times: impl Iterator<Item = ReleaseMoment>,
) -> Option<Fault<'e>> {
    let times: Vec<ReleaseMoment> = times.collect();
    (!times.is_empty()).then_some(Fault {
        kind,
        subject,
        rule,
        times,
    })
}

fn errors<'e>(subject: &'e Subject, rule: &'e ConditionRule) -> Option<Fault<'e>> {
    let times = rule.answers().map(|(time, _)| time);
    let failing = times.filter(|time| subject.answer(rule, *time).error().is_some());
    fault(FaultKind::RuleError, (subject, Some(rule)), failing)
}

impl<'e> Search<'e> {
    fn times(&self, moments: &'static [Moment]) -> impl Iterator<Item = ReleaseMoment> {
        let of_step = move |step: &ReleaseStep| {
            let step = *step;
            moments.iter().map(move |moment| (step, *moment))
        };
        self.steps.iter().flat_map(of_step)
    }

    /// When the hub counts a success while the object alone is under way, with no error to blame.
    fn successes(
        &self,
        subject: &Subject,
        moments: &'static [Moment],
    ) -> impl Iterator<Item = ReleaseMoment> {
        self.times(moments).filter(move |time| {
            let has_error = |rule| subject.answer(rule, *time).error().is_some();
            let reading = || self.evaluation.read_alone(self.release, subject, *time);
            subject.moves(time.0)
                && !subject.rule(PROGRESSING).is_some_and(has_error)
                && reading().is_success()
        })
    }

    fn passes(&self, subject: &'e Subject) -> Option<Fault<'e>> {
        let moments = &[Moment::Starting, Moment::Broken];
        let rule = subject.rule(PROGRESSING);
        let is_lenient = |time| subject.status(PROGRESSING, time) == Some(false);
        let kind = match rule {
            None => FaultKind::Unwatched,
            Some(_) if self.successes(subject, moments).any(is_lenient) => FaultKind::Lenient,
            Some(_) => FaultKind::Outvoted,
        };
        fault(kind, (subject, rule), self.successes(subject, moments))
    }

    fn too_early(&self, subject: &'e Subject) -> Option<Fault<'e>> {
        let times = self.successes(subject, &[Moment::Unobserved]);
        fault(
            FaultKind::SucceedsTooEarly,
            (subject, subject.rule(PROGRESSING)),
            times,
        )
    }

    fn never_succeeds(&self, subject: &'e Subject) -> Option<Fault<'e>> {
        let times = self.times(&[Moment::Healthy]).filter(|time| {
            subject.status(PROGRESSING, *time) == Some(true)
                && !self.evaluation.read(self.release, |_| *time).is_success()
        });
        fault(
            FaultKind::NeverSucceeds,
            (subject, subject.rule(PROGRESSING)),
            times,
        )
    }

    fn degraded_too_early(&self, subject: &'e Subject) -> Option<Fault<'e>> {
        let times = self.times(&[Moment::Unobserved, Moment::Starting]);
        let times = times.filter(|time| {
            let together = || self.evaluation.read(self.release, |_| *time);
            subject.status(DEGRADED, *time) == Some(true)
                && together().status() == TargetStatus::Failed
        });
        fault(
            FaultKind::DegradedTooEarly,
            (subject, subject.rule(DEGRADED)),
            times,
        )
    }
}
