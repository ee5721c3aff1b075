use std::collections::BTreeSet;

use super::health_rules::at_most;
use super::updates::Update;
use crate::projects::ocm::api::template::Template;
use crate::projects::ocm::replica_set::rollout::{Assessment, LoadedReplicaSet};
use crate::projects::ocm::work::{AT_REST, Delta, PROGRESSING, Untried, UntriedChange};
use crate::report::{Code, Finding, Rule, Severity};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("change-unwatched"),
    cause: "No rule sees the change, so it reaches every cluster in seconds. Only a note if a workload with a rule is only scaled down or relabelled. Also reported if rules miss part of a change: a ConfigMap or Secret whose pods do not restart, an image that only a CronJob uses, or a workload with no rule, such as an Argo Rollout. `--max-blast` then fails until you waive it",
    fix: "Make the pods restart with the change",
};

pub fn finding(
    rollout: &LoadedReplicaSet<'_>,
    state: &Assessment<'_>,
    updates: &[Update<'_>],
) -> Option<Finding> {
    let (evaluation, release) = (&rollout.evaluation, rollout.engine.release);
    let passes = release.reads_progressing() && evaluation.read(release, |_| AT_REST).is_success();
    let only_loses_data = |delta: &Delta| {
        (delta.unseen(evaluation)).all(|it| delta.shrunk.contains(&it.title))
            && delta.deleted().all(|it| it.holds_data)
    };
    let blind = || {
        updates
            .iter()
            .filter(|it| passes && it.delta.is_unwatched(evaluation) && !only_loses_data(it.delta))
    };
    let titles: BTreeSet<&String> = blind()
        .flat_map(|it| it.delta.unseen_titles(evaluation))
        .collect();
    titles.first()?;
    // A watched workload that is only scaled down or relabelled has no pods that could fail.
    let is_minor = |delta: &Delta| {
        delta.deleted().next().is_none()
            && delta
                .unseen(evaluation)
                .all(|it| it.kind.is_some() && it.rule(PROGRESSING).is_some())
    };
    let severity = if blind().all(|it| is_minor(it.delta)) {
        Severity::Note
    } else {
        Severity::Warning
    };
    let severity = at_most(rollout, &state.step, severity);
    let message = format!(
        "No health rule sees the change of {}. Progressing stays False, so there is no soak time and no health check: every cluster has the change within seconds.",
        words::few(&Vec::from_iter(titles))
    );
    let fix = match blind().all(|it| it.delta.unseen(evaluation).next().is_none()) {
        true => {
            "No health rule can check a deletion. Make sure that nothing needs the object before you merge."
        }
        false => {
            "Make a workload that has a rule restart with the change, for example with a checksum of the data in an annotation of its pod template. A workload with no rule needs one."
        }
    };
    let finding = RULE.finding(severity, message, fix);
    let finding = finding
        .targets(blind().flat_map(|it| &it.clusters))
        .identified_by(rollout.engine.setup.revision);
    Some(finding.at(&rollout.set.object, Template::manifests_path()))
}

/// The blast radius rests on a part of the change that no pod tries.
pub fn untried(rollout: &LoadedReplicaSet<'_>, change: &UntriedChange) -> Finding {
    let title = &rollout.evaluation.subjects[change.index].title;
    let restart = "Make a workload that has a health rule use the change during the rollout, for example with a checksum of the data in an annotation of its pod template.";
    let (why, fix) = match &change.why {
        Untried::NoRestart(user) => (format!("{user}, which uses it, does not restart"), restart),
        Untried::Scheduled => ("its pods start only on its schedule".into(), restart),
        Untried::Unwatched => (
            "it runs pods, and no Progressing rule follows them".into(),
            "Give it a Progressing rule that reads its status.",
        ),
    };
    let message = format!(
        "No health rule sees the change of {title}: {why}. A mistake in it passes the canary with the rest of the release."
    );
    let fix = format!("{fix} Waiving this finding means that you trust the change.");
    RULE.warning(message, fix)
        .identified_by(rollout.engine.setup.revision)
        .at(&rollout.set.object, Template::manifest_path(change.index))
}
