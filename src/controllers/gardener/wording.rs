//! An in-place update in English.

use super::engine::{
    Cause, DeploymentEngine, InvalidSpec, MachineState, Mode, NodeState, Obstacle,
};
use super::kinds;
use super::rollout::{Gap, LoadedDeployment};
use super::vocabulary::{Code, Reason};
use crate::controllers::wording::not_loaded;
use crate::controllers::{self, Wording, nodes};
use crate::engine::{Stall, TargetId, Write};
use crate::report::{Action, Fact, Finding, Target};
use crate::words;

type Assessment<'e> = controllers::Assessment<'e, DeploymentEngine>;

impl Wording for LoadedDeployment<'_> {
    const NOUN: &'static str = "machine";

    fn strategy(&self) -> String {
        let limits = self.engine.pool.limits;
        match self.engine.mode {
            Mode::Running => format!(
                "InPlaceUpdate, {:?}, maxUnavailable {}, maxSurge {}",
                limits.orchestration, limits.unavailable, limits.surge
            ),
            Mode::Invalid(_) => "InPlaceUpdate, invalid".into(),
            Mode::Deleting | Mode::RollingBack => String::new(),
        }
    }

    fn gap(&self, gap: &Gap) -> Finding {
        match gap {
            Gap::NotLoaded(kind) => {
                not_loaded(self.cx.store, kind, "it is not known which machines it has")
            }
            Gap::Machines { counted, loaded } => Finding::incomplete(
                format!("Its status counts {counted} machines, but the input shows {loaded}."),
                "Add all of its MachineSets and Machines, or read the live cluster.",
            )
            .at(self.object, "status.replicas"),
            Gap::Nodes => nodes::unknown(
                "which machines are selected or finished is only estimated, from conditions that lag",
            ),
            Gap::Rollback => {
                let message = "It has rollbackTo, so the controller first rewrites its template, which is not predicted.";
                Finding::incomplete(message, "Plan again once that is done.")
                    .at(self.object, "spec.rollbackTo")
            }
        }
    }

    fn stall(&self, stall: &Stall<Obstacle>, about: &[Target], _: &Assessment<'_>) -> Finding {
        let (replicas, unavailable) = (
            self.engine.pool.limits.replicas,
            self.engine.pool.limits.unavailable,
        );
        let finding = match stall.kind {
            Obstacle::InvalidSpec(why) => invalid_spec(why),
            Obstacle::Paused => Finding::warning(
                Code::Paused,
                "The deployment is paused, so no machine is selected or moved.",
                "Clear spec.paused.",
            ),
            Obstacle::ReplicasChanged => Finding::error(
                Code::ReplicasChanged,
                "spec.replicas has changed in mid-rollout. The controller now only resizes, and with two active sets it does nothing, for ever.",
                format!(
                    "Restore the old value, or set the annotation {} to {replicas} on every active MachineSet.",
                    kinds::DESIRED_REPLICAS
                ),
            ),
            Obstacle::NoNode(machine) => self.no_node(machine),
            Obstacle::ManualSelection => {
                let fix = format!("Label a Node {}=true.", kinds::SELECTED);
                Finding::warning(
                    Code::ManualSelectionNeeded,
                    "Orchestration is Manual, and no machine is selected.",
                    fix,
                )
                .about(about)
                .particular_to(())
            }
            Obstacle::UpdateFailed => update_failed(about, unavailable),
            Obstacle::Unavailable => {
                let message = format!(
                    "{} is not available, which uses up maxUnavailable ({unavailable}).",
                    Target::few(about)
                );
                Finding::warning(
                    Code::MachinesUnavailable,
                    message,
                    "Repair the machine; or delete it, which drains it and replaces its VM.",
                )
                .about(about)
            }
            Obstacle::SlowDrain { forced } => slow_drain(about).clears_at(forced),
            Obstacle::ScaleUpDisabled(set) => {
                let name = &self.sets[set].name;
                let message = format!(
                    "The template is back at that of {name}, which still has the label that keeps an old set from growing."
                );
                let fix = format!(
                    "Remove the label {} from the MachineSet.",
                    kinds::SCALE_UP_DISABLED
                );
                Finding::error(Code::ScaleUpDisabled, message, fix).particular_to(name)
            }
            Obstacle::NoRoom { available } => {
                let message = format!(
                    "{available} of {replicas} machines are available, which leaves no room under maxUnavailable ({unavailable})."
                );
                let fix = "Restore the missing machines, or raise maxUnavailable.";
                Finding::error(Code::MachinesUnavailable, message, fix).particular_to((
                    available,
                    replicas,
                    unavailable,
                ))
            }
        };
        finding.at(self.object, "spec.strategy")
    }

    fn action(&self, write: &Write<Cause>, action: Action) -> Action {
        match write.cause {
            Cause::Selected | Cause::Missing => action,
            Cause::Failed => action.because("it has failed"),
            Cause::Retired => action.because("left over in a retired set: deleted, not updated"),
            Cause::Surplus => action.because("surplus"),
        }
    }

    fn target(&self, target: &MachineState, row: Target, _: &Assessment<'_>) -> Target {
        match target.reason {
            Reason::Healthy | Reason::Queued | Reason::Updated => row,
            _ => Target {
                detail: self.texts[target.id].message.clone(),
                ..row
            },
        }
    }

    fn story(&self, target: &MachineState, state: &Assessment<'_>) -> Vec<Fact> {
        let (pool, node) = (&self.engine.pool, &self.texts[target.id].node_name);
        let machine = &pool.machines[target.id];
        let age = if pool.sets[machine.set].is_new {
            "new"
        } else {
            "old"
        };
        let selected = if machine.is_selected() {
            ", selected for update"
        } else {
            ""
        };
        let mut facts = vec![
            Fact::new("Set", format!("{} ({age})", self.sets[machine.set].name)),
            Fact::new("Phase", format!("{:?}", machine.phase)),
            Fact::new("Node", format!("{node}{selected}")),
        ];
        facts.extend(
            machine
                .deadline
                .map(|deadline| Fact::new("Times out", words::moment(deadline, state.step.now))),
        );
        facts
    }

    fn facts(&self, state: &Assessment<'_>) -> Vec<Fact> {
        if self.engine.mode != Mode::Running {
            return Vec::new();
        }
        let (tally, limits) = (self.engine.pool.tally(), self.engine.pool.limits);
        let budget = format!(
            "{} available, less {} selected, less the {} that must stay up; a machine that is updating or has failed counts twice",
            tally.available,
            tally.updating,
            limits.replicas - limits.unavailable
        );
        let mut facts = vec![Fact::new("Budget", budget)];
        let moving: Vec<&String> = state
            .step
            .after
            .settled
            .transferred
            .iter()
            .map(|id| &self.names[*id])
            .collect();
        if !moving.is_empty() {
            facts.push(Fact::new("Moving to the new set", words::few(&moving)));
        }
        facts
    }

    fn assumptions(&self, _: &Assessment<'_>) -> Vec<String> {
        vec![
            "The controller picks machines in no fixed order, and runs with its default timeouts.".into(),
            "Where new machines are about to appear, a selection or a transfer may come before them, or wait until they have Nodes.".into(),
        ]
    }
}

