//! Which changes of Fleet's objects, and of the objects that it copies, the model predicts.

use std::collections::{BTreeSet, HashMap};

use serde_json::Value;

use super::Fleet;
use super::api::kinds::{
    self, BUDGET, CLUSTER_OVERRIDE, CLUSTER_PLACEMENT, EVICTION, MEMBER, OVERRIDE, PLACEMENT,
};
use super::engine::RunState;
use super::placement::{Placement, is_external};
use super::resources::{self, Content, Manifests, Snapshots};
use super::update_run::{UpdateRun, UpdateRuns};
use crate::controller::{Claim, Claims, Context, unless_loaded};
use crate::k8s::{Coverage, Object, Store};
use crate::merge::{CREATION, Claimant, DECIDES, DELETION, Ledger};

const WHOLE: &[&str] = &[CREATION, DELETION, "spec"];

pub static CLAIMS: Claims = Claims {
    domains: &["kubernetes-fleet.io", "fleet.azure.com"],
    kinds: &[
        Claim::new(&CLUSTER_PLACEMENT, WHOLE),
        Claim::new(&PLACEMENT, WHOLE),
        Claim::new(&CLUSTER_OVERRIDE, WHOLE),
        Claim::new(&OVERRIDE, WHOLE),
        Claim::new(&EVICTION, WHOLE),
        Claim::new(&BUDGET, WHOLE),
        Claim::new(
            &MEMBER,
            &[CREATION, DELETION, "metadata.labels", "spec.taints"],
        )
        .inert(&[
            (
                "metadata.annotations",
                "no controller reads it on this kind",
            ),
            (
                "spec.heartbeatPeriodSeconds",
                "it only sets how often the agent reports",
            ),
        ]),
    ],
    hub_wide: &[&MEMBER],
    implicit_labels: &[],
    lacks,
};

impl Claimant for Fleet {
    /// Finds the manifests that placements select, or may.
    fn examine(&self, ledger: &mut Ledger, cx: &Context<'_>) {
        let store = cx.store;
        claim_runs(ledger, store);
        if let Some(placement) = (store.all(&CLUSTER_PLACEMENT).chain(store.all(&PLACEMENT))).next()
        {
            ledger.follow_templates(placement);
        }
        if store.manifest_edits.is_empty() || !kinds::ALL.iter().any(|it| store.is_loaded(it)) {
            return;
        }
        let manifests = Manifests::of(store);
        let objects = store.all(&CLUSTER_PLACEMENT).chain(store.all(&PLACEMENT));
        // The loader reports one that cannot be read.
        let placements = Vec::from_iter(objects.filter_map(|it| Placement::new(store, it).ok()));
        let mut takers = HashMap::<_, Vec<&Object>>::new();
        let mut opaque = None;
        let mut namespaced_kinds = BTreeSet::new();
        for placement in &placements {
            let object = &placement.object;
            let snapshot = Snapshots::of(store, object).newest().ok().flatten();
            if snapshot.is_none() && object.stored && placement.selection().has_unnamed_namespaces()
            {
                opaque = Some(object.title());
            }
            let held = snapshot.map_or_else(Content::new, |it| it.content);
            let in_namespaces = held.keys().filter(|id| !id.namespace.is_empty());
            namespaced_kinds.extend(in_namespaces.map(|id| (id.group.clone(), id.kind.clone())));
            for (id, edit) in placement.selection().candidates(&held, &manifests) {
                takers
                    .entry(edit.manifest.identity())
                    .or_default()
                    .push(object);
                if cx.scope.covers(object) {
                    ledger.kept.extend(resources::kept(&id, &held, edit));
                }
            }
        }
        let has_all = store.coverage(&PLACEMENT) == Some(&Coverage::Listed);
        let mut possible_takers = HashMap::new();
        let is_manifest = |object: &Object| {
            !object.is_modelled() || (object.kind.is_commonplace() && object.kind.namespaced)
        };
        for entry in ledger
            .entries
            .iter_mut()
            .filter(|it| is_manifest(&it.object))
        {
            let object = entry.object.clone();
            let kind = (object.group().to_owned(), object.kind_name().to_owned());
            let own = takers.get(&object.identity()).into_iter().flatten();
            let (in_scope, outside): (Vec<&Object>, Vec<_>) =
                own.partition(|it| cx.scope.covers(it));
            if !in_scope.is_empty() {
                entry.copied_by("fleet");
            }
            if object.namespace.is_empty() && namespaced_kinds.contains(&kind) {
                // Its name made the kind look cluster-scoped.
                entry.doubt("it names no namespace, and its kind has one on the hub; set metadata.namespace");
            } else if let Some(taker) = outside.first() {
                let widen = match cx.scope.covers_namespace(taker) {
                    true => "which is out of scope".into(),
                    false => format!("which needs -n {} or -A", taker.namespace),
                };
                entry.doubt(format!("it is selected by {}, {widen}", taker.title()));
            } else if object.namespace.is_empty() || object.is_cluster_scoped() {
                continue;
            } else if !has_all && !store.covers(&object.namespace) {
                entry.doubt("the base does not cover its namespace, where a ResourcePlacement may select it");
            } else if object.may_be_anywhere() && in_scope.is_empty() {
                let find = |(group, kind): &(String, String)| {
                    placements
                        .iter()
                        .find(|it| it.selection().may_take(group, kind))
                };
                if let Some(taker) = possible_takers.entry(kind).or_insert_with_key(find) {
                    let title = taker.object.title();
                    entry.doubt(format!(
                        "it names no namespace, and {title} may select it; name one with -n"
                    ));
                }
            } else if let Some(title) = &opaque {
                entry.doubt(format!("{title} may select its namespace, and the base has no snapshot that shows whether it does"));
            }
        }
    }
}

