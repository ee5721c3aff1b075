//! Faults in the rollout's name, and in the hub as a whole.

use std::sync::Arc;

use jiff::SignedDuration;

use super::Assessment;
use crate::controller::Patience;
use crate::k8s::{Manifests, Object};
use crate::projects::ocm::api::kinds;
use crate::projects::ocm::replica_set::engine::Mode;
use crate::projects::ocm::replica_set::hub_status::{hub_status, is_current};
use crate::projects::ocm::replica_set::inventory;
use crate::projects::ocm::replica_set::inventory::Inventory;
use crate::projects::ocm::replica_set::rollout::LoadedReplicaSet;
use crate::projects::ocm::replica_set::vocabulary::Code;
use crate::report::{Finding, Severity};
use crate::words;

/// A working controller acts within seconds.
pub const LONGEST_LAG: SignedDuration = SignedDuration::from_mins(5);

pub fn owner_label_too_long(rollout: &LoadedReplicaSet<'_>) -> Finding {
    let owner = kinds::owner(&rollout.set.object);
    let message = format!(
        "The ManifestWorks' owner label, {owner}, would have {} characters, and a label value can have at most 63. Nothing is deployed.",
        owner.len()
    );
    rollout.at(
        Finding::error(
            Code::OwnerLabelTooLong,
            message,
            "Create the ManifestWorkReplicaSet again with a shorter name. It has no ManifestWorks to lose.",
        ),
        "metadata.name",
    )
}

pub fn controller_down(rollout: &LoadedReplicaSet<'_>) -> Finding {
    let culprit = rollout.inventory.stopped_by.unwrap_or(&rollout.set.object);
    let message = format!(
        "{} has a minSuccessTime that is not a duration, which stops the controller for every rollout on the hub.",
        culprit.title()
    );
    Finding::error(
        Code::InvalidValue,
        message,
        "Correct minSuccessTime in that object. The units are h, m and s.",
    )
    .at(culprit, "spec.placementRefs")
}

pub fn gate_off(rollout: &LoadedReplicaSet<'_>) -> Finding {
    let message = "The ClusterManager does not enable the feature gate ManifestWorkReplicaSet, so no controller acts on this rollout.";
    let fix = "Add {feature: ManifestWorkReplicaSet, mode: Enable} to its spec.workConfiguration.featureGates. That starts every ManifestWorkReplicaSet on the hub.";
    let manager = rollout.inventory.settings.gate_off;
    Finding::error(Code::HubBehind, message, fix).at(
        manager.unwrap_or(&rollout.set.object),
        "spec.workConfiguration",
    )
}

pub fn ownerless_works(inventory: &Inventory<'_>) -> Vec<Finding> {
    let store = inventory.cx.store;
    if store.manifests == Manifests::Unapplied || !store.is_loaded(&kinds::REPLICA_SET) {
        return Vec::new();
    }
    let absent = match store.is_listed(&kinds::REPLICA_SET) {
        true => "does not exist. Nothing",
        false => "is not in the input. If it is gone, nothing",
    };
    let finding = |(owner, works): (&str, &[Arc<Object>])| {
        let is_live = |work: &&Arc<Object>| work.meta().is_ok_and(|meta| !meta.is_deleting());
        let works: Vec<_> = works.iter().filter(is_live).collect();
        let clusters: Vec<&String> = works.iter().map(|work| &work.namespace).collect();
        let message = format!(
            "The ManifestWorks on {} belong to ManifestWorkReplicaSet {}, which {absent} will update or delete them.",
            words::few(&clusters),
            owner.replacen('.', "/", 1)
        );
        let fix = format!(
            "Create the ManifestWorkReplicaSet again to adopt them. Deleting them removes their workloads. To list them: `kubectl get manifestworks -A -l {}={owner}`",
            kinds::OWNER
        );
        let finding = Finding::warning(Code::OwnerlessWorks, message, fix).targets(clusters);
        Some(finding.at(works.first()?, "metadata.labels"))
    };
    inventory::ownerless(&inventory.cx)
        .filter_map(finding)
        .collect()
}

