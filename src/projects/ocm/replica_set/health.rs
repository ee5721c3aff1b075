//! The table of `mwrs health`.

use super::observations::Seen;
use super::rollout::LoadedReplicaSet;
use crate::controller::{HealthCheck, LiveObject};
use crate::engine::TargetStatus;
use crate::k8s::FieldPath;
use crate::k8s::workload::{Moment, ReleaseStep, WorkloadKind};
use crate::projects::ocm::api::manifest::Manifest;
use crate::projects::ocm::work;
use crate::projects::ocm::work::{
    AT_REST, Answer, ConditionRule, DEGRADED, Likeness, NotRun, PROGRESSING, ReleaseMoment, Subject,
};
use crate::report::{HealthMoment, RuleResult};

/// A health rule that mwrs could not run.
pub struct UnrunRule {
    /// The title of the rule's object.
    pub title: String,
    pub condition: String,
    pub path: FieldPath,
    pub why: NotRun,
    /// Whether the table shows the rule's answers for live objects.
    pub has_live_rows: bool,
}

impl UnrunRule {
    pub fn of(subject: &Subject, rule: &ConditionRule) -> Option<Self> {
        let reasons = rule.answers().filter_map(|(_, answer)| match answer {
            Answer::NotRun(why) => Some(why),
            _ => None,
        });
        let why = reasons
            .min_by_key(|why| **why == NotRun::UnknownState)?
            .clone();
        Some(Self {
            title: subject.title.clone(),
            condition: rule.condition.clone(),
            path: rule.path.clone(),
            why,
            has_live_rows: false,
        })
    }
}

pub fn check(rollout: &LoadedReplicaSet<'_>, given: &[LiveObject]) -> HealthCheck<Seen> {
    let evaluation = &rollout.evaluation;
    let mut moments = Vec::new();
    for step in ReleaseStep::ALL {
        let together = [Moment::Unobserved, Moment::Starting, Moment::Healthy];
        moments.extend(together.map(|moment| built(rollout, (step, moment), None)));
        for subject in evaluation.subjects.iter().filter(|it| it.starts_pods(step)) {
            moments.push(built(rollout, (step, Moment::Broken), Some(subject)));
        }
    }
    // One workload's rule can hide another's fault for as long as both are starting.
    let is_hidden = |moments: &[HealthMoment]| moments.iter().all(|it| it.right != Some(false));
    for step in ReleaseStep::ALL {
        for subject in evaluation.subjects.iter().filter(|it| it.starts_pods(step)) {
            let alone = [Moment::Starting, Moment::Unobserved]
                .map(|it| built(rollout, (step, it), Some(subject)));
            let wrong = alone
                .into_iter()
                .find(|it| it.status == Some(TargetStatus::Succeeded));
            if is_hidden(&moments) {
                moments.extend(wrong);
            }
        }
    }
    moments.extend(given.iter().filter_map(|object| live(rollout, object)));
    let all_rules = evaluation
        .ruled()
        .flat_map(|it| it.rules.iter().map(move |rule| (it, rule)));
    let not_run = |(subject, rule): (&Subject, &ConditionRule)| {
        // The other reasons are hazards, which every command reports.
        let mut unrun = UnrunRule::of(subject, rule).filter(|it| it.why == NotRun::UnknownState)?;
        let is_its = |it: &HealthMoment| it.workload.as_ref() == Some(&subject.short_title);
        unrun.has_live_rows = moments.iter().any(|it| it.file.is_some() && is_its(it));
        Some(Seen::RuleNotRun(unrun))
    };
    HealthCheck {
        seen: all_rules.filter_map(not_run).collect(),
        moments,
        assumptions: assumptions(rollout),
    }
}

fn assumptions(rollout: &LoadedReplicaSet<'_>) -> Vec<String> {
    let subjects = &rollout.evaluation.subjects;
    let mut lines = vec![
        "The workloads are built from their manifests, and the work agents run the hub's OCM version."
            .into(),
    ];
    if subjects
        .iter()
        .any(|it| it.kind == Some(WorkloadKind::DaemonSet))
    {
        lines.push("A DaemonSet is assumed to run on 3 nodes.".into());
    }
    if subjects.iter().any(|it| it.kind == Some(WorkloadKind::Job)) {
        lines.push(
            "An update leaves a Job unchanged and complete. A Job with a new name is an install."
                .into(),
        );
    }
    lines
}

