//! A template's rules, run on each of its objects at each moment of a release.

use serde_json::Value;

use super::cel::{Answer, Interpreter, Likeness};
use super::{COMPLETE, DEGRADED, FlawedManifest, PROGRESSING};
use crate::engine::TargetStatus;
use crate::k8s::validation::Outcome;
use crate::k8s::workload::{self, Idle, Moment, ReleaseStep, Workload, WorkloadKind};
use crate::k8s::{FieldPath, builtin};
use crate::projects::ocm::api::manifest::Manifest;
use crate::projects::ocm::api::release::Release;
use crate::projects::ocm::api::template::{Template, UpdateStrategy, list};

/// Where an object is in a release.
pub type ReleaseMoment = (ReleaseStep, Moment);

pub const AT_REST: ReleaseMoment = (ReleaseStep::Install, Moment::Healthy);

const JOB_IS_OVER: &str = "object.?status.?conditions.orValue([]).exists(c, c.type in ['Complete', 'Failed'] && c.status == 'True')";
const POD_IS_OVER: &str = "object.?status.?phase.orValue('') in ['Succeeded', 'Failed']";

pub struct Evaluation {
    /// One for each manifest, in order.
    pub subjects: Vec<Subject>,
    /// The indexes of those that have a rule.
    ruled: Vec<usize>,
    /// Whoever knows the works fills this in, since it depends on what they have applied.
    pub flawed: Vec<FlawedManifest>,
}

pub struct Subject {
    pub index: usize,
    pub title: String,
    /// `Deployment/web`.
    pub short_title: String,
    /// Only a workload has a kind here.
    pub kind: Option<WorkloadKind>,
    pub strategy: UpdateStrategy,
    pub rules: Vec<ConditionRule>,
    /// By `ReleaseStep`.
    idle: [Option<Idle>; 2],
}

pub struct ConditionRule {
    pub condition: String,
    pub path: FieldPath,
    pub expressions: Vec<String>,
    /// By step and moment. An object that is no workload has one answer for all.
    answers: Vec<Answer>,
}

pub fn times() -> impl Iterator<Item = ReleaseMoment> {
    let moments = |step| Moment::ALL.map(|moment| (step, moment));
    ReleaseStep::ALL.into_iter().flat_map(moments)
}

/// The rule's CEL expressions, unless the agent sets no condition from it.
fn expressions(rule: &Value, manifest: Manifest<'_>) -> Option<Vec<String>> {
    if rule["type"] == "CEL" {
        let sources = list(&rule["celExpressions"]).filter_map(Value::as_str);
        return Some(sources.map(str::to_owned).collect());
    }
    let source = match (manifest.api_version(), manifest.kind()) {
        ("batch/v1", "Job") => JOB_IS_OVER,
        ("v1", "Pod") => POD_IS_OVER,
        _ => return None,
    };
    (rule["condition"] == COMPLETE).then(|| vec![source.into()])
}

fn likeness(manifest: Manifest<'_>, is_workload: bool) -> Likeness {
    match manifest.scope() {
        _ if is_workload || builtin::is_as_written(manifest.group(), manifest.kind()) => {
            Likeness::Whole
        }
        // A Secret's values have been replaced by digests.
        Some(_) => Likeness::Without(&["status", "data", "stringData"]),
        None => Likeness::Without(&["status", "spec", "metadata"]),
    }
}

