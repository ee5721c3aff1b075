//! What a merge's change of one Placement means for each of its consumers.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::consumer::Consumer;
use super::fate::Fate;
use super::index::Consumers;
use super::route::{Filter, Route};
use crate::controller::Risk;
use crate::k8s::Object;
use crate::projects::ocm::api::kinds;
use crate::report::{Harm, PlacementChange, SideEffect};

pub struct Impact {
    pub consumer: Rc<Consumer>,
    pub fate: Fate,
    /// Whether the merge leaves one of an ApplicationSet's generators with no decision, although
    /// no cluster leaves. Where one leaves, the consumer's own line in the report tells of the stop.
    pub is_frozen_in_place: bool,
    /// Of the clusters that leave, those that never had the consumer, or that keep it.
    pub spared: Vec<String>,
    /// Clusters that stay selected, but move out of the decisions that the consumer reads.
    pub dropped: Vec<String>,
    /// Clusters that stay selected, and move into the decisions that it reads.
    pub gained: Vec<String>,
    /// Of the clusters that join, those in decisions that it does not read.
    pub unread: Vec<String>,
    /// Of the clusters that change their decision, those that cannot lose it on the way.
    pub steady: Vec<String>,
    /// The routes that keep the consumer on a cluster that leaves.
    pub kept_by: Vec<Route>,
    /// The routes that may keep it there, but whose clusters are not known.
    pub maybe_kept_by: Vec<Route>,
}

/// A Placement before and after a merge.
#[derive(Clone, Copy)]
pub struct Comparison<'s, 'a> {
    pub before: &'s Consumers<'a>,
    pub after: &'s Consumers<'a>,
    pub placement: &'s Object,
    pub change: &'s PlacementChange,
    /// The clusters that go from one PlacementDecision to another.
    pub moved: &'s [String],
}

impl Impact {
    /// The clusters on which the consumer is lost, although the Placement still selects them.
    pub fn regrouping_risk(&self) -> Option<Risk> {
        let is_at_risk = !self.dropped.is_empty() && self.fate.harm() > Harm::Harmless;
        is_at_risk.then(|| Risk::new(SideEffect::MayDelete, &self.dropped))
    }

    /// Whether the consumer may be lost for a moment, while the cluster moves between decisions.
    /// A rollout's own model tells of that, and a dropped cluster is lost for good.
    pub fn is_exposed_to_move_of(&self, cluster: &String) -> bool {
        (self.fate.harm() >= Harm::Unknown && !self.fate.is_of_rollout())
            && self.dropped.binary_search(cluster).is_err()
            && self.steady.binary_search(cluster).is_err()
    }

    /// Whether clusters leave, and the consumer loses none of them.
    pub fn spares_all(&self, change: &PlacementChange) -> bool {
        !change.left.is_empty() && self.spared.len() == change.left.len()
    }

    /// Whether a Policy that stays through another binding is no longer enforced.
    pub fn ends_enforcement(&self, placement: &Object) -> bool {
        let mut own = self.consumer.routes_from(placement);
        own.any(|route| route.enforces) && !self.kept_by.iter().all(|route| route.enforces)
    }

    pub fn harm(&self, placement: &Object, change: &PlacementChange) -> Harm {
        let harm = match self.spares_all(change) {
            true => Harm::Harmless,
            false => self.fate.harm(),
        };
        match self.ends_enforcement(placement) {
            true => harm.max(Harm::Mild),
            false => harm,
        }
    }
}

impl Comparison<'_, '_> {
    /// The impact on each consumer that uses the Placement on either side of the merge.
    pub fn impacts(self) -> Vec<Impact> {
        let mut seen = BTreeSet::new();
        let all = (self.before.of(self.placement).iter()).chain(self.after.of(self.placement));
        let distinct = all.filter(|consumer| seen.insert(consumer.identity()));
        distinct.map(|it| self.impact(it)).collect()
    }

    /// `old` is the consumer as it was, unless only the merge's files have it.
    fn impact(self, old: &Rc<Consumer>) -> Impact {
        let left = &self.change.left;
        let new = self.after.version_of(old);
        let fate = self.fate(old, new.map(Rc::as_ref));
        let mut impact = Impact {
            consumer: old.clone(),
            fate,
            is_frozen_in_place: fate == Fate::ApplicationsFrozen
                && left.is_empty()
                && !self.is_frozen(old, self.before),
            spared: Vec::new(),
            dropped: Vec::new(),
            gained: Vec::new(),
            unread: Vec::new(),
            steady: Vec::new(),
            kept_by: Vec::new(),
            maybe_kept_by: Vec::new(),
        };
        let own: Vec<&Route> = old.routes_from(self.placement).collect();
        let delivering: Vec<&Route> = own.iter().copied().filter(|it| it.delivers()).collect();
        let later = new.map_or(&[][..], |new| &new.routes);
        let is_simple = |route: &Route| {
            matches!(route.filter, Filter::All) && route.placement() == Some(&self.placement.key())
        };
        let is_decided = matches!(
            impact.fate,
            Fate::ApplicationsFrozen
                | Fate::PolicyDisabled
                | Fate::WorkDeleted
                | Fate::RolloutStops
        );
        // Most consumers have no other route, which saves the work for each cluster.
        if is_decided || delivering.is_empty() || old.routes.iter().chain(later).all(is_simple) {
            return impact;
        }
        let mut keepers = BTreeSet::new();
        for cluster in left {
            if let Some(by) = self.keepers(&delivering, later, cluster) {
                impact.spared.push(cluster.clone());
                keepers.extend(by);
            }
        }
        impact.kept_by = keepers.iter().map(|at| later[*at].clone()).collect();
        if let Some(cluster) = left.first().filter(|_| impact.spared.len() < left.len()) {
            let is_open = |it: &&Route| {
                it.delivers() && it.reaches(&self.after.placements, cluster).is_none()
            };
            impact.maybe_kept_by = later.iter().filter(is_open).cloned().collect();
        }
        if (own.iter()).any(|route| matches!(route.filter, Filter::Decisions(_))) {
            self.follow_decisions(&mut impact, &delivering, later);
        }
        impact
    }

