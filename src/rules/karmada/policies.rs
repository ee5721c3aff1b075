//! The rules on propagation policies.

use std::collections::HashSet;
use std::sync::Arc;

use super::{
    binding_not_scheduled, edit_not_propagated, lazy_policy, no_cluster_fits, suspension_deletes,
};
use crate::controller::delivery::{MergeFiles, Unstaged};
use crate::controller::{Review, Reviews};
use crate::k8s::Object;
use crate::problem::Problem;
use crate::projects::karmada::api::admission;
use crate::projects::karmada::api::kinds::{CLUSTER_POLICY, POLICY};
use crate::projects::karmada::load::KarmadaLoader;
use crate::projects::karmada::propagation::scheduler::Failure;
use crate::projects::karmada::propagation::{Trap, deliveries};
use crate::report::Finding;
use crate::rules::common::admission::of_admission;

impl<'a> Reviews<'a> for KarmadaLoader<'a> {
    fn review(&self, object: &'a Arc<Object>) -> Result<Review, Problem> {
        let is_policy = [&POLICY, &CLUSTER_POLICY].contains(&object.kind);
        let admission = is_policy.then(|| admission::policy::admit(&self.cx, object));
        Ok(Review {
            findings: admission
                .iter()
                .flat_map(|it| of_admission(object, it))
                .collect(),
            unreadable: None,
        })
    }

    fn unstaged(&self, before: &Self, files: &MergeFiles<'_>) -> Result<Unstaged, Problem> {
        let found = deliveries::between([before.cx, self.cx], files);
        let traps = found.traps.iter();
        let mut findings =
            Vec::from_iter(traps.filter_map(|(resource, at, trap)| {
                Some(of_trap(&resource.title(), trap)?.at(at, ""))
            }));
        // Only what the merge brings in is reported.
        for object in files
            .incoming
            .consumers()
            .filter_map(|it| self.cx.store.version_of(it))
        {
            let earlier = before
                .cx
                .store
                .version_of(object)
                .map(|it| before.review(it))
                .transpose()?;
            let earlier = HashSet::<_>::from_iter(
                earlier
                    .into_iter()
                    .flat_map(|it| it.findings)
                    .map(|it| it.message),
            );
            findings.extend(
                self.review(object)?
                    .findings
                    .into_iter()
                    .filter(|it| !earlier.contains(&it.message)),
            );
        }
        Ok(Unstaged {
            deliveries: found.all,
            gaps: found.gaps,
            findings,
            placements: Vec::new(),
        })
    }
}

fn of_trap(resource: &str, trap: &Trap) -> Option<Finding> {
    let not_scheduled = |why: String| binding_not_scheduled::predicted(resource, &why);
    Some(match trap {
        Trap::NotScheduled(Failure::NoClusterFits) => no_cluster_fits::finding(resource),
        Trap::NotScheduled(Failure::NoRoom { wanted, found }) => not_scheduled(format!(
            "it needs room for {wanted} more replicas, and its clusters have room for about {found}"
        )),
        Trap::NotScheduled(Failure::TooFewClusters { wanted, found }) => not_scheduled(format!(
            "its spread constraint needs {wanted} clusters, and the placement fits {found}"
        )),
        Trap::NotScheduled(Failure::Unknown(_)) => return None,
        Trap::LazyWaits => lazy_policy::waits(resource),
        Trap::LazyLands(lost) => lazy_policy::lands(resource, lost),
        Trap::EditStays => edit_not_propagated::finding(resource),
        Trap::SuspendedDeletion(lost) => suspension_deletes::finding(resource, lost),
    })
}
