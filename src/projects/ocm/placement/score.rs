//! The prioritizers, which decide who stays when `numberOfClusters` is set.

use std::collections::BTreeMap;

use foldhash::HashMap;
use jiff::Timestamp;

use super::clusters::{Cluster, ManagedClusters};
use super::spec::{AddOn, BuiltIn, Mode, PrioritizerPolicy, Source};

/// How many PlacementDecisions list each cluster.
pub type DecisionCounts = HashMap<String, usize>;

pub struct Scorer<'a> {
    pub clusters: &'a ManagedClusters,
    /// What the Placement that is being scheduled has selected last.
    pub current: &'a DecisionCounts,
    /// Its share of `all`.
    pub own: &'a DecisionCounts,
    /// The counts for all Placements, which only Balance needs.
    pub all: &'a DecisionCounts,
    pub now: Timestamp,
}

/// The built-in prioritizers that count, with their weights.
pub fn built_ins(policy: &PrioritizerPolicy) -> BTreeMap<BuiltIn, i64> {
    let defaults = [(BuiltIn::Steady, 1), (BuiltIn::Balance, 1)]
        .into_iter()
        .filter(|_| policy.mode == Mode::Additive);
    let own = policy
        .configurations
        .iter()
        .filter(|c| c.score_coordinate.r#type == Source::BuiltIn);
    let mut weights: BTreeMap<_, _> = defaults
        .chain(own.map(|c| (c.score_coordinate.built_in, c.weight)))
        .collect();
    weights.retain(|_, weight| *weight != 0);
    weights
}

pub fn add_ons(policy: &PrioritizerPolicy) -> impl Iterator<Item = (&AddOn, i64)> {
    let own = policy
        .configurations
        .iter()
        .filter(|c| c.score_coordinate.r#type == Source::AddOn && c.weight != 0);
    own.filter_map(|c| Some((c.score_coordinate.add_on.as_ref()?, c.weight)))
}

impl Scorer<'_> {
    /// For each candidate, the sum of weight × score.
    pub fn totals(&self, policy: &PrioritizerPolicy, candidates: &[&Cluster]) -> Vec<i64> {
        let mut totals = vec![0_i64; candidates.len()];
        let mut add = |weight: i64, scores: Vec<i64>| {
            for (total, score) in totals.iter_mut().zip(scores) {
                *total = total.saturating_add(weight.saturating_mul(score));
            }
        };
        for (built_in, weight) in built_ins(policy) {
            add(weight, self.built_in(built_in, candidates));
        }
        for (add_on, weight) in add_ons(policy) {
            let scores = candidates
                .iter()
                .map(|cluster| self.valid_score(add_on, cluster).unwrap_or(0));
            add(weight, scores.collect());
        }
        totals
    }

    fn built_in(&self, prioritizer: BuiltIn, candidates: &[&Cluster]) -> Vec<i64> {
        let each = candidates.iter();
        match prioritizer {
            BuiltIn::Steady => each
                .map(|cluster| 100 * i64::from(self.current.contains_key(cluster.name())))
                .collect(),
            BuiltIn::Balance => self.balance(candidates),
            BuiltIn::Cpu => allocatable(&each.map(|cluster| cluster.cpu).collect::<Vec<_>>()),
            BuiltIn::Memory => allocatable(&each.map(|cluster| cluster.memory).collect::<Vec<_>>()),
            BuiltIn::Other => Vec::new(),
        }
    }

    fn balance(&self, candidates: &[&Cluster]) -> Vec<i64> {
        let count = |decision_counts: &DecisionCounts, name: &str| {
            decision_counts.get(name).copied().unwrap_or(0)
        };
        let by_others = |name: &str| count(self.all, name).saturating_sub(count(self.own, name));
        let highest = self
            .all
            .keys()
            .map(|name| by_others(name))
            .fold(1, usize::max);
        let score = |cluster: &&Cluster| match by_others(cluster.name()) {
            0 => 100,
            listed => 2 * (100.0 * (0.5 - listed as f64 / highest as f64)) as i64,
        };
        candidates.iter().map(score).collect()
    }

    /// The name, value and end of each score that would count if it were still valid.
    pub fn expired<'s>(
        &'s self,
        policy: &'s PrioritizerPolicy,
        cluster: &'s Cluster,
    ) -> impl Iterator<Item = (&'s str, i64, Timestamp)> {
        add_ons(policy).filter_map(|(add_on, _)| {
            let (value, until) = self.reported(add_on, cluster)?;
            let until = until.filter(|until| self.now > *until)?;
            Some((add_on.score_name.as_str(), value, until))
        })
    }

    fn valid_score(&self, add_on: &AddOn, cluster: &Cluster) -> Option<i64> {
        let (value, until) = self.reported(add_on, cluster)?;
        until.is_none_or(|until| self.now <= until).then_some(value)
    }

    /// The score that the add-on reports, and the time until which it is valid.
    fn reported(&self, add_on: &AddOn, cluster: &Cluster) -> Option<(i64, Option<Timestamp>)> {
        let key = (cluster.name().to_owned(), add_on.resource_name.clone());
        let status = self.clusters.scores.get(&key)?;
        let mut scores = status.scores.iter();
        let score = scores.rfind(|score| score.name == add_on.score_name)?;
        Some((score.value, status.valid_until))
    }
}

fn allocatable(amounts: &[Option<f64>]) -> Vec<i64> {
    let least = amounts
        .iter()
        .flatten()
        .copied()
        .fold(f64::INFINITY, f64::min);
    let most = amounts
        .iter()
        .flatten()
        .copied()
        .fold(f64::NEG_INFINITY, f64::max);
    let score = |amount: f64| {
        if most > least {
            (((amount - least) / (most - least) - 0.5) * 2.0 * 100.0) as i64
        } else {
            100
        }
    };
    amounts
        .iter()
        .map(|amount| amount.map_or(0, score))
        .collect()
}
