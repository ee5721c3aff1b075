//! OCM: ManifestWorkReplicaSets.

pub mod agent_silent;
pub mod apply_failed;
pub mod applying;
mod autoscaler_overruled;
mod bad_release_passes;
mod broken_pod_blocks_update;
mod change_not_applied;
mod change_unwatched;
pub mod cluster_unavailable;
mod config_matches_nothing;
pub mod data_loss;
mod deadline_inherited;
mod decision_shuffle;
pub mod decisions_stale;
mod degraded_counts_as_success;
mod degraded_needs_all;
mod degraded_too_early;
mod dotted_name;
mod duplicate_works;
mod executor_lacks_rights;
mod field_conflict;
mod field_lost;
mod group_index_gap;
mod health_rules;
mod hub_behind;
mod ignore_fields_fail;
pub mod immutable_field;
mod input_incomplete;
mod invalid_manifests;
mod invalid_value;
mod job_reapplied;
mod left_behind;
pub mod lone_work;
mod manifest_field_dropped;
pub mod manifest_refused;
mod name_collision;
pub mod namespace_missing;
mod never_succeeds;
mod no_deadline;
mod no_progressing_rule;
mod null_in_manifest;
pub mod object_contested;
mod overlapping_placements;
mod owner_label_too_long;
pub mod ownerless_works;
mod paused;
mod placement_empty;
mod placement_missing;
mod placement_recreated;
mod places;
mod rename_outage;
mod rule_error;
pub mod rule_not_run;
mod soak_skipped;
mod stalled;
mod succeeds_too_early;
mod update_strategy_fails;
mod updates;
mod updates_not_staged;
mod work_frozen;

use self::stalled::Stalled;
use super::strategy::{self, RolloutKind, Staging, cluster_failed, failed_holds_slot, halted};

use crate::controller::Rules;
use crate::engine::Stall;
use crate::projects::ocm::replica_set::engine::Obstacle;
use crate::projects::ocm::replica_set::observations;
use crate::projects::ocm::replica_set::observations::{Race, Seen};
use crate::projects::ocm::replica_set::rollout::{Assessment, LoadedReplicaSet, ref_path};
use crate::projects::ocm::work;
use crate::projects::ocm::work::{Fault, FaultKind};
use crate::report::{Finding, Phase, RuleSet, Target};

pub const RULES: RuleSet = RuleSet {
    title: "OCM: ManifestWorkReplicaSets",
    terms: "A \"work\" is a ManifestWork, and a \"ref\" is an entry of `placementRefs`. To \"orphan\" an object is to set the template's\n`deleteOption` so that the object stays when its work is deleted. Numbers such as 1.2 are OCM versions.\n\n[Health rules](health.md) explains the findings on the work agent. With the strategy `All`, those about success are at most notes.",
    rules: &[
        invalid_manifests::RULE,
        no_progressing_rule::RULE,
        config_matches_nothing::RULE,
        null_in_manifest::RULE,
        soak_skipped::RULE,
        updates_not_staged::RULE,
        owner_label_too_long::RULE,
        dotted_name::RULE,
        name_collision::RULE,
        rule_error::RULE,
        bad_release_passes::RULE,
        succeeds_too_early::RULE,
        never_succeeds::RULE,
        degraded_too_early::RULE,
        degraded_needs_all::RULE,
        rule_not_run::RULE,
        change_unwatched::RULE,
        work_frozen::RULE,
        job_reapplied::RULE,
        immutable_field::RULE,
        broken_pod_blocks_update::RULE,
        change_not_applied::RULE,
        update_strategy_fails::RULE,
        autoscaler_overruled::RULE,
        field_lost::RULE,
        field_conflict::RULE,
        ignore_fields_fail::RULE,
        executor_lacks_rights::RULE,
        no_deadline::RULE,
        namespace_missing::RULE,
        manifest_refused::RULE,
        manifest_field_dropped::RULE,
        data_loss::RULE,
        object_contested::RULE,
        deadline_inherited::RULE,
        paused::RULE,
        rename_outage::RULE,
        placement_missing::RULE,
        placement_empty::RULE,
        overlapping_placements::RULE,
        group_index_gap::RULE,
        decision_shuffle::RULE,
        placement_recreated::RULE,
        decisions_stale::RULE,
        left_behind::RULE,
        apply_failed::RULE,
        cluster_unavailable::RULE,
        agent_silent::RULE,
        degraded_counts_as_success::RULE,
        hub_behind::RULE,
        duplicate_works::RULE,
        ownerless_works::RULE,
        super::release_too_new::RULE,
    ],
};

