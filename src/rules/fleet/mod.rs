//! The findings on Fleet.

mod agent_silent;
mod apply_strategy_changed;
mod approval_pending;
mod cluster_unavailable;
mod clusters_not_ready;
mod deleting_binding_blocks;
mod duplicate_bindings;
mod eviction_allowed;
mod eviction_invalid;
mod eviction_refused;
mod evictions;
mod grammar;
mod input_incomplete;
mod max_unavailable_zero;
mod no_resource_snapshot;
mod overrides_not_loaded;
mod overrides_unresolved;
mod paused;
mod placed_twice;
mod scale_to_zero_stuck;
mod selects_nothing;
mod surge_slots_held;
mod too_few_clusters;
mod update_run_failed;
mod update_run_needed;
mod waiting_period;

use crate::controller::{Assessment, Reviews, Rules};
use crate::engine::Stall;
use crate::projects::fleet::engine::{Obstacle, PlacementEngine, Ruling, RunState, Verdict};
use crate::projects::fleet::load::FleetLoader;
use crate::projects::fleet::loaded::{Gap, LoadedPlacement};
use crate::projects::fleet::rollout::Seen;
use crate::projects::fleet::update_run::UpdateRun;
use crate::report::{Finding, RuleSet, Target};

pub const RULES: RuleSet = RuleSet {
    title: "Fleet",
    terms: "",
    rules: &[
        clusters_not_ready::RULE,
        max_unavailable_zero::RULE,
        too_few_clusters::RULE,
        surge_slots_held::RULE,
        scale_to_zero_stuck::RULE,
        deleting_binding_blocks::RULE,
        duplicate_bindings::RULE,
        waiting_period::RULE,
        no_resource_snapshot::RULE,
        selects_nothing::RULE,
        placed_twice::RULE,
        overrides_unresolved::RULE,
        overrides_not_loaded::RULE,
        apply_strategy_changed::RULE,
        eviction_allowed::RULE,
        eviction_refused::RULE,
        eviction_invalid::RULE,
        approval_pending::RULE,
        update_run_failed::RULE,
        update_run_needed::RULE,
        cluster_unavailable::RULE,
        agent_silent::RULE,
        paused::RULE,
    ],
};

type State<'e> = Assessment<'e, PlacementEngine>;

impl Rules for LoadedPlacement<'_> {
    fn stall(&self, stall: &Stall<Obstacle>, about: &[Target], _: &State<'_>) -> Finding {
        let finding = match &stall.kind {
            Obstacle::NoSnapshot => no_resource_snapshot::finding(self),
            Obstacle::OverridesNotLoaded => overrides_not_loaded::finding(self),
            Obstacle::MissingParts(found) => overrides_unresolved::missing_parts(self, *found),
            Obstacle::MissingMember(id) => overrides_unresolved::missing_member(self, *id),
            Obstacle::DuplicateBindings(id) => duplicate_bindings::finding(&self.clusters[*id]),
            Obstacle::DeletingBesideLive(id) => {
                deleting_binding_blocks::beside_live(&self.clusters[*id])
            }
            Obstacle::RemovalOverdue => deleting_binding_blocks::overdue(about),
            Obstacle::ScaleToZero => scale_to_zero_stuck::finding(about),
            Obstacle::SurgeSlotsHeld { holders, queued } => {
                surge_slots_held::finding(self, holders, queued)
            }
            Obstacle::MaxUnavailableZero => max_unavailable_zero::finding(self, about),
            Obstacle::TooFewClusters(shortfall) => too_few_clusters::finding(self, *shortfall),
            Obstacle::NoClusterPicked => too_few_clusters::none_picked(),
            Obstacle::BudgetSpent {
                clusters,
                max_unavailable,
            } => clusters_not_ready::budget_spent(self, clusters, *max_unavailable, about),
            Obstacle::NoRoom { budget, unready } => {
                clusters_not_ready::no_room(self, budget, unready)
            }
            Obstacle::NotReady => clusters_not_ready::after_update(about),
            Obstacle::ClusterUnavailable { is_next } => {
                cluster_unavailable::finding(*is_next, about)
            }
            Obstacle::AgentSilent => agent_silent::finding(about),
            Obstacle::WaitingPeriod { ends } => waiting_period::finding(self, *ends, about),
            Obstacle::UpdateRun => match &self.run {
                Some(run) => of_update_run(run, about),
                None => input_incomplete::finding(self, &Gap::NoUpdateRun),
            },
        };
        // A stall lies in the strategy, unless its rule has named another place.
        match finding.object {
            Some(_) => finding,
            None => finding.at(&self.placement.object, "spec.strategy"),
        }
    }

    fn observation(&self, seen: &Seen, _: &State<'_>) -> Finding {
        match seen {
            Seen::Gap(gap) => input_incomplete::finding(self, gap),
            Seen::PolicyUnfulfilled(it) => too_few_clusters::reported_by_hub(self, it),
            Seen::DroppedUntilNextRun => update_run_needed::dropped(self),
            Seen::ApplyStrategyPatched(clusters) => apply_strategy_changed::finding(self, clusters),
        }
    }

    fn hazards(&self, state: &State<'_>) -> Vec<Finding> {
        let finding = |ruling: &Ruling| match ruling.verdict {
            Verdict::Invalid(why) => eviction_invalid::finding(self, ruling, why),
            Verdict::Refused(why) => Some(eviction_refused::finding(self, ruling, why)),
            Verdict::Allowed(why) => Some(eviction_allowed::finding(self, ruling, why)),
        };
        let rulings = &state.step.after.rulings;
        let of_selectors = [selects_nothing::finding(self), placed_twice::finding(self)];
        rulings
            .iter()
            .map(finding)
            .chain(of_selectors)
            .flatten()
            .collect()
    }
}

impl<'a> Reviews<'a> for FleetLoader<'a> {
    fn findings(&self) -> Vec<Finding> {
        eviction_invalid::without_placement(self)
    }
}

fn of_update_run(run: &UpdateRun<'_>, about: &[Target]) -> Finding {
    match run.state {
        RunState::Failed => update_run_failed::finding(run),
        RunState::Paused => paused::finding(run),
        RunState::AwaitsApproval => approval_pending::finding(run),
        RunState::Stuck => clusters_not_ready::in_update_run(run),
        RunState::Predicted | RunState::Succeeded | RunState::Progressing | RunState::Waiting => {
            update_run_needed::left_behind(run, about)
        }
    }
}
