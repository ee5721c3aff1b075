//! Gardener's rules, and which of them tells of each stall and observation.

mod drain_stalled;
mod input_incomplete;
mod invalid_strategy;
mod machine_creation_fails;
mod machine_preserved;
mod machine_without_node;
mod machines;
mod machines_unavailable;
mod manual_selection_needed;
mod manual_selection_unlimited;
mod paused;
mod replicas_changed_mid_rollout;
mod scale_up_disabled;
mod set_frozen;
mod set_thawing;
mod update_failed;
mod updated_node_unhealthy;

use self::machines::Machines;
use crate::controller::{Reviews, Rules};
use crate::engine::Stall;
use crate::projects::gardener::engine::{Obstacle, SetId};
use crate::projects::gardener::load::GardenerLoader;
use crate::projects::gardener::rollout::{Assessment, LoadedDeployment, Seen};
use crate::report::{Finding, RuleSet, Target};

pub const RULES: RuleSet = RuleSet {
    title: "Gardener",
    terms: "",
    rules: &[
        update_failed::RULE,
        machines_unavailable::RULE,
        drain_stalled::RULE,
        manual_selection_needed::RULE,
        paused::RULE,
        replicas_changed_mid_rollout::RULE,
        machine_without_node::RULE,
        invalid_strategy::RULE,
        scale_up_disabled::RULE,
        machine_creation_fails::RULE,
        updated_node_unhealthy::RULE,
        machine_preserved::RULE,
        set_frozen::RULE,
        set_thawing::RULE,
        manual_selection_unlimited::RULE,
    ],
};

/// Stands for the name of a machine that a run creates.
const UNNAMED: &str = "a new machine";

impl Rules for LoadedDeployment<'_> {
    fn stall(&self, stall: &Stall<Obstacle>, about: &[Target], state: &Assessment<'_>) -> Finding {
        let pool = &state.step.after.pool;
        let max_unavailable = pool.limits.unavailable;
        let machines = &Machines::new(&stall.rows, about, state);
        let name = |set: SetId| self.sets.get(set.0).map_or("", |set| &set.name);
        let mut finding = match stall.kind {
            Obstacle::InvalidSpec(why) => invalid_strategy::finding(why),
            Obstacle::Paused => paused::finding(),
            Obstacle::ReplicasChanged => {
                replicas_changed_mid_rollout::finding(pool.limits.replicas)
            }
            Obstacle::NoNode(machine) => machine_without_node::finding(self, machine),
            Obstacle::ManualSelection => manual_selection_needed::finding(about),
            Obstacle::UpdateFailed => update_failed::finding(machines, max_unavailable),
            Obstacle::CreationFails => machine_creation_fails::finding(machines),
            Obstacle::NodeUnhealthy => updated_node_unhealthy::finding(machines, max_unavailable),
            Obstacle::Preserved { until } => {
                machine_preserved::finding(machines, max_unavailable, until)
            }
            Obstacle::Unavailable { replaced } => {
                machines_unavailable::finding(machines, max_unavailable, replaced)
            }
            Obstacle::NoRoom => machines_unavailable::no_room(pool.tally().available, pool.limits),
            Obstacle::Frozen(set) => set_frozen::finding(name(set), set, pool, about),
            Obstacle::Thawing(set) => set_thawing::finding(name(set), set, pool),
            Obstacle::SlowDrain { forced } => drain_stalled::finding(machines, forced),
            Obstacle::ScaleUpDisabled(set) => scale_up_disabled::finding(name(set)),
        };
        finding.targets.retain(|name| name != UNNAMED);
        finding.at(self.object, "spec.strategy")
    }

    fn observation(&self, seen: &Seen, _: &Assessment<'_>) -> Finding {
        match seen {
            Seen::Gap(gap) => input_incomplete::finding(self, *gap),
            Seen::ManualSelection => manual_selection_unlimited::finding(self.object),
        }
    }
}

impl<'a> Reviews<'a> for GardenerLoader<'a> {}
