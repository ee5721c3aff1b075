//! What happens where a cluster goes from an older template to this one.

use std::collections::{BTreeMap, BTreeSet};

use super::{Assessment, rules};
use crate::engine::Health;
use crate::k8s::workload::WorkloadKind;
use crate::k8s::{Truth, duration};
use crate::projects::ocm::api::template::{Template, UpdateStrategy};
use crate::projects::ocm::replica_set::engine::{CourseId, is};
use crate::projects::ocm::replica_set::rollout::LoadedReplicaSet;
use crate::projects::ocm::replica_set::vocabulary::{Code, Reason};
use crate::projects::ocm::work as agent;
use crate::projects::ocm::work::{AT_REST, Delta, Impact, PROGRESSING, Pruned, Subject};
use crate::report::{Finding, Severity};
use crate::words;

/// One update that is still to come, and the clusters that get it. There may be none, where only
/// the manifest before the change is known.
struct Update<'r> {
    delta: &'r Delta,
    clusters: Vec<&'r str>,
}

fn updates<'r>(rollout: &'r LoadedReplicaSet<'_>, state: &Assessment<'_>) -> Vec<Update<'r>> {
    let mut by_course: BTreeMap<CourseId, Vec<&str>> = BTreeMap::new();
    by_course.extend(rollout.course_of_edit.map(|course| (course, Vec::new())));
    for row in state
        .targets
        .iter()
        .filter(|row| row.reason == Reason::Outdated)
    {
        if let Some(work) = row
            .detail
            .work
            .filter(|work| !rollout.engine.setup.is_frozen(work))
        {
            by_course
                .entry(work.course)
                .or_default()
                .push(&rollout.clusters[row.id]);
        }
    }
    let update = |(course, clusters)| Update {
        delta: &rollout.deltas[course],
        clusters,
    };
    by_course.into_iter().map(update).collect()
}

