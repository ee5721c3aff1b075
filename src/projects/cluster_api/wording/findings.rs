//! Why an upgrade does not move, or cannot be predicted, in words.

use super::{Assessment, replicas, targets};
use crate::controller::wording::not_loaded;
use crate::projects::cluster_api::api::hooks::Hook;
use crate::projects::cluster_api::api::kinds;
use crate::projects::cluster_api::engine::reasons::Code;
use crate::projects::cluster_api::engine::{Fault, Obstacle, Settled};
use crate::projects::cluster_api::rollout::{
    Breakage, ClassFault, Gap, LoadedCluster, TemplateEdit,
};
use crate::projects::nodes;
use crate::report::{Finding, Target};
use crate::words;

pub fn gap(rollout: &LoadedCluster<'_>, gap: &Gap<'_>) -> Finding {
    let store = rollout.cx.store;
    let finding = match gap {
        Gap::Workers(kind) => {
            return not_loaded(
                store,
                kinds::of_worker(*kind),
                "it is not known which workers exist",
            );
        }
        Gap::Machines => {
            return not_loaded(
                store,
                &kinds::MACHINE,
                "it is not known which workers are upgrading",
            );
        }
        Gap::Nodes { pool } => {
            return nodes::unknown(&format!(
                "it is not known whether {} is upgrading",
                pool.title()
            ));
        }
        Gap::Worker { kind, name } => Finding::incomplete(
            format!(
                "The Cluster's topology on the hub lists {name}, but its {} is not in the input.",
                kinds::of_worker(*kind).name
            ),
            "Add it, or read the live cluster.",
        ),
        Gap::SomeMachines {
            deployment,
            counted,
            loaded,
        } => Finding::incomplete(
            format!(
                "{} counts {}, but the input contains {loaded}.",
                deployment.title(),
                words::count(*counted as usize, "Machine")
            ),
            "Add them, or read the live cluster.",
        ),
        Gap::Class => not_loaded(
            store,
            &kinds::CLASS,
            "the Cluster's upgrade plan is not known",
        ),
        Gap::ControlPlane { kind, name } => Finding::incomplete(
            format!("The control plane, {kind} {name}, is not in the input."),
            "Add it, or read the live cluster.",
        ),
        Gap::Skew(skew) => Finding::incomplete(
            format!(
                "Nothing is predicted outside the supported version skew: {}.",
                fault(skew)
            ),
            "Bring the worker back within the supported version skew.",
        ),
        Gap::Edit(edit) => {
            let what = match edit {
                TemplateEdit::Cluster => {
                    "The Cluster's class, variables or worker settings are edited"
                }
                TemplateEdit::Class => "The Cluster's ClusterClass is edited",
            };
            Finding::incomplete(
                format!(
                    "{what}. Which machines this replaces depends on the class's patches, and is not predicted."
                ),
                "Only versions, replicas and the list of workers are planned; review the rest by hand.",
            )
        }
    };
    finding.at(rollout.object, "spec.topology")
}

pub fn stall(
    rollout: &LoadedCluster<'_>,
    obstacle: &Obstacle,
    about: &[Target],
    state: &Assessment<'_>,
) -> Finding {
    let names = || about.iter().map(|row| &row.name);
    let finding = match obstacle {
        Obstacle::Broken(id) => breakage(&rollout.breakages[*id]),
        Obstacle::ScalesHeld => scales_held(rollout, &state.step.after.settled),
        Obstacle::Paused => Finding::warning(
            Code::Paused,
            "The Cluster is paused, so nothing is written.",
            "Unset spec.paused, and remove the annotation cluster.x-k8s.io/paused. All pending changes are then applied, including deletions.",
        ),
        Obstacle::NoPlan(why) => no_plan(why).particular_to(why),
        Obstacle::PassesFail => {
            let condition = rollout.reconciled.clone().unwrap_or_default();
            return crate::rules::common::hub_reports_failure::finding(rollout.object, &condition);
        }
        Obstacle::PlanUnknown => Finding::warning(
            Code::UpgradePlanUnknown,
            "An extension decides the upgrade plan, and the Cluster's status does not show one that ends at the target version. The order of targets is known, but not the version of each step.",
            "Plan again once status.controlPlane.upgradePlan is set.",
        ),
        Obstacle::Hook(hook) => hook_blocks(rollout, *hook, about).targets(names()),
        Obstacle::Deferred {
            stops_control_plane,
        } => {
            let also = if *stops_control_plane {
                " In a chained upgrade, this stops the control plane too."
            } else {
                ""
            };
            let message = format!(
                "The upgrade of {} is deferred, and all other changes there wait with it.{also}",
                Target::few(about)
            );
            let fix = "Remove defer-upgrade or hold-upgrade-sequence from the entry in spec.topology.workers.";
            Finding::warning(Code::UpgradeDeferred, message, fix).targets(names())
        }
        Obstacle::ControlPlaneFailed | Obstacle::ControlPlaneSlow => {
            targets::control_plane(rollout, state)
        }
        Obstacle::WorkerFailed(id) | Obstacle::WorkerSlow(id) => {
            targets::worker(rollout, *id, None, state)
        }
        Obstacle::Impasse(id, impasse) => targets::worker(rollout, *id, Some(*impasse), state),
        Obstacle::Machines(id, stage) => super::machines::stalled(rollout, *id, *stage, state),
        Obstacle::NeverDeleted => Finding::warning(
            Code::WorkerStalled,
            format!("The deletion of {} does not finish.", Target::few(about)),
            "Read the condition Deleting on it and on its Machines.",
        )
        .targets(names()),
    };
    finding.at(rollout.object, "spec.topology")
}

