//! Gardener's machine-controller-manager, and its InPlaceUpdate strategy.

pub mod api;
mod claims;
pub mod engine;
pub mod load;
pub mod rollout;
mod wording;

use self::api::kinds::{self, DEPLOYMENT, MACHINE, SET};
use self::api::{deployment, status};
use super::nodes;
use crate::controller::{
    About, Context, Controller, Fetch, Load, Loader, Query, Releases, Reviews, Unproven,
};
use crate::k8s::{Object, Store};
use crate::problem::Problem;

pub struct Gardener;

static ABOUT: About = About::new(
    "gardener",
    kinds::ALL,
    &claims::CLAIMS,
    engine::Reason::ALL,
    Releases::Only("Gardener MCM", "0.62"),
);

impl Controller for Gardener {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn unproven(&self, cx: &Context<'_>, _: &Store) -> Result<Vec<Unproven>, Problem> {
        let loader = load::GardenerLoader::new(*cx)?;
        let mut unproven = Vec::new();
        for deployment in loader.rollouts() {
            let lack = match loader.has_new_set(deployment)? {
                true => status::lacks(deployment)?,
                false => Some("no MachineSet has its template yet".into()),
            };
            // The phase is of the present spec whether or not the controller has seen it. A spec
            // that it skips is never observed, and must still end the wait as stuck.
            unproven.extend(
                lack.map(|lack| Unproven::Unconfirmed(format!("for {}, {lack}", deployment.id()))),
            );
        }
        Ok(unproven)
    }

    fn leaves_out(&self, object: &Object) -> Option<&'static str> {
        claims::leaves_out(object)
    }

    fn queries(&self, fetch: &Fetch<'_>) -> Vec<Query> {
        fetch.staged(&DEPLOYMENT, |deployments| {
            match deployments
                .iter()
                .any(|object| deployment::is_in_place(object))
            {
                true => [fetch.required(&[&SET, &MACHINE]), vec![nodes::query()]].concat(),
                false => Vec::new(),
            }
        })
    }
}

impl Load for Gardener {
    fn loader<'a>(&self, cx: Context<'a>) -> Result<impl Reviews<'a>, Problem> {
        load::GardenerLoader::new(cx)
    }
}
