//! OCM: ManifestWorkReplicaSets.

use crate::controller::{self, Rules};
use crate::engine::Stall;
use crate::projects::ocm::replica_set::engine::{ClusterState, Obstacle, ReplicaSetEngine};
use crate::projects::ocm::replica_set::rollout::LoadedReplicaSet;
use crate::projects::ocm::replica_set::wording::{
    applying, clusters, fields, halts, hub, manifests, refs, rules, strategy,
};
use crate::report::{Finding, RuleSet, Target};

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
            Obstacle::MandatoryGroupFailed(id) => {
                halts::mandatory_group_failed(self, state, *id, about)
            }
            Obstacle::BudgetBreached {
                reference,
                is_of_group,
            } => halts::budget_breached(self, state, (*reference, *is_of_group), about),
            Obstacle::TimeoutHalts(id) => halts::timeout(self, *id, about),
            Obstacle::FailedHoldsSlot(id) => halts::holds_slot(self, state, *id, (about, &rows)),
            Obstacle::CannotTolerate(id) => halts::cannot_tolerate(self, *id),
            Obstacle::Tolerated(id) => halts::tolerated(self, state, *id, about),
            Obstacle::NeverHealthy(id) => halts::never_healthy(self, *id, about),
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
        [self.invalid_values(state), self.other_hazards(state)].concat()
    }
}
