//! What holds an add-on's rollout, in words.

use super::{Assessment, configs, placements};
use crate::k8s::schema::{Consequence, Issue};
use crate::projects::ocm::add_on::engine::{EntryId, Obstacle};
use crate::projects::ocm::add_on::kinds::LIFECYCLE;
use crate::projects::ocm::add_on::management::ENTRIES;
use crate::projects::ocm::add_on::rollout::LoadedAddOn;
use crate::projects::ocm::add_on::vocabulary::Code as AddOnCode;
use crate::projects::ocm::api::template::list;
use crate::projects::ocm::replica_set::vocabulary::Code;
use crate::projects::ocm::replica_set::wording::with_evidence;
use crate::report::{Finding, Severity, Target};
use crate::rules::common::admission;
use crate::rules::ocm::strategy;

/// The bad value that is the whole reason for a stall.
pub fn issue_behind<'r>(rollout: &'r LoadedAddOn<'_>, obstacle: &Obstacle) -> Option<&'r Issue> {
    let (consequence, within) = match obstacle {
        Obstacle::ManagerDown => (Consequence::StopsAddOnManager, ENTRIES.into()),
        Obstacle::BadStrategy(id) => {
            let block = rollout.engine.setup.entries[*id].strategy.kind.block();
            let path = rollout.entry(*id).path.key("rolloutStrategy");
            (Consequence::HaltsAddOn, path.key(block))
        }
        _ => return None,
    };
    let mut issues = rollout.management.spec.issues.iter();
    issues.find(|it| it.fault.consequence() == Some(consequence) && it.path.is_within(&within))
}

pub fn finding(
    rollout: &LoadedAddOn<'_>,
    obstacle: &Obstacle,
    about: &[Target],
    state: &Assessment<'_>,
) -> Finding {
    let management = &rollout.management;
    if let Some(issue) = issue_behind(rollout, obstacle) {
        return admission::finding(&management.object, &management.spec, issue);
    }
    match obstacle {
        Obstacle::ManagerDown => manager_down(rollout),
        Obstacle::SelfManaged => self_managed(rollout),
        Obstacle::PlacementMissing(id) => placements::missing(rollout, *id, state),
        Obstacle::BadGroupIndex(id) => placements::bad_index(rollout, *id),
        Obstacle::BadStrategy(id) => bad_strategy(rollout, *id),
        Obstacle::NoClusters => placements::empty(rollout, state),
        Obstacle::EmptyHash(config) => configs::unhashed(rollout, *config, about),
        Obstacle::Overlap(id, taken) => placements::overlap(rollout, *id, taken),
        Obstacle::Halted(id, halt) => strategy::halted(&rollout.staging(*id, state), *halt, about),
        Obstacle::FailedHoldsSlot(id) => {
            strategy::failed_holds_slot::of_add_ons(&rollout.staging(*id, state), about)
        }
        Obstacle::Tolerated => rollout.at(
            strategy::cluster_failed::tolerated(strategy::RolloutKind::AddOn, about, state.phase),
            "spec.installStrategy",
        ),
        other => rollout.at(
            with_evidence(of_clusters(other, &Target::few(about)), about),
            "spec.installStrategy",
        ),
    }
}

