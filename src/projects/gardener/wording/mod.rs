//! An in-place update in English.

mod stalls;

use super::engine::reasons::{Code, Reason};
use super::engine::{Cause, DeploymentEngine, MachineState, Mode, Obstacle, Orchestration};
use super::rollout::{Gap, LoadedDeployment};
use crate::controller as controllers;
use crate::controller::wording::not_loaded;
use crate::controller::{Detection, Wording};
use crate::engine::{Stall, Write};
use crate::projects::nodes;
use crate::report::{Action, Fact, Finding, Target};
use crate::words;

/// Stands for the name of a machine that a run creates.
const UNNAMED: &str = "a new machine";

type Assessment<'e> = controllers::Assessment<'e, DeploymentEngine>;

impl Wording for LoadedDeployment<'_> {
    const NOUN: &'static str = "machine";
    const RELEASE: &'static str = "the update";
    const FAILURE: &'static str = "its updater reports a failure, or a new machine never joins";
    const RUN_ASSUMPTIONS: &'static [&'static str] = &[
        "Drains take no time, except in a bad release. In a bad release, drains are slow and new machines join at once, so that it reaches the most machines.",
    ];

    fn overview(
        &self,
        state: &crate::controller::Assessment<'_, Self::Engine>,
    ) -> crate::controller::Overview {
        crate::controller::Overview {
            strategy: self.strategy(),
            facts: self.facts(state),
            assumptions: self.assumptions(state),
            waiting: None,
            hub_status: None,
        }
    }

    fn action(&self, write: &Write<Cause>, action: Action) -> Action {
        match write.cause {
            Cause::Selected | Cause::Missing => action,
            Cause::Failed => action.because("it has failed"),
            Cause::Retired => {
                action.because("left over in an old MachineSet: deleted, not updated")
            }
            Cause::Surplus => action.because("surplus"),
            Cause::Marked => action.because("the autoscaler has marked it for deletion"),
        }
    }

    fn target(&self, target: &MachineState, row: Target, state: &Assessment<'_>) -> Target {
        let Some(text) = self.texts.get(target.id.0) else {
            return row;
        };
        // What the hub said of a machine is out of date once a run has moved it on.
        let phase = |engine: &DeploymentEngine| engine.pool.machine(target.id).map(|it| it.phase);
        let is_as_loaded = phase(state.step.before) == phase(&self.engine);
        let message = text.message.clone().filter(|_| is_as_loaded);
        let detail = match target.reason {
            Reason::Healthy | Reason::Queued | Reason::Updated => None,
            Reason::Rejoining | Reason::NodeUnhealthy | Reason::Unavailable => {
                text.ill_health.clone().or(message)
            }
            _ => message,
        };
        Target { detail, ..row }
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
                .deadline()
                .map(|deadline| Fact::new("Times out", words::moment(deadline, state.step.now))),
        );
        facts
    }
}

impl crate::controller::Rules for LoadedDeployment<'_> {
    fn stall(&self, stall: &Stall<Obstacle>, about: &[Target], state: &Assessment<'_>) -> Finding {
        let mut finding = stalls::finding(self, stall, about, state);
        finding.targets.retain(|name| name != UNNAMED);
        finding.at(self.object, "spec.strategy")
    }

    fn observation(
        &self,
        seen: &Finding,
        _: &crate::controller::Assessment<'_, Self::Engine>,
    ) -> Finding {
        seen.clone()
    }
}

impl LoadedDeployment<'_> {
    pub fn strategy(&self) -> String {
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

    pub fn gap(&self, gap: &Gap) -> Finding {
        match gap {
            Gap::NotLoaded(kind) => {
                not_loaded(self.cx.store, kind, "it is not known which machines the MachineDeployment has")
            }
            Gap::Machines { counted, loaded } => Finding::incomplete(
                format!("The MachineDeployment's status counts {counted} machines, but the input shows {loaded}."),
                "Add all of its MachineSets and Machines, or read the live cluster.",
            )
            .at(self.object, "status.replicas"),
            Gap::Nodes => nodes::unknown(
                "which machines are selected or finished is only estimated, from conditions that can be out of date",
            ),
            Gap::Selector => Finding::incomplete(
                "The MachineDeployment's selector is edited. The controller releases the MachineSets that no longer match, and what happens to their machines is not predicted.",
                "Keep the selector, or create another MachineDeployment.",
            )
            .at(self.object, "spec.selector"),
            Gap::Rollback => {
                let message = "The MachineDeployment has rollbackTo, so the controller first rewrites its template, which is not predicted.";
                Finding::incomplete(message, "Plan again once that is done.")
                    .at(self.object, "spec.rollbackTo")
            }
        }
    }

    pub fn facts(&self, state: &Assessment<'_>) -> Vec<Fact> {
        if self.engine.mode != Mode::Running {
            return Vec::new();
        }
        let (tally, limits) = (self.engine.pool.tally(), self.engine.pool.limits);
        let budget = format!(
            "{} available, minus {} selected, minus the {} that must stay up; a machine that is updating or has failed counts twice",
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

    pub fn assumptions(&self, _: &Assessment<'_>) -> Vec<String> {
        vec![
            "The controller picks machines in no fixed order, and runs with its default timeouts.".into(),
            "Where new machines are about to appear, the controller may select or move other machines before that, or wait until the new ones have Nodes.".into(),
        ]
    }

    pub fn to_move_detection(
        &self,
        end: &DeploymentEngine,
        reached: &[bool],
    ) -> Detection<Finding> {
        if self.engine.pool.limits.orchestration == Orchestration::Manual
            && end.pool.tally().old > 0
        {
            let finding = Finding::note(
                Code::ManualSelectionUnlimited,
                "Orchestration is Manual, so maxUnavailable does not limit how many machines a bad release reaches.",
                "Select a few Nodes at a time, and check them before you select more.",
            );
            return Detection::Unbounded(
                "nobody selects another Node: with Manual orchestration, nothing limits that",
                finding.at(self.object, "spec.strategy"),
            );
        }
        let new = reached.iter().skip(self.names.len()).count();
        let surge =
            (new > 0).then(|| format!("That count includes {}.", words::count(new, "new machine")));
        let limit = "This is true if the update fails or leaves the Node unhealthy. A release that leaves Nodes healthy, and breaks only what runs on them, reaches every machine.";
        Detection::Sees(surge.into_iter().chain([limit.into()]).collect())
    }
}
