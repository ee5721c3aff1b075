//! Which clusters a binding gets, and how many replicas on each.

use std::cmp::Reverse;

pub use super::division::Shares;
use super::division::{breaks_ties_backwards, share};
use super::placement::{Affinity, Division, Member, Members, Placement};
use super::resource::{Binding, Demand};

pub enum Failure {
    /// The binding is emptied, so the resource is deleted everywhere.
    NoClusterFits,
    /// After these two the old list stays.
    NoRoom {
        wanted: i64,
        found: i64,
    },
    TooFewClusters {
        wanted: usize,
        found: usize,
    },
    /// Words for what decides, and is not modelled.
    Unknown(&'static str),
}

pub struct Scheduler<'s> {
    pub binding: &'s Binding,
    pub placement: &'s Placement,
    pub demand: &'s Demand,
    pub members: &'s Members,
}

const NO_SUMMARY: Failure = Failure::Unknown(
    "a Cluster has no resourceSummary, which decides how its replicas are divided",
);

impl Scheduler<'_> {
    /// If every group fails, the first error decides.
    pub fn run(&self) -> Result<Shares, Failure> {
        if self.placement.workload_affinity.is_some() {
            return Err(Failure::Unknown("workloadAffinity is not modelled"));
        }
        let mut first = None;
        for group in self.placement.groups_from(&self.binding.group) {
            match self.in_group(&group) {
                Err(unknown @ Failure::Unknown(_)) => return Err(unknown),
                Err(failure) => first = first.or(Some(failure)),
                done => return done,
            }
        }
        Err(first.unwrap_or(Failure::NoClusterFits))
    }

    /// Why the cluster does not fit. One that is scheduled is exempt from taints and the API check.
    pub fn objection(&self, group: &Affinity, member: &Member) -> Option<String> {
        let resource = &self.binding.resource;
        if member.is_deleting {
            Some("it is being deleted".into())
        } else if let Some(field) = group.objection(member) {
            Some(format!("the affinity's {field} leaves it out"))
        } else if self.binding.clusters.contains_key(&member.name) {
            None
        } else if let Some(taint) = self.placement.untolerated(member) {
            Some(format!("its taint {taint} is not tolerated"))
        } else {
            (!member.serves(&resource.api_version, &resource.kind)).then(|| {
                format!(
                    "it does not serve {} {}",
                    resource.api_version, resource.kind
                )
            })
        }
    }

    fn has(&self, member: &Member) -> Option<i64> {
        self.binding.clusters.get(&member.name).copied()
    }

    fn in_group(&self, group: &Affinity) -> Result<Shares, Failure> {
        if !group.overflow_affinities.is_empty() {
            return Err(Failure::Unknown("overflowAffinities are not modelled"));
        }
        let mut fitting = Vec::from_iter(
            self.members
                .values()
                .filter(|it| self.objection(group, it).is_none()),
        );
        if fitting.is_empty() {
            return Err(Failure::NoClusterFits);
        }
        let division = self.placement.division();
        let is_spread = !matches!(division, Division::Static(_)) && self.spread(&mut fitting)?;
        let everywhere = |replicas| {
            fitting
                .iter()
                .map(|it| (it.name.clone(), replicas))
                .collect()
        };
        match (self.demand.replicas, division) {
            (None, _) => Ok(everywhere(0)),
            (Some(..=0), _) => Ok(Shares::new()),
            (Some(replicas), Division::Duplicated) => Ok(everywhere(replicas)),
            (Some(replicas), Division::Static(list)) => {
                let weight = |member: &&Member| {
                    let own = list.iter().filter(|it| it.target_cluster.matches(member));
                    Some((member.name.clone(), own.map(|it| it.weight).max()?))
                };
                let weights = Shares::from_iter(fitting.iter().filter_map(weight));
                let is_equal = weights.values().all(|it| *it <= 0);
                Ok(self.share(replicas, &if is_equal { everywhere(1) } else { weights }))
            }
            (Some(replicas), _) => {
                match self.by_room(replicas, &fitting, division == Division::Aggregated) {
                    Err(Failure::NoRoom { .. }) if is_spread => Err(Failure::Unknown(
                        "the clusters that its spread constraint prefers lack the room",
                    )),
                    result => result,
                }
            }
        }
    }

    /// Keeps the first `maxGroups` clusters, and tells whether that left any out.
    fn spread(&self, fitting: &mut Vec<&Member>) -> Result<bool, Failure> {
        let constraint = match &self.placement.spread_constraints[..] {
            [] => return Ok(false),
            [only] if only.is_by_cluster() => only,
            _ => {
                return Err(Failure::Unknown(
                    "a spread constraint by region, zone, provider or label is not modelled",
                ));
            }
        };
        let (wanted, found) = (constraint.min_groups, fitting.len());
        if found < wanted {
            return Err(Failure::TooFewClusters { wanted, found });
        }
        let room = |it: &Member| {
            self.demand
                .replicas
                .and(it.room(&self.demand.requests))
                .unwrap_or(0)
        };
        fitting.sort_by_cached_key(|it| {
            Reverse((self.has(it).is_some(), room(it) + self.has(it).unwrap_or(0)))
        });
        if constraint.max_groups > 0 {
            fitting.truncate(constraint.max_groups);
        }
        Ok(fitting.len() < found)
    }

    fn share(&self, replicas: i64, weights: &Shares) -> Shares {
        share(
            replicas,
            weights,
            breaks_ties_backwards(&self.binding.resource.uid),
        )
    }

    /// Clusters that still fit keep what they have, and only the difference is shared.
    fn by_room(
        &self,
        replicas: i64,
        fitting: &[&Member],
        is_aggregated: bool,
    ) -> Result<Shares, Failure> {
        let mut kept = Shares::from_iter(
            fitting
                .iter()
                .filter_map(|it| Some((it.name.clone(), self.has(it)?))),
        );
        let held = kept
            .values()
            .fold(0, |sum: i64, it| sum.saturating_add(*it));
        let (wanted, weights) = match held.cmp(&replicas) {
            std::cmp::Ordering::Equal => return Ok(kept),
            std::cmp::Ordering::Greater => (replicas, std::mem::take(&mut kept)),
            std::cmp::Ordering::Less => {
                let room = |it: &&Member| Some((it.name.clone(), it.room(&self.demand.requests)?));
                (
                    replicas.saturating_sub(held),
                    fitting
                        .iter()
                        .map(room)
                        .collect::<Option<_>>()
                        .ok_or(NO_SUMMARY)?,
                )
            }
        };
        let mut order = Vec::from_iter(weights);
        order.sort_by_key(|(name, room)| Reverse((kept.contains_key(name), *room)));
        let mut found: i64 = 0;
        order.retain(|(_, room)| {
            let is_needed = !is_aggregated || found < wanted;
            found = found.saturating_add(*room);
            is_needed
        });
        if found < wanted {
            return Err(Failure::NoRoom { wanted, found });
        }
        for (name, more) in self.share(wanted, &Shares::from_iter(order)) {
            *kept.entry(name).or_default() += more;
        }
        Ok(kept)
    }
}