fn of_clusters(obstacle: &Obstacle, few: &str) -> Finding {
    match obstacle {
        Obstacle::OwnConfigUnsupported => Finding::error(
            AddOnCode::ConfigUnsupported,
            format!(
                "The ManagedClusterAddOn on {few} names a config of a kind that the add-on does not support. It never succeeds and never times out, so it keeps its maxConcurrency slot."
            ),
            "Remove that config from the ManagedClusterAddOn's spec.configs.",
        ),
        Obstacle::NoManagedCluster => Finding::warning(
            Code::ClusterUnavailable,
            format!(
                "A PlacementDecision names {few}, but there is no such ManagedCluster, so the add-on is not installed there."
            ),
            "Register the cluster, or check that the hub's placement controller runs. In files, add the ManagedCluster.",
        ),
        Obstacle::ApplyFailed => Finding::error(
            Code::ApplyFailed,
            format!(
                "The add-on's objects cannot be applied on {few}. The hub does not count that as a failure until a progressDeadline has passed."
            ),
            "Fix the error that the message reports, on the cluster or in a config with a new name. The work agent retries automatically.",
        ),
        Obstacle::SoakNeverEnds => Finding::warning(
            AddOnCode::SoakNeverEnds,
            format!(
                "The add-on counts as succeeded on {few}, but its ManifestWorks there are not ready. The soak time has not started, so the cluster keeps its maxConcurrency slot until they are ready."
            ),
            "Get the add-on's ManifestWorks applied again on those clusters, or remove minSuccessTime.",
        ),
        Obstacle::Unreachable => Finding::warning(
            Code::ClusterUnavailable,
            format!(
                "The hub cannot reach {few}, so the add-on is not reported as applied there. An update can time out; a first install never does, and keeps its maxConcurrency slot."
            ),
            "Bring the cluster back. The rollout then continues automatically.",
        ),
        Obstacle::Silent => Finding::warning(
            Code::AgentSilent,
            format!(
                "Nothing has reported the add-on as applied on {few}. An update can time out; a first install never does, and keeps its maxConcurrency slot."
            ),
            "Check that the add-on has a ManifestWork for that cluster. If it does, check the work agent there; if not, check the add-on's manager on the hub.",
        ),
        Obstacle::CannotGo => Finding::warning(
            Code::AgentSilent,
            format!("The ManagedClusterAddOn on {few} is still terminating."),
            "Look at its finalizers, and at its pre-delete hook on that cluster.",
        ),
        _ => Finding::warning(
            Code::DegradedCountsAsSuccess,
            format!(
                "The add-on's agent is not available on {few}. The hub counts that as a success, because the objects exist, and does not stop the rollout."
            ),
            "Look at the agent's pods there. If the new configs are the cause, name the previous ones again.",
        ),
    }
}

fn manager_down(rollout: &LoadedAddOn<'_>) -> Finding {
    let culprit = rollout.inventory.stopped_by();
    let culprit = culprit.unwrap_or(&rollout.management.object);
    let message = format!(
        "{} has a minSuccessTime that is not a duration, which stops the add-on manager for every add-on on the hub.",
        culprit.title()
    );
    let fix = "Correct minSuccessTime in that object, through the v1alpha1 API. The units are h, m and s.";
    Finding::error(Code::InvalidValue, message, fix).at(culprit, ENTRIES)
}

fn self_managed(rollout: &LoadedAddOn<'_>) -> Finding {
    let entries = &rollout.management.spec.value["installStrategy"]["placements"];
    let severity = match list(entries).next() {
        Some(_) => Severity::Warning,
        None => Severity::Note,
    };
    let message = format!(
        "The annotation {LIFECYCLE} leaves this add-on to its own manager. The hub does not install it by Placement, and gives it no configs from this ClusterManagementAddOn. What that manager does is not predicted."
    );
    let fix = "If that is not intended, remove the annotation. With `type: Placements`, the hub then uninstalls the add-on wherever no Placement selects it.";
    rollout.at(
        Finding::new(AddOnCode::SelfManaged, severity, message, fix),
        "metadata.annotations",
    )
}

fn bad_strategy(rollout: &LoadedAddOn<'_>, id: EntryId) -> Finding {
    let entry = rollout.entry(id);
    let message = format!(
        "The hub cannot use the rolloutStrategy for Placement {}, so no cluster gets new configs.",
        entry.id()
    );
    let fix = "Check its type and its numbers. With no maxConcurrency, check the Placement's clustersPerDecisionGroup too.";
    rollout.at(
        Finding::error(Code::InvalidValue, message, fix),
        entry.path.key("rolloutStrategy"),
    )
}
