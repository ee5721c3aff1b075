//! Karmada's MultiClusterService and propagation policies.

pub mod api;
mod binding;
mod claims;
mod cluster;
pub mod engine;
mod gaps;
pub mod load;
pub mod loaded;
mod manifest;
mod proof;
pub mod propagation;
pub mod rollout;
mod slices;
mod wording;
mod work;

use std::sync::Arc;

use self::api::kinds::{self, BINDING, CLUSTER, MULTI_CLUSTER_SERVICE, SERVICE, WORK};
use crate::controller::{
    About, Context, Controller, Fetch, Load, Loader, Need, Purpose, Query, Releases, Reviews,
    Unproven, in_scope_or_of,
};
use crate::k8s::{Object, Store};
use crate::problem::Problem;

pub struct Karmada;

static ABOUT: About = About {
    unread_rollouts: Some(
        "Karmada's policies have no waves: `mwrs explain` shows their bindings, and `mwrs diff` what a merge does.",
    ),
    ..About::new(
        "karmada",
        kinds::ALL,
        &claims::CLAIMS,
        engine::Reason::ALL,
        Releases::Only("Karmada", "1.19"),
    )
};

impl Controller for Karmada {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn leaves_out(&self, object: &Object) -> Option<&'static str> {
        claims::leaves_out(object)
    }

    fn queries(&self, fetch: &Fetch<'_>) -> Vec<Query> {
        let mut queries = fetch.staged(&MULTI_CLUSTER_SERVICE, |services| {
            let mut queries = fetch.required(&[&CLUSTER, &SERVICE, &BINDING]);
            let works = |key, values| Query::new(&WORK, Need::Required).labelled_in(key, values);
            queries.push(works(
                kinds::NAME,
                services
                    .iter()
                    .map(|service| service.name.clone())
                    .collect(),
            ));
            // Service Works carry only their binding's ID.
            let bindings = services
                .iter()
                .filter_map(|own| binding::binding_of(fetch.store, own));
            let ids: Vec<String> = bindings
                .filter_map(|binding| binding.label(kinds::BINDING_ID))
                .map(str::to_owned)
                .collect();
            queries.extend(
                ((fetch.is_done)(&BINDING) && !ids.is_empty())
                    .then(|| works(kinds::BINDING_ID, ids)),
            );
            queries
        });
        // A merge can reach the members through any object that is propagated.
        if fetch.purpose == Purpose::Change && fetch.store.is_listed(&MULTI_CLUSTER_SERVICE) {
            let others = kinds::POLICIES
                .into_iter()
                .chain([&kinds::CLUSTER_BINDING, &CLUSTER]);
            let others = others.map(|kind| Query::new(kind, Need::Extra));
            let all = others.chain([Query::new(&BINDING, Need::Optional)]);
            queries.extend(all.flat_map(|query| fetch.beside_manifests(&query)));
        } else if fetch.scope.demand.is_for_advice {
            let bindings = [&BINDING, &kinds::CLUSTER_BINDING].into_iter();
            queries.extend(bindings.flat_map(|kind| fetch.scoped(&Query::new(kind, Need::Extra))));
            let has_any =
                fetch.store.count(&BINDING) + fetch.store.count(&kinds::CLUSTER_BINDING) > 0;
            queries.extend(has_any.then(|| Query::new(&CLUSTER, Need::Extra)));
        }
        queries
    }

    fn unproven(&self, cx: &Context<'_>, _: &Store) -> Result<Vec<Unproven>, Problem> {
        let loader = load::KarmadaLoader::new(*cx);
        let each = loader.rollouts().into_iter();
        let each = each.map(|object| Ok(proof::unproven(&loader.load(object)?)));
        each.filter_map(Result::transpose).collect()
    }

    /// Works lie in the clusters' namespaces, outside the scope.
    fn needed<'a>(&self, cx: &Context<'a>) -> Vec<&'a Arc<Object>> {
        let propagating =
            kinds::POLICIES
                .into_iter()
                .chain([&CLUSTER, &BINDING, &kinds::CLUSTER_BINDING]);
        propagating
            .flat_map(|kind| cx.store.all(kind))
            .chain(in_scope_or_of(self, cx, &[&WORK]))
            .collect()
    }
}

impl Load for Karmada {
    fn loader<'a>(&self, cx: Context<'a>) -> Result<impl Reviews<'a>, Problem> {
        Ok(load::KarmadaLoader::new(cx))
    }
}
