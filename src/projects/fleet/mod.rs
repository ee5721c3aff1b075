//! KubeFleet's rolling update, scheduler, evictions and staged update runs.

pub mod api;
mod binding;
mod by_placement;
mod changes;
mod claims;
pub mod engine;
pub mod eviction;
pub mod load;
pub mod loaded;
mod overrides;
mod patches;
mod placement;
mod proof;
mod release;
mod resources;
pub mod rollout;
pub mod scheduler;
mod strategy;
pub mod update_run;
mod wording;

use std::sync::Arc;

use self::api::kinds::{
    self, BUDGET, CLUSTER_OVERRIDE, CLUSTER_OVERRIDE_SNAPSHOT, CLUSTER_PLACEMENT, EVICTION, MEMBER,
    OVERRIDE, OVERRIDE_SNAPSHOT, PLACEMENT,
};
use crate::controller::{
    About, Context, Controller, Fetch, Load, Need, Purpose, Query, Releases, Reviews, Unproven,
    in_scope_or_of,
};
use crate::k8s::{Kind, Object, Store};
use crate::problem::Problem;

pub struct Fleet;

static ABOUT: About = About::new(
    "fleet",
    kinds::ALL,
    &claims::CLAIMS,
    engine::Reason::ALL,
    Releases::Only("Fleet", "0.18"),
);

impl Controller for Fleet {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn queries(&self, fetch: &Fetch<'_>) -> Vec<Query> {
        let of_kind = |kind: &'static Kind| {
            fetch.staged(kind, |placements| {
                let (bindings, snapshots) = kinds::children(kind);
                let names: Vec<String> = placements
                    .iter()
                    .map(|placement| placement.name.clone())
                    .collect();
                let own = |kind| {
                    fetch.scoped(
                        &Query::new(kind, Need::Required).labelled_in(kinds::PARENT, names.clone()),
                    )
                };
                let latest = |kind| {
                    Query::new(kind, Need::Required).labelled(format!("{}=true", kinds::IS_LATEST))
                };
                let mut queries = [own(bindings), own(snapshots)].concat();
                queries.extend([
                    latest(&CLUSTER_OVERRIDE_SNAPSHOT),
                    latest(&OVERRIDE_SNAPSHOT),
                    Query::new(&MEMBER, Need::Optional),
                ]);
                if !kind.namespaced {
                    queries.extend(fetch.required(&[&EVICTION, &BUDGET]));
                }
                if placements.iter().any(|it| placement::is_external(it)) {
                    let kinds = [kinds::run_of(kind), kinds::approval_of(kind)];
                    if fetch.purpose == Purpose::Change {
                        queries.extend(
                            fetch.scoped(&Query::new(kinds::strategy_of(kind), Need::Extra)),
                        );
                    }
                    queries.extend(
                        kinds
                            .iter()
                            .flat_map(|it| fetch.scoped(&Query::new(it, Need::Optional))),
                    );
                }
                if fetch.purpose == Purpose::Change {
                    queries.extend(
                        [&CLUSTER_OVERRIDE, &OVERRIDE].map(|kind| Query::new(kind, Need::Optional)),
                    );
                }
                queries
            })
        };
        let mut queries = [of_kind(&CLUSTER_PLACEMENT), of_kind(&PLACEMENT)].concat();
        // A manifest outside the namespaces in scope may be selected by a ResourcePlacement there.
        if !fetch.incoming.unmodelled.is_empty() {
            queries.extend(fetch.beside_manifests(&Query::new(&PLACEMENT, Need::Extra)));
        }
        queries
    }

    fn unproven(&self, cx: &Context<'_>, wanted: &Store) -> Result<Vec<Unproven>, Problem> {
        proof::unproven(cx, wanted)
    }

    /// A cluster-scoped placement can use the overrides of any namespace.
    fn needed<'a>(&self, cx: &Context<'a>) -> Vec<&'a Arc<Object>> {
        in_scope_or_of(self, cx, &[&OVERRIDE, &OVERRIDE_SNAPSHOT])
    }
}

impl Load for Fleet {
    fn loader<'a>(&self, cx: Context<'a>) -> Result<impl Reviews<'a>, Problem> {
        load::FleetLoader::new(cx)
    }
}
