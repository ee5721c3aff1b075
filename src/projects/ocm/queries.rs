//! What is listed on a live hub. Nothing here grows with the number of clusters.

use std::collections::{BTreeSet, HashSet};

use super::add_on::api::kinds::MANAGEMENT_ADD_ON;
use super::api::kinds::{
    ADD_ON_NAME, BINDING, CLUSTER, CLUSTER_MANAGER, CLUSTER_SET, DECISION, ENGINE, PLACEMENT,
    REPLICA_SET, SCORE, WORK,
};
use super::api::{edition, owner};
use super::consumers::kinds::{self as consumers, CHANNEL, POLICY, ROOT_POLICY, SUBSCRIPTION};
use super::{placement, sharing};
use crate::controller::{Fetch, Need, Purpose, Query};
use crate::k8s::Kind;

pub fn queries(fetch: &Fetch<'_>) -> Vec<Query> {
    let mut queries = placement::queries(fetch);
    if fetch.purpose != Purpose::Placement {
        queries.extend(rollouts(fetch));
    }
    queries.extend(consumers(fetch));
    queries
}

/// Policies can be many and large, so they are read only where a Placement or a delivery is in question.
fn consumers(fetch: &Fetch<'_>) -> Vec<Query> {
    let is_incoming = |kind: &Kind| fetch.incoming.count(kind) > 0;
    let selecting = [&CLUSTER, &CLUSTER_SET, &BINDING, &SCORE, &DECISION];
    let (mut kinds, incoming) = (Vec::from(consumers::OF_PLACEMENTS), fetch.incoming);
    let is_wanted = is_incoming(&PLACEMENT)
        || match fetch.purpose {
            Purpose::Placement => true,
            // A hub template or a generator may read a ConfigMap, say.
            Purpose::Change => {
                selecting.into_iter().any(is_incoming)
                    || incoming.objects().next().is_none()
                    || !incoming.unmodelled.is_empty()
            }
            Purpose::Plan => fetch.scope.demand.is_for_advice && fetch.scope.name.is_some(),
        };
    match fetch.purpose {
        _ if !is_wanted => return Vec::new(),
        Purpose::Placement => kinds.extend([&REPLICA_SET, &MANAGEMENT_ADD_ON]),
        Purpose::Change => kinds.extend(consumers::OTHERS),
        Purpose::Plan => {}
    }
    let queries = kinds.into_iter().flat_map(|kind| {
        let query = Query::new(kind, Need::Extra);
        match kind {
            // Each cluster has a copy of each of its Policies.
            _ if *kind == POLICY => {
                fetch.beside_manifests(&query.labelled(format!("!{ROOT_POLICY}")))
            }
            // These are found by a reference from another namespace.
            _ if *kind == SUBSCRIPTION && is_incoming(&CHANNEL) || *kind == CHANNEL => vec![query],
            _ if kind.is_per_cluster => {
                Vec::from_iter((is_incoming(kind) || fetch.scope.is_whole_hub()).then_some(query))
            }
            _ => fetch.beside_manifests(&query),
        }
    });
    queries.collect()
}

fn rollouts(fetch: &Fetch<'_>) -> Vec<Query> {
    let mut queries = fetch.scoped(&Query::new(&REPLICA_SET, Need::Required));
    queries.push(Query::new(&CLUSTER_MANAGER, Need::Optional));
    queries.push(Query::new(&ENGINE, Need::Extra));
    // Other namespaces' rollouts show the release, name collisions and values that stop the hub.
    queries.extend(
        fetch
            .scope
            .namespaces
            .as_ref()
            .map(|_| Query::new(&REPLICA_SET, Need::Extra)),
    );
    if (fetch.is_done)(&REPLICA_SET) {
        let own = fetch.in_scope(&REPLICA_SET);
        let names: HashSet<&String> = own.iter().map(|set| &set.name).collect();
        let namesakes = fetch
            .store
            .all(&REPLICA_SET)
            .filter(|other| names.contains(&other.name));
        let templates = own.iter().copied().chain(fetch.incoming.all(&REPLICA_SET));
        let related = (!fetch.scope.is_whole_hub())
            .then(|| sharing::related(fetch.store.all(&REPLICA_SET), templates));
        let all = own
            .iter()
            .copied()
            .chain(namesakes)
            .chain(related.into_iter().flatten());
        queries.extend(works(fetch, all.map(|object| owner::key(object)).collect()));
        let by_hand = format!("!{},!{},!{ADD_ON_NAME}", owner::LABEL, owner::HASH_LABEL);
        let by_hand = |need| Query::new(&WORK, need).labelled(&by_hand);
        match fetch.purpose {
            Purpose::Change if fetch.incoming.count(&WORK) > 0 => {
                queries.push(by_hand(Need::Required))
            }
            // One can keep or overwrite what a change ships, and a snapshot holds them.
            Purpose::Change if !own.is_empty() || fetch.incoming.everything().next().is_none() => {
                queries.push(by_hand(Need::Extra));
            }
            // The name may be that of one.
            Purpose::Plan if own.is_empty() && fetch.scope.name.is_some() => {
                queries.extend(fetch.scoped(&by_hand(Need::Extra)));
            }
            _ => {}
        }
    }
    queries
}

/// An owner that fits is in a label on every release. The works of the others are listed together.
fn works(fetch: &Fetch<'_>, owners: BTreeSet<String>) -> impl Iterator<Item = Query> {
    let works = Query::new(&WORK, Need::Required);
    let (short, long): (Vec<_>, Vec<_>) = owners.into_iter().partition(|it| owner::fits_label(it));
    // For a whole hub, the works of a rollout that is gone are listed too.
    let is_whole_hub = fetch.scope.is_whole_hub();
    let labelled = if is_whole_hub {
        Some(works.clone().labelled(owner::LABEL))
    } else {
        // Where rollouts could not be listed, works are tried too, so that one error names both.
        (!short.is_empty() || !fetch.store.is_listed(&REPLICA_SET))
            .then(|| works.clone().labelled_in(owner::LABEL, short))
    };
    let hashes = || edition::detect(fetch.store).is_some_and(|(it, _)| it.hashes_owner());
    let hashed = (!long.is_empty() || (is_whole_hub && hashes()))
        .then(|| works.labelled(format!("{},!{}", owner::HASH_LABEL, owner::LABEL)));
    labelled.into_iter().chain(hashed)
}
