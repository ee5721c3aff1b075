//! KubeFleet's rolling update and evictions.

mod binding;
mod engine;
mod eviction;
mod kinds;
mod overrides;
mod placement;
mod plan;
mod stalls;
mod vocabulary;

use self::kinds::{
    BUDGET, CLUSTER_OVERRIDE, CLUSTER_OVERRIDE_SNAPSHOT, CLUSTER_PLACEMENT, EVICTION, MEMBER,
    OVERRIDE, OVERRIDE_SNAPSHOT, PLACEMENT,
};
use super::{Context, Controller, Fetch, Need, Purpose, Query, has_rollouts};
use crate::k8s::{Kind, Object};
use crate::problem::Problem;
use crate::report::{Model, Outcome, Vocabulary};

pub struct Fleet;

impl Controller for Fleet {
    fn name(&self) -> &'static str {
        "fleet"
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
        Model::only("Fleet", "0.18")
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
                if fetch.purpose == Purpose::Change {
                    queries.extend(
                        [&CLUSTER_OVERRIDE, &OVERRIDE].map(|kind| Query::new(kind, Need::Optional)),
                    );
                }
                queries
            })
        };
        [of_kind(&CLUSTER_PLACEMENT), of_kind(&PLACEMENT)].concat()
    }

    fn plan(&self, cx: &Context<'_>) -> Result<Outcome, Problem> {
        let evictions = eviction::read(cx.store)?;
        let placements = cx
            .in_scope(&CLUSTER_PLACEMENT)
            .chain(cx.in_scope(&PLACEMENT));
        let mut outcome = placements
            .map(|object| plan::plan(cx, object, &evictions))
            .collect::<Result<Outcome, _>>()?;
        outcome.findings = eviction::orphans(cx.store, &evictions);
        if cx.purpose == Purpose::Change && !outcome.rollouts.is_empty() {
            outcome.notes.push(
                "Fleet: an edit to the resources that a placement selects is not looked for."
                    .into(),
            );
        }
        Ok(outcome)
    }

    fn concerns(&self, placement: &Object, object: &Object) -> bool {
        let spec: serde_json::Value = object.decode_spec().unwrap_or_default();
        match object.kind {
            kind if *kind == EVICTION => {
                !placement.kind.namespaced && spec["placementName"] == *placement.name
            }
            kind if *kind == BUDGET => !placement.kind.namespaced && object.name == placement.name,
            kind if [&CLUSTER_OVERRIDE, &OVERRIDE].contains(&kind) => spec["placement"]
                .get("name")
                .is_none_or(|name| *name == *placement.name),
            kind if *kind == MEMBER => true,
            kind => {
                kinds::ALL.contains(&kind) && object.label(kinds::PARENT) == Some(&placement.name)
            }
        }
    }

    /// A cluster-scoped placement can use the overrides of any namespace.
    fn keeps(&self, cx: &Context<'_>, object: &Object) -> bool {
        (cx.scope.covers_namespace(object)
            || [&OVERRIDE, &OVERRIDE_SNAPSHOT].contains(&object.kind))
            && has_rollouts(self, cx)
    }
}
