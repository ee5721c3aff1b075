use super::health_rules;
use crate::k8s::workload::ReleaseStep;
use crate::projects::ocm::work::Fault;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("bad-release-passes"),
    cause: "A workload that is starting or broken counts as a success, or has no rule",
    fix: "`mwrs fix`",
};

pub fn without_rule(fault: &Fault<'_>) -> Finding {
    let (title, when) = (&fault.subject.title, health_rules::when(fault));
    let message = format!(
        "{title} has no Progressing rule, so the hub counts a success {when}. A bad release of it passes every wave."
    );
    let fix =
        "Give it a Progressing rule. On OCM 1.1 that works for only one workload in a template.";
    RULE.error(message, fix)
}

pub fn lenient(fault: &Fault<'_>) -> Finding {
    let (title, when) = (&fault.subject.title, health_rules::when(fault));
    let why = why_lenient(fault);
    let message = format!(
        "The Progressing rule of {title} is False {when}, which the hub counts as a success. A bad release passes every wave.{why}"
    );
    RULE.error(
        message,
        "Keep the rule True until every pod is new and available.",
    )
}

pub fn outvoted(fault: &Fault<'_>) -> Finding {
    let (title, when) = (&fault.subject.title, health_rules::when(fault));
    let message = format!(
        "On OCM 1.1 a ManifestWork is Progressing only while every object that has a rule is Progressing. Another object is not, so the hub counts a success for {title} {when}."
    );
    let fix = "Upgrade the hub and the klusterlets to OCM 1.2, or give each workload a ManifestWorkReplicaSet of its own.";
    RULE.error(message, fix)
}

fn why_lenient(fault: &Fault<'_>) -> &'static str {
    if fault.rule.is_some_and(|rule| rule.expressions.len() > 1) {
        " The rule is True only if all of its celExpressions are; join alternatives with ||."
    } else if fault
        .times
        .iter()
        .all(|(step, _)| *step == ReleaseStep::Update)
    {
        " During an update the old pods stay ready."
    } else {
        ""
    }
}
