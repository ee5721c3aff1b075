//! What a merge's change of one Placement means for each of its consumers.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::route::Filter;
use super::{Consumer, Fate, Route};
use crate::k8s::Object;
use crate::projects::ocm::api::kinds;
use crate::projects::ocm::inventory::Inventory;
use crate::report::PlacementChange;

pub struct Impact {
    pub consumer: Rc<Consumer>,
    pub fate: Fate,
    /// Whether the merge is what leaves one of its generators with no decision.
    pub starts_freeze: bool,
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
    /// Those that may, as their clusters are not known.
    pub maybe_kept_by: Vec<Route>,
}

/// A Placement before and after a merge.
#[derive(Clone, Copy)]
struct Sides<'s, 'a> {
    before: &'s Inventory<'a>,
    after: &'s Inventory<'a>,
    placement: &'s Object,
    change: &'s PlacementChange,
    /// The clusters that go from one PlacementDecision to another.
    moved: &'s [String],
}

/// For those that use the Placement on either side of the merge.
pub fn impacts<'a>(
    (before, after): (&Inventory<'a>, &Inventory<'a>),
    placement: &Object,
    change: &PlacementChange,
    moved: &[String],
) -> Vec<Impact> {
    let sides = Sides {
        before,
        after,
        placement,
        change,
        moved,
    };
    let mut seen = BTreeSet::new();
    let all = (before.consumers().of(placement).iter()).chain(after.consumers().of(placement));
    let distinct = all.filter(|consumer| seen.insert(consumer.identity()));
    distinct.map(|it| sides.impact(it)).collect()
}

impl Sides<'_, '_> {
    /// `old` is the consumer as it was, unless only the merge's files have it.
    fn impact(self, old: &Rc<Consumer>) -> Impact {
        let left = &self.change.left;
        let new = self.after.consumers().version_of(old);
        let fate = self.fate(old, new.map(Rc::as_ref));
        let mut impact = Impact {
            consumer: old.clone(),
            fate,
            starts_freeze: fate == Fate::ApplicationsFrozen && !self.is_frozen(old, self.before),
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
        // Most have no other route, and are spared the work for each cluster.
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
            let is_open = |it: &&Route| it.delivers() && it.reaches(self.after, cluster).is_none();
            impact.maybe_kept_by = later.iter().filter(is_open).cloned().collect();
        }
        if (own.iter()).any(|route| matches!(route.filter, Filter::Decisions(_))) {
            self.follow_decisions(&mut impact, &delivering, later);
        }
        impact
    }

    /// For a consumer that reads only some of the Placement's decisions.
    fn follow_decisions(self, impact: &mut Impact, own: &[&Route], later: &[Route]) {
        let key = self.placement.key();
        let earlier = self.before.consumers().version_of(&impact.consumer);
        let earlier = earlier.map_or(later, |consumer| &consumer.routes);
        let is_new_to = |route: &Route, cluster: &str| {
            let mut alike = earlier
                .iter()
                .filter(|it| it.delivers() && it.lane == route.lane);
            !alike.any(|it| it.reaches(self.before, cluster) == Some(true))
        };
        let selected = self.after.decisions(&key);
        for cluster in selected.iter().flat_map(|it| it.clusters()) {
            let mut reaching = later.iter().filter(|route| {
                route.placement() == Some(&key) && route.reaches(self.after, cluster) == Some(true)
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
        let home = |hub: &Inventory<'_>| {
            let decisions = hub.decisions(other.placement()?)?;
            let name = decisions.home_of(cluster)?.name.clone();
            other.reaches(hub, cluster)?.then_some(name)
        };
        (other.delivers() && other.lane == route.lane && !other.is_doubtful)
            && home(self.before).is_some_and(|name| home(self.after) == Some(name))
    }

    /// The later routes that deliver to the cluster all that `own` did; `None` if it loses some.
    fn keepers(self, own: &[&Route], later: &[Route], cluster: &str) -> Option<Vec<usize>> {
        let keeper = |old: &Route| {
            later.iter().position(|new| {
                let is_sure = !new.is_doubtful || new.placement() == old.placement();
                (new.delivers() && new.lane == old.lane && is_sure)
                    && new.reaches(self.after, cluster) == Some(true)
            })
        };
        self.had(own, cluster).map(keeper).collect()
    }

    /// The routes that may have reached the cluster before the merge.
    fn had<'r>(self, own: &[&'r Route], cluster: &str) -> impl Iterator<Item = &'r Route> {
        let own = own.iter().copied();
        own.filter(move |route| route.reaches(self.before, cluster) != Some(false))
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
        let store = self.after.cx.store;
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
    fn is_frozen(self, consumer: &Consumer, hub: &Inventory<'_>) -> bool {
        let fails = |route: &Route| {
            let mut siblings = (consumer.routes.iter()).filter(|it| it.is_of_same_generator(route));
            route.finds_nothing(hub) && siblings.all(|sibling| sibling.finds_nothing(hub))
        };
        consumer.routes_from(self.placement).any(fails)
    }

    /// The same, for a generator that found this Placement only by the labels of its decisions.
    fn loses_its_match(self, old: &Consumer, new: &Consumer) -> bool {
        old.routes_from(self.placement).any(|route| {
            matches!(&route.filter, Filter::Decisions(pick) if new.unmatched.contains(pick))
                && route.finds_nothing(self.after)
        })
    }
}
