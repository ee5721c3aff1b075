//! Cluster API's rules, and which of them tells of each stall and observation.

mod change_held;
mod class_not_ready;
mod control_plane_stalled;
mod hook_blocks;
mod input_incomplete;
mod kubelet_version_differs;
mod machine_deletion_blocked;
mod machine_not_joined;
mod machines;
mod machines_removed;
mod no_upgrade_plan;
mod node_missing;
mod paused;
mod topology_broken;
mod unsupported_version_skew;
mod upgrade_deferred;
mod upgrade_plan_unknown;
mod worker_on_delete;
mod worker_stalled;
mod workers;

use self::machines::{Place, SlowMachines};
use self::workers::StalledWorker;
use super::common::hub_reports_failure;
use crate::controller::{Reviews, Rules};
use crate::engine::Stall;
use crate::projects::cluster_api::engine::{Impasse, Obstacle, PlanError, Stage};
use crate::projects::cluster_api::load::ClusterApiLoader;
use crate::projects::cluster_api::rollout::{Assessment, Breakage, LoadedCluster, Seen};
use crate::report::{Finding, RuleSet, Target};

pub const RULES: RuleSet = RuleSet {
    title: "Cluster API",
    terms: "",
    rules: &[
        upgrade_deferred::RULE,
        paused::RULE,
        hook_blocks::RULE,
        control_plane_stalled::RULE,
        worker_stalled::RULE,
        machines_removed::RULE,
        change_held::RULE,
        no_upgrade_plan::RULE,
        upgrade_plan_unknown::RULE,
        unsupported_version_skew::RULE,
        class_not_ready::RULE,
        node_missing::RULE,
        topology_broken::RULE,
        machine_not_joined::RULE,
        machine_deletion_blocked::RULE,
        worker_on_delete::RULE,
        kubelet_version_differs::RULE,
    ],
};

impl Rules for LoadedCluster<'_> {
    fn stall(&self, stall: &Stall<Obstacle>, about: &[Target], state: &Assessment<'_>) -> Finding {
        let worker = |id: &_| StalledWorker::new(self, *id, state);
        let finding = match &stall.kind {
            Obstacle::Broken(id) => match &self.breakages[*id] {
                Breakage::Object(what) => topology_broken::finding(what),
                Breakage::Size(what) => topology_broken::refused_size(what),
                Breakage::Class { id, fault } => class_not_ready::finding(id, fault),
                Breakage::NoNode { pool, name } => node_missing::finding(pool, name),
            },
            Obstacle::ScalesHeld => change_held::finding(self, state),
            Obstacle::Paused => paused::of_cluster(),
            Obstacle::NoPlan(PlanError::Skew(skew)) => unsupported_version_skew::finding(skew),
            Obstacle::NoPlan(PlanError::Step(step, from, to)) => {
                no_upgrade_plan::finding(*step, from, to)
            }
            Obstacle::PassesFail => {
                let condition = self.reconciled.clone().unwrap_or_default();
                return hub_reports_failure::finding(self.object, &condition);
            }
            Obstacle::PlanUnknown => upgrade_plan_unknown::finding(),
            Obstacle::Hook(hook) => hook_blocks::finding(&self.hooks, *hook, about),
            Obstacle::Deferred {
                stops_control_plane,
            } => upgrade_deferred::finding(about, *stops_control_plane),
            Obstacle::ControlPlaneStalled => control_plane_stalled::finding(self, state),
            Obstacle::WorkerStalled(id) => worker_stalled::finding(&worker(id)),
            Obstacle::NeverDeleted => worker_stalled::never_deleted(about),
            Obstacle::Impasse(id, impasse) => match impasse {
                Impasse::Paused => paused::of_worker(&worker(id)),
                Impasse::OnDelete => worker_on_delete::finding(&worker(id)),
                Impasse::KubeletDiffers => kubelet_version_differs::finding(&worker(id)),
            },
            Obstacle::Machines(id, stage) => slow_machines(self, (*id, *stage), state),
        };
        finding.at(self.object, "spec.topology")
    }

    fn observation(&self, seen: &Seen<'_>, _: &Assessment<'_>) -> Finding {
        match seen {
            Seen::Gap(gap) => input_incomplete::finding(self, gap),
            Seen::FewerMachines(left) => machines_removed::finding(self, left),
        }
    }

    fn hazards(&self, state: &Assessment<'_>) -> Vec<Finding> {
        // A finding with no time stays in the report of a simulation, which lets the Machine recover.
        let slow = machines::without_stall(state).into_iter();
        slow.map(|place| slow_machines(self, place, state).since(None))
            .map(|finding| finding.at(self.object, "spec.topology"))
            .collect()
    }
}

impl<'a> Reviews<'a> for ClusterApiLoader<'a> {}

fn slow_machines(loaded: &LoadedCluster<'_>, place: Place, state: &Assessment<'_>) -> Finding {
    let slow = SlowMachines::new(loaded, place, state);
    match place {
        (_, Stage::Deleting) => machine_deletion_blocked::finding(&slow),
        (_, Stage::Joining | Stage::Running) => machine_not_joined::finding(&slow),
    }
}
