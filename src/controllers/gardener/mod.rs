//! Gardener's machine-controller-manager, and its InPlaceUpdate strategy.

mod deployment;
mod engine;
mod findings;
mod kinds;
mod machine;
mod plan;
mod vocabulary;

use std::collections::BTreeSet;

use self::kinds::{DEPLOYMENT, MACHINE, SET};
use super::{Context, Controller, Fetch, Query, nodes};
use crate::k8s::Kind;
use crate::problem::Problem;
use crate::report::{Model, Outcome, Vocabulary};

pub struct Gardener;

impl Controller for Gardener {
    fn name(&self) -> &'static str {
        "gardener"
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
        Model::only("Gardener MCM", "0.62")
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

impl super::legacy::Plans for Gardener {
    fn plan(&self, cx: &super::legacy::Context<'_>) -> Result<Outcome, Problem> {
        let (in_place, others): (Vec<_>, Vec<_>) = cx
            .in_scope(&DEPLOYMENT)
            .partition(|object| deployment::is_in_place(object));
        // One namespace of the seed is one shoot cluster.
        let shoots = in_place
            .iter()
            .map(|object| &object.namespace)
            .collect::<BTreeSet<_>>()
            .len();
        let mut outcome = in_place
            .into_iter()
            .map(|object| plan::plan(cx, object, shoots))
            .collect::<Result<Outcome, _>>()?;
        if !others.is_empty() {
            let names: Vec<String> = others.iter().map(|object| object.id()).collect();
            outcome.notes.push(format!(
                "Gardener: only InPlaceUpdate is modelled, so {} is left out.",
                crate::words::few(&names)
            ));
        }
        Ok(outcome)
    }
}
