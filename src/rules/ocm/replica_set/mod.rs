//! OCM: ManifestWorkReplicaSets.

use super::strategy::{RolloutKind, Staging, cluster_failed, failed_holds_slot, halted};
use crate::controller::{self, Rules};
use crate::engine::Stall;
use crate::projects::ocm::replica_set::engine::{ClusterState, Obstacle, ReplicaSetEngine};
use crate::projects::ocm::replica_set::rollout::LoadedReplicaSet;
use crate::projects::ocm::replica_set::wording::{
    applying, clusters, fields, hub, manifests, ref_path, refs, rules, strategy,
};
use crate::report::{Finding, Phase, RuleSet, Target};

type Assessment<'e> = controller::Assessment<'e, ReplicaSetEngine>;

pub const RULES: RuleSet = RuleSet {
    title: "OCM: ManifestWorkReplicaSets",
    terms: "",
    rules: &[],
};

impl Rules for LoadedReplicaSet<'_> {
    fn stall(&self, stall: &Stall<Obstacle>, about: &[Target], state: &Assessment<'_>) -> Finding {
        let rows: Vec<&ClusterState> = stall.rows.iter().map(|row| &state.targets[*row]).collect();
        if let Some(issue) = fields::behind(self, &stall.kind) {
            return fields::of_issue(self, issue);
        }
        match &stall.kind {
            Obstacle::OwnerLabelTooLong => hub::owner_label_too_long(self),
            Obstacle::ControllerDown => hub::controller_down(self),
            Obstacle::GateOff => hub::gate_off(self),
            Obstacle::WorksRefused => manifests::first_refusal(self),
            Obstacle::NoRefs => refs::none(self),
            Obstacle::BadGroupIndex(id) | Obstacle::RefSkipped(id) => refs::skipped(self, *id),
            Obstacle::PlacementMissing { reference, deleted } => {
                refs::missing(self, *reference, deleted)
            }
            Obstacle::PlacementEmpty { reference, deleted } => {
                refs::empty(self, *reference, deleted)
            }
            Obstacle::Overlap { repeated, shared } => refs::overlap(self, *repeated, shared),
            Obstacle::GroupIndexGap { reference, hidden } => {
                refs::index_gap(self, *reference, hidden)
            }
            Obstacle::Null { null, looping } => manifests::null(self, *null, looping),
            Obstacle::Halted(id, halt) => halted(&Staging::of_ref(self, *id, state), *halt, about),
            Obstacle::FailedHoldsSlot(id) => {
                let deadline = rows.iter().filter_map(|row| row.detail.timer).max();
                failed_holds_slot::of_works(&Staging::of_ref(self, *id, state), about, deadline)
            }
            Obstacle::Tolerated(id) => {
                let finding =
                    cluster_failed::tolerated(RolloutKind::ReplicaSet, about, state.phase);
                self.at(finding, ref_path(*id))
            }
            Obstacle::NeverHealthy(id) => {
                cluster_failed::never_healthy(&Staging::of_ref(self, *id, state), about)
            }
            Obstacle::ApplyFailed => clusters::apply_failed(self, state, about, &rows),
            Obstacle::Frozen => applying::frozen(self, about),
            Obstacle::RuleError => {
                rules::reported_error(self, about, rows.iter().any(|it| it.has_failed()))
            }
            Obstacle::Unreachable => clusters::unreachable(self, state, about, &rows),
            Obstacle::Silent => clusters::silent(self, state, about, &rows),
            Obstacle::RemovalUnreachable => clusters::cannot_go(self, about, true),
            Obstacle::RemovalSilent => clusters::cannot_go(self, about, false),
            Obstacle::NoProgressingRule { has_stages } => {
                strategy::no_progressing_rule(self, *has_stages, about)
            }
        }
    }

    fn observation(&self, seen: &Finding, _: &Assessment<'_>) -> Finding {
        seen.clone()
    }

    fn hazards(&self, state: &Assessment<'_>) -> Vec<Finding> {
        let mut found = self.invalid_values(state);
        if state.phase != Phase::Deleting {
            for (id, _) in self.engine.setup.each_ref() {
                found.extend(super::strategy::hazards(&Staging::of_ref(self, id, state)));
            }
        }
        found.extend(self.other_hazards(state));
        found
    }
}
