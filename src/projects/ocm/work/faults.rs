//! The moments at which the hub reads a template's rules wrongly, and which rule is to blame.

use super::evaluation::{ConditionRule, Evaluation, ReleaseMoment, Subject, times};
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

pub fn faults(evaluation: &Evaluation, release: Release) -> Vec<Fault<'_>> {
    // A frozen work is never updated.
    let is_frozen = evaluation.freezes();
    let reached = times().filter(|(step, _)| *step == ReleaseStep::Install || !is_frozen);
    let reached = Vec::from_iter(reached);
    let of_subject = |subject| faults_of(subject, evaluation, release, &reached);
    evaluation.subjects.iter().flat_map(of_subject).collect()
}

/// `reached` are the moments that the work can get to.
fn faults_of<'e>(
    subject: &'e Subject,
    evaluation: &Evaluation,
    release: Release,
    reached: &[ReleaseMoment],
) -> Vec<Fault<'e>> {
    let mut found = Vec::new();
    let mut add = |kind, rule, times: Vec<ReleaseMoment>| {
        if !times.is_empty() {
            found.push(Fault {
                kind,
                subject,
                rule,
                times,
            });
        }
    };
    let when = |moments: &[Moment], holds: &dyn Fn(ReleaseMoment) -> bool| {
        let times = reached.iter().copied();
        Vec::from_iter(times.filter(|time| moments.contains(&time.1) && holds(*time)))
    };
    let fails = |rule, time| subject.answer(rule, time).error().is_some();
    for rule in &subject.rules {
        let failing = times().filter(|time| fails(rule, *time));
        add(FaultKind::RuleError, Some(rule), failing.collect());
    }

    let rule = subject.rule(PROGRESSING);
    // The hub counts a success while the object alone is under way, with no error to blame.
    let passes = |time: ReleaseMoment| {
        subject.moves(time.0)
            && !rule.is_some_and(|rule| fails(rule, time))
            && evaluation.read_alone(release, subject, time).is_success()
    };
    let passing = when(&[Moment::Starting, Moment::Broken], &passes);
    let is_lenient = |time: &ReleaseMoment| subject.status(PROGRESSING, *time) == Some(false);
    let (kind, times) = match rule {
        _ if passing.is_empty() => (
            FaultKind::SucceedsTooEarly,
            when(&[Moment::Unobserved], &passes),
        ),
        None => (FaultKind::Unwatched, passing),
        Some(_) if passing.iter().any(is_lenient) => (FaultKind::Lenient, passing),
        Some(_) => (FaultKind::Outvoted, passing),
    };
    add(kind, rule, times);

    let together = |time| evaluation.read(release, |_| time);
    let endless = when(&[Moment::Healthy], &|time| {
        subject.status(PROGRESSING, time) == Some(true) && !together(time).is_success()
    });
    add(FaultKind::NeverSucceeds, rule, endless);
    let early = when(&[Moment::Unobserved, Moment::Starting], &|time| {
        subject.status(DEGRADED, time) == Some(true)
            && together(time).status() == TargetStatus::Failed
    });
    add(FaultKind::DegradedTooEarly, subject.rule(DEGRADED), early);
    found
}
