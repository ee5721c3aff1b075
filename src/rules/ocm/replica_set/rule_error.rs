use super::health_rules;
use super::stalled::Stalled;
use crate::k8s::workload::Moment;
use crate::projects::ocm::api::template::Template;
use crate::projects::ocm::work::{Answer, DEGRADED, Fault, PROGRESSING};
use crate::report::{Code, Finding, Rule, Severity};
use crate::rules::ocm::evidence::{few, with_evidence};

pub const RULE: Rule = Rule {
    code: Code("rule-error"),
    cause: "A rule does not compile or fails, in mwrs or on an agent. It then counts as False, which means success. It is a warning if the rule fails only before the workload is first reconciled",
    fix: "`mwrs fix`",
};

pub fn finding(fault: &Fault<'_>) -> Finding {
    let (condition, when) = (fault.condition(), health_rules::when(fault));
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
    let message = format!(
        "The {condition} rule of {} {}. The work agent reports that as False{effect}.",
        fault.subject.title,
        what.unwrap_or_default()
    );
    let fix = "Correct the expression. Read a field that may be absent as in object.?status.?readyReplicas.orValue(0).";
    let is_lasting = fault
        .times
        .iter()
        .any(|(_, moment)| *moment != Moment::Unobserved);
    RULE.finding(
        Severity::error_if(fault.is_decisive() && is_lasting),
        message,
        fix,
    )
}

/// The finding for clusters whose own agents report the error.
pub fn reported(stalled: &Stalled<'_, '_>) -> Finding {
    let Stalled { rollout, about, .. } = stalled;
    let is_decisive = stalled.rows.iter().any(|row| row.has_failed());
    let effect = match is_decisive {
        true => {
            "The hub reads that as Progressing False, so it counts a success whether or not the workload is healthy"
        }
        false => "The hub reads that as False, regardless of the state of the workload",
    };
    let severity = Severity::error_if(is_decisive);
    let message = format!(
        "A health rule fails to evaluate on {}. {effect}.",
        few(about)
    );
    let fix = "Look at the workload there yourself, and correct the rule. `mwrs health` shows when it fails.";
    let finding = RULE.finding(severity, message, fix);
    with_evidence(finding, about).at(&rollout.set.object, Template::configs_path())
}