fn lacks(store: &Store, object: &Object) -> Option<String> {
    let spec: Value = object.decode_spec().unwrap_or_default();
    let named = spec["placementName"].as_str();
    let name = (named.or(spec["placement"]["name"].as_str()))
        .or(object.label(kinds::PARENT))
        .or((*object.kind == BUDGET).then_some(&*object.name));
    // Only a resource snapshot shows which placement an override bears on.
    if [&CLUSTER_OVERRIDE, &OVERRIDE].contains(&object.kind) {
        let placements = store.all(&CLUSTER_PLACEMENT).chain(store.all(&PLACEMENT));
        let lacking = placements
            .filter(|it| it.stored && name.is_none_or(|name| name == it.name))
            .find_map(|it| unless_loaded(store, kinds::children(it.kind).1));
        if lacking.is_some() {
            return lacking;
        }
    }
    let Some(name) = name else {
        return unless_loaded(store, &PLACEMENT).and(unless_loaded(store, &CLUSTER_PLACEMENT));
    };
    let is_known = store.get(&CLUSTER_PLACEMENT, "", name).is_some()
        || store.get(&PLACEMENT, &object.namespace, name).is_some()
        || store.is_listed(&CLUSTER_PLACEMENT);
    (!is_known).then(|| format!("the placement {name}"))
}

/// A run keeps the strategy that it began with, so an edit of one is judged only with a new run.
fn claim_runs(ledger: &mut Ledger, store: &Store) {
    let Ok(runs) = UpdateRuns::new(store) else {
        return;
    };
    let placements = store.all(&CLUSTER_PLACEMENT).chain(store.all(&PLACEMENT));
    let external = placements.filter(|it| !runs.all(it).is_empty() && is_external(it));
    let new =
        Vec::from_iter(external.filter_map(|it| runs.of(store, it).ok()?.filter(|run| run.is_new)));
    for entry in ledger.changed() {
        let object = entry.object.clone();
        if [&kinds::CLUSTER_STRATEGY, &kinds::STRATEGY].contains(&object.kind) {
            match new
                .iter()
                .any(|run| run.strategy == object.name && run.object.namespace == object.namespace)
            {
                true => WHOLE.iter().for_each(|field| entry.predict(field)),
                false => entry.doubt(DECIDES),
            }
        } else if new
            .iter()
            .any(|run| run.object.identity() == object.identity())
        {
            entry.predict(CREATION);
        } else if [&kinds::CLUSTER_RUN, &kinds::RUN].contains(&object.kind) {
            let on_hub = store
                .edits
                .of_object(&object)
                .next()
                .map(|it| UpdateRun::new(store, it.object()));
            if on_hub
                .and_then(Result::ok)
                .is_some_and(|it| matches!(it.state, RunState::Succeeded | RunState::Failed))
            {
                entry.predict(DELETION);
            }
        }
    }
}
