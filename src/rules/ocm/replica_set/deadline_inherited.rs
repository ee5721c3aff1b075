use super::health_rules::at_most;
use crate::engine::Health;
use crate::k8s::{Truth, duration};
use crate::projects::ocm::replica_set::engine::is;
use crate::projects::ocm::replica_set::rollout::{Assessment, LoadedReplicaSet};
use crate::projects::ocm::replica_set::vocabulary::Reason;
use crate::report::{Code, Finding, Rule, Severity};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("deadline-inherited"),
    cause: "A cluster is still Progressing from the last release, so its deadline does not restart. Only a note until the deadline passes",
    fix: "Wait until it is healthy",
};

pub fn finding(rollout: &LoadedReplicaSet<'_>, state: &Assessment<'_>) -> Option<Finding> {
    let (setup, release) = (&rollout.engine.setup, rollout.engine.release);
    let inherited = state.targets.iter().filter_map(|row| {
        let (work, id) = (
            row.detail.work.filter(|_| row.reason == Reason::Outdated)?,
            row.detail.reference?,
        );
        let report = work
            .reports
            .progressing
            .filter(|it| is(Some(*it), Truth::True))?;
        let forecast = &setup.forecasts[work.delta];
        let stays_true = forecast
            .readings(release, Health::Healthy)
            .starting
            .progressing
            == Some(true);
        let ends = duration::after(report.since, setup.refs[id].strategy.deadline?);
        (stays_true && release.reads_progressing()).then_some((row.id, id, ends))
    });
    let inherited: Vec<_> = inherited.collect();
    let (_, id, first) = *inherited.iter().min_by_key(|(.., ends)| *ends)?;
    let names = rollout.names(inherited.iter().map(|(cluster, ..)| *cluster));
    let has_passed = first <= state.step.now;
    let when = match has_passed {
        true => {
            "has passed already, so the cluster is TimeOut as soon as it gets the template".into()
        }
        false => format!("passes at {}", words::moment(first, state.step.now)),
    };
    let finding = RULE.finding(at_most(
            rollout,
            &state.step,
            if has_passed {
                Severity::Warning
            } else {
                Severity::Note
            },
        ),
        format!(
            "{} is still Progressing from the last release, and a new template does not restart that clock. The progressDeadline {when}.",
            words::few(&names)
        ),
        "Expect the rollout to stop there until the workload is healthy. It then continues automatically.",
    );
    Some(
        finding
            .targets(names)
            .at(&rollout.set.object, rollout.setting(id, "progressDeadline")),
    )
}
