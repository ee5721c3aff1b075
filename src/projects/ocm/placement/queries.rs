//! What is listed on a live hub to tell the clusters of its Placements.

use super::decisions::decisions_of;
use crate::controller::{Fetch, Need, Purpose, Query};
use crate::projects::ocm::api::kinds::{
    BINDING, CLUSTER, CLUSTER_SET, DECISION, PLACEMENT, PLACEMENT_LABEL, SCORE,
};

pub fn queries(fetch: &Fetch<'_>) -> Vec<Query> {
    let decisions = |need| Query::new(&DECISION, need).labelled(PLACEMENT_LABEL);
    let mut queries = fetch.scoped(&Query::new(&PLACEMENT, Need::Required));
    queries.extend(fetch.scoped(&decisions(Need::Required)));
    queries.push(Query::new(&CLUSTER, Need::Optional));
    let is_undecided = |object| decisions_of(fetch.store, object).is_empty();
    let must_evaluate = matches!(fetch.purpose, Purpose::Change | Purpose::Placement)
        || ((fetch.is_done)(&DECISION)
            && fetch
                .store
                .all(&PLACEMENT)
                .map(AsRef::as_ref)
                .any(is_undecided));
    if must_evaluate {
        queries.extend([
            Query::new(&CLUSTER_SET, Need::Optional),
            Query::new(&SCORE, Need::Optional),
        ]);
        queries.extend(fetch.scoped(&Query::new(&BINDING, Need::Optional)));
        // The Balance prioritizer counts the decisions of the whole hub.
        queries.extend(
            fetch
                .scope
                .namespaces
                .as_ref()
                .map(|_| decisions(Need::Extra)),
        );
    } else if (fetch.is_done)(&DECISION) && fetch.store.count(&PLACEMENT) > 0 {
        // Sets and bindings tell whether the stored decisions are stale.
        queries.push(Query::new(&CLUSTER_SET, Need::Extra));
        queries.extend(fetch.scoped(&Query::new(&BINDING, Need::Extra)));
    }
    queries
}
