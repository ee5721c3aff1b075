use crate::k8s::workload::{Idle, ReleaseStep};
use crate::projects::ocm::work::Fault;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("never-succeeds"),
    cause: "A healthy workload stays Progressing",
    fix: "`mwrs fix`",
};

pub fn finding(fault: &Fault<'_>) -> Finding {
    let (title, why) = (&fault.subject.title, why_endless(fault));
    let message = format!(
        "The Progressing rule of {title} stays True when the object is healthy, so no cluster ever succeeds.{why}"
    );
    RULE.error(message, "Make the rule False once the object is ready.")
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