impl LoadedDeployment<'_> {
    fn no_node(&self, id: TargetId) -> Finding {
        let (name, machine) = (&self.names[id], &self.engine.pool.machines[id]);
        let what = match machine.node {
            NodeState::Missing => {
                format!("names the Node {}, which is gone", self.texts[id].node_name)
            }
            _ => "has no Node yet".into(),
        };
        let message = format!("Machine {name} {what}, so every pass ends in an error.");
        Finding::warning(
            Code::MachineWithoutNode,
            message,
            "Wait for it to join, or delete it.",
        )
        .targets([name])
        .since(machine.phase_since)
    }
}

fn invalid_spec(why: InvalidSpec) -> Finding {
    let rule = match why {
        InvalidSpec::Orchestration => "orchestrationType must be Auto or Manual",
        InvalidSpec::TemplateLabels => "the template must carry the selector's labels",
        InvalidSpec::Class => "the template's class needs a name and a kind",
        InvalidSpec::MaxSurge => "maxSurge must be an integer or a percentage",
        InvalidSpec::MaxUnavailable => "maxUnavailable must be an integer or a percentage",
    };
    let message =
        format!("The controller skips this deployment, with no event or condition: {rule}.");
    let fix = "Set all of orchestrationType, maxSurge and maxUnavailable under inPlaceUpdate; there are no defaults.";
    Finding::error(Code::InvalidStrategy, message, fix).particular_to(why)
}

fn update_failed(about: &[Target], max_unavailable: i64) -> Finding {
    let message = format!(
        "The update of {} failed or timed out. It is not retried, rolled back or replaced, and costs 2 of maxUnavailable ({max_unavailable}).",
        Target::few(about)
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
    .about(about)
}

fn slow_drain(about: &[Target]) -> Finding {
    let message = format!("The drain of {} has not finished.", Target::few(about));
    Finding::warning(
        Code::DrainStalled,
        message,
        "Relax the PodDisruptionBudget that holds it, or wait for drainTimeout.",
    )
    .way_out(
        "Label the Machine force-drain=True.",
        "Its pods are deleted, whatever their disruption budgets say.",
    )
    .about(about)
}
