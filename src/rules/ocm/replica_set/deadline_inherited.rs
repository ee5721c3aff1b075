use super::health_rules::at_most;
use crate::engine::Health;
use crate::k8s::{Truth, duration};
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
        let work = row
            .detail
            .work
            .as_deref()
            .filter(|_| row.reason == Reason::Outdated)?;
        let id = row.detail.reference?;
        let report = work
            .reports
            .progressing
            .filter(|it| it.status == Truth::True)?;
        let readings = setup.forecasts[work.delta].readings(release, Health::Healthy);
        let stays_true = readings.starting.progressing == Some(true);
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
    let worst = if has_passed {
        Severity::Warning
    } else {
        Severity::Note
    };
    let severity = at_most(rollout, &state.step, worst);
    let message = format!(
        "The last release is still Progressing on {}, and a new template does not restart that clock. The progressDeadline {when}.",
        words::few(&names)
    );
    let fix = "Expect the rollout to stop there until the workload is healthy. It then continues automatically.";
    let finding = RULE.finding(severity, message, fix);
    Some(
        finding
            .targets(names)
            .at(&rollout.set.object, rollout.setting(id, "progressDeadline")),
    )
}

/// For clusters that have the new template, and are starting.
pub fn starting(rollout: &LoadedReplicaSet<'_>, state: &Assessment<'_>) -> Option<Finding> {
    let rows = state.targets.iter();
    let rows = Vec::from_iter(rows.filter(|it| it.reason == Reason::TimedOut && it.is_in_flight()));
    let place = rollout.setting(rows.first()?.detail.reference?, "progressDeadline");
    let names = rollout.names(rows.iter().map(|it| it.id));
    let message = format!(
        "The new template is starting on {}. The hub shows TimeOut there, because its clock still runs from the last release.",
        words::few(&names)
    );
    let fix = "Wait. The rollout continues automatically once the workload is healthy.";
    Some(
        RULE.finding(Severity::Note, message, fix)
            .targets(names)
            .at(&rollout.set.object, place),
    )
}
