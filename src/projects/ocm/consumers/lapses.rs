//! What the consumers that are no rollouts lose or gain while a merge has landed only in part.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::consumer::Consumer;
use super::index::Consumers;
use super::route::Route;
use super::wording;
use crate::controller::{Lapse, Slip};
use crate::k8s::Object;
use crate::projects::ocm::api::{kinds, rollout_strategy};
use crate::projects::ocm::placement::{DECISION_SIZE, Layout, Placements, Spec};
use crate::report::Harm;

const UNSEEN: &str = "Nothing in the input uses the Placement, so what that does is not known.";

/// The hub before a merge, after it, and in between.
#[derive(Clone, Copy)]
pub struct Passage<'s, 'a, 'm> {
    pub before: &'s Consumers<'a>,
    pub mix: &'s Placements<'m>,
    pub after: &'s Consumers<'a>,
}

impl Passage<'_, '_, '_> {
    pub fn lapses(self, namespaces: &[&str]) -> Vec<Lapse> {
        let store = self.after.placements.store;
        let placements =
            (namespaces.iter()).flat_map(|it| store.in_namespace(&kinds::PLACEMENT, it));
        let in_scope = placements.filter(|it| self.mix.cx.scope.covers_namespace(it));
        in_scope.filter_map(|it| self.of(it)).flatten().collect()
    }

    /// `None` if only rollouts use the Placement, or its clusters are not known.
    fn of(self, placement: &Arc<Object>) -> Option<Vec<Lapse>> {
        let (key, users) = (placement.key(), self.after.of(placement));
        let others = Vec::from_iter(users.iter().filter(|it| !it.fate.is_of_rollout()));
        if others.is_empty() && !users.is_empty() {
            return None;
        }
        let old = self.before.placements.layout(&key)?;
        let new = self.after.placements.layout(&key)?;
        if self.is_orderless(placement, [&old, &new]) {
            return None;
        }
        let mixed = self.mix.layout(&key)?;
        let has = |layout: &Layout, cluster: &str| layout.decision_of(cluster).is_some();
        let lapse = |slip, targets: Vec<&String>, consequence: String| {
            (!targets.is_empty()).then(|| Lapse {
                selector: placement.clone(),
                slip,
                targets: targets.into_iter().cloned().collect(),
                is_lasting: false,
                consequence,
            })
        };
        let strays = (mixed.clusters()).filter(|it| !has(&old, it) && !has(&new, it));
        let gone = old.clusters().filter(|it| !has(&mixed, it));
        let Some(first) = others.first() else {
            let back = gone.filter(|it| has(&new, it)).collect();
            let all = [(Slip::Deletes, back), (Slip::Spreads, strays.collect())].into_iter();
            let all = all.filter_map(|(slip, targets)| lapse(slip, targets, UNSEEN.into()));
            return Some(all.collect());
        };
        let moved = mixed.moved_since(&old);
        let exposed = Vec::from_iter(gone.chain(&moved));
        let (mut lost, mut worst) = (BTreeSet::new(), (Harm::Harmless, String::new()));
        for consumer in &others {
            let fate = consumer.fate_in(placement);
            let mut own = exposed.clone();
            own.retain(|it| fate.harm() > Harm::Harmless && self.loses(consumer, placement, it));
            if !own.is_empty() && fate.harm() > worst.0 {
                worst = (fate.harm(), wording::on_leave(&consumer.title(), fate));
            }
            lost.extend(own);
        }
        let acts = format!("{} may act on them.", first.title());
        let deletes = lapse(Slip::Deletes, Vec::from_iter(lost), worst.1);
        let spreads = lapse(Slip::Spreads, strays.collect(), acts);
        Some(deletes.into_iter().chain(spreads).collect())
    }

    /// Whether only clusters are edited, and each is selected into the same decision whatever the others do.
    fn is_orderless(self, placement: &Object, layouts: [&Layout; 2]) -> bool {
        let edits = &self.after.placements.store.edits;
        let others = [
            &kinds::CLUSTER_SET,
            &kinds::BINDING,
            &kinds::SCORE,
            &kinds::DECISION,
        ];
        let selection = (self.after.placements).selection(&placement.namespace, &placement.name);
        let is_plain = |spec: &Spec| {
            let groups = spec.groups();
            spec.number_of_clusters.is_none()
                && groups.decision_groups.is_empty()
                && rollout_strategy::size(
                    &groups.clusters_per_decision_group,
                    DECISION_SIZE,
                    DECISION_SIZE,
                )
                .is_none_or(|size| size >= DECISION_SIZE)
        };
        let most: usize = layouts.iter().map(|it| it.clusters().count()).sum();
        (most <= DECISION_SIZE && layouts.iter().all(|it| it.all.len() <= 1))
            && edits.of_object(placement).next().is_none()
            && others.iter().all(|it| edits.of_kind(it).next().is_none())
            && selection.is_ok_and(|it| it.is_some_and(|it| is_plain(&it.placement.spec)))
    }

    /// Whether the cluster has the consumer on both sides of the merge, and not in between.
    fn loses(self, consumer: &Consumer, placement: &Object, cluster: &str) -> bool {
        let (before, after) = (&self.before.placements, &self.after.placements);
        consumer.routes_from(placement).any(|own| {
            let is_alike = |it: &&Route| it.purpose == own.purpose || it.delivers();
            let lane = || {
                let routes = consumer.routes.iter().filter(|it| it.lane == own.lane);
                routes.filter(is_alike)
            };
            own.reaches(before, cluster) == Some(true)
                && lane().any(|it| it.reaches(after, cluster) == Some(true))
                && !lane().any(|it| it.reaches(self.mix, cluster) == Some(true))
        })
    }
}
