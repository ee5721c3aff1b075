//! A MultiClusterService in English.

use jiff::SignedDuration;

use super::api::Named;
use super::api::kinds;
use super::engine::reason::{Code, Reason};
use super::engine::{ClusterState, Content, Member, Mode, Obstacle, ServiceEngine};
use super::rollout::{Gap, LoadedService};
use crate::controller as controllers;
use crate::controller::wording::not_loaded;
use crate::controller::{Detection, Patience, Wording};
use crate::engine::{Stall, TargetId, Verb, Workload, Write};
use crate::k8s::Condition;
use crate::report::{Action, Fact, Finding, Target};
use crate::words;

type Assessment<'e> = controllers::Assessment<'e, ServiceEngine>;

const FIRST_PASS_WITHIN: SignedDuration = SignedDuration::from_mins(10);
const LOOK_AT_AGENT: &str =
    "Look at karmada-agent there (pull mode), or at the execution controller (push mode).";

impl Wording for LoadedService<'_> {
    const NOUN: &'static str = "cluster";
    const RELEASE: &'static str = "the Service";
    const FAILURE: &'static str = "the cluster rejects the Service";

    fn overview(
        &self,
        state: &crate::controller::Assessment<'_, Self::Engine>,
    ) -> crate::controller::Overview {
        crate::controller::Overview {
            strategy: self.strategy(),
            facts: self.facts(state),
            assumptions: self.assumptions(state),
            waiting: None,
            hub_status: None,
        }
    }

    fn action(&self, write: &Write<Content>, action: Action) -> Action {
        let action = Action {
            object: Some(write.cause.kind().name),
            ..action
        };
        match (write.verb, write.cause) {
            (Verb::Delete, Content::Service) => Action {
                workload: Some(match &self.binding {
                    Some(it) if it.spec.preserve_resources_on_deletion => Workload::Orphaned,
                    _ => Workload::Deleted,
                }),
                ..action.because(match self.engine.setup.is_service_deleted {
                    true => "the Service is deleted",
                    false => "no longer scheduled",
                })
            },
            (Verb::Delete, Content::Marker) if self.engine.setup.mode == Mode::Deleting => {
                action.because("the MultiClusterService is deleted")
            }
            (Verb::Delete, Content::Marker) => action.because("no longer a provider"),
            (Verb::Create | Verb::Update, _) => action,
        }
    }

    fn target(&self, target: &ClusterState, row: Target, _: &Assessment<'_>) -> Target {
        let of_work = || Some(self.applied(target.id)?.message.clone());
        let why_left_out = || {
            let cluster = self.clusters.get(&row.name)?;
            Some(match &cluster.taint {
                _ if cluster.health.is_deleting => "it is being deleted".into(),
                Some(key) => format!("taint {key}"),
                None => "it does not list the Service API".into(),
            })
        };
        let detail = match target.reason {
            Reason::ApplyFailed => self.binding_messages[target.id].clone().or_else(of_work),
            Reason::Unschedulable | Reason::NotOwed => why_left_out(),
            _ => None,
        };
        Target {
            placement: target.is_selected().then(|| self.role(target.id).into()),
            detail,
            ..row
        }
    }

    fn story(&self, target: &ClusterState, state: &Assessment<'_>) -> Vec<Fact> {
        if !target.is_selected() {
            return Vec::new();
        }
        let work = match &self.service_works[target.id] {
            Some(work) => work.object.id(),
            None if self.cx.store.is_loaded(&super::api::kinds::WORK) => "none".into(),
            None => "not in the input".into(),
        };
        let ready = self
            .clusters
            .get(&self.names[target.id])
            .and_then(|cluster| cluster.ready.as_ref());
        let conditions = ready.into_iter().chain(self.applied(target.id));
        let mut facts = vec![
            Fact::new("Role", self.role(target.id)),
            Fact::new("Service Work", work),
        ];
        facts.extend(conditions.map(|condition| Fact::of_condition(condition, state.step.now)));
        facts
    }
}