impl Rules for LoadedReplicaSet<'_> {
    fn stall(&self, stall: &Stall<Obstacle>, about: &[Target], state: &Assessment<'_>) -> Finding {
        if let Some(issue) = invalid_value::behind(self, &stall.kind) {
            return invalid_value::of_issue(self, issue);
        }
        let stalled = Stalled {
            rollout: self,
            state,
            about,
            rows: stall.rows.iter().map(|row| &state.targets[*row]).collect(),
        };
        match &stall.kind {
            Obstacle::OwnerLabelTooLong => owner_label_too_long::finding(self),
            Obstacle::ControllerDown => invalid_value::controller_down(self),
            Obstacle::GateOff => hub_behind::gate_off(self),
            Obstacle::WorksRefused => invalid_manifests::first_refusal(self),
            Obstacle::NoRefs => invalid_value::no_refs(self),
            Obstacle::BadGroupIndex(id) | Obstacle::RefSkipped(id) => {
                invalid_value::ref_skipped(self, *id)
            }
            Obstacle::PlacementMissing { reference, deleted } => {
                placement_missing::finding(self, *reference, deleted)
            }
            Obstacle::PlacementEmpty { reference, deleted } => {
                placement_empty::finding(self, *reference, deleted)
            }
            Obstacle::Overlap { repeated, shared } => {
                overlapping_placements::finding(self, *repeated, shared)
            }
            Obstacle::GroupIndexGap { reference, hidden } => {
                group_index_gap::finding(self, *reference, hidden)
            }
            Obstacle::Null { null, looping } => null_in_manifest::finding(self, *null, looping),
            Obstacle::Halted(id, halt) => halted(&Staging::of_ref(self, *id, state), *halt, about),
            Obstacle::FailedHoldsSlot(id) => {
                let deadline = stalled.rows.iter().filter_map(|row| row.detail.timer).max();
                failed_holds_slot::of_works(&Staging::of_ref(self, *id, state), about, deadline)
            }
            Obstacle::Tolerated(id) => {
                let finding =
                    cluster_failed::tolerated(RolloutKind::ReplicaSet, about, state.phase);
                finding.at(&self.set.object, ref_path(*id))
            }
            Obstacle::NeverHealthy(id) => {
                cluster_failed::never_healthy(&Staging::of_ref(self, *id, state), about)
            }
            Obstacle::ApplyFailed => apply_failed::finding(&stalled),
            Obstacle::Frozen => work_frozen::finding(self, about),
            Obstacle::RuleError => rule_error::reported(&stalled),
            Obstacle::Unreachable => cluster_unavailable::finding(&stalled),
            Obstacle::Silent => agent_silent::finding(&stalled),
            Obstacle::RemovalUnreachable => cluster_unavailable::of_removal(&stalled),
            Obstacle::RemovalSilent => agent_silent::of_removal(&stalled),
            Obstacle::NoProgressingRule { has_stages } => {
                no_progressing_rule::finding(self, *has_stages, about)
            }
        }
    }

    fn observation(&self, seen: &Seen, state: &Assessment<'_>) -> Finding {
        match seen {
            Seen::Gap(gap) => input_incomplete::finding(self, gap),
            Seen::DuplicateWorks(clusters) => duplicate_works::finding(self, state, clusters),
            Seen::StaleDecisions(stale) => {
                let now = self.inventory.cx.now;
                decisions_stale::finding(&self.set.object, "spec.placementRefs", stale, now)
            }
            Seen::Lag(lag) => hub_behind::finding(self, lag),
            Seen::Race(race) => of_race(self, race),
            Seen::RuleNotRun(rule) => rule_not_run::finding(self, state, rule),
            Seen::UntriedChange(change) => change_unwatched::untried(self, change),
        }
    }

    fn hazards(&self, state: &Assessment<'_>) -> Vec<Finding> {
        if state.phase == Phase::Deleting {
            return Vec::from_iter(rename_outage::finding(self, state));
        }
        let updates = updates::pending(self, state);
        let mut found = invalid_value::untold(self, state);
        for (id, _) in self.engine.setup.each_ref() {
            found.extend(strategy::hazards(&Staging::of_ref(self, id, state)));
        }
        found.extend(name_collision::finding(self, state));
        found.extend(invalid_value::unknown_fields(self));
        found.extend(invalid_manifests::further_refusals(self));
        found.extend(updates_not_staged::finding(self, state));
        found.extend(namespace_missing::findings(self));
        found.extend(manifest_refused::findings(self));
        found.extend(job_reapplied::findings(self, &state.step));
        found.extend(job_reapplied::work_expires(self));
        found.extend(work_frozen::will_freeze(self, state));
        found.extend(object_contested::findings(self));
        found.extend(data_loss::findings(self, &updates));
        found.extend(immutable_field::findings(self, &updates));
        found.extend(change_not_applied::findings(self, &updates));
        found.extend(applying::findings(self, &updates));
        found.extend(change_unwatched::finding(self, state, &updates));
        found.extend(broken_pod_blocks_update::findings(self, state));
        found.extend(deadline_inherited::finding(self, state));
        found.extend(deadline_inherited::starting(self, state));
        found.extend(paused::finding(self, state));
        if self.engine.release.reads_progressing() {
            let faults = work::faults(&self.evaluation, self.engine.release);
            found.extend(faults.iter().map(|fault| of_fault(self, state, fault)));
            found.extend(rule_not_run::unsupported(self, state));
        }
        found.extend(degraded_needs_all::finding(self, state));
        found.extend(no_deadline::finding(self));
        found.extend(rename_outage::finding(self, state));
        let races = observations::races(self, state);
        let harmless = races.iter().filter(|race| race.is_harmless);
        found.extend(harmless.map(|race| of_race(self, race)));
        found.extend(degraded_counts_as_success::finding(self, state));
        found.extend(duplicate_works::coming(self, state));
        found.extend(left_behind::finding(self, state));
        found.extend(soak_skipped::findings(self, state));
        found.extend(config_matches_nothing::findings(self));
        found.extend(dotted_name::finding(self));
        found.extend(observations::lag(self, state).map(|lag| hub_behind::finding(self, &lag)));
        found
    }
}

fn of_fault(rollout: &LoadedReplicaSet<'_>, state: &Assessment<'_>, fault: &Fault<'_>) -> Finding {
    let finding = match fault.kind {
        FaultKind::RuleError => rule_error::finding(fault),
        FaultKind::Unwatched => bad_release_passes::without_rule(fault),
        FaultKind::Lenient => bad_release_passes::lenient(fault),
        FaultKind::Outvoted => bad_release_passes::outvoted(fault),
        FaultKind::SucceedsTooEarly => succeeds_too_early::finding(fault),
        FaultKind::NeverSucceeds => never_succeeds::finding(fault),
        FaultKind::DegradedTooEarly => degraded_too_early::finding(fault),
    };
    health_rules::complete(finding, rollout, &state.step, fault)
}

fn of_race(rollout: &LoadedReplicaSet<'_>, race: &Race) -> Finding {
    match race.is_placement_new {
        true => placement_recreated::finding(rollout, race),
        false => decision_shuffle::finding(rollout, race),
    }
}
