//! What the findings on health rules share: their severity, their repair and their place.

use super::config_matches_nothing;
use crate::engine::Step;
use crate::k8s::workload::{Moment, ReleaseStep};
use crate::projects::ocm::api::template::Template;
use crate::projects::ocm::replica_set::engine::{ReplicaSetEngine, has_stages};
use crate::projects::ocm::replica_set::rollout::LoadedReplicaSet;
use crate::projects::ocm::work;
use crate::projects::ocm::work::{Fault, FaultKind, Repair, Subject};
use crate::report::{Finding, Severity};

const BY_FIX: &str = "`mwrs fix` writes a rule that is correct at every moment, and `mwrs health` shows each moment.";
const BY_HAND: &str = "The rule has logic of its own, so `mwrs fix` only suggests an edit.";

/// Whether some strategy has stages, or has a block for them that the hub ignores.
pub fn asks_for_stages(rollout: &LoadedReplicaSet<'_>) -> bool {
    let mut strategies = rollout.set.refs.iter().map(|it| &it.strategy);
    strategies.any(|it| it.is_staged() || !it.ignored.is_empty())
}

/// How much a wrong reading of success matters: not at all where no cluster waits for another.
pub fn at_most(
    rollout: &LoadedReplicaSet<'_>,
    step: &Step<'_, ReplicaSetEngine>,
    severity: Severity,
) -> Severity {
    let mut refs = rollout.engine.setup.refs.iter();
    if refs.any(|it| has_stages(step, it)) {
        severity
    } else if asks_for_stages(rollout) {
        severity.max(Severity::Warning)
    } else {
        Severity::Note
    }
}

/// There is no repair while a misspelt field or identifier may hide the rules that were meant.
pub fn with_repair(
    mut finding: Finding,
    rollout: &LoadedReplicaSet<'_>,
    (subject, condition): (&Subject, &str),
    by_fix: &str,
) -> Finding {
    let judged = (&rollout.set.template, &rollout.evaluation);
    let repair = work::repair(judged, rollout.engine.release, subject, condition);
    let sentence = match repair.filter(|_| config_matches_nothing::are_configs_settled(rollout)) {
        None => return finding,
        Some(Repair::Safe(edits)) => {
            finding = finding.edits(edits);
            by_fix
        }
        Some(Repair::Suggested(edits)) => {
            finding.suggestion = edits;
            BY_HAND
        }
    };
    finding.fix = format!("{} {sentence}", finding.fix).into();
    finding
}

/// `while it is starting or broken in an install, and broken in an update`.
pub fn when(Fault { times, .. }: &Fault<'_>) -> String {
    let of = |step| -> Vec<String> {
        let own = times.iter().filter(|(own, _)| *own == step);
        own.map(|(_, moment)| moment.to_string()).collect()
    };
    let either = |moments: Vec<String>| match moments.split_last() {
        Some((last, [_, ..])) => format!("{} or {last}", moments[..moments.len() - 1].join(", ")),
        _ => moments.concat(),
    };
    match ReleaseStep::ALL.map(|step| either(of(step))) {
        _ if times.len() == 2 * Moment::ALL.len() => "at any moment".into(),
        [install, update] if install == update => format!("while it is {install}"),
        [install, update] if update.is_empty() => format!("while it is {install} in an install"),
        [install, update] if install.is_empty() => format!("while it is {update} in an update"),
        [install, update] => {
            format!("while it is {install} in an install, and {update} in an update")
        }
    }
}

/// Lowers the severity where no cluster waits, adds the repair, and points at the rule.
pub fn complete(
    mut finding: Finding,
    rollout: &LoadedReplicaSet<'_>,
    step: &Step<'_, ReplicaSetEngine>,
    fault: &Fault<'_>,
) -> Finding {
    let (subject, rule) = (fault.subject, fault.rule);
    finding.severity = at_most(rollout, step, finding.severity);
    if fault.is_decisive() && fault.kind != FaultKind::Outvoted {
        finding = with_repair(finding, rollout, (subject, fault.condition()), BY_FIX);
    }
    let path = rule.map_or(Template::manifest_path(subject.index), |it| it.path.clone());
    let expressions = rule.map(|rule| &rule.expressions);
    finding
        .identified_by((&subject.title, fault.kind, expressions, &fault.times))
        .at(&rollout.set.object, path)
}