impl LoadedService<'_> {
    fn names_of(&self, clusters: &[TargetId]) -> Vec<&String> {
        clusters
            .iter()
            .map(|cluster| &self.names[*cluster])
            .collect()
    }

    fn role(&self, cluster: TargetId) -> &'static str {
        let member = &self.engine.members[cluster];
        match (member.is_provider, member.is_consumer) {
            (true, true) => "provider and consumer",
            (true, false) => "provider",
            (false, _) => "consumer",
        }
    }

    fn applied(&self, cluster: TargetId) -> Option<&Condition> {
        self.service_works[cluster]
            .as_ref()?
            .conditions
            .get("Applied")
    }

    fn marker_terminating(&self, providers: &[TargetId]) -> Finding {
        let names = self.names_of(providers);
        let message = format!(
            "The marker Work on provider {} is being deleted, so every reconcile fails there, after writing some or all of the other marker Works.",
            words::few(&names)
        );
        Finding::error(
            Code::MarkerTerminating,
            message,
            "Find out why its finalizer is not removed. Removing it by hand can leave EndpointSlices of that provider behind.",
        )
        .targets(names)
    }

    fn service_missing(&self) -> Finding {
        if self.engine.setup.is_service_deleted {
            let message = format!(
                "The Service {} is deleted and its MultiClusterService stays, so every reconcile fails from then on.",
                self.object.id()
            );
            let fix = "Keep the Service, or delete the MultiClusterService too.";
            return Finding::error(Code::ServiceMissing, message, fix);
        }
        let is_certain = self.cx.store.is_listed(&kinds::SERVICE);
        let doubt = if is_certain {
            ""
        } else {
            " It may only have been left out of the input."
        };
        let message = format!(
            "There is no Service {}, so the reconcile fails after the marker Works are written.{doubt}",
            self.object.id()
        );
        let fix = "Create a Service of that namespace and name on the Karmada control plane.";
        Finding::error(Code::ServiceMissing, message, fix).presumed_if(!is_certain)
    }

    fn deprecated_fields(&self) -> Option<Finding> {
        let fields = self.service.spec.deprecated_fields();
        fields.first()?;
        let message = format!(
            "The controller ignores {}. An empty providerClusters or consumerClusters means every cluster.",
            fields.join(" and ")
        );
        let fix = "Move the names to providerClusters and consumerClusters.";
        Some(Finding::warning(Code::DeprecatedClusterFields, message, fix).particular_to(fields))
    }

    fn left_running(&self) -> Option<Finding> {
        let runs = |member: &Member| {
            member
                .labelled(Content::Service)
                .any(|work| work.deleted.is_none())
        };
        let members = self.names.iter().zip(&self.engine.members);
        let running: Vec<&String> = members
            .filter(|(_, member)| runs(member))
            .map(|(name, _)| name)
            .collect();
        let setup = self.engine.setup;
        if setup.mode != Mode::Deleting || setup.is_service_deleted || running.is_empty() {
            return None;
        }
        let message = format!(
            "Deletion removes only the marker Works: the Service keeps running on {}.",
            words::few(&running)
        );
        Some(
            Finding::warning(
                Code::ServiceLeftRunning,
                message,
                "Delete the Service too, if it should be removed.",
            )
            .targets(running),
        )
    }

    fn not_cross_cluster(&self) -> Option<Finding> {
        let message = "spec.types lacks CrossCluster, so this controller creates nothing for it.";
        let fix =
            "Create it with type CrossCluster, if that is intended; the type cannot be changed.";
        (!self.service.spec.is_cross_cluster())
            .then(|| Finding::note(Code::NotCrossCluster, message, fix))
    }

    /// A sign that the controller does not run at all.
    pub fn never_seen(&self, state: &Assessment<'_>) -> Option<Finding> {
        let meta = &self.service.metadata;
        let is_untouched = meta.finalizers.is_empty()
            && self.service.status.conditions.0.is_empty()
            && self.engine.setup.mode == Mode::CrossCluster;
        // The end of a run says nothing of how long the hub has had the object.
        let patience = match state.patience {
            Patience::RunEnded => Patience::StuckAfter(FIRST_PASS_WITHIN),
            patience => patience,
        };
        (is_untouched && patience.has_run_out(meta.creation_timestamp, self.cx.now)).then(|| {
            let message = "The MultiClusterService has no finalizer and no condition, so the controller has never seen it, and this wave may never start.";
            let fix = "Turn on the MultiClusterService feature gate of karmada-controller-manager.";
            let finding = Finding::error(Code::FeatureGateOff, message, fix);
            finding.since(meta.creation_timestamp).at(self.object, "spec")
        })
    }
}

