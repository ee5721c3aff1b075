//! Health rules that mislead the hub.

use super::{Assessment, manifests, with_evidence};
use crate::engine::Step;
use crate::k8s::workload::{Idle, Moment, ReleaseStep};
use crate::projects::ocm::api::template::Template;
use crate::projects::ocm::replica_set::engine;
use crate::projects::ocm::replica_set::engine::ReplicaSetEngine;
use crate::projects::ocm::replica_set::rollout::LoadedReplicaSet;
use crate::projects::ocm::replica_set::vocabulary::Code;
use crate::projects::ocm::work as agent;
use crate::projects::ocm::work::{
    Answer, DEGRADED, Fault, Lapse, NotRun, PROGRESSING, Rule, Stand, Subject,
};
use crate::report::{self, Finding, Patch, Severity, Target};
use crate::words;

const BY_FIX: &str = "`mwrs fix` writes a rule that is correct at every moment, and `mwrs health` shows each moment.";

/// How much a wrong reading of success matters: not at all where no cluster waits for another.
pub fn at_most(
    rollout: &LoadedReplicaSet<'_>,
    step: &Step<'_, ReplicaSetEngine>,
    severity: Severity,
) -> Severity {
    let refs = || rollout.engine.setup.refs.iter();
    if refs().any(|it| engine::has_stages(step, it)) {
        severity
    } else if refs().any(|it| it.strategy.is_staged() || !it.strategy.ignored.is_empty()) {
        severity.max(Severity::Warning)
    } else {
        Severity::Note
    }
}

/// None while a misspelt field or identifier may hide the rules that were meant.
pub fn repair(rollout: &LoadedReplicaSet<'_>, subject: &Subject, condition: &str) -> Vec<Patch> {
    let judged = (&rollout.set.template, &rollout.evaluation);
    let edits = agent::repair(judged, rollout.engine.release, subject, condition);
    edits
        .filter(|_| manifests::are_configs_settled(rollout))
        .unwrap_or_default()
}

pub fn all(rollout: &LoadedReplicaSet<'_>, state: &Assessment<'_>) -> Vec<Finding> {
    let (evaluation, release) = (&rollout.evaluation, rollout.engine.release);
    if !release.reads_progressing() {
        return Vec::new();
    }
    let faults = agent::faults(evaluation, release);
    let mut found: Vec<Finding> = faults
        .iter()
        .map(|it| of_fault(rollout, &state.step, it))
        .collect();
    found.extend(degraded_needs_all(rollout, state));
    found
}

/// `starting or broken in an install, and broken in an update`.
fn when(stands: &[Stand]) -> String {
    let of = |step| -> Vec<String> {
        let own = stands.iter().filter(|(own, _)| *own == step);
        own.map(|(_, moment)| moment.to_string()).collect()
    };
    let either = |moments: Vec<String>| match moments.split_last() {
        Some((last, [_, ..])) => format!("{} or {last}", moments[..moments.len() - 1].join(", ")),
        _ => moments.concat(),
    };
    match ReleaseStep::ALL.map(|step| either(of(step))) {
        _ if stands.len() == 2 * Moment::ALL.len() => "at any moment".into(),
        [install, update] if install == update => format!("while it is {install}"),
        [install, update] if update.is_empty() => format!("while it is {install} in an install"),
        [install, update] if install.is_empty() => format!("while it is {update} in an update"),
        [install, update] => {
            format!("while it is {install} in an install, and {update} in an update")
        }
    }
}

pub fn of_fault(
    rollout: &LoadedReplicaSet<'_>,
    step: &Step<'_, ReplicaSetEngine>,
    fault: &Fault<'_>,
) -> Finding {
    let Fault {
        lapse,
        subject,
        rule,
        stands,
    } = fault;
    let (title, when) = (&subject.title, when(stands));
    let condition = rule.map_or(PROGRESSING, |rule| &rule.condition);
    let is_decisive = [PROGRESSING, DEGRADED].contains(&condition);
    let (code, is_error, message, advice) = match lapse {
        Lapse::RuleError => (
            Code::RuleError,
            is_decisive
                && stands
                    .iter()
                    .any(|(_, moment)| *moment != Moment::Unobserved),
            error_message(fault, condition, &when),
            "Correct the expression. Read a field that may be absent as in object.?status.?readyReplicas.orValue(0).",
        ),
        Lapse::Unwatched => (
            Code::BadReleasePasses,
            true,
            format!(
                "{title} has no Progressing rule, so the hub counts a success {when}. A bad release of it passes every wave."
            ),
            "Give it a Progressing rule. On OCM 1.1 that works for only one workload in a template.",
        ),
        Lapse::Lenient => (
            Code::BadReleasePasses,
            true,
            format!(
                "The Progressing rule of {title} is False {when}, which the hub counts as a success. A bad release passes every wave.{}",
                why_lenient(fault)
            ),
            "Keep the rule True until every pod is new and available.",
        ),
        Lapse::Outvoted => (
            Code::BadReleasePasses,
            true,
            format!(
                "On OCM 1.1 a ManifestWork is Progressing only while every object that has a rule is Progressing. Another object is not, so the hub counts a success for {title} {when}."
            ),
            "Upgrade the hub and the klusterlets to OCM 1.2, or give each workload a ManifestWorkReplicaSet of its own.",
        ),
        Lapse::SucceedsTooEarly => (
            Code::SucceedsTooEarly,
            false,
            format!(
                "If the work agent reads {title} before its controller has reconciled it, the ManifestWork is not Progressing, and the hub counts a success."
            ),
            "Keep the rule True while status.observedGeneration is below metadata.generation.",
        ),
        Lapse::NeverSucceeds => (
            Code::NeverSucceeds,
            true,
            format!(
                "The Progressing rule of {title} stays True when the object is healthy, so no cluster ever succeeds.{}",
                why_endless(fault)
            ),
            "Make the rule False once the object is ready.",
        ),
        Lapse::DegradedTooEarly => (
            Code::DegradedTooEarly,
            false,
            format!(
                "The Degraded rule of {title} is True {when}, so every good release counts as Failed for a while, and uses up maxFailures."
            ),
            "Make the rule True only once the workload has failed permanently.",
        ),
    };
    let is_repairable = is_decisive && *lapse != Lapse::Outvoted;
    let edits = if is_repairable {
        repair(rollout, subject, condition)
    } else {
        Vec::new()
    };
    let fix = if edits.is_empty() {
        advice.into()
    } else {
        format!("{advice} {BY_FIX}")
    };
    let finding = Finding::new(
        code,
        at_most(rollout, step, Severity::error_if(is_error)),
        message,
        fix,
    );
    let path = rule.map_or(Template::manifest_path(subject.index), |rule| {
        rule.path.clone()
    });
    let expressions = rule.map(|rule| &rule.expressions);
    rollout.at(
        finding
            .edits(edits)
            .identified_by((title, lapse, expressions, stands)),
        path,
    )
}

