//! Cluster API's topology controller, and how it sequences an upgrade.

mod engine;
mod findings;
mod hooks;
mod kinds;
mod observe;
mod plan;
mod steps;
mod version;
mod vocabulary;

use serde_json::Value;

use self::kinds::{CLASS, CLUSTER, CONTROL_PLANE, DEPLOYMENT, MACHINE, POOL};
use super::{Context, Controller, Fetch, Need, Query, nodes};
use crate::k8s::{Kind, Object};
use crate::problem::Problem;
use crate::report::{Model, Outcome, Vocabulary};

pub struct ClusterApi;

/// The Cluster, if it has a topology. One without is not a rollout.
fn with_topology(object: &Object) -> Option<Value> {
    object
        .decode::<Value>()
        .ok()
        .filter(|cluster| cluster["spec"].get("topology").is_some())
}

impl Controller for ClusterApi {
    fn name(&self) -> &'static str {
        "cluster-api"
    }

    fn kinds(&self) -> &'static [&'static Kind] {
        kinds::ALL
    }

    fn vocabulary(&self) -> Vocabulary {
        Vocabulary {
            codes: vocabulary::Code::ALL,
            reasons: vocabulary::Reason::ALL,
        }
    }

    fn model(&self, _: &Context<'_>) -> Model {
        Model::only("Cluster API", "1.14")
    }

    fn queries(&self, fetch: &Fetch<'_>) -> Vec<Query> {
        fetch.staged(&CLUSTER, |clusters| {
            let clusters: Vec<_> = clusters
                .iter()
                .filter_map(|object| Some((object, with_topology(object)?)))
                .collect();
            let names: Vec<String> = clusters
                .iter()
                .map(|(object, _)| object.name.clone())
                .collect();
            let own =
                Query::new(&DEPLOYMENT, Need::Required).labelled_in(kinds::CLUSTER_NAME, names);
            let mut queries = Vec::new();
            for (object, cluster) in &clusters {
                // MachinePools are a feature that can be off, and their CRD with it.
                let pools = if cluster
                    .pointer("/spec/topology/workers/machinePools/0")
                    .is_some()
                {
                    Need::Required
                } else {
                    Need::Optional
                };
                for (kind, need) in [
                    (&DEPLOYMENT, Need::Required),
                    (&MACHINE, Need::Required),
                    (&POOL, pools),
                ] {
                    queries.extend(fetch.scoped(&Query {
                        kind,
                        need,
                        ..own.clone()
                    }));
                }
                let (namespace, _) = observe::class_of(cluster, &object.namespace);
                let namespace = fetch
                    .scope
                    .namespaces
                    .as_ref()
                    .map(|_| namespace.to_owned());
                queries.push(Query {
                    namespace,
                    ..Query::new(&CLASS, Need::Required)
                });
                if let Some((group, kind, _)) = observe::control_plane_of(cluster) {
                    queries.extend(fetch.scoped(&Query {
                        member: Some((group.into(), kind.into())),
                        ..Query::new(&CONTROL_PLANE, Need::Required)
                    }));
                }
            }
            queries.extend(fetch.store.all(&POOL).next().map(|_| nodes::query()));
            queries
        })
    }

    /// A class may lie in another namespace.
    fn needed<'a>(&self, cx: &Context<'a>) -> Vec<&'a std::sync::Arc<Object>> {
        super::in_scope_or_of(self, cx, &[&CLASS])
    }
}

impl super::legacy::Plans for ClusterApi {
    fn plan(&self, cx: &super::legacy::Context<'_>) -> Result<Outcome, Problem> {
        cx.in_scope(&CLUSTER)
            .filter(|object| with_topology(object).is_some())
            .map(|object| plan::plan(cx, object))
            .collect()
    }

    fn concerns(&self, cluster: &Object, object: &Object) -> bool {
        let is_class = |value: Value| {
            observe::class_of(&value, &cluster.namespace) == (&*object.namespace, &*object.name)
        };
        let is_part = kinds::ALL.contains(&object.kind)
            && object.namespace == cluster.namespace
            && object.label(kinds::CLUSTER_NAME) == Some(&cluster.name);
        is_part || (*object.kind == CLASS && with_topology(cluster).is_some_and(is_class))
    }
}
