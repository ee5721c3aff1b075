//! The copies of the providers' EndpointSlices, which give a consumer's Service its endpoints.
//! They come from the members, so they are reported and not planned.

use super::api::kinds;
use super::api::kinds::WORK;
use super::api::{Named, Spec};
use super::engine::Member;
use super::engine::reason::Code;
use super::rollout::LoadedService;
use super::work::StoredWork;
use crate::controller::{Observation, Weight};
use crate::k8s::{Condition, Object, Store};
use crate::problem::Problem;
use crate::report::{Finding, SideEffect};
use crate::words;

const PROVIDER: &str = "endpointslice.karmada.io/provision-cluster";

/// Those that are not being deleted.
pub fn dispatched(store: &Store, owner: &Object) -> Result<Vec<StoredWork>, Problem> {
    let named = store.labelled(&WORK, kinds::NAME, &owner.name).iter();
    let own = named.filter(|work| {
        work.label(kinds::NAMESPACE) == Some(&owner.namespace) && work.head.contains(PROVIDER)
    });
    let mut works = own.map(StoredWork::new).collect::<Result<Vec<_>, _>>()?;
    works.retain(|work| work.manifest["kind"] == "EndpointSlice" && !work.meta.is_deleting());
    Ok(works)
}

impl LoadedService<'_> {
    fn slices_where(&self, holds: impl Fn(&Member) -> bool) -> impl Iterator<Item = &StoredWork> {
        self.slices.iter().filter(move |work| {
            let at = (self.names).binary_search_by(|name| name.as_str().cmp(work.cluster()));
            at.is_ok_and(|at| self.engine.members.get(at).is_some_and(&holds))
        })
    }

    /// Why the Service may have no endpoints on a consumer, though it is there.
    pub fn missing_endpoints(&self) -> Option<Observation<crate::report::Finding>> {
        let due = || self.slices_where(|it| it.is_consumer && it.is_owed() && it.is_ready());
        let refused: Vec<(&str, &Condition)> = due()
            .filter_map(|work| Some((work.cluster(), work.conditions.get("Applied")?)))
            .filter(|(_, applied)| applied.is_false())
            .collect();
        let of_hub = self
            .service
            .status
            .conditions
            .get("EndpointSliceDispatched");
        let finding = match (refused.as_slice(), of_hub.filter(|it| it.is_false())) {
            ([], None) => {
                let awaited = due().find(|work| !work.conditions.is_true("Applied"))?;
                let but = format!(
                    "{} has not applied a provider's EndpointSlice.",
                    awaited.cluster()
                );
                return Some(Observation::pending(&but, awaited.meta.creation_timestamp));
            }
            ([], Some(condition)) => not_dispatched("every consumer")
                .since(condition.last_transition_time)
                .evidence(Some(condition.message.clone()).filter(|it| !it.is_empty())),
            (refused, _) => {
                let mut clusters: Vec<&str> = refused.iter().map(|(cluster, _)| *cluster).collect();
                clusters.dedup();
                let quotes = refused
                    .iter()
                    .map(|(at, it)| format!("{at}: {}", it.message));
                not_dispatched(&words::few(&clusters))
                    .targets(clusters)
                    .since(
                        refused
                            .iter()
                            .filter_map(|(_, it)| it.last_transition_time)
                            .min(),
                    )
                    .evidence(quotes.take(Finding::MOST_EVIDENCE))
            }
        };
        Some(Observation::Objection(
            Weight::Withholds,
            crate::controller::Objection::Own(finding.at(self.object, "spec")),
        ))
    }

    /// Files may leave the slices out, though the status says that they were dispatched.
    fn losing_unseen_slices(&self) -> Vec<&str> {
        let (store, members) = (self.cx.store, &self.engine.members);
        let is_dispatched = (self.service.status.conditions).is_true("EndpointSliceDispatched");
        if store.is_listed(&WORK) || !is_dispatched {
            return Vec::new();
        }
        let before: Spec = (store.as_on_hub(self.object).decode_spec()).unwrap_or_default();
        // An empty list means every cluster.
        let has =
            |list: &[Named], name: &str| list.is_empty() || list.iter().any(|it| it.name == name);
        let providers = Vec::from_iter(
            self.names
                .iter()
                .filter(|it| has(&before.provider_clusters, it)),
        );
        let loses = |(name, member): &(&String, &Member)| {
            has(&before.consumer_clusters, name)
                && !member.is_consumer
                && self.engine.setup.places(member)
                && providers.iter().any(|provider| provider != name)
        };
        let losing = self.names.iter().zip(members).filter(loses);
        losing.map(|(name, _)| name.as_str()).collect()
    }

    /// For the clusters that keep the Service, and are no longer consumers.
    pub fn endpoints_removed(&self) -> Option<Finding> {
        let setup = self.engine.setup;
        let losing = self.slices_where(|it| !it.is_consumer && setup.places(it));
        let mut clusters: Vec<&str> = losing.map(StoredWork::cluster).collect();
        if self.slices.is_empty() {
            clusters = self.losing_unseen_slices();
        }
        clusters.dedup();
        clusters.first()?;
        let message = format!(
            "The Service stays on {}, but the other providers' EndpointSlices are deleted there, as only consumers get them.",
            words::few(&clusters)
        );
        let fix = "Keep the cluster in consumerClusters, if its clients need those endpoints.";
        let finding = Finding::warning(Code::EndpointsRemoved, message, fix);
        Some(finding.targets(clusters).with(SideEffect::MayDelete))
    }
}

fn not_dispatched(place: &str) -> Finding {
    Finding::warning(
        Code::EndpointsNotDispatched,
        format!(
            "The providers' EndpointSlices did not reach {place}, so the Service may have no endpoints there."
        ),
        "Fix the error that the message reports; it is retried without limit.",
    )
}
