//! An in-place update in English.

use super::engine::{Cause, DeploymentEngine, MachineState, Mode, Reason};
use super::rollout::{Assessment, LoadedDeployment};
use crate::controller::version::Held;
use crate::controller::{Overview, Wording};
use crate::engine::Write;
use crate::report::{Action, Fact, Target};
use crate::words;

const ASSUMPTIONS: [&str; 2] = [
    "The controller picks machines in no fixed order, and runs with its default timeouts.",
    "Where new machines are about to appear, the controller may select or move other machines before that, or wait until the new ones have Nodes.",
];

impl Wording for LoadedDeployment<'_> {
    const NOUN: &'static str = "machine";
    const OWN_WAY_BACK: Option<&'static str> = Some(
        "Revert the worker pool in the Shoot. A pool that is updated in place cannot go back to an earlier Kubernetes or machine image version.",
    );
    const RELEASE: &'static str = "the update";
    const FAILURE: &'static str = "its updater reports a failure, or a new machine never joins";
    const RUN_ASSUMPTIONS: &'static [&'static str] = &[
        "Drains take no time, except in a bad release. In a bad release, drains are slow and new machines join at once, so that it reaches the most machines.",
    ];

    fn overview(&self, state: &Assessment<'_>) -> Overview {
        let limits = self.engine.pool.limits;
        let mut overview = Overview {
            versions: Held::by(
                state,
                |it| Some(self.engine.pool.machine(it.id)?.set),
                |set| Held::named(&self.sets[*set].name, self.engine.pool.sets[*set].is_new),
            ),
            assumptions: ASSUMPTIONS.map(String::from).into(),
            ..Overview::default()
        };
        match self.engine.mode {
            Mode::Running => {
                overview.strategy = format!(
                    "InPlaceUpdate, {:?}, maxUnavailable {}, maxSurge {}",
                    limits.orchestration, limits.unavailable, limits.surge
                );
                overview.facts = facts(self, state);
            }
            Mode::Invalid(_) => overview.strategy = "InPlaceUpdate, invalid".into(),
            Mode::Deleting | Mode::RollingBack => {}
        }
        overview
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

fn facts(loaded: &LoadedDeployment<'_>, state: &Assessment<'_>) -> Vec<Fact> {
    let (tally, limits) = (loaded.engine.pool.tally(), loaded.engine.pool.limits);
    let budget = format!(
        "{} available, minus {} selected, minus the {} that must stay up; a machine that is updating or has failed counts twice",
        tally.available,
        tally.updating,
        limits.replicas - limits.unavailable
    );
    let mut facts = vec![Fact::new("Budget", budget)];
    let transferred = &state.step.after.settled.transferred;
    let moving: Vec<&String> = transferred.iter().map(|id| &loaded.names[*id]).collect();
    if !moving.is_empty() {
        facts.push(Fact::new("Moving to the new set", words::few(&moving)));
    }
    facts
}