fn error_message(fault: &Fault<'_>, condition: &str, when: &str) -> String {
    let mut answers = fault.rule.iter().flat_map(|rule| rule.answers());
    let what = answers.find_map(|(_, answer)| match answer {
        Answer::DoesNotCompile(why) => Some(format!("does not compile: {why}")),
        Answer::Fails(why) => Some(format!("fails {when}: {why}")),
        Answer::Is(_) | Answer::NotRun(_) => None,
    });
    let effect = match condition {
        PROGRESSING => ", and the hub reads Progressing False as a success",
        DEGRADED => ", so the cluster does not count as Failed",
        _ => "",
    };
    format!(
        "The {condition} rule of {} {}. The work agent reports that as False{effect}.",
        fault.subject.title,
        what.unwrap_or_default()
    )
}

fn why_lenient(fault: &Fault<'_>) -> &'static str {
    if fault.rule.is_some_and(|rule| rule.expressions.len() > 1) {
        " The rule is True only if all of its celExpressions are; join alternatives with ||."
    } else if fault
        .stands
        .iter()
        .all(|(step, _)| *step == ReleaseStep::Update)
    {
        " During an update the old pods stay ready."
    } else {
        ""
    }
}

fn why_endless(fault: &Fault<'_>) -> &'static str {
    match fault.subject.idle(ReleaseStep::Update) {
        _ if fault.rule.is_some_and(|rule| rule.expressions.is_empty()) => {
            " A rule with no expressions is True."
        }
        Some(Idle::OnDelete) => " With OnDelete, no pod is replaced until someone deletes it.",
        Some(Idle::Paused) => " The Deployment is paused.",
        Some(Idle::Suspended) => " The Job is suspended.",
        _ => "",
    }
}

fn degraded_needs_all(rollout: &LoadedReplicaSet<'_>, state: &Assessment<'_>) -> Option<Finding> {
    let ruled: Vec<_> = rollout.evaluation.rules(DEGRADED).collect();
    let mut refs = rollout.engine.setup.each_ref();
    let (id, _) = refs.find(|(_, it)| it.strategy.deadline.is_none())?;
    if ruled.len() < 2 || !ruled.iter().any(|(it, _)| it.moves(ReleaseStep::Install)) {
        return None;
    }
    let titles: Vec<&String> = ruled.iter().map(|(subject, _)| &subject.title).collect();
    let finding = Finding::new(
        Code::DegradedNeedsAll,
        at_most(rollout, &state.step, Severity::Warning),
        format!(
            "{} each have a Degraded rule, and a ManifestWork is Degraded only if all of them are. With no progressDeadline, a cluster where only one is broken stays Progressing forever.",
            words::few(&titles)
        ),
        "Set a progressDeadline.",
    );
    Some(rollout.at(finding, rollout.setting(id, "progressDeadline")))
}

/// For the clusters whose agents say so.
pub fn reported_error(
    rollout: &LoadedReplicaSet<'_>,
    about: &[Target],
    is_decisive: bool,
) -> Finding {
    let effect = match is_decisive {
        true => {
            "The hub reads that as Progressing False, so it counts a success whether or not the workload is healthy"
        }
        false => "The hub reads that as False, regardless of the state of the workload",
    };
    let finding = Finding::new(
        Code::RuleError,
        Severity::error_if(is_decisive),
        format!(
            "A health rule fails to evaluate on {}. {effect}.",
            super::few(about)
        ),
        "Look at the workload there yourself, and correct the rule. `mwrs health` shows when it fails.",
    );
    rollout.at(with_evidence(finding, about), Template::configs_path())
}

pub fn not_run(rollout: &LoadedReplicaSet<'_>, subject: &Subject, rule: &Rule) -> Option<Finding> {
    let why = rule.answers().find_map(|(_, answer)| match answer {
        Answer::NotRun(NotRun::UnknownState) => Some("compiles, but was not run: mwrs does not know what such an object looks like on a cluster".into()),
        Answer::NotRun(NotRun::Unsupported(why)) => Some(format!("was not run: it {why}, and mwrs cannot evaluate that")),
        _ => None,
    })?;
    let finding = Finding::note(
        report::Code::RULE_NOT_RUN,
        format!("The {} rule of {} {why}.", rule.condition, subject.title),
        "Save a healthy and a broken object to a file, and pass it to `mwrs health` with --object. Waiving this finding means that you trust the rule.",
    );
    Some(rollout.at(finding, &rule.path))
}
