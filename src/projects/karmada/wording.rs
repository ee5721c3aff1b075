//! A MultiClusterService in English.

use super::api::{Named, kinds};
use super::engine::{ClusterState, Content, Member, Mode, Reason, ServiceEngine};
use super::loaded::LoadedService;
use crate::controller::{self, Overview, Wording};
use crate::engine::{TargetId, Verb, Workload, Write};
use crate::k8s::Condition;
use crate::report::{Action, Fact, Target};
use crate::words;

type Assessment<'e> = controller::Assessment<'e, ServiceEngine>;

const ASSUMPTIONS: [&str; 2] = [
    "Karmada has no waves: every eligible cluster is handled at once.",
    "The MultiClusterService feature gate is on, the scheduler has its default plugins, and Applied describes a Work's newest content. Traffic is not seen.",
];

impl Wording for LoadedService<'_> {
    const NOUN: &'static str = "cluster";
    const OWN_WAY_BACK: Option<&'static str> =
        Some("Apply the earlier MultiClusterService again. Karmada keeps no history of it.");
    const RELEASE: &'static str = "the Service";
    const FAILURE: &'static str = "the cluster rejects the Service";

    fn overview(&self, _: &Assessment<'_>) -> Overview {
        let fact = |applied: &Condition| {
            let text = format!(
                "ServiceApplied: {:?}, which shows only whether its last reconcile ended without error",
                applied.status
            );
            Fact::new("Hub status", text)
        };
        let applied = self.service.status.conditions.get("ServiceApplied");
        Overview {
            strategy: self.strategy(),
            facts: Vec::from_iter(applied.map(fact)),
            assumptions: ASSUMPTIONS.map(String::from).into(),
            ..Overview::default()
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
            None if self.cx.store.is_loaded(&kinds::WORK) => "none".into(),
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
    fn strategy(&self) -> String {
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
}
