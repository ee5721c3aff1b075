use super::health_rules::at_most;
use crate::projects::ocm::replica_set::health::UnrunRule;
use crate::projects::ocm::replica_set::rollout::{Assessment, LoadedReplicaSet};
use crate::projects::ocm::work::NotRun;
use crate::report::{Code, Finding, Rule, Severity};

pub const RULE: Rule = Rule {
    code: Code("rule-not-run"),
    cause: "mwrs could not run a rule. A warning if it is over a limit or needs what mwrs's CEL lacks. If only the object's state is unknown, a note in `health` and where the blast radius depends on the rule",
    fix: "Test it with `health --object`, then waive it",
};

/// The rules that would go untested on any object.
pub fn unsupported(rollout: &LoadedReplicaSet<'_>, state: &Assessment<'_>) -> Vec<Finding> {
    let subjects = rollout.evaluation.ruled();
    subjects
        .flat_map(|subject| (subject.rules.iter()).filter_map(|rule| UnrunRule::of(subject, rule)))
        .filter(|rule| rule.why != NotRun::UnknownState)
        .map(|rule| finding(rollout, state, &rule))
        .collect()
}

pub fn finding(
    rollout: &LoadedReplicaSet<'_>,
    state: &Assessment<'_>,
    rule: &UnrunRule,
) -> Finding {
    let (severity, why, fix) = match &rule.why {
        NotRun::Unsupported(why) => (
            at_most(rollout, &state.step, Severity::Warning),
            format!("was not run: it {why}, and mwrs cannot evaluate that"),
            "Write the rule without that, or test it on a cluster. Waiving this finding means that you trust the rule.",
        ),
        NotRun::UnknownState => (
            Severity::Note,
            "compiles, but was not run: mwrs does not know what such an object looks like on a cluster".into(),
            match rule.has_live_rows {
                true => "If the rows for the live objects are correct, for a healthy one and for a broken one, waive this finding.",
                false => "Save a healthy and a broken object to a file, and pass it to `mwrs health` with --object. Waiving this finding means that you trust the rule.",
            },
        ),
    };
    let message = format!("The {} rule of {} {why}.", rule.condition, rule.title);
    RULE.finding(severity, message, fix)
        .at(&rollout.set.object, &rule.path)
}