fn result(subject: &Subject, rule: &ConditionRule, answer: &Answer) -> RuleResult {
    RuleResult {
        object: subject.short_title.clone(),
        condition: rule.condition.clone(),
        result: answer.status(),
        error: answer.error().map(str::to_owned),
    }
}

/// The cluster's status, unless that depends on a rule that was not run.
fn certain_status(
    rollout: &LoadedReplicaSet<'_>,
    answer: impl Fn(&Subject, &ConditionRule) -> Answer,
) -> Option<TargetStatus> {
    let release = rollout.engine.release;
    if !release.reads_progressing() {
        return Some(TargetStatus::Succeeded);
    }
    let [first, rest @ ..] = [&[][..], &[PROGRESSING], &[PROGRESSING, DEGRADED]].map(|true_ones| {
        let guess = |subject: &Subject, rule: &ConditionRule| match answer(subject, rule) {
            Answer::NotRun(_) => Answer::Is(true_ones.contains(&rule.condition.as_str())),
            known => known,
        };
        rollout.evaluation.aggregate(release, guess).status()
    });
    rest.iter().all(|other| *other == first).then_some(first)
}

/// The row for built workloads: `only` is at the moment and the others are healthy, or all are at it.
fn built(
    rollout: &LoadedReplicaSet<'_>,
    (step, moment): ReleaseMoment,
    only: Option<&Subject>,
) -> HealthMoment {
    let (evaluation, release) = (&rollout.evaluation, rollout.engine.release);
    let is_frozen =
        step == ReleaseStep::Update && evaluation.freezes() && release.reads_progressing();
    let scene = |subject: &Subject| match only {
        _ if is_frozen => AT_REST,
        Some(only) if only.index != subject.index => AT_REST,
        _ => (step, moment),
    };
    let answer =
        |subject: &Subject, rule: &ConditionRule| subject.answer(rule, scene(subject)).clone();
    let subjects = || evaluation.subjects.iter();
    let has_only_jobs = subjects().any(|it| it.kind.is_some())
        && subjects().all(|it| it.kind.is_none_or(|kind| kind == WorkloadKind::Job));
    let is_judged = match moment {
        Moment::Healthy => !(has_only_jobs && step == ReleaseStep::Update),
        _ => subjects().any(|it| it.moves(step)),
    };
    let is_right = |status| !is_judged || work::is_right(moment, status);
    let trusted = evaluation.read(release, scene).status();
    let status = match is_frozen && release.needs_current_applied() {
        true => Some(TargetStatus::ToApply),
        // What is wrong even if the rules that were not run are sound is wrong.
        false => certain_status(rollout, answer).or((!is_right(trusted)).then_some(trusted)),
    };
    let of_subject = |subject: &'_ Subject| -> Vec<RuleResult> {
        subject
            .rules
            .iter()
            .map(|rule| result(subject, rule, &answer(subject, rule)))
            .collect()
    };
    HealthMoment {
        step: Some(step),
        moment: Some(moment),
        file: None,
        workload: only.map(|subject| subject.short_title.clone()),
        rules: evaluation.ruled().flat_map(of_subject).collect(),
        status,
        right: status.map(is_right),
    }
}

/// The row for a live object, with the others healthy. An object that has no rule gets none.
fn live(rollout: &LoadedReplicaSet<'_>, given: &LiveObject) -> Option<HealthMoment> {
    let object = &given.object;
    let mut ruled = rollout
        .subjects()
        .filter(|(subject, _)| !subject.rules.is_empty());
    let (own, _) =
        ruled.find(|(_, manifest)| manifest.identity() == Manifest(object).identity())?;
    let answer = |subject: &Subject, rule: &ConditionRule| match subject.index == own.index {
        true => rollout
            .inventory
            .cel
            .rule(&rule.expressions, object, Likeness::Live),
        false => subject.answer(rule, AT_REST).clone(),
    };
    Some(HealthMoment {
        step: None,
        moment: None,
        file: Some(given.file.clone()),
        workload: Some(own.short_title.clone()),
        rules: own
            .rules
            .iter()
            .map(|rule| result(own, rule, &answer(own, rule)))
            .collect(),
        status: certain_status(rollout, answer),
        right: None,
    })
}