pub fn dotted_name(rollout: &LoadedReplicaSet<'_>) -> Option<Finding> {
    if !rollout.set.object.name.contains('.') {
        return None;
    }
    let (severity, effect) = match rollout
        .set
        .refs
        .iter()
        .any(|reference| reference.strategy.is_staged())
    {
        true => (Severity::Warning, "each wave waits"),
        false => (Severity::Note, "its status waits"),
    };
    let message = format!(
        "The dot in the ManifestWorkReplicaSet's name keeps ManifestWork events from triggering the controller, so {effect} for the 30-minute resync."
    );
    let fix = "Use a name without dots. Deleting the old ManifestWorkReplicaSet deletes its ManifestWorks, unless they are orphaned.";
    Some(rollout.at(
        Finding::new(Code::DottedName, severity, message, fix),
        "metadata.name",
    ))
}

pub fn collision(rollout: &LoadedReplicaSet<'_>, state: &Assessment<'_>) -> Option<Finding> {
    let (own, engine) = (&rollout.set.object, state.step.before);
    if engine.release.generates_names() {
        return None;
    }
    let clusters = state.targets.iter().map(|target| target.id);
    let mut contested = rollout.names(
        clusters.filter(|cluster| engine.works[*cluster].iter().any(|work| work.is_foreign)),
    );
    contested.dedup();
    let fix = "Upgrade the hub to OCM 1.3, or give one of them another name. Deleting the old one deletes its ManifestWorks, unless they are orphaned.";
    let finding = if contested.is_empty() {
        let namesakes: Vec<String> = rollout
            .inventory
            .namesakes(own)
            .iter()
            .map(|set| set.id())
            .collect();
        namesakes.first()?;
        let message = format!(
            "{} has the same name. On this release, the two keep overwriting the same ManifestWork on any cluster that both select.",
            words::few(&namesakes)
        );
        Finding::warning(Code::NameCollision, message, fix).particular_to(namesakes)
    } else {
        let message = format!(
            "A ManifestWork named {} on {} belongs to another owner. On this release, this rollout overwrites it.",
            own.name,
            words::few(&contested)
        );
        Finding::error(Code::NameCollision, message, fix).targets(contested)
    };
    Some(rollout.at(finding, "metadata.name"))
}

/// Whether the objects are as a hub has them, so that what is due could have been done.
fn is_as_on_hub(rollout: &LoadedReplicaSet<'_>) -> bool {
    rollout.set.spec.is_stored
        && rollout.inventory.cx.store.edits.is_empty()
        && rollout.engine.setup.is_known()
        && rollout
            .selections
            .iter()
            .flatten()
            .all(|selection| selection.computed.is_none())
}

pub fn behind(rollout: &LoadedReplicaSet<'_>, state: &Assessment<'_>) -> Option<Finding> {
    let step = &state.step;
    let is_running = rollout.engine.setup.mode != Mode::GateOff;
    if !is_running
        || state.patience == Patience::RunEnded
        || step.wave.never_settles
        || !is_as_on_hub(rollout)
    {
        return None;
    }
    let quiet = step.now.duration_since(step.before.last_event(step.now)?);
    let stored = rollout.set.stored_status();
    let sign = if quiet < LONGEST_LAG {
        return None;
    } else if !step.wave.writes.is_empty() && is_current(step.before, &stored) {
        return Some(writes_refused(rollout, quiet));
    } else if !step.wave.writes.is_empty() {
        "The next wave should have started"
    } else if !stored.conditions.is_empty()
        && stored.summary != hub_status(&step.after, stored.clone()).summary
    {
        "The stored status disagrees with the ManifestWorks"
    } else {
        return None;
    };
    let message = format!(
        "{sign}, and the last change seen is {} old. Unless something has only just changed, the hub's controller is not acting.",
        words::span(quiet)
    );
    let fix = "Check that the hub's work controller runs, and that the ClusterManager enables the ManifestWorkReplicaSet feature gate.";
    Some(rollout.at(Finding::warning(Code::HubBehind, message, fix), "status"))
}

fn writes_refused(rollout: &LoadedReplicaSet<'_>, quiet: SignedDuration) -> Finding {
    let conditions = rollout.set.stored_status().conditions.into_iter();
    let said: Vec<String> = conditions
        .map(|(kind, reason)| format!("{kind} {reason}"))
        .collect();
    let message = format!(
        "The next wave should have started {} ago. The stored status ({}) matches the ManifestWorks, so the controller has run, and most likely its writes are rejected.",
        words::span(quiet),
        said.join(", ")
    );
    let fix = "Read the log of the hub's work controller: a webhook, a quota or a missing cluster namespace can reject a ManifestWork.";
    rollout.at(Finding::warning(Code::HubBehind, message, fix), "status")
}