fn breakage(breakage: &Breakage<'_>) -> Finding {
    let malformed = |what: String| (Code::TopologyBroken, what, "Repair the object.");
    let (code, what, fix) = match breakage {
        Breakage::BadVersion(object, field) => {
            malformed(format!("{} has no valid {field}", object.title()))
        }
        Breakage::NoControlPlane { kind, name } => {
            malformed(format!("The control plane, {kind} {name}, does not exist"))
        }
        Breakage::NotOwned(object) => malformed(format!(
            "{} lacks the label {}",
            object.title(),
            kinds::OWNED
        )),
        Breakage::NoTopologyName(object, label) => malformed(format!(
            "{} has no unique topology name in the label {label}",
            object.title()
        )),
        Breakage::NoMachineVersion(object) => {
            malformed(format!("{} has no spec.version", object.title()))
        }
        Breakage::Class { id, fault } => {
            let fault = match fault {
                ClassFault::Missing => "does not exist",
                ClassFault::NotReconciled => "has not been reconciled since its last edit",
                ClassFault::VariablesNotReady => "does not have its variables ready",
            };
            (
                Code::ClassNotReady,
                format!("ClusterClass {id} {fault}"),
                "Repair the class; its conditions show what is wrong.",
            )
        }
        Breakage::NoNode { pool, name } => (
            Code::NodeMissing,
            format!("Node {name} of {} does not exist", pool.title()),
            "Restore access to the workload cluster, or wait for the pool to drop the Node.",
        ),
    };
    Finding::error(
        code,
        format!("{what}, so every reconcile ends in an error."),
        fix,
    )
    .particular_to(breakage.identity())
}

fn fault(fault: &Fault) -> String {
    match fault {
        Fault::WorkerAhead { worker, target } => {
            format!("a worker is at {worker}, newer than {target}")
        }
        Fault::WorkerFarBehind {
            worker,
            control_plane,
        } => {
            format!(
                "a worker is at {worker}, more than three minor versions behind the control plane at {control_plane}"
            )
        }
        Fault::NoOrder { workers } => format!(
            "the workers' {workers} and the next step differ only in their build metadata, which has no order"
        ),
        Fault::NotNewer { from, step } => format!("{step} is not newer than {from}"),
        Fault::SkipsMinor { from, step } => {
            format!("going from {from} to {step} skips a minor version")
        }
        Fault::NoWay { from, target } => {
            format!("the class's kubernetesVersions do not lead from {from} to {target}")
        }
    }
}

fn no_plan(why: &Fault) -> Finding {
    if why.is_unsupported() {
        return Finding::error(
            Code::UnsupportedSkew,
            words::capitalise(&fault(why)) + ".",
            "Bring the worker back within the supported version skew by hand.",
        );
    }
    Finding::error(
        Code::NoUpgradePlan,
        format!(
            "There is no valid upgrade plan, so every reconcile stops early: {}.",
            fault(why)
        ),
        "Go one minor at a time, or list the steps in the class's kubernetesVersions. If you change the build metadata, change the patch number too.",
    )
}

fn scales_held(rollout: &LoadedCluster<'_>, settled: &Settled) -> Finding {
    let held = || {
        settled
            .held_scales
            .iter()
            .map(|(id, scale)| (&rollout.names[*id], *scale))
    };
    let changes: Vec<String> = held()
        .map(|(name, scale)| format!("{name} ({})", replicas(scale)))
        .collect();
    let message = format!(
        "These changes wait for the upgrade: {}. They are applied with the new version, so that machines are replaced only once.",
        words::list(&changes, 8)
    );
    Finding::warning(
        Code::ChangeHeld,
        message,
        "Wait for the upgrade, or make these changes before you change the version.",
    )
    .targets(held().map(|(name, _)| name))
}

fn hook_blocks(rollout: &LoadedCluster<'_>, hook: Hook, about: &[Target]) -> Finding {
    let signs = &rollout.hook_signs;
    let annotation = signs
        .annotation()
        .filter(|_| hook == Hook::BeforeClusterUpgrade);
    let fix = annotation.map_or(
        "Resolve what the extension reports. The controller calls it again automatically.".into(),
        |key| format!("Remove the annotation {key}."),
    );
    let message = match about {
        [] => {
            format!(
                "The hook {hook} blocks, so the upgrade does not end and no other upgrade can begin."
            )
        }
        _ if hook == Hook::BeforeClusterCreate => {
            format!("The hook {hook} blocks, so nothing is created.")
        }
        _ => format!("The hook {hook} blocks {}.", Target::few(about)),
    };
    Finding::warning(Code::HookBlocks, message, fix)
        .evidence(signs.said_by(hook).map(str::to_owned))
}