/// Each thing once, with all the clusters that it happens on.
fn gather<'r, K: Ord, V, I: IntoIterator<Item = (K, V)>>(
    updates: &[Update<'r>],
    things: impl Fn(&'r Delta) -> I,
) -> BTreeMap<K, (V, Vec<&'r str>)> {
    let mut found = BTreeMap::new();
    for update in updates {
        for (key, value) in things(update.delta) {
            let (_, clusters) = found.entry(key).or_insert((value, Vec::new()));
            clusters.extend(&update.clusters);
        }
    }
    found
}

pub fn all(rollout: &LoadedReplicaSet<'_>, state: &Assessment<'_>) -> Vec<Finding> {
    let updates = updates(rollout, state);
    let mut found = Vec::new();
    let losses = gather(&updates, |delta| {
        let lost = delta.deleted().filter(|it| it.holds_data);
        lost.map(|pruned| (&pruned.title, pruned))
    });
    for (pruned, clusters) in losses.into_values() {
        let manifests = Template::manifests_path();
        found.push(rollout.at(data_loss(pruned).targets(clusters), manifests));
    }
    let shrunk = gather(&updates, |delta| delta.shrunk.iter().map(|it| (it, ())));
    for (title, ((), clusters)) in shrunk {
        found.push(claims_lost(rollout, title).targets(clusters));
    }
    let impacts = gather(&updates, |delta| {
        delta
            .impacts
            .iter()
            .filter_map(|(index, impact)| match impact {
                Impact::Immutable(field) => Some(((*index, Some(field)), ())),
                Impact::NotApplied => Some(((*index, None), ())),
                _ => None,
            })
    });
    for ((index, field), ((), clusters)) in impacts {
        let subject = &rollout.evaluation.subjects[index];
        let finding = match field {
            Some(field) => immutable_field(subject, field),
            None => not_applied(subject),
        };
        let content = rollout.set.template.manifests().nth(index).map(|it| it.0);
        let finding = finding.targets(clusters).identified_by((content, field));
        found.push(rollout.at(finding, Template::manifest_path(index)));
    }
    found.extend(unwatched(rollout, state, &updates));
    found.extend(deadline_inherited(rollout, state));
    found
}

/// `with everything in it, whoever made it, and so Deployment shop/web`.
pub fn takings(pruned: &Pruned) -> Option<String> {
    let contents: Vec<&String> = pruned.contents.iter().collect();
    let known =
        (!contents.is_empty()).then(|| format!(". That includes {}", words::list(&contents, 8)));
    Some(format!("{}{}", pruned.takes?, known.unwrap_or_default()))
}

pub fn data_loss(pruned: &Pruned) -> Finding {
    let mut message = format!(
        "{} is removed from the template, so the work agent deletes it with {}. A cluster reports success before it loses anything, so no canary protects the others.",
        pruned.title,
        takings(pruned).unwrap_or("its data".into())
    );
    if pruned.is_orphaning_pending {
        message +=
            " The ManifestWorks there orphan it, but their work agents have not applied that yet.";
    }
    let fix = "To keep it, leave it in the template and orphan it under deleteOption. Remove it in a later merge, once every cluster has that template. Orphaning it in the same merge is too late.";
    Finding::error(Code::DataLoss, message, fix).identified_by(&pruned.title)
}

fn claims_lost(rollout: &LoadedReplicaSet<'_>, title: &str) -> Finding {
    let finding = Finding::error(
        Code::DataLoss,
        format!(
            "{title} is scaled down with `whenScaled: Delete`, so the PersistentVolumeClaims of the removed pods are deleted. No health rule sees that, so no canary protects the others."
        ),
        "To keep them, set persistentVolumeClaimRetentionPolicy.whenScaled to Retain.",
    );
    rollout.at(finding.identified_by(title), Template::manifests_path())
}

fn immutable_field(subject: &Subject, field: &str) -> Finding {
    let fix = match subject.kind {
        _ if field == agent::STRATEGY_TYPE => {
            "Server-side apply leaves the default rollingUpdate in place, which Recreate forbids. Make this change with the updateStrategy Update."
        }
        _ if field == agent::STORAGE_REQUEST => {
            "A PersistentVolumeClaim can only grow. Leave its size as it was."
        }
        Some(WorkloadKind::Job) => {
            "Give the Job a new name for each release, in its identifier too."
        }
        _ => {
            "Leave the field as it was, or give the object a new name. The work agent then creates the new one, and deletes the old one."
        }
    };
    let message = format!(
        "{field} of {} changes, and Kubernetes does not allow that. The apply fails permanently on every cluster that has the old object.",
        subject.title
    );
    Finding::error(Code::ImmutableField, message, fix)
}

fn not_applied(subject: &Subject) -> Finding {
    let (why, fix) = match subject.strategy {
        UpdateStrategy::ReadOnly => (
            "is ReadOnly, so the work agent never writes it",
            "To write it, set its updateStrategy to ServerSideApply or Update.",
        ),
        UpdateStrategy::CreateOnly => (
            "is CreateOnly, so clusters that have it already never get this change",
            "To update it, set its updateStrategy to ServerSideApply or Update.",
        ),
        _ => (
            "is not applied again once its Complete rule is True, so clusters that have it never get this change",
            "Give it a new name.",
        ),
    };
    Finding::warning(
        Code::ChangeNotApplied,
        format!("{} {why}.", subject.title),
        fix,
    )
}

/// The titles of what changes out of sight of every rule.
pub fn unseen<'r>(
    rollout: &'r LoadedReplicaSet<'_>,
    delta: &'r Delta,
) -> impl Iterator<Item = &'r String> {
    let written = delta
        .unseen(&rollout.evaluation)
        .map(|subject| &subject.title);
    written.chain(delta.deleted().map(|pruned| &pruned.title))
}

fn unwatched(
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
    let titles: BTreeSet<&String> = blind().flat_map(|it| unseen(rollout, it.delta)).collect();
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
    let finding = Finding::new(
        Code::ChangeUnwatched,
        rules::at_most(rollout, &state.step, severity),
        format!(
            "No health rule sees the change of {}. Progressing stays False, so there is no soak time and no health check: every cluster has the change within seconds.",
            words::few(&Vec::from_iter(titles))
        ),
        match blind().all(|it| it.delta.unseen(evaluation).next().is_none()) {
            true => {
                "No health rule can check a deletion. Make sure that nothing needs the object before you merge."
            }
            false => {
                "Make a workload that has a rule restart with the change, for example with a checksum of the data in an annotation of its pod template. A workload with no rule needs one."
            }
        },
    );
    let finding = finding
        .targets(blind().flat_map(|it| &it.clusters))
        .identified_by(rollout.engine.setup.revision);
    Some(rollout.at(finding, Template::manifests_path()))
}

fn deadline_inherited(rollout: &LoadedReplicaSet<'_>, state: &Assessment<'_>) -> Option<Finding> {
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
        let course = &setup.courses[work.course];
        let stays_true = course
            .passage(release, Health::Healthy)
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
    let finding = Finding::new(
        Code::DeadlineInherited,
        rules::at_most(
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
    Some(rollout.at(
        finding.targets(names),
        rollout.setting(id, "progressDeadline"),
    ))
}