impl Subject {
    fn new(template: &Template, index: usize, manifest: Manifest<'_>, cel: &Interpreter) -> Self {
        let workload = Workload::new(manifest.0);
        let likeness = likeness(manifest, workload.is_some());
        let (config, rules) =
            (template.setting(manifest, "conditionRules")).unwrap_or((0, &Value::Null));
        let rule = |(position, rule): (usize, &Value)| {
            let expressions = expressions(rule, manifest)?;
            let entry = Template::configs_path().index(config);
            Some(ConditionRule {
                condition: rule["condition"].as_str()?.into(),
                path: entry.key("conditionRules").index(position),
                answers: Vec::new(),
                expressions,
            })
        };
        let mut rules = Vec::from_iter(list(rules).enumerate().filter_map(rule));
        let has_rules = !rules.is_empty();
        let mut run = |object: &Value| {
            for rule in &mut rules {
                rule.answers
                    .push(cel.rule(&rule.expressions, object, likeness));
            }
        };
        match &workload {
            _ if !has_rules => {}
            Some(workload) => workload.at_each(times(), run),
            None => run(&workload::stored(manifest.0)),
        }
        Self {
            index,
            title: manifest.title(),
            short_title: format!("{}/{}", manifest.kind(), manifest.name()),
            kind: workload.as_ref().map(|workload| workload.kind),
            strategy: template.update_strategy(manifest),
            rules,
            idle: ReleaseStep::ALL.map(|step| workload.as_ref()?.idle(step)),
        }
    }

    pub fn rule(&self, condition: &str) -> Option<&ConditionRule> {
        self.rules.iter().rfind(|rule| rule.condition == condition)
    }

    pub fn idle(&self, step: ReleaseStep) -> Option<Idle> {
        self.idle[step as usize]
    }

    /// Whether the agent writes it in the step.
    pub fn is_written(&self, step: ReleaseStep) -> bool {
        match self.strategy {
            UpdateStrategy::ReadOnly => false,
            _ if step == ReleaseStep::Install => true,
            UpdateStrategy::CreateOnly => false,
            UpdateStrategy::Update | UpdateStrategy::ServerSideApply => !self.completes(),
        }
    }

    /// Whether its own Complete rule ends up True, after which it is never applied again.
    pub fn completes(&self) -> bool {
        (self.rule(COMPLETE)).is_some_and(|rule| *rule.answer(AT_REST) == Answer::Is(true))
    }

    /// Whether it is a workload that starts pods in the step, and so can break.
    pub fn starts_pods(&self, step: ReleaseStep) -> bool {
        self.kind.is_some() && self.idle(step).is_none() && self.is_written(step)
    }

    /// Whether the object starts pods, or is no workload and has a Progressing rule that is trusted.
    pub fn moves(&self, step: ReleaseStep) -> bool {
        let was_not_run =
            |rule: &ConditionRule| rule.answers.iter().any(|it| it.status().is_none());
        let is_unproven = self.rule(PROGRESSING).is_some_and(was_not_run);
        let is_trusted = self.kind.is_none() && is_unproven && self.is_written(step);
        self.starts_pods(step) || is_trusted
    }

    pub fn answer<'r>(&self, rule: &'r ConditionRule, (step, moment): ReleaseMoment) -> &'r Answer {
        match self.is_written(step) {
            true => rule.answer((step, moment)),
            false => rule.answer(AT_REST),
        }
    }

    /// The condition's status, if the object has a rule for it that was run.
    pub fn status(&self, condition: &str, time: ReleaseMoment) -> Option<bool> {
        self.answer(self.rule(condition)?, time).status()
    }

    /// What a sound rule would say.
    fn trusted_status(&self, condition: &str, (step, moment): ReleaseMoment) -> bool {
        self.moves(step)
            && match condition {
                PROGRESSING => moment != Moment::Healthy,
                DEGRADED => moment == Moment::Broken,
                _ => false,
            }
    }
}

impl ConditionRule {
    fn answer(&self, (step, moment): ReleaseMoment) -> &Answer {
        let place = step as usize * Moment::ALL.len() + moment as usize;
        self.answers.get(place).unwrap_or(&self.answers[0])
    }

    pub fn answers(&self) -> impl Iterator<Item = (ReleaseMoment, &Answer)> {
        times().map(|time| (time, self.answer(time)))
    }
}

