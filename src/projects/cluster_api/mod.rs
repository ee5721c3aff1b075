//! Cluster API's topology controller, and how it sequences an upgrade.

mod admission;
pub mod api;
mod claims;
mod edits;
pub mod engine;
pub mod load;
mod proof;
mod reader;
pub mod rollout;
mod side;
mod wording;

use std::sync::Arc;

use self::api::fields;
use self::api::kinds::{self, CLASS, CLUSTER, CONTROL_PLANE, DEPLOYMENT, MACHINE, POOL};
use super::nodes;
use crate::controller::{
    About, Context, Controller, Fetch, Load, Need, Purpose, Query, Releases, Reviews, Unproven,
    in_scope_or_of,
};
use crate::k8s::{Object, Store};
use crate::problem::Problem;

pub struct ClusterApi;

static ABOUT: About = About::new(
    "cluster-api",
    kinds::ALL,
    &claims::CLAIMS,
    engine::Reason::ALL,
    Releases::Only("Cluster API", "1.14"),
);

impl Controller for ClusterApi {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn queries(&self, fetch: &Fetch<'_>) -> Vec<Query> {
        fetch.staged(&CLUSTER, |clusters| {
            let clusters: Vec<_> = clusters
                .iter()
                .filter_map(|object| Some((object, object.decode::<serde_json::Value>().ok()?)))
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
                let (namespace, _) = fields::class_of(cluster, &object.namespace);
                let namespace = fetch
                    .scope
                    .namespaces
                    .as_ref()
                    .map(|_| namespace.to_owned());
                queries.extend(cluster.pointer("/spec/topology").map(|_| Query {
                    namespace,
                    ..Query::new(&CLASS, Need::Required)
                }));
                if let Some((group, kind, _)) = fields::control_plane_of(cluster) {
                    queries.extend(fetch.scoped(&Query {
                        member: Some((group.into(), kind.into())),
                        ..Query::new(&CONTROL_PLANE, Need::Required)
                    }));
                }
            }
            queries.extend(fetch.store.all(&POOL).next().map(|_| nodes::query()));
            if fetch.purpose == Purpose::Change {
                let add_ons = [&kinds::RESOURCE_SET, &kinds::CHART_PROXY]
                    .map(|it| Query::new(it, Need::Extra));
                queries.extend(
                    add_ons
                        .iter()
                        .flat_map(|query| fetch.beside_manifests(query)),
                );
            }
            queries
        })
    }

    fn unproven(&self, cx: &Context<'_>, wanted: &Store) -> Result<Vec<Unproven>, Problem> {
        proof::unproven(cx, wanted)
    }

    /// A class may lie in another namespace.
    fn needed<'a>(&self, cx: &Context<'a>) -> Vec<&'a Arc<Object>> {
        in_scope_or_of(self, cx, &[&CLASS])
    }
}

impl Load for ClusterApi {
    fn loader<'a>(&self, cx: Context<'a>) -> Result<impl Reviews<'a>, Problem> {
        Ok(load::ClusterApiLoader { cx })
    }
}