impl crate::controller::Rules for LoadedService<'_> {
    fn stall(&self, stall: &Stall<Obstacle>, about: &[Target], _: &Assessment<'_>) -> Finding {
        let on_clusters = |code, text: &str, fix: &str| {
            Finding::warning(code, format!("{text} {}.", Target::few(about)), fix).about(about)
        };
        let finding = match &stall.kind {
            Obstacle::MarkerTerminating(providers) => self.marker_terminating(providers),
            Obstacle::ServiceMissing => self.service_missing(),
            Obstacle::BindingOwnedByOther => Finding::error(
                Code::BindingOwnedByOther,
                format!("The binding {}-service is controlled by an earlier Service of the same name, so the reconcile fails.", self.object.name),
                "Wait for garbage collection. Deleting the binding is quicker, and removes the Service from the members until it is written again.",
            ),
            Obstacle::ApplyFailed => on_clusters(Code::ServiceApplyFailed, "The Service cannot be applied on", "Fix the error that the message reports; it is retried without limit."),
            Obstacle::NotRegistered => on_clusters(Code::ClusterNotRegistered, "Karmada has no cluster named", "Correct the name, or join the cluster."),
            Obstacle::NotReady => on_clusters(
                Code::ClusterNotReady,
                "Nothing is applied or removed, and the state shown may be old, while these clusters are not ready:",
                "Restore each cluster; that starts a new reconcile.",
            ),
            Obstacle::Unschedulable => on_clusters(
                Code::ClusterUnschedulable,
                "The scheduler puts nothing on a cluster that is tainted, is being deleted or lacks the Service API:",
                "Fix the cluster's API discovery, or the cause of the taint, which a MultiClusterService cannot tolerate. Removing the taint opens the cluster to every other workload too.",
            ),
            Obstacle::NoEndpointSliceApi => on_clusters(
                Code::NoEndpointSliceApi,
                "No endpoints are collected or dispatched, because the EndpointSlice v1 API is missing on",
                "Upgrade the cluster to Kubernetes 1.21 or later.",
            ),
            Obstacle::Suspended => on_clusters(Code::DispatchSuspended, "Dispatching is suspended, so nothing in the Service Work reaches", "Unset spec.suspension in the Service's ResourceBinding."),
            Obstacle::EvictionNeverEnds => on_clusters(
                Code::EvictionTaskBlocks,
                "An eviction task in the Service's ResourceBinding does not end by itself, and keeps the scheduler from selecting",
                "Set suppressDeletion: false on the task in spec.gracefulEvictionTasks, which ends it.",
            ),
            Obstacle::NotOwed => Finding::note(
                Code::ClusterUnschedulable,
                format!("An empty list means every cluster, but a taint or the cluster's deletion keeps the Service from reaching {}.", Target::few(about)),
                "No action is needed if that is intended. Name a cluster in the lists to make the rollout wait for it.",
            )
            .about(about),
            Obstacle::Silent { since } => on_clusters(Code::AgentSilent, "The Service Work has still not been applied on", LOOK_AT_AGENT).since(*since),
            Obstacle::RemovalOverdue { since, is_ready: true } => {
                on_clusters(Code::AgentSilent, "The Service Work is being deleted, but has still not been removed from", LOOK_AT_AGENT).since(*since)
            }
            Obstacle::RemovalOverdue { since, is_ready: false } => on_clusters(
                Code::ClusterNotReady,
                "The Service Work is being deleted, but cannot be removed while these clusters are not ready:",
                "Restore the cluster. Unjoining it ends the wait too, and takes it out of every propagation.",
            )
            .since(*since),
            Obstacle::Overridden(clusters) => {
                let names = self.names_of(clusters);
                let message = format!("An OverridePolicy has changed the Service Work on {}, so it is not known whether an update is needed there.", words::few(&names));
                Finding::warning(Code::WorkOverridden, message, "Compare the Work with the Service by hand.").targets(names)
            }
        };
        finding.at(self.object, "spec")
    }

    fn observation(
        &self,
        seen: &Finding,
        _: &crate::controller::Assessment<'_, Self::Engine>,
    ) -> Finding {
        seen.clone()
    }

    fn hazards(&self, state: &Assessment<'_>) -> Vec<Finding> {
        let findings = [
            self.endpoints_removed()
                .filter(|_| self.engine.setup.mode == Mode::CrossCluster),
            self.deprecated_fields(),
            self.left_running().or_else(|| self.not_cross_cluster()),
            self.never_seen(state),
        ];
        findings
            .into_iter()
            .flatten()
            .map(|finding| finding.at(self.object, "spec"))
            .collect()
    }
}

