use crate::projects::ocm::work::Fault;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("succeeds-too-early"),
    cause: "A workload counts as a success before its controller has reconciled it",
    fix: "`mwrs fix`",
};

pub fn finding(fault: &Fault<'_>) -> Finding {
    let title = &fault.subject.title;
    let message = format!(
        "If the work agent reads {title} before its controller has reconciled it, the ManifestWork is not Progressing, and the hub counts a success."
    );
    let fix = "Keep the rule True while status.observedGeneration is below metadata.generation.";
    RULE.warning(message, fix)
}
