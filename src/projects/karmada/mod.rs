//! Karmada's MultiClusterService.

pub mod api;
mod binding;
mod cluster;
pub mod engine;
mod gaps;
pub mod load;
pub mod loaded;
mod manifest;
mod proof;
mod reach;
pub mod rollout;
mod slices;
mod wording;
mod work;

use std::sync::Arc;

use self::api::kinds::{self, BINDING, CLUSTER, MULTI_CLUSTER_SERVICE, SERVICE, WORK};
use crate::controller::{
    Context, Controller, Fetch, Load, Loader, Need, Query, Reviews, Unproven, in_scope_or_of,
};
use crate::k8s::{Kind, Object, Store};
use crate::problem::Problem;
use crate::report::{Model, Vocabulary};

pub struct Karmada;

impl Controller for Karmada {
    fn name(&self) -> &'static str {
        "karmada"
    }

    fn kinds(&self) -> &'static [&'static Kind] {
        kinds::ALL
    }

    fn vocabulary(&self) -> Vocabulary {
        Vocabulary {
            codes: &[],
            reasons: engine::Reason::ALL,
        }
    }

    fn model(&self, _: &Context<'_>) -> Model {
        Model::only("Karmada", "1.19")
    }

    fn queries(&self, fetch: &Fetch<'_>) -> Vec<Query> {
        fetch.staged(&MULTI_CLUSTER_SERVICE, |services| {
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
        })
    }

    fn unread_rollouts(&self) -> Option<&'static str> {
        Some("For Karmada, only MultiClusterServices are modelled, not PropagationPolicies.")
    }

    fn unproven(&self, cx: &Context<'_>, _: &Store) -> Result<Vec<Unproven>, Problem> {
        let loader = load::KarmadaLoader::new(*cx);
        let each = loader.rollouts().into_iter();
        let each = each.map(|object| Ok(proof::unproven(&loader.load(object)?)));
        each.filter_map(Result::transpose).collect()
    }

    /// Works lie in the clusters' namespaces, outside the scope.
    fn needed<'a>(&self, cx: &Context<'a>) -> Vec<&'a Arc<Object>> {
        in_scope_or_of(self, cx, &[&WORK])
    }
}

impl Load for Karmada {
    fn loader<'a>(&self, cx: Context<'a>) -> Result<impl Reviews<'a>, Problem> {
        Ok(load::KarmadaLoader::new(cx))
    }
}
