//! What `analysis` learns of a MultiClusterService beside its engine's waves and stalls.

use jiff::SignedDuration;

use super::api::kinds;
use super::engine::{Mode, ServiceEngine};
use super::loaded::{Gap, LoadedService, service_edit};
use super::slices;
use crate::controller::{
    Assessment, Detection, LoadedRollout, Objection, Observation, Patience, Risk, Weight,
};
use crate::k8s::{Condition, Edit, Kind, Object};
use crate::report::SideEffect;

const FIRST_PASS_WITHIN: SignedDuration = SignedDuration::from_mins(10);

pub enum Seen {
    Gap(Gap),
    NeverReconciled,
    /// The condition EndpointSliceDispatched is False.
    SlicesNotDispatched(Condition),
    /// The cluster and the Applied condition of each EndpointSlice Work that failed.
    SlicesRefused(Vec<(String, Condition)>),
    /// These clusters keep the Service, and are no longer consumers.
    SlicesRemoved(Vec<String>),
}

impl LoadedRollout for LoadedService<'_> {
    type Engine = ServiceEngine;
    type Seen = Seen;

    const TARGET_KIND: Option<&'static Kind> = Some(&kinds::CLUSTER);

    fn object(&self) -> &Object {
        self.object
    }

    fn engine(&self) -> &ServiceEngine {
        &self.engine
    }

    fn target_names(&self) -> &[String] {
        &self.names
    }

    fn observations(&self, state: &Assessment<'_, ServiceEngine>) -> Vec<Observation<Seen>> {
        let gaps = self.gaps.iter().copied().map(Seen::Gap);
        let mut all: Vec<_> = gaps.map(Observation::Gap).collect();
        let applied = self.service.status.conditions.get("ServiceApplied");
        // The pass failed for lack of the Service that an overlay now brings.
        let edit = service_edit(self.cx.store, self.object);
        let is_past = matches!(edit, Some(Edit::Added(_)));
        let failure = applied.filter(|applied| applied.is_false() && !is_past);
        all.extend(failure.map(|it| Observation::failure(Weight::Fails, it)));
        if self.engine.setup.mode != Mode::CrossCluster {
            return all;
        }
        if self.is_never_reconciled(state.patience) {
            let seen = Objection::Own(Seen::NeverReconciled);
            all.push(Observation::Objection(Weight::Fails, seen));
        }
        all.extend(self.missing_endpoints());
        let losing = slices::clusters_losing(self);
        if !losing.is_empty() {
            let risk = Risk::new(SideEffect::MayDelete, &losing);
            all.push(Observation::Risk(risk, Seen::SlicesRemoved(losing)));
        }
        all
    }

    fn detection(&self, _: &ServiceEngine, _: &[bool]) -> Detection<Seen> {
        let why = "Karmada checks only whether a Service was applied, and not whether it works";
        Detection::Misses(why.into())
    }
}

impl LoadedService<'_> {
    /// An object that stays untouched for long is a sign that the controller does not run at all.
    pub fn is_never_reconciled(&self, patience: Patience) -> bool {
        let meta = &self.service.metadata;
        let is_untouched = meta.finalizers.is_empty()
            && self.service.status.conditions.0.is_empty()
            && self.engine.setup.mode == Mode::CrossCluster;
        // The end of a run says nothing of how long the hub has had the object.
        let patience = match patience {
            Patience::RunEnded => Patience::StuckAfter(FIRST_PASS_WITHIN),
            patience => patience,
        };
        is_untouched && patience.has_run_out(meta.creation_timestamp, self.cx.now)
    }

    /// Why the Service may have no endpoints on a consumer, though it is there.
    fn missing_endpoints(&self) -> Option<Observation<Seen>> {
        let due = || slices::on(self, |it| it.is_consumer && it.is_owed() && it.is_ready());
        let refused: Vec<(String, Condition)> = due()
            .filter_map(|work| Some((work.cluster(), work.conditions.get("Applied")?)))
            .filter(|(_, applied)| applied.is_false())
            .map(|(cluster, applied)| (cluster.to_owned(), applied.clone()))
            .collect();
        let dispatched = (self.service.status.conditions).get("EndpointSliceDispatched");
        let seen = match dispatched.filter(|it| it.is_false()) {
            _ if !refused.is_empty() => Seen::SlicesRefused(refused),
            Some(condition) => Seen::SlicesNotDispatched(condition.clone()),
            None => {
                let awaited = due().find(|work| !work.conditions.is_true("Applied"))?;
                let cluster = awaited.cluster();
                let but = format!("{cluster} has not applied a provider's EndpointSlice.");
                return Some(Observation::pending(&but, awaited.meta.creation_timestamp));
            }
        };
        let objection = Objection::Own(seen);
        Some(Observation::Objection(Weight::Withholds, objection))
    }
}