    /// Fills in what matters to a consumer that reads only some of the Placement's decisions.
    fn follow_decisions(self, impact: &mut Impact, own: &[&Route], later: &[Route]) {
        let key = self.placement.key();
        let earlier = self.before.version_of(&impact.consumer);
        let earlier = earlier.map_or(later, |consumer| &consumer.routes);
        let is_new_to = |route: &Route, cluster: &str| {
            let mut alike = earlier
                .iter()
                .filter(|it| it.delivers() && it.lane == route.lane);
            !alike.any(|it| it.reaches(&self.before.placements, cluster) == Some(true))
        };
        let selected = self.after.placements.layout(&key);
        for cluster in selected.iter().flat_map(|it| it.clusters()) {
            let mut reaching = later.iter().filter(|route| {
                route.placement() == Some(&key)
                    && route.reaches(&self.after.placements, cluster) == Some(true)
            });
            if self.change.joined.binary_search(cluster).is_ok() {
                impact
                    .unread
                    .extend(reaching.next().is_none().then(|| cluster.clone()));
            } else if self.keepers(own, later, cluster).is_none() {
                impact.dropped.push(cluster.clone());
            } else if reaching.any(|route| route.delivers() && is_new_to(route, cluster)) {
                impact.gained.push(cluster.clone());
            }
        }
        let is_steady = |cluster: &&String| {
            let is_covered = |old| {
                later
                    .iter()
                    .any(|new| self.covers_throughout(new, old, cluster))
            };
            self.had(own, cluster).all(is_covered)
        };
        impact.steady = self.moved.iter().filter(is_steady).cloned().collect();
    }

    /// Whether `other` delivers what `route` does, from a decision that the cluster never leaves.
    fn covers_throughout(self, other: &Route, route: &Route, cluster: &str) -> bool {
        let home = |side: &Consumers<'_>| {
            let decisions = side.placements.layout(other.placement()?)?;
            let name = decisions.decision_of(cluster)?.name.clone();
            other.reaches(&side.placements, cluster)?.then_some(name)
        };
        (other.delivers() && other.lane == route.lane && !other.is_doubtful)
            && home(self.before).is_some_and(|name| home(self.after) == Some(name))
    }

    /// The positions in `later` of the routes that deliver to the cluster all that `own` did.
    /// Returns `None` if the cluster loses something.
    fn keepers(self, own: &[&Route], later: &[Route], cluster: &str) -> Option<Vec<usize>> {
        let keeper = |old: &Route| {
            later.iter().position(|new| {
                let is_sure = !new.is_doubtful || new.placement() == old.placement();
                (new.delivers() && new.lane == old.lane && is_sure)
                    && new.reaches(&self.after.placements, cluster) == Some(true)
            })
        };
        self.had(own, cluster).map(keeper).collect()
    }

    /// The routes that may have reached the cluster before the merge.
    fn had<'r>(self, own: &[&'r Route], cluster: &str) -> impl Iterator<Item = &'r Route> {
        let own = own.iter().copied();
        own.filter(move |route| route.reaches(&self.before.placements, cluster) != Some(false))
    }

    /// A cluster that leaves may never get what the merge changes, so the worse of the two counts.
    fn fate(self, old: &Consumer, new: Option<&Consumer>) -> Fate {
        let still_uses = |new: &&Consumer| new.routes_from(self.placement).next().is_some();
        let earlier = old.fate_in(self.placement);
        let later = new
            .filter(still_uses)
            .map(|new| new.fate_in(self.placement));
        let fate = later.filter(|later| later.harm() > earlier.harm());
        let (namespace, name) = (&self.placement.namespace, &self.placement.name);
        let store = self.after.placements.store;
        let is_removed = store.get(&kinds::PLACEMENT, namespace, name).is_none();
        match fate.unwrap_or(earlier) {
            Fate::WorkDeleted if is_removed && later.is_some() => Fate::RolloutStops,
            Fate::RecoveryOverruled if is_removed => Fate::RecoveryTornDown,
            _ if new.is_some_and(|new| {
                self.is_frozen(new, self.after) || self.loses_its_match(old, new)
            }) =>
            {
                Fate::ApplicationsFrozen
            }
            fate => fate,
        }
    }

    /// Whether one of an ApplicationSet's generators is left with no decision at all.
    fn is_frozen(self, consumer: &Consumer, side: &Consumers<'_>) -> bool {
        let fails = |route: &Route| {
            let mut siblings = (consumer.routes.iter()).filter(|it| it.is_of_same_generator(route));
            route.finds_nothing(&side.placements)
                && siblings.all(|sibling| sibling.finds_nothing(&side.placements))
        };
        consumer.routes_from(self.placement).any(fails)
    }

    /// Whether a generator that found the Placement only by its decisions' labels now finds none.
    fn loses_its_match(self, old: &Consumer, new: &Consumer) -> bool {
        old.routes_from(self.placement).any(|route| {
            matches!(&route.filter, Filter::Decisions(wanted) if new.unmatched.contains(wanted))
                && route.finds_nothing(&self.after.placements)
        })
    }
}
