//! The moments at which the hub reads a template's rules wrongly, and which rule is to blame.

use super::evaluation::{Evaluation, Rule, Stand, Subject};
use super::{DEGRADED, PROGRESSING};
use crate::engine::TargetStatus;
use crate::k8s::workload::{Moment, ReleaseStep};
use crate::projects::ocm::api::release::Release;

pub struct Fault<'e> {
    pub lapse: Lapse,
    pub subject: &'e Subject,
    pub rule: Option<&'e Rule>,
    pub stands: Vec<Stand>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lapse {
    RuleError,
    /// It is starting or broken, and has no Progressing rule.
    Unwatched,
    /// It is starting or broken, and its rule is False.
    Lenient,
    /// Its rule is True, but on this release another object's False wins.
    Outvoted,
    SucceedsTooEarly,
    NeverSucceeds,
    DegradedTooEarly,
}

/// For a moment at which some workload starts pods.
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
    lapse: Lapse,
    (subject, rule): (&'e Subject, Option<&'e Rule>),
    stands: impl Iterator<Item = Stand>,
) -> Option<Fault<'e>> {
    let stands: Vec<Stand> = stands.collect();
    (!stands.is_empty()).then_some(Fault {
        lapse,
        subject,
        rule,
        stands,
    })
}

fn errors<'e>(subject: &'e Subject, rule: &'e Rule) -> Option<Fault<'e>> {
    let stands = rule.answers().map(|(stand, _)| stand);
    let failing = stands.filter(|stand| subject.answer(rule, *stand).error().is_some());
    fault(Lapse::RuleError, (subject, Some(rule)), failing)
}

impl<'e> Search<'e> {
    fn stands(&self, moments: &'static [Moment]) -> impl Iterator<Item = Stand> {
        let of_step = move |step: &ReleaseStep| {
            let step = *step;
            moments.iter().map(move |moment| (step, *moment))
        };
        self.steps.iter().flat_map(of_step)
    }

    /// The stands at which it alone is under way and the hub counts a success, with no error to blame.
    fn successes(
        &self,
        subject: &Subject,
        moments: &'static [Moment],
    ) -> impl Iterator<Item = Stand> {
        self.stands(moments).filter(move |stand| {
            let has_error = |rule| subject.answer(rule, *stand).error().is_some();
            let reading = || self.evaluation.read_alone(self.release, subject, *stand);
            subject.moves(stand.0)
                && !subject.rule(PROGRESSING).is_some_and(has_error)
                && reading().is_success()
        })
    }

    fn passes(&self, subject: &'e Subject) -> Option<Fault<'e>> {
        let moments = &[Moment::Starting, Moment::Broken];
        let rule = subject.rule(PROGRESSING);
        let is_lenient = |stand| subject.status(PROGRESSING, stand) == Some(false);
        let lapse = match rule {
            None => Lapse::Unwatched,
            Some(_) if self.successes(subject, moments).any(is_lenient) => Lapse::Lenient,
            Some(_) => Lapse::Outvoted,
        };
        fault(lapse, (subject, rule), self.successes(subject, moments))
    }

    fn too_early(&self, subject: &'e Subject) -> Option<Fault<'e>> {
        let stands = self.successes(subject, &[Moment::Unobserved]);
        fault(
            Lapse::SucceedsTooEarly,
            (subject, subject.rule(PROGRESSING)),
            stands,
        )
    }

    fn never_succeeds(&self, subject: &'e Subject) -> Option<Fault<'e>> {
        let stands = self.stands(&[Moment::Healthy]).filter(|stand| {
            subject.status(PROGRESSING, *stand) == Some(true)
                && !self.evaluation.read(self.release, |_| *stand).is_success()
        });
        fault(
            Lapse::NeverSucceeds,
            (subject, subject.rule(PROGRESSING)),
            stands,
        )
    }

    fn degraded_too_early(&self, subject: &'e Subject) -> Option<Fault<'e>> {
        let stands = self.stands(&[Moment::Unobserved, Moment::Starting]);
        let stands = stands.filter(|stand| {
            let together = || self.evaluation.read(self.release, |_| *stand);
            subject.status(DEGRADED, *stand) == Some(true)
                && together().status() == TargetStatus::Failed
        });
        fault(
            Lapse::DegradedTooEarly,
            (subject, subject.rule(DEGRADED)),
            stands,
        )
    }
}
