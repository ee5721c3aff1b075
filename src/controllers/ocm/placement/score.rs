//! The prioritizers, which decide who stays when `numberOfClusters` is set.

use std::collections::{BTreeMap, BTreeSet};

use super::fleet::{Cluster, Fleet};
use super::spec::{AddOn, BuiltIn, Mode, PrioritizerPolicy, Source};
use crate::controllers::Context;
use crate::controllers::ocm::{kinds, selection};
use crate::k8s::Object;
use crate::problem::Problem;

pub struct Scorer<'a> {
    pub cx: &'a Context<'a>,
    pub fleet: &'a Fleet,
    pub placement: &'a Object,
    pub decided: &'a BTreeSet<String>,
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
    pub fn totals(
        &self,
        policy: &PrioritizerPolicy,
        candidates: &[&Cluster],
    ) -> Result<Vec<i64>, Problem> {
        let mut totals = vec![0_i64; candidates.len()];
        let mut add = |weight: i64, scores: Vec<i64>| {
            totals.iter_mut().zip(scores).for_each(|(total, score)| {
                *total = total.saturating_add(weight.saturating_mul(score))
            });
        };
        for (built_in, weight) in built_ins(policy) {
            let scores = match built_in {
                BuiltIn::Steady => candidates
                    .iter()
                    .map(|c| {
                        if self.decided.contains(c.name()) {
                            100
                        } else {
                            0
                        }
                    })
                    .collect(),
                BuiltIn::Balance => self.balance(candidates)?,
                BuiltIn::Cpu => allocatable(
                    &candidates
                        .iter()
                        .map(|cluster| cluster.cpu)
                        .collect::<Vec<_>>(),
                ),
                BuiltIn::Memory => allocatable(
                    &candidates
                        .iter()
                        .map(|cluster| cluster.memory)
                        .collect::<Vec<_>>(),
                ),
                BuiltIn::Other => Vec::new(),
            };
            add(weight, scores);
        }
        for (add_on, weight) in add_ons(policy) {
            add(
                weight,
                candidates
                    .iter()
                    .map(|cluster| self.add_on(add_on, cluster).unwrap_or(0))
                    .collect(),
            );
        }
        Ok(totals)
    }

    fn balance(&self, candidates: &[&Cluster]) -> Result<Vec<i64>, Problem> {
        let is_own = |decision: &Object| {
            decision.namespace == self.placement.namespace
                && decision.label(kinds::PLACEMENT_LABEL) == Some(&self.placement.name)
        };
        let mut counts: BTreeMap<String, f64> = BTreeMap::new();
        for decision in self
            .cx
            .store
            .all(&kinds::DECISION)
            .filter(|decision| !is_own(decision))
        {
            selection::clusters_in(decision)?
                .into_iter()
                .for_each(|cluster| *counts.entry(cluster).or_default() += 1.0);
        }
        let highest = counts.values().copied().fold(1.0, f64::max);
        let score = |cluster: &&Cluster| {
            counts
                .get(cluster.name())
                .map_or(100, |count| 2 * (100.0 * (0.5 - count / highest)) as i64)
        };
        Ok(candidates.iter().map(score).collect())
    }

    fn add_on(&self, add_on: &AddOn, cluster: &Cluster) -> Option<i64> {
        let scores = self
            .fleet
            .scores
            .get(&(cluster.name().to_owned(), add_on.resource_name.clone()))?;
        let is_valid = scores.valid_until.is_none_or(|until| self.cx.now <= until);
        scores
            .scores
            .iter()
            .rfind(|score| is_valid && score.name == add_on.score_name)
            .map(|score| score.value)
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
