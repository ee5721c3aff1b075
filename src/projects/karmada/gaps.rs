//! What the input lacks of a MultiClusterService's objects.

use std::collections::BTreeMap;

use super::api::MultiClusterService;
use super::api::kinds::{BINDING, CLUSTER, SERVICE, WORK};
use super::binding::Binding;
use super::engine::{Content, Member, Mode};
use super::rollout::Gap;
use super::work::StoredWork;
use crate::k8s::{Kind, Object, Store};

pub struct Loaded<'l> {
    pub mode: Mode,
    pub store: &'l Store,
    pub object: &'l Object,
    pub service: &'l MultiClusterService,
    pub binding: Option<&'l Binding>,
    pub members: &'l BTreeMap<String, Member>,
    /// In the order of `members`.
    pub service_works: &'l [Option<StoredWork>],
    pub is_service_deleted: bool,
}

impl Loaded<'_> {
    pub fn gaps(&self) -> Vec<Gap> {
        match self.mode {
            Mode::CrossCluster => self.of_service(),
            Mode::Deleting if self.is_service_deleted && self.store.is_loaded(&WORK) => {
                let mut gaps = self.of_service();
                gaps.extend(self.marker_left_out().map(Gap::Implied));
                gaps
            }
            Mode::Deleting if !self.store.is_loaded(&WORK) => vec![Gap::Works],
            Mode::Deleting => Vec::from_iter(self.marker_left_out().map(Gap::Implied)),
            Mode::OtherType => Vec::new(),
        }
    }

    fn of_service(&self) -> Vec<Gap> {
        let mut gaps = self.kinds_not_loaded();
        if gaps.is_empty() {
            gaps.extend(self.left_out().map(Gap::Implied));
        }
        gaps
    }

    fn is_applied(&self) -> bool {
        self.service.status.conditions.is_true("ServiceApplied")
    }

    fn is_scheduled(&self) -> bool {
        self.binding
            .is_some_and(|binding| !binding.spec.clusters.is_empty())
    }

    /// Only files can lack an object that the hub has.
    fn may_lack(&self, kind: &Kind) -> bool {
        !self.store.is_listed(kind) && self.store.edits.of_kind(kind).next().is_none()
    }

    fn kinds_not_loaded(&self) -> Vec<Gap> {
        let has_works = self.is_applied() && self.store.is_loaded(&WORK);
        let needs = [
            (Gap::Clusters, &CLUSTER, true),
            (
                Gap::Works,
                &WORK,
                self.is_scheduled() || self.is_service_deleted,
            ),
            (
                Gap::Bindings,
                &BINDING,
                has_works || self.is_service_deleted,
            ),
        ];
        let lacking = needs
            .into_iter()
            .filter(|(_, kind, is_needed)| *is_needed && !self.store.is_loaded(kind));
        lacking.map(|(gap, ..)| gap).collect()
    }

    /// The first object that must exist, as the Service has been applied and scheduled.
    fn left_out(&self) -> Option<String> {
        if !(self.is_applied() && self.is_scheduled()) {
            return None;
        }
        let Object {
            namespace, name, ..
        } = self.object;
        if self.store.get(&SERVICE, namespace, name).is_none() && self.may_lack(&SERVICE) {
            return Some("the Service".into());
        }
        let members = self.members.iter().zip(self.service_works);
        let mut scheduled = members.filter(|((_, member), _)| member.in_binding.is_scheduled);
        scheduled.find_map(|((name, member), work)| {
            if member.cluster.is_none() && self.may_lack(&CLUSTER) {
                return Some(format!("the Cluster {name}"));
            }
            (work.is_none() && self.may_lack(&WORK))
                .then(|| format!("the Service's Work on {name}"))
        })
    }

    /// A deletion that is yet to happen has at least one marker to delete.
    fn marker_left_out(&self) -> Option<String> {
        let is_removed = self.store.edits.of_object(self.object).next().is_some();
        let has_marker = |member: &Member| member.named(Content::Marker).is_some();
        let is_blind = is_removed && self.is_applied() && self.may_lack(&WORK);
        (is_blind && !self.members.values().any(has_marker)).then(|| "a marker Work".into())
    }
}
