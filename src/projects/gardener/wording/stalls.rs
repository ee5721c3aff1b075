//! Why an in-place update does not move, in English.

use super::Assessment;
use crate::engine::{Stall, TargetId};
use crate::projects::gardener::api::kinds;
use crate::projects::gardener::engine::reasons::Code;
use crate::projects::gardener::engine::{InvalidSpec, NodeState, Obstacle, SetId};
use crate::projects::gardener::rollout::LoadedDeployment;
use crate::report::{Finding, Target};
use crate::words;

/// The machines that a stall is about, to stand in a sentence.
struct Machines {
    names: String,
    are_several: bool,
}

impl Machines {
    fn of(stall: &Stall<Obstacle>, about: &[Target], state: &Assessment<'_>) -> Self {
        let ids = stall.rows.iter().map(|row| state.targets[*row].id);
        let mut machines = ids.filter_map(|id| state.step.before.pool.machine(id));
        let mut names = Target::few(about);
        if machines.any(|machine| machine.course.is_drawn) {
            names += " (in the order that this run assumes)";
        }
        Self {
            names,
            are_several: about.len() > 1,
        }
    }

    fn agree(&self, one: &'static str, several: &'static str) -> &'static str {
        if self.are_several { several } else { one }
    }
}

pub fn finding(
    loaded: &LoadedDeployment<'_>,
    stall: &Stall<Obstacle>,
    about: &[Target],
    state: &Assessment<'_>,
) -> Finding {
    let pool = &state.step.after.pool;
    let (replicas, unavailable) = (pool.limits.replicas, pool.limits.unavailable);
    let machines = Machines::of(stall, about, state);
    let set_name = |set: SetId| loaded.sets.get(set.0).map_or("", |set| &set.name);
    match stall.kind {
        Obstacle::InvalidSpec(why) => invalid_spec(why),
        Obstacle::Paused => Finding::warning(
            Code::Paused,
            "The MachineDeployment is paused, so no machine is selected or moved.",
            "Unset spec.paused.",
        ),
        Obstacle::ReplicasChanged => Finding::error(
            Code::ReplicasChanged,
            "spec.replicas has changed during the rollout. The controller now only resizes, and with two active MachineSets it never does anything.",
            format!(
                "Restore the old value, or set the annotation {} to {replicas} on every active MachineSet.",
                kinds::DESIRED_REPLICAS
            ),
        ),
        Obstacle::NoNode(machine) => no_node(loaded, machine),
        Obstacle::ManualSelection => Finding::warning(
            Code::ManualSelectionNeeded,
            "Orchestration is Manual, and no machine is selected.",
            format!("Label a Node {}=true.", kinds::SELECTED),
        )
        .about(about)
        .particular_to(()),
        Obstacle::UpdateFailed => update_failed(&machines, unavailable).about(about),
        Obstacle::CreationFails => creation_fails(&machines).about(about),
        Obstacle::NodeUnhealthy => node_unhealthy(&machines, about, unavailable).about(about),
        Obstacle::Preserved { until } => preserved(&machines, unavailable)
            .about(about)
            .clears_at(until),
        Obstacle::Unavailable { replaced } => {
            let finding = not_available(&machines, unavailable, replaced.is_some());
            finding.about(about).clears_at(replaced)
        }
        Obstacle::Frozen(set) => {
            let message = format!(
                "MachineSet {} lacks {}, and creates none while it is frozen. It is unfrozen once it has fewer than {} Machines; it now has {}, including those that are Terminating.",
                set_name(set),
                words::count(pool.shortfall(set) as usize, "machine"),
                pool.limits.overshoot,
                pool.size_of(set)
            );
            let fix = "Let the deletions finish: the lastOperation of each Terminating Machine says what blocks it.";
            Finding::error(Code::SetFrozen, message, fix).about(about)
        }
        Obstacle::Thawing(set) => {
            let message = format!(
                "MachineSet {} lacks {}, and is still frozen. It is unfrozen within a minute.",
                set_name(set),
                words::count(pool.shortfall(set) as usize, "machine")
            );
            let fix = "Wait. If it stays frozen, check that the controller runs.";
            Finding::note(Code::SetThawing, message, fix).clears_at(pool.sets[set].thaws)
        }
        Obstacle::SlowDrain { forced } => slow_drain(&machines).about(about).clears_at(forced),
        Obstacle::ScaleUpDisabled(set) => {
            let name = set_name(set);
            let message = format!(
                "The template is again the same as that of {name}, which still has the label that keeps an old MachineSet from scaling up."
            );
            let fix = format!(
                "Remove the label {} from the MachineSet.",
                kinds::SCALE_UP_DISABLED
            );
            Finding::error(Code::ScaleUpDisabled, message, fix).particular_to(name)
        }
        Obstacle::NoRoom { available } => {
            let message = format!(
                "{available} of {} {} available, which leaves no room under maxUnavailable ({unavailable}).",
                words::count(replicas as usize, "machine"),
                if available == 1 { "is" } else { "are" }
            );
            let fix = match available < replicas {
                true => "Restore the missing machines, or raise maxUnavailable.",
                false => {
                    "Raise maxUnavailable. Surge machines are added only when the new MachineSet is created."
                }
            };
            Finding::error(Code::MachinesUnavailable, message, fix).particular_to((
                available,
                replicas,
                unavailable,
            ))
        }
    }
}

