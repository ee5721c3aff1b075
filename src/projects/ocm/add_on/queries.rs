//! What is listed on a live hub: nothing, unless add-ons are asked for or may be affected.

use std::sync::Arc;

use super::api::kinds;
use super::api::kinds::{ADD_ON, DEPLOYMENT_CONFIG, MANAGEMENT_ADD_ON, TEMPLATE};
use super::api::management;
use super::demand;
use crate::controller::{Fetch, Need, Query, Scope};
use crate::k8s::{Kind, Object};
use crate::projects::ocm::api::kinds::{
    BINDING, CLUSTER, CLUSTER_MANAGER, CLUSTER_SET, DECISION, ENGINE, PLACEMENT, SCORE, WORK,
};
use crate::projects::ocm::placement;

pub fn queries(fetch: &Fetch<'_>) -> Vec<Query> {
    let Some(need) = need(fetch) else {
        return Vec::new();
    };
    let mut queries = vec![Query::new(&MANAGEMENT_ADD_ON, need)];
    if !fetch.store.is_listed(&MANAGEMENT_ADD_ON) {
        return queries;
    }
    let all = fetch.in_scope(&MANAGEMENT_ADD_ON);
    let concerned = Vec::from_iter(all.iter().copied().filter(|it| is_concerned(fetch, it)));
    // Only the add-ons tell whose own config a file holds, and what a detached cluster loses.
    let may_be_affected = has(fetch, &[&TEMPLATE, &DEPLOYMENT_CONFIG, &CLUSTER]) && !all.is_empty();
    let is_whole_snapshot = is_snapshot(fetch) && fetch.scope.is_whole_hub();
    if !concerned.is_empty() || may_be_affected || is_whole_snapshot {
        let own = [&ADD_ON, &TEMPLATE, &DEPLOYMENT_CONFIG];
        queries.extend(own.map(|kind| Query::new(kind, need)));
    }
    if !concerned.is_empty() && fetch.store.is_listed(&ADD_ON) {
        queries.extend(surroundings(fetch, &concerned, need));
    }
    queries
}

/// A user who may not read add-ons gets an error only after asking for them.
fn need(fetch: &Fetch<'_>) -> Option<Need> {
    let selecting = [&CLUSTER, &CLUSTER_SET, &SCORE, &BINDING, &DECISION];
    let may_be_affected =
        is_snapshot(fetch) || has(fetch, &selecting) || !fetch.incoming.unmodelled.is_empty();
    if !fetch.scope.covers_kind(&MANAGEMENT_ADD_ON) {
        None
    } else if demand::is_explicit(fetch.scope) {
        Some(Need::Required)
    } else if has(fetch, &kinds::OWN) {
        Some(Need::Optional)
    } else {
        let is_wanted =
            has(fetch, &[&PLACEMENT]) || (fetch.scope.demand.is_for_affected && may_be_affected);
        is_wanted.then_some(Need::Extra)
    }
}

fn has(fetch: &Fetch<'_>, kinds: &[&Kind]) -> bool {
    kinds.iter().any(|kind| fetch.incoming.count(kind) > 0)
}

fn is_snapshot(fetch: &Fetch<'_>) -> bool {
    let files = fetch.incoming;
    let has_files = files.objects().next().is_some() || !files.unmodelled.is_empty();
    fetch.scope.demand.is_for_affected && !has_files
}

fn is_concerned(fetch: &Fetch<'_>, rollout: &Object) -> bool {
    let (scope, files) = (fetch.scope, fetch.incoming);
    let mut placements = management::installing_placements(rollout).into_iter();
    let may_move = placements.any(|key| {
        let mut beside = [&BINDING, &DECISION].into_iter();
        files.get(&PLACEMENT, key.namespace(), key.name()).is_some()
            || beside.any(|kind| files.in_namespace(kind, key.namespace()).next().is_some())
            || has(fetch, &[&CLUSTER, &CLUSTER_SET, &SCORE])
    });
    may_move
        || demand::is_explicit(scope)
        || (is_snapshot(fetch) && demand::reaches_scope(scope, rollout))
        || demand::is_in_files(scope, fetch.store, rollout)
}

/// The works, and the Placements of every namespace, as an add-on may name any.
fn surroundings(fetch: &Fetch<'_>, rollouts: &[&Arc<Object>], need: Need) -> Vec<Query> {
    let is_implied = need == Need::Extra;
    let names = rollouts.iter().map(|it| it.name.clone()).collect();
    let works = Query::new(&WORK, if is_implied { need } else { Need::Required });
    let mut queries = vec![works.labelled_in(kinds::ADD_ON_NAME, names)];
    // The lists for ManifestWorkReplicaSets then cover the same.
    if is_implied && fetch.scope.namespaces.is_none() {
        return queries;
    }
    let everywhere = Fetch {
        scope: &Scope::default(),
        ..*fetch
    };
    let of_placements = placement::queries(&everywhere).into_iter();
    queries.extend(
        of_placements.map(|query| match is_implied && query.kind.namespaced {
            true => Query { need, ..query },
            false => query,
        }),
    );
    if fetch.scope.kind.is_some() {
        queries.extend([&CLUSTER_MANAGER, &ENGINE].map(|kind| Query::new(kind, Need::Extra)));
    }
    queries
}
