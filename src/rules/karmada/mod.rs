//! The findings on Karmada.

mod agent_silent;
mod binding_not_scheduled;
mod binding_owned_by_other;
pub mod binding_status;
mod cluster_left_out;
mod cluster_not_ready;
mod cluster_not_registered;
mod cluster_unschedulable;
mod deprecated_cluster_fields;
mod dispatch_suspended;
mod edit_not_propagated;
mod endpoints_not_dispatched;
mod endpoints_removed;
mod eviction_task_blocks;
mod feature_gate_off;
mod input_incomplete;
mod lazy_policy;
mod marker_terminating;
mod no_cluster_fits;
mod no_endpointslice_api;
mod not_cross_cluster;
mod policies;
mod service_apply_failed;
mod service_left_running;
mod service_missing;
mod suspension_deletes;
mod work_overridden;

use crate::controller::{Assessment, Rules};
use crate::engine::Stall;
use crate::projects::karmada::engine::{Obstacle, ServiceEngine};
use crate::projects::karmada::loaded::LoadedService;
use crate::projects::karmada::rollout::Seen;
use crate::report::{Finding, RuleSet, Target};

pub const RULES: RuleSet = RuleSet {
    title: "Karmada",
    terms: "",
    rules: &[
        no_cluster_fits::RULE,
        binding_not_scheduled::RULE,
        suspension_deletes::RULE,
        lazy_policy::RULE,
        edit_not_propagated::RULE,
        cluster_left_out::RULE,
        feature_gate_off::RULE,
        service_missing::RULE,
        cluster_not_registered::RULE,
        cluster_not_ready::RULE,
        cluster_unschedulable::RULE,
        no_endpointslice_api::RULE,
        eviction_task_blocks::RULE,
        endpoints_removed::RULE,
        dispatch_suspended::RULE,
        marker_terminating::RULE,
        binding_owned_by_other::RULE,
        service_apply_failed::RULE,
        endpoints_not_dispatched::RULE,
        deprecated_cluster_fields::RULE,
        service_left_running::RULE,
        not_cross_cluster::RULE,
        work_overridden::RULE,
        agent_silent::RULE,
    ],
};

type State<'e> = Assessment<'e, ServiceEngine>;

/// Every finding is located at the MultiClusterService's spec.
impl Rules for LoadedService<'_> {
    fn stall(&self, stall: &Stall<Obstacle>, about: &[Target], _: &State<'_>) -> Finding {
        let finding = match &stall.kind {
            Obstacle::MarkerTerminating(ids) => marker_terminating::finding(&self.names_of(ids)),
            Obstacle::ServiceMissing => service_missing::finding(self),
            Obstacle::BindingOwnedByOther => binding_owned_by_other::finding(&self.object.name),
            Obstacle::ApplyFailed => service_apply_failed::finding(about),
            Obstacle::NotRegistered => cluster_not_registered::finding(about),
            Obstacle::NotReady => cluster_not_ready::finding(about),
            Obstacle::Unschedulable => cluster_unschedulable::finding(about),
            Obstacle::NotOwed => cluster_unschedulable::unnamed(about),
            Obstacle::NoEndpointSliceApi => no_endpointslice_api::finding(about),
            Obstacle::Suspended => dispatch_suspended::finding(about),
            Obstacle::EvictionNeverEnds => eviction_task_blocks::finding(about),
            Obstacle::Silent { since } => agent_silent::not_applied(about, *since),
            Obstacle::RemovalOverdue { since, is_ready } => match is_ready {
                true => agent_silent::not_removed(about, *since),
                false => cluster_not_ready::removal(about, *since),
            },
            Obstacle::Overridden(ids) => work_overridden::finding(&self.names_of(ids)),
        };
        finding.at(self.object, "spec")
    }

    fn observation(&self, seen: &Seen, _: &State<'_>) -> Finding {
        let finding = match seen {
            Seen::Gap(gap) => input_incomplete::finding(self, *gap),
            Seen::NeverReconciled => feature_gate_off::finding(self),
            Seen::SlicesNotDispatched(it) => endpoints_not_dispatched::reported_by_hub(it),
            Seen::SlicesRefused(all) => endpoints_not_dispatched::refused_by_consumers(all),
            Seen::SlicesRemoved(clusters) => endpoints_removed::finding(clusters),
        };
        finding.at(self.object, "spec")
    }

    fn hazards(&self, state: &State<'_>) -> Vec<Finding> {
        let spec = &self.service.spec;
        // An objection is dropped if the input has gaps or a stall explains it, and this still holds then.
        let is_never_reconciled = self.is_never_reconciled(state.patience);
        let findings = [
            deprecated_cluster_fields::check(spec),
            service_left_running::check(self).or_else(|| not_cross_cluster::check(spec)),
            is_never_reconciled.then(|| feature_gate_off::finding(self)),
        ];
        let findings = findings.into_iter().flatten();
        findings.map(|it| it.at(self.object, "spec")).collect()
    }
}
