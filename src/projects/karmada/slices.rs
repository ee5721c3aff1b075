//! The copies of the providers' EndpointSlices, which give a consumer's Service its endpoints.
//! They come from the members, so they are reported and not planned.

use super::api::kinds::{self, WORK};
use super::api::{Named, Spec};
use super::engine::Member;
use super::loaded::LoadedService;
use super::work::StoredWork;
use crate::k8s::{Object, Store};
use crate::problem::Problem;

const PROVIDER: &str = "endpointslice.karmada.io/provision-cluster";

/// The EndpointSlice Works of a MultiClusterService that are not being deleted.
pub fn dispatched(store: &Store, owner: &Object) -> Result<Vec<StoredWork>, Problem> {
    let named = store.labelled(&WORK, kinds::NAME, &owner.name).iter();
    let own = named.filter(|work| {
        work.label(kinds::NAMESPACE) == Some(&owner.namespace) && work.head.contains(PROVIDER)
    });
    let mut works = own.map(StoredWork::new).collect::<Result<Vec<_>, _>>()?;
    works.retain(|work| work.manifest["kind"] == "EndpointSlice" && !work.meta.is_deleting());
    Ok(works)
}

/// The EndpointSlice Works on the clusters for which `holds` is true.
pub fn on<'l>(
    loaded: &'l LoadedService<'_>,
    holds: impl Fn(&Member) -> bool,
) -> impl Iterator<Item = &'l StoredWork> {
    let (names, members) = (&loaded.names, &loaded.engine.members);
    loaded.slices.iter().filter(move |work| {
        let at = names.binary_search_by(|name| name.as_str().cmp(work.cluster()));
        at.is_ok_and(|at| members.get(at).is_some_and(&holds))
    })
}

/// The clusters that keep the Service but lose their slices, since they are no longer consumers.
pub fn clusters_losing(loaded: &LoadedService<'_>) -> Vec<String> {
    let loses = |member: &Member| !member.is_consumer && loaded.engine.setup.places(member);
    if !loaded.slices.is_empty() {
        let mut clusters = Vec::from_iter(on(loaded, loses).map(|it| it.cluster().to_owned()));
        clusters.dedup();
        return clusters;
    }
    // Files may leave the slices out, though the status says that they were dispatched.
    let (store, conditions) = (loaded.cx.store, &loaded.service.status.conditions);
    if store.is_listed(&WORK) || !conditions.is_true("EndpointSliceDispatched") {
        return Vec::new();
    }
    let before: Spec = (store.as_on_hub(loaded.object).decode_spec()).unwrap_or_default();
    // An empty list means every cluster.
    let has = |list: &[Named], name: &str| list.is_empty() || list.iter().any(|it| it.name == name);
    let was_provider = |name: &&String| has(&before.provider_clusters, name);
    let providers: Vec<&String> = loaded.names.iter().filter(was_provider).collect();
    let had_slices = |name: &String| {
        has(&before.consumer_clusters, name) && providers.iter().any(|it| *it != name)
    };
    let losing = (loaded.members()).filter(|(name, member)| had_slices(name) && loses(member));
    losing.map(|(name, _)| name.clone()).collect()
}