impl Evaluation {
    pub fn new(template: &Template, cel: &Interpreter) -> Self {
        let manifests = template.manifests().enumerate();
        let subjects: Vec<Subject> = manifests
            .map(|(index, manifest)| Subject::new(template, index, manifest, cel))
            .collect();
        let ruled = subjects.iter().filter(|subject| !subject.rules.is_empty());
        Self {
            ruled: ruled.map(|subject| subject.index).collect(),
            subjects,
            flawed: Vec::new(),
        }
    }

    pub fn is_refused(&self) -> bool {
        (self.flawed.iter()).any(|it| it.flaw.outcome == Outcome::Refused)
    }

    pub fn ruled(&self) -> impl Iterator<Item = &Subject> {
        self.ruled.iter().map(|index| &self.subjects[*index])
    }

    pub fn rules<'e>(
        &'e self,
        condition: &'e str,
    ) -> impl Iterator<Item = (&'e Subject, &'e ConditionRule)> {
        self.ruled()
            .filter_map(move |subject| Some((subject, subject.rule(condition)?)))
    }

    /// Whether the agent will report the condition on the work.
    pub fn reports(&self, condition: &str) -> bool {
        self.rules(condition).next().is_some()
    }

    /// Whether the work ends up Complete, after which the agent applies nothing more of it.
    pub fn freezes(&self) -> bool {
        self.reports(COMPLETE) && self.rules(COMPLETE).all(|(subject, _)| subject.completes())
    }

    /// The work's conditions, with each object where `scene` puts it. A rule that was not run is
    /// taken to be sound.
    pub fn read(&self, release: Release, scene: impl Fn(&Subject) -> ReleaseMoment) -> Reading {
        self.aggregate(release, |subject, rule| {
            let answer = subject.answer(rule, scene(subject));
            match answer.status() {
                Some(_) => answer.clone(),
                None => Answer::Is(subject.trusted_status(&rule.condition, scene(subject))),
            }
        })
    }

    /// The work's conditions with one object at the given moment, and the others healthy.
    pub fn read_alone(&self, release: Release, one: &Subject, time: ReleaseMoment) -> Reading {
        self.read(release, |subject| match subject.index == one.index {
            true => time,
            false => AT_REST,
        })
    }

    /// Combines the objects' conditions into the work's. An object with no rule has no say.
    pub fn aggregate(
        &self,
        release: Release,
        answer: impl Fn(&Subject, &ConditionRule) -> Answer,
    ) -> Reading {
        let answers = |condition| -> Vec<Answer> {
            let rules = self.rules(condition);
            rules.map(|(subject, rule)| answer(subject, rule)).collect()
        };
        let is_true = |answer: &Answer| answer.status() == Some(true);
        let all = |answers: &[Answer]| (!answers.is_empty()).then(|| answers.iter().all(is_true));
        let progressing = answers(PROGRESSING);
        Reading {
            progressing: match release.progresses_while_any_object_does() {
                true => all(&progressing).map(|_| progressing.iter().any(is_true)),
                false => all(&progressing),
            },
            degraded: all(&answers(DEGRADED)),
            has_error: progressing.iter().any(|answer| answer.error().is_some()),
        }
    }
}

/// The conditions that rules set on a work. A condition with no rule is not set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reading {
    pub progressing: Option<bool>,
    pub degraded: Option<bool>,
    /// Whether a Progressing rule fails.
    pub has_error: bool,
}

impl Reading {
    /// The status of an applied work, on a hub that reads Progressing.
    pub fn status(self) -> TargetStatus {
        match (self.progressing, self.degraded) {
            (None, _) => TargetStatus::ToApply,
            (Some(false), _) => TargetStatus::Succeeded,
            (Some(true), Some(true)) => TargetStatus::Failed,
            (Some(true), _) => TargetStatus::Progressing,
        }
    }

    pub fn is_success(self) -> bool {
        self.status() == TargetStatus::Succeeded
    }
}
