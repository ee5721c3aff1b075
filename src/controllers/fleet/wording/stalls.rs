//! Why a Fleet rollout has no wave, in words.

use crate::controllers::fleet::engine::Obstacle;
use crate::controllers::fleet::rollout::LoadedPlacement;
use crate::controllers::fleet::vocabulary::Code;
use crate::report::{Finding, Target};
use crate::words;

const RESTORE_AGENT: &str = "Restore the member agent there, so that its clean-up ends.";

pub fn finding(rollout: &LoadedPlacement<'_>, obstacle: &Obstacle, about: &[Target]) -> Finding {
    let (object, setup) = (&rollout.placement.object, &rollout.engine.bindings.setup);
    let finding = match obstacle {
        Obstacle::NoSnapshot => {
            let message =
                "It has no newest resource snapshot, so the rollout controller touches no cluster.";
            let fix = "Check the placement's conditions and its resourceSelectors.";
            return Finding::error(Code::NoResourceSnapshot, message, fix)
                .presumed_if(true)
                .at(object, "spec");
        }
        Obstacle::OverridesNotLoaded => {
            let message = "Bindings list overrides, but no override snapshot is loaded, so only resource snapshots are compared.";
            return Finding::warning(
                Code::OverridesNotLoaded,
                message,
                "Add the override snapshots to the input.",
            )
            .at(object, "spec");
        }
        Obstacle::MissingParts(found) => {
            let name = rollout.snapshot.map_or("", |snapshot| &snapshot.name);
            return unresolved(format!(
                "snapshot {name} has {}, not as many as it says",
                words::count(*found, "part")
            ))
            .particular_to((name, found));
        }
        Obstacle::MissingMember(cluster) => {
            let name = &rollout.clusters[*cluster];
            return unresolved(format!("there is no MemberCluster {name}")).particular_to(name);
        }
        Obstacle::DuplicateBindings(cluster) => {
            let name = &rollout.clusters[*cluster];
            let message = format!("Two bindings name {name}, so every pass ends in an error.");
            Finding::error(
                Code::DuplicateBindings,
                message,
                "Delete the surplus binding. That can remove its resources from the cluster until the other applies them again.",
            )
            .targets([name])
        }
        Obstacle::DeletingBesideLive(cluster) => {
            let name = &rollout.clusters[*cluster];
            let message = format!(
                "{name} has a binding that is being deleted beside a live one. The whole placement waits until it is gone."
            );
            Finding::warning(Code::DeletingBindingBlocks, message, RESTORE_AGENT).targets([name])
        }
        Obstacle::ScaleToZero => {
            let message =
                "The placement scales to zero, and no cluster is ready, so nothing may be removed.";
            Finding::error(
                Code::ScaleToZeroStuck,
                message,
                "Set maxUnavailable to an integer above 0, or evict the clusters.",
            )
            .about(about)
            .particular_to(())
        }
        Obstacle::SurgeSlotsHeld { holders, queued } => {
            let holders = rollout.names(holders);
            let message = format!(
                "{} is no longer scheduled and not ready, yet holds the slot that {} needs.",
                words::few(&holders),
                words::few(&rollout.names(queued))
            );
            Finding::warning(
                Code::SurgeSlotsHeld,
                message,
                "Raise maxSurge; or evict it, which removes the resources there.",
            )
            .targets(holders)
        }
        Obstacle::MaxUnavailableZero => {
            let message = format!(
                "maxUnavailable comes to 0 (it is {}), so no cluster may be taken down. Surge does not help an update in place.",
                setup.max_unavailable
            );
            Finding::warning(
                Code::MaxUnavailableZero,
                message,
                "Set maxUnavailable to 1 or more.",
            )
            .about(about)
            .particular_to(setup.max_unavailable.to_string())
        }
        Obstacle::TooFewClusters {
            wanted,
            scheduled,
            has_queue,
        } => {
            let effect = if *has_queue {
                ", and the shortfall uses up maxUnavailable"
            } else {
                ""
            };
            let message =
                format!("The placement wants {wanted} clusters, but has {scheduled}{effect}.");
            let fix = "Add clusters, raise maxUnavailable, or lower the number to what is scheduled. Any lower removes the resources from a cluster.";
            Finding::warning(Code::TooFewClusters, message, fix).particular_to((wanted, scheduled))
        }
        Obstacle::NoClusterPicked => Finding::error(
            Code::TooFewClusters,
            "The scheduler has picked no cluster.",
            "Check the policy against the MemberClusters' labels and taints.",
        ),
        Obstacle::BudgetSpent {
            clusters,
            max_unavailable,
        } => {
            let names = rollout.names(clusters);
            let message = format!(
                "{} is not ready, which uses up maxUnavailable ({max_unavailable}), so no other cluster is touched.",
                words::few(&names)
            );
            Finding::warning(
                Code::ClustersNotReady,
                message,
                "Correct the resources: a broken binding takes the new snapshot at no cost.",
            )
            .about(about)
            .targets(names)
            .way_out(
                "Raise maxUnavailable.",
                "The same resources then reach more clusters.",
            )
        }
        Obstacle::NoRoom { budget, idle } => {
            let message = format!(
                "Only {} of {} clusters are ready, which leaves no room under maxUnavailable ({}) or maxSurge ({}).",
                budget.up, budget.wanted, budget.max_unavailable, budget.max_surge
            );
            Finding::error(
                Code::ClustersNotReady,
                message,
                "Raise one of the two; or evict a cluster that is not ready, which removes the resources there.",
            )
            .targets(rollout.names(idle))
            .particular_to((
                budget.up,
                budget.wanted,
                budget.max_unavailable,
                budget.max_surge,
            ))
        }
        Obstacle::NotReady => {
            let message = format!(
                "{} has the newest resources, but is not ready. Fleet has no deadline, so it stays so.",
                Target::few(about)
            );
            Finding::warning(
                Code::ClustersNotReady,
                message,
                "Correct the resources, or mend the cluster.",
            )
            .about(about)
        }
        Obstacle::RemovalOverdue => {
            let message = format!(
                "The binding of {} has not gone, and holds a slot until it does.",
                Target::few(about)
            );
            Finding::warning(Code::DeletingBindingBlocks, message, RESTORE_AGENT).about(about)
        }
        Obstacle::WaitingPeriod { ends } => {
            let message = format!(
                "{} holds resources whose availability cannot be tracked, and counts as ready {} after they are applied.",
                Target::few(about),
                words::span(setup.waiting_period)
            );
            Finding::note(Code::WaitingPeriod, message, "None is needed.")
                .about(about)
                .clears_at(*ends)
        }
    };
    finding.at(object, "spec.strategy")
}

fn unresolved(why: String) -> Finding {
    let message = format!("The overrides cannot be resolved, which stops every pass: {why}.");
    Finding::error(
        Code::OverridesUnresolved,
        message,
        "Restore the missing object.",
    )
}
