//! Why a Fleet rollout has no wave, in words.

use super::update_run;
use crate::projects::fleet::engine::Obstacle;
use crate::projects::fleet::engine::reason::Code;
use crate::projects::fleet::rollout::{Gap, LoadedPlacement};
use crate::report::{Finding, Target};
use crate::words;

const RESTORE_AGENT: &str = "Restore the member agent there, so that it can finish its cleanup.";

pub fn finding(rollout: &LoadedPlacement<'_>, obstacle: &Obstacle, about: &[Target]) -> Finding {
    let (object, setup) = (&rollout.placement.object, &rollout.engine.bindings.setup);
    let finding = match obstacle {
        Obstacle::UpdateRun => match &rollout.run {
            Some(run) => return update_run::finding(run, about),
            None => return super::gaps::finding(rollout, &Gap::NoUpdateRun),
        },
        Obstacle::ClusterUnavailable { is_next } => {
            let (names, n) = (Target::few(about), about.len());
            let so = match is_next {
                true => format!(
                    "The next wave still includes {}, and then waits for {0}.",
                    agree(n, "it", "them")
                ),
                false => format!(
                    "The rollout waits for {}, with no deadline.",
                    agree(n, "it", "them")
                ),
            };
            let message = format!(
                "The member {} of {names} {} sent no heartbeat for over 5m. {so}",
                agree(n, "agent", "agents"),
                agree(n, "has", "have")
            );
            Finding::warning(
                Code::ClusterUnavailable,
                message,
                "Restore the member agent, or its connection to the hub.",
            )
            .about(about)
        }
        Obstacle::AgentSilent => {
            let (names, n) = (Target::few(about), about.len());
            let message = format!(
                "The member {} of {names} {} reported neither success nor failure. The rollout waits, with no deadline.",
                agree(n, "agent", "agents"),
                agree(n, "has", "have")
            );
            let fix = "Look at the member agent's logs, and at the cluster's Work in its fleet-member namespace on the hub.";
            Finding::warning(Code::AgentSilent, message, fix).about(about)
        }
        Obstacle::NoSnapshot => {
            let message = "The placement has no latest resource snapshot, so the rollout controller changes no cluster.";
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
            let name = (rollout.release.snapshot.as_ref()).map_or("", |it| &it.object.name);
            return unresolved(format!(
                "snapshot {name} has {}, which is not the number that it declares",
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
            let message = format!("Two bindings name {name}, so every reconcile ends in an error.");
            Finding::error(
                Code::DuplicateBindings,
                message,
                "Delete the extra binding. That can remove its resources from the cluster until the other applies them again.",
            )
            .targets([name])
        }
        Obstacle::DeletingBesideLive(cluster) => {
            let name = &rollout.clusters[*cluster];
            let message = format!(
                "{name} has two bindings, and one is being deleted. The whole placement waits until that one is gone."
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
                "{} {} no longer scheduled and not ready, but still {} up the maxSurge capacity needed for {}.",
                words::few(&holders),
                agree(holders.len(), "is", "are"),
                agree(holders.len(), "takes", "take"),
                words::few(&rollout.names(queued))
            );
            Finding::warning(
                Code::SurgeSlotsHeld,
                message,
                "Raise maxSurge. Or evict each such cluster, which removes the resources there.",
            )
            .targets(holders)
        }
        Obstacle::MaxUnavailableZero => {
            let message = format!(
                "maxUnavailable evaluates to 0 (it is {}), so no cluster may be taken down. Surge does not help an in-place update.",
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
                ", and the missing clusters use up maxUnavailable"
            } else {
                ""
            };
            let message = format!(
                "The placement wants {}, but has {scheduled}{effect}.{}",
                words::count(*wanted as usize, "cluster"),
                rollout.unbound()
            );
            let fix = "Add clusters, raise maxUnavailable, or lower the number to what is scheduled. A number below that removes the resources from a cluster.";
            Finding::warning(Code::TooFewClusters, message, fix).particular_to((wanted, scheduled))
        }
        Obstacle::NoClusterPicked => Finding::error(
            Code::TooFewClusters,
            "The scheduler has picked no cluster.",
            "Check the policy against the MemberClusters' labels, taints and heartbeats.",
        ),
        Obstacle::BudgetSpent {
            clusters,
            max_unavailable,
        } => {
            let names = rollout.names(clusters);
            let message = format!(
                "{} {} not ready, which uses up maxUnavailable ({max_unavailable}), so no other cluster is updated.",
                words::few(&names),
                agree(names.len(), "is", "are")
            );
            Finding::warning(
                Code::ClustersNotReady,
                message,
                "Correct the resources: a broken binding gets the new snapshot without counting against maxUnavailable.",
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
                "Raise one of the two. Or evict a cluster that is not ready, which removes the resources there.",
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
                "{} {} the newest resources, but {} not ready. Fleet has no deadline, so that does not end by itself.",
                Target::few(about),
                agree(about.len(), "has", "have"),
                agree(about.len(), "is", "are")
            );
            Finding::warning(
                Code::ClustersNotReady,
                message,
                "Correct the resources, or fix the cluster.",
            )
            .about(about)
        }
        Obstacle::RemovalOverdue => {
            let message = format!(
                "The {} of {} {}.",
                agree(about.len(), "binding", "bindings"),
                Target::few(about),
                agree(
                    about.len(),
                    "is not deleted yet, and counts against the rollout limits until it is",
                    "are not deleted yet, and count against the rollout limits until they are"
                )
            );
            Finding::warning(Code::DeletingBindingBlocks, message, RESTORE_AGENT).about(about)
        }
        Obstacle::WaitingPeriod { ends } => {
            let message = format!(
                "{} {} resources whose availability cannot be tracked, and {} as ready {} after they are applied.",
                Target::few(about),
                agree(about.len(), "holds", "hold"),
                agree(about.len(), "counts", "count"),
                words::span(setup.waiting_period)
            );
            Finding::note(Code::WaitingPeriod, message, "No action is needed.")
                .about(about)
                .clears_at(*ends)
        }
    };
    finding.at(object, "spec.strategy")
}

fn agree<'w>(count: usize, one: &'w str, many: &'w str) -> &'w str {
    if count == 1 { one } else { many }
}

fn unresolved(why: String) -> Finding {
    let message = format!("The overrides cannot be resolved, which stops every reconcile: {why}.");
    Finding::error(
        Code::OverridesUnresolved,
        message,
        "Restore the missing object.",
    )
}