impl LoadedService<'_> {
    pub fn strategy(&self) -> String {
        let count = |named: &[Named], role: &str, has_role: fn(&&Member) -> bool| match named {
            [] => format!("every cluster is a {role}"),
            _ => words::count(self.engine.members.iter().filter(has_role).count(), role),
        };
        let providers = count(&self.service.spec.provider_clusters, "provider", |member| {
            member.is_provider
        });
        let consumers = count(&self.service.spec.consumer_clusters, "consumer", |member| {
            member.is_consumer
        });
        format!("{providers}, {consumers}, all at once")
    }

    pub fn gap(&self, gap: &Gap) -> Finding {
        let (kind, so) = match gap {
            Gap::Implied(what) => {
                let message = format!(
                    "The MultiClusterService's status and binding imply that the hub has {what}, which is not in the input."
                );
                return Finding::incomplete(message, "Add it, or read the live cluster.")
                    .at(self.object, "spec");
            }
            Gap::Clusters => (
                &kinds::CLUSTER,
                "the MultiClusterService's providers and consumers are not known",
            ),
            Gap::Works => (
                &kinds::WORK,
                "it is not known which Works need to be written",
            ),
            Gap::Bindings => (
                &kinds::BINDING,
                "it is not known which Works belong to the MultiClusterService",
            ),
        };
        not_loaded(self.cx.store, kind, so).at(self.object, "spec")
    }

    pub fn facts(&self, _: &Assessment<'_>) -> Vec<Fact> {
        let fact = |applied: &Condition| {
            let text = format!(
                "ServiceApplied: {:?}, which shows only whether its last reconcile ended without error",
                applied.status
            );
            Fact::new("Hub status", text)
        };
        Vec::from_iter(
            self.service
                .status
                .conditions
                .get("ServiceApplied")
                .map(fact),
        )
    }

    pub fn assumptions(&self, _: &Assessment<'_>) -> Vec<String> {
        vec![
            "Karmada has no waves: every eligible cluster is handled at once.".into(),
            "The MultiClusterService feature gate is on, the scheduler has its default plugins, and Applied describes a Work's newest content. Traffic is not seen.".into(),
        ]
    }

    pub fn to_move_detection(&self, _: &ServiceEngine, _: &[bool]) -> Detection<Finding> {
        Detection::Misses(
            "Karmada checks only whether a Service was applied, and not whether it works".into(),
        )
    }
}