fn no_node(loaded: &LoadedDeployment<'_>, id: TargetId) -> Finding {
    let Some(machine) = loaded.engine.pool.machine(id) else {
        return Finding::warning(
            Code::MachineWithoutNode,
            "New machines do not join within creationTimeout. They are replaced again and again, and meanwhile no machine is selected or moved.",
            "Fix what keeps them from joining, or raise creationTimeout.",
        );
    };
    let name = &loaded.names[id];
    let what = match machine.node {
        _ if machine.is_deleting => "is being deleted and has no Node".into(),
        NodeState::Missing => format!(
            "names the Node {}, which is gone",
            loaded.texts[id].node_name
        ),
        _ => "has no Node yet".into(),
    };
    let fix = match machine.is_deleting {
        true => "Let the deletion finish: the Machine's lastOperation says what blocks it.",
        false => "Wait for it to join, or delete it.",
    };
    let message = format!("Machine {name} {what}, so every reconcile ends in an error.");
    Finding::warning(Code::MachineWithoutNode, message, fix)
        .targets([name])
        .since(machine.phase_since.or(machine.created))
        .clears_at(machine.deadline())
}

fn invalid_spec(why: InvalidSpec) -> Finding {
    let rule = match why {
        InvalidSpec::Orchestration => "orchestrationType must be Auto or Manual",
        InvalidSpec::TemplateLabels => "the template must have the selector's labels",
        InvalidSpec::Class => "the template's class needs a name and a kind",
        InvalidSpec::MaxSurge => "maxSurge must be an integer or a percentage",
        InvalidSpec::MaxUnavailable => "maxUnavailable must be an integer or a percentage",
    };
    let message =
        format!("The controller skips this MachineDeployment, with no event or condition: {rule}.");
    let fix = "Set all of orchestrationType, maxSurge and maxUnavailable under inPlaceUpdate; there are no defaults.";
    Finding::error(Code::InvalidStrategy, message, fix).particular_to(why)
}

fn update_failed(machines: &Machines, max_unavailable: i64) -> Finding {
    let message = format!(
        "The update of {} failed or timed out. {} 2 of maxUnavailable ({max_unavailable}).",
        machines.names,
        machines.agree(
            "It is not retried, rolled back or replaced, and uses",
            "They are not retried, rolled back or replaced, and each uses"
        )
    );
    Finding::warning(
        Code::UpdateFailed,
        message,
        "Repair the node, so that its updater reports success.",
    )
    .way_out(
        "Delete the Machine.",
        "It is replaced by a new VM, and its local data is lost.",
    )
    .way_out(
        "Raise maxUnavailable by 2 for each failed machine.",
        "The update that failed reaches more machines.",
    )
}

fn creation_fails(machines: &Machines) -> Finding {
    let message = format!(
        "The provider cannot create {}. {} retried, and replaced after creationTimeout, with the same result.",
        machines.names,
        machines.agree("It is", "They are")
    );
    let fix =
        "Fix the cause of the provider's error: the quota, the credentials or the MachineClass.";
    Finding::warning(Code::MachineCreationFails, message, fix)
}

fn node_unhealthy(machines: &Machines, about: &[Target], max_unavailable: i64) -> Finding {
    let mut message = format!(
        "{} {} not healthy. No timeout applies to that state, and it uses up maxUnavailable ({max_unavailable}).",
        machines.names,
        machines.agree(
            "was updated, but its Node is",
            "were updated, but their Nodes are"
        )
    );
    if let [
        Target {
            detail: Some(detail),
            ..
        },
    ] = about
    {
        message += &format!(" {detail}");
    }
    Finding::warning(Code::UpdatedNodeUnhealthy, message, "Repair the Node.").way_out(
        "Delete the Machine.",
        "It is replaced by a new VM, and its local data is lost.",
    )
}

fn preserved(machines: &Machines, max_unavailable: i64) -> Finding {
    let message = format!(
        "{} {} not replaced before the preservation expires. That uses up maxUnavailable ({max_unavailable}).",
        machines.names,
        machines.agree(
            "has failed and is preserved, so it is",
            "have failed and are preserved, so they are"
        )
    );
    let fix = format!(
        "Once you no longer need the VM, set the annotation {} to false: on the Node if the annotation is there, otherwise on the Machine. The VM is then deleted.",
        kinds::PRESERVE
    );
    Finding::warning(Code::MachinePreserved, message, fix)
}

fn not_available(machines: &Machines, max_unavailable: i64, is_replaced: bool) -> Finding {
    let mut message = format!(
        "{} {} not available, which uses up maxUnavailable ({max_unavailable}).",
        machines.names,
        machines.agree("is", "are")
    );
    if is_replaced {
        message += machines.agree(
            " Unless it recovers in time, the controller replaces it.",
            " Unless they recover in time, the controller replaces them.",
        );
    }
    let fix = "Repair the machine. Or delete it, which drains it and replaces its VM.";
    Finding::warning(Code::MachinesUnavailable, message, fix)
}

fn slow_drain(machines: &Machines) -> Finding {
    Finding::warning(
        Code::DrainStalled,
        format!("The drain of {} has not finished.", machines.names),
        "Relax the PodDisruptionBudget that blocks it, or wait for drainTimeout.",
    )
    .way_out(
        "Label the Machine force-drain=True.",
        "Its pods are deleted, regardless of their disruption budgets.",
    )
}
