//! What the controllers read of one member cluster and its Works.

use jiff::Timestamp;

use super::reason::Reason;
use crate::k8s::Kind;
use crate::projects::karmada::api::kinds::{MULTI_CLUSTER_SERVICE, SERVICE};

#[derive(Clone, Default)]
pub struct Member {
    pub is_provider: bool,
    pub is_consumer: bool,
    /// Whether a list names the cluster. An empty list brings in every other cluster.
    pub is_named: bool,
    /// A cluster that is not registered has no health.
    pub cluster: Option<ClusterHealth>,
    pub in_binding: InBinding,
    pub works: Vec<Work>,
}

#[derive(Clone, Copy, Default)]
pub struct ClusterHealth {
    pub is_deleting: bool,
    pub is_ready: bool,
    pub ready_since: Option<Timestamp>,
    pub is_tainted: bool,
    /// Whether a person set one of the taints, and not Karmada.
    pub is_tainted_by_hand: bool,
    pub has_service_api: bool,
    pub lacks_endpoint_slice: bool,
}

/// What the Service's ResourceBinding says of the cluster.
#[derive(Clone, Copy, Default)]
pub struct InBinding {
    pub is_scheduled: bool,
    /// Another binding needs the Service there.
    pub is_required: bool,
    pub eviction: Option<Eviction>,
    /// Nothing in its Service Work is to reach it.
    pub is_suspended: bool,
    /// The copy of its Work's state, where the Works are not loaded.
    pub applied: Option<Applied>,
}

/// A graceful eviction task, which keeps the cluster out of the schedule.
#[derive(Clone, Copy)]
pub struct Eviction {
    /// Whether its Work must go before any other is written. Otherwise it is kept meanwhile.
    pub purges: bool,
    /// When the task times out, unless it never does or should have by now.
    pub ends: Option<Timestamp>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Content {
    /// The MultiClusterService itself, which has endpoints collected from a provider.
    Marker,
    Service,
}

#[derive(Clone, Copy)]
pub struct Work {
    pub content: Content,
    /// Whether the Work has the name that the controller writes to.
    pub is_named: bool,
    /// Whether the Work has the label that the controller deletes by.
    pub is_labelled: bool,
    pub freshness: Freshness,
    pub is_suspended: bool,
    pub applied: Applied,
    pub applied_since: Option<Timestamp>,
    pub written: Option<Timestamp>,
    pub deleted: Option<Timestamp>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Freshness {
    Current,
    Outdated,
    /// An OverridePolicy has changed the Work, so it cannot be compared.
    Overridden,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Applied {
    NotYet,
    Failed,
    /// A LoadBalancer Service is unhealthy until it has an address.
    Unhealthy,
    Healthy,
}

impl Content {
    /// The kind of the manifest in such a Work.
    pub fn kind(self) -> &'static Kind {
        match self {
            Self::Marker => &MULTI_CLUSTER_SERVICE,
            Self::Service => &SERVICE,
        }
    }
}

impl Work {
    pub fn created(content: Content, now: Timestamp) -> Self {
        Self {
            content,
            is_named: true,
            is_labelled: true,
            freshness: Freshness::Current,
            is_suspended: content == Content::Marker,
            applied: Applied::NotYet,
            applied_since: None,
            written: Some(now),
            deleted: None,
        }
    }
}

impl Member {
    pub fn is_target(&self) -> bool {
        self.is_provider || self.is_consumer
    }

    /// Whether the rollout needs the cluster. Nobody asked for a cluster that is unnamed and kept out.
    pub fn is_owed(&self) -> bool {
        let is_kept_out = self.cluster.is_some_and(|cluster| {
            cluster.is_deleting || (cluster.is_tainted_by_hand && !self.in_binding.is_scheduled)
        });
        self.is_target() && (self.is_named || !is_kept_out)
    }

    pub fn is_suspended(&self) -> bool {
        let work = self.named(Content::Service);
        self.in_binding.is_suspended || work.is_some_and(|work| work.is_suspended)
    }

    /// Whether the cluster keeps its Work while it is being evicted.
    pub fn is_evicted_gracefully(&self) -> bool {
        self.in_binding.eviction.is_some_and(|task| !task.purges)
    }

    pub fn is_down(&self) -> bool {
        self.cluster.is_some_and(|cluster| !cluster.is_ready)
    }

    pub fn is_ready(&self) -> bool {
        self.cluster.is_some_and(|cluster| cluster.is_ready)
    }

    /// Since when the cluster could have acted on the Work, which it cannot while it is not ready.
    pub fn could_act_since(&self, work: &Work) -> Option<Timestamp> {
        let since = work.deleted.or(work.written.max(work.applied_since))?;
        let came_back = self
            .cluster
            .filter(|cluster| cluster.is_ready)
            .and_then(|cluster| cluster.ready_since);
        came_back.max(Some(since))
    }

    pub fn gets_marker(&self) -> bool {
        self.is_provider
            && self
                .cluster
                .is_some_and(|cluster| cluster.is_ready && !cluster.lacks_endpoint_slice)
    }

    pub fn named(&self, content: Content) -> Option<&Work> {
        self.works
            .iter()
            .find(|work| work.content == content && work.is_named)
    }

    pub fn labelled(&self, content: Content) -> impl Iterator<Item = &Work> {
        self.works
            .iter()
            .filter(move |work| work.content == content && work.is_labelled)
    }

    /// Whether other clusters' creates and updates wait for its Work to go.
    pub fn is_being_purged(&self) -> bool {
        self.in_binding.eviction.is_some_and(|task| task.purges)
            && self.labelled(Content::Service).next().is_some()
    }

    /// Why the scheduler leaves the cluster out, if it does. Readiness counts only through taints.
    pub fn unscheduled(&self) -> Option<Reason> {
        let Some(cluster) = self.cluster else {
            return Some(Reason::NotRegistered);
        };
        if cluster.is_deleting {
            Some(Reason::Unschedulable)
        } else if self.in_binding.eviction.is_some() {
            Some(Reason::Evicted)
        } else if self.in_binding.is_scheduled {
            None
        } else if cluster.is_tainted && !cluster.is_ready {
            Some(Reason::NotReady)
        } else {
            (cluster.is_tainted || !cluster.has_service_api).then_some(Reason::Unschedulable)
        }
    }
}
