//! What the input lacks of a MultiClusterService's objects.

use super::api::kinds::{BINDING, CLUSTER, SERVICE, WORK};
use super::engine::{Content, Member, Mode};
use super::loaded::{Gap, LoadedService};
use crate::engine::TargetId;
use crate::k8s::Kind;

impl LoadedService<'_> {
    pub fn find_gaps(&self) -> Vec<Gap> {
        let setup = self.engine.setup;
        match setup.mode {
            Mode::CrossCluster => self.gaps_of_service(),
            Mode::Deleting if !self.cx.store.is_loaded(&WORK) => vec![Gap::Works],
            Mode::Deleting if setup.is_service_deleted => {
                let gaps = self.gaps_of_service().into_iter();
                gaps.chain(self.marker_left_out()).collect()
            }
            Mode::Deleting => Vec::from_iter(self.marker_left_out()),
            Mode::OtherType => Vec::new(),
        }
    }

    fn gaps_of_service(&self) -> Vec<Gap> {
        let (store, is_deleted) = (self.cx.store, self.engine.setup.is_service_deleted);
        let has_works = self.is_applied() && store.is_loaded(&WORK);
        let needs = [
            (Gap::Clusters, &CLUSTER, true),
            (Gap::Works, &WORK, self.is_scheduled() || is_deleted),
            (Gap::Bindings, &BINDING, has_works || is_deleted),
        ];
        let lacking = needs
            .into_iter()
            .filter(|(_, kind, is_needed)| *is_needed && !store.is_loaded(kind));
        let mut gaps: Vec<Gap> = lacking.map(|(gap, ..)| gap).collect();
        if gaps.is_empty() && self.is_applied() && self.is_scheduled() {
            gaps.extend(self.object_left_out());
        }
        gaps
    }

    fn is_applied(&self) -> bool {
        self.service.status.conditions.is_true("ServiceApplied")
    }

    fn is_scheduled(&self) -> bool {
        (self.binding.as_ref()).is_some_and(|binding| !binding.spec.clusters.is_empty())
    }

    /// Only files can lack an object that the hub has.
    fn may_lack(&self, kind: &Kind) -> bool {
        let store = self.cx.store;
        !store.is_listed(kind) && store.edits.of_kind(kind).next().is_none()
    }

    /// The first missing object that must exist once the Service has been applied and scheduled.
    fn object_left_out(&self) -> Option<Gap> {
        let (namespace, name) = (&self.object.namespace, &self.object.name);
        if self.cx.store.get(&SERVICE, namespace, name).is_none() && self.may_lack(&SERVICE) {
            return Some(Gap::Service);
        }
        let members = TargetId::each(&self.engine.members);
        let mut scheduled = members.filter(|(_, member)| member.in_binding.is_scheduled);
        scheduled.find_map(|(id, member)| {
            if member.cluster.is_none() && self.may_lack(&CLUSTER) {
                return Some(Gap::Cluster(id));
            }
            let lacks_work = self.service_works[id].is_none() && self.may_lack(&WORK);
            lacks_work.then_some(Gap::ServiceWork(id))
        })
    }

    /// A deletion that is yet to happen has at least one marker to delete.
    fn marker_left_out(&self) -> Option<Gap> {
        let is_removed = self.cx.store.edits.of_object(self.object).next().is_some();
        let has_marker = |member: &Member| member.named(Content::Marker).is_some();
        let may_be_left_out = is_removed && self.is_applied() && self.may_lack(&WORK);
        (may_be_left_out && !self.engine.members.iter().any(has_marker)).then_some(Gap::MarkerWork)
    }
}
