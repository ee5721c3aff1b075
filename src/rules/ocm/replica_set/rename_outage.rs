use std::collections::BTreeSet;

use crate::controller::Patience;
use crate::engine::{Health, TargetId, Workload};
use crate::k8s::{Object, Truth};
use crate::projects::ocm::api::manifest::Manifest;
use crate::projects::ocm::replica_set::engine::{Mode, Why, has_stages, is};
use crate::projects::ocm::replica_set::rollout::{Assessment, LoadedReplicaSet};
use crate::projects::ocm::work::{Apply, DeltaId};
use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("rename-outage"),
    cause: "A renamed rollout or placementRef deletes the workloads before it creates them again",
    fix: "Orphan, rename, then stop orphaning",
};

pub fn finding(rollout: &LoadedReplicaSet<'_>, state: &Assessment<'_>) -> Option<Finding> {
    let engine = state.step.before;
    if state.patience == Patience::RunEnded || rollout.inventory.cx.store.edits.is_empty() {
        return None;
    }
    let deleted = |why: Why| {
        let writes = state.step.wave.writes.iter();
        let own =
            writes.filter(move |it| it.cause.why == why && it.cause.fate != Workload::Orphaned);
        own.filter_map(|write| write.target())
    };
    let (clusters, what): (Vec<TargetId>, _) = if engine.setup.mode == Mode::Deleting {
        let successor = successor(rollout)?;
        (
            deleted(Why::RolloutDeleted).collect(),
            format!("{} replaces this ManifestWorkReplicaSet", successor.title()),
        )
    } else {
        let is_kept = |cluster: &TargetId| engine.selects(*cluster);
        (
            deleted(Why::RefRemoved).filter(is_kept).collect(),
            "A placementRef is renamed".into(),
        )
    };
    let names = rollout.names(&clusters);
    names.first()?;
    let message = format!(
        "{what}. The hub deletes the old ManifestWorks on {} at once, with their workloads, and creates the new ones only wave by wave.",
        words::few(&names)
    );
    let fix = match obstacle(state, &clusters) {
        Some(why) => format!("The outage cannot be avoided yet: orphaning the workloads first needs a new template, and {why}. Fix that first."),
        None => "Use three merges. 1. Under the old name, set deleteOption.propagationPolicy: Orphan in the template, and wait until every cluster has it (`mwrs wait`). 2. Rename, and keep Orphan; the new ManifestWorks adopt the running objects. 3. Once every cluster has its new ManifestWork, put deleteOption back.".into(),
    };
    Some(
        RULE.warning(message, fix)
            .targets(names)
            .at(&rollout.set.object, "spec.placementRefs"),
    )
}

/// A new ManifestWorkReplicaSet that has one of the same objects.
fn successor<'a>(rollout: &LoadedReplicaSet<'a>) -> Option<&'a Object> {
    let edits = &rollout.inventory.cx.store.edits;
    edits.of_object(&rollout.set.object).next()?;
    let own = BTreeSet::from_iter(rollout.set.template.manifests().map(Manifest::identity));
    own.into_iter()
        .find_map(|it| rollout.inventory.new_holder_of(it))
}

/// Why a template that orphans the workloads would not get to every cluster.
fn obstacle(state: &Assessment<'_>, clusters: &[TargetId]) -> Option<&'static str> {
    let engine = state.step.before;
    let (setup, release) = (&engine.setup, engine.release);
    let works = || clusters.iter().flat_map(|cluster| &engine.works[*cluster]);
    let forecast = &setup.forecasts[DeltaId::UPDATE];
    let is_staged = setup.refs.iter().any(|it| has_stages(&state.step, it));
    let succeeds = !release.reads_progressing()
        || forecast.readings(release, Health::Healthy).end.is_success();
    if works().any(|work| is(work.reports.complete, Truth::True)) {
        Some("the work agent applies no new template to a ManifestWork that is Complete")
    } else if clusters.iter().any(|cluster| engine.unreachable[*cluster]) {
        Some("not every cluster is available")
    } else if forecast.apply == Apply::Fails
        || works().any(|work| is(work.reports.applied, Truth::False))
    {
        Some("the work agent cannot apply the current template")
    } else if is_staged && !succeeds {
        Some("its rollout would stop after the first wave, because no cluster ever succeeds")
    } else {
        None
    }
}
