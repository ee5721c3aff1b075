//! Evaluates a Placement as the scheduler of OCM v1.3.1 does.

pub mod cel;
mod fleet;
mod overview;
mod score;
mod spec;

use std::collections::BTreeSet;

use serde::Deserialize as _;

pub use fleet::{Fleet, Taint};
pub use overview::placements;
pub use spec::Spec;

use self::cel::{Refusal, Verdict};
use self::fleet::Cluster;
use self::score::Scorer;
use self::spec::BuiltIn;
use super::inventory::Inventory;
use super::replica_set::Checked;
use super::{kinds, schema, selection, strategy};
use crate::controllers::Purpose;
use crate::k8s::{Kind, Object};
use crate::problem::Problem;
use crate::report::{Dropped, PlacementGroup, Step};

#[derive(Default)]
pub struct Evaluation {
    /// `None` if not even a best effort is possible.
    pub groups: Option<Vec<PlacementGroup>>,
    pub dropped: Vec<Dropped>,
    /// Why the groups cannot be trusted.
    pub unknown: Vec<String>,
}

pub fn read(inventory: &Inventory<'_>, placement: &Object) -> Result<(Spec, Checked), Problem> {
    let checked = Checked::new(
        &inventory.cx,
        inventory.release,
        placement,
        &schema::PLACEMENT,
    )?;
    let spec = Spec::deserialize(&checked.value).map_err(|_| {
        Problem::new(
            format!("the spec of {} cannot be read", placement.title()),
            "Run `mwrs check` on it.",
        )
        .at(placement.origin.clone())
    })?;
    Ok((spec, checked))
}

/// Each CEL expression, with its path.
pub fn expressions(spec: &Spec) -> impl Iterator<Item = (String, &str)> {
    spec.predicates.iter().enumerate().flat_map(|(predicate, each)| {
        let sources = each.required_cluster_selector.cel_selector.cel_expressions.iter().enumerate();
        sources.map(move |(index, source)| {
            (
                format!("spec.predicates[{predicate}].requiredClusterSelector.celSelector.celExpressions[{index}]"),
                source.as_str(),
            )
        })
    })
}

pub fn over_limit(placement: &Object, path: &str, why: &str) -> Problem {
    Problem::new(
        format!("{}: a CEL expression {why}", placement.title()),
        "Simplify it. docs/input.md gives the limits.",
    )
    .at(placement.origin_of(path))
}

pub fn evaluate(inventory: &Inventory<'_>, placement: &Object) -> Result<Evaluation, Problem> {
    let (spec, _) = read(inventory, placement)?;
    let mut scheduler = Scheduler {
        inventory,
        placement,
        spec: &spec,
        candidates: Vec::new(),
        result: Evaluation::default(),
    };
    let mut misconfigured = spec.faults().into_iter().next().map(|(_, why)| why);
    for (path, source) in expressions(&spec) {
        match cel::check(source) {
            Ok(()) => {}
            Err(Refusal::Invalid(why)) => {
                misconfigured = misconfigured.or(Some(format!("a CEL expression {why}")))
            }
            Err(Refusal::Unsupported(why)) => scheduler.result.unknown.push(format!(
                "a CEL expression {why}, which mwrs does not support"
            )),
            Err(Refusal::OverLimit(why)) => return Err(over_limit(placement, &path, &why)),
        }
    }
    [&kinds::CLUSTER, &kinds::CLUSTER_SET, &kinds::BINDING]
        .into_iter()
        .for_each(|kind| scheduler.require(kind));
    if !scheduler.result.unknown.is_empty() {
        return Ok(scheduler.result);
    }
    scheduler.candidates = inventory.fleet()?.clusters.iter().collect();
    // A repository often holds the manifests of only some clusters.
    if inventory.cx.purpose == Purpose::Check
        && !scheduler
            .candidates
            .iter()
            .any(|cluster| cluster.object.stored)
    {
        scheduler
            .result
            .unknown
            .push("the ManagedClusters are manifests, not a hub's".into());
    }
    let mut decided = BTreeSet::new();
    for decision in selection::decisions_of(inventory.cx.store, placement) {
        decided.extend(selection::clusters_in(decision)?);
    }
    scheduler.by_sets()?;
    scheduler.drop(Step::Misconfigured, |_, _| misconfigured.clone());
    scheduler.by_predicates()?;
    scheduler.drop(Step::Taints, |_, cluster| {
        let is_decided = decided.contains(cluster.name());
        let taint = cluster
            .taints
            .iter()
            .find(|taint| !taint.is_tolerated(&spec.tolerations, is_decided, inventory.cx.now))?;
        Some(format!(
            "{} ({:?}) is not tolerated",
            taint.key, taint.effect
        ))
    });
    scheduler.by_score(&decided)?;
    Ok(Evaluation {
        groups: Some(scheduler.groups()),
        ..scheduler.result
    })
}

struct Scheduler<'a> {
    inventory: &'a Inventory<'a>,
    placement: &'a Object,
    spec: &'a Spec,
    /// By name.
    candidates: Vec<&'a Cluster>,
    result: Evaluation,
}

impl Scheduler<'_> {
    fn require(&mut self, kind: &Kind) {
        let store = self.inventory.cx.store;
        // Objects that a merge adds do not show what else the hub has.
        let added = store
            .edits
            .of_kind(kind)
            .filter(|edit| matches!(edit, crate::k8s::Edit::Added(_)))
            .count();
        let is_only_added = !store.is_listed(kind)
            && added > 0
            && store.all(kind).count() == added
            && self.placement.stored;
        let was_emptied =
            store.coverage(kind).is_none() && store.edits.of_kind(kind).count() > added;
        if !(store.is_loaded(kind) || was_emptied) || is_only_added {
            self.result
                .unknown
                .push(format!("{}s {}", kind.name, store.why_not_loaded(kind)));
        }
    }

    /// Drops each candidate for which `why`, given its position, has a reason.
    fn drop(&mut self, step: Step, why: impl Fn(usize, &Cluster) -> Option<String>) {
        let mut positions = 0..;
        self.candidates.retain(|cluster| {
            let reason = why(positions.next().unwrap_or(0), cluster);
            let stays = reason.is_none();
            self.result.dropped.extend(reason.map(|reason| Dropped {
                cluster: cluster.name().into(),
                step,
                reason,
            }));
            stays
        });
    }

    fn by_sets(&mut self) -> Result<(), Problem> {
        let store = self.inventory.cx.store;
        let bound = store.in_namespace(&kinds::BINDING, &self.placement.namespace);
        let wanted = bound.filter(|binding| {
            self.spec.cluster_sets.is_empty() || self.spec.cluster_sets.contains(&binding.name)
        });
        let sets: Vec<_> = wanted
            .filter_map(|binding| store.get(&kinds::CLUSTER_SET, "", &binding.name))
            .collect();
        let selectors = sets
            .iter()
            .map(|set| fleet::set_selector(set))
            .collect::<Result<Vec<_>, _>>()?;
        if let Some(why) = selectors
            .iter()
            .flatten()
            .find_map(|selector| selector.fault())
        {
            self.result.unknown.push(format!(
                "the selector of a ManagedClusterSet is invalid ({why}), so the hub stops scheduling it"
            ));
        }
        let outside = match sets
            .iter()
            .map(|set| set.name.as_str())
            .collect::<Vec<_>>()
            .as_slice()
        {
            [] => format!(
                "no ManagedClusterSet that it may use is bound in {}",
                self.placement.namespace
            ),
            names => format!("not in {}", names.join(" or ")),
        };
        self.drop(Step::ClusterSets, |_, cluster| {
            match cluster.is_terminating {
                true => Some("the cluster is being deleted".into()),
                false => (!selectors
                    .iter()
                    .flatten()
                    .any(|set| set.matches(&cluster.object.labels)))
                .then(|| outside.clone()),
            }
        });
        Ok(())
    }

    fn by_predicates(&mut self) -> Result<(), Problem> {
        let mut paths = expressions(self.spec).map(|(path, _)| path);
        // For each predicate and candidate, why it does not match.
        let mut mismatches: Vec<Vec<Option<String>>> = Vec::new();
        for predicate in &self.spec.predicates {
            let selector = &predicate.required_cluster_selector;
            let mut reasons: Vec<_> = self
                .candidates
                .iter()
                .map(|cluster| cluster.mismatch(selector))
                .collect();
            for (source, path) in selector.cel_selector.cel_expressions.iter().zip(&mut paths) {
                self.by_expression(source, &path, &mut reasons)?;
            }
            mismatches.push(reasons);
        }
        self.drop(Step::Predicates, |position, _| {
            let reasons: Vec<String> = mismatches
                .iter()
                .map(|reasons| reasons[position].clone())
                .collect::<Option<_>>()?;
            (!reasons.is_empty()).then(|| reasons.join("; "))
        });
        Ok(())
    }

    fn by_expression(
        &mut self,
        source: &str,
        path: &str,
        reasons: &mut [Option<String>],
    ) -> Result<(), Problem> {
        let open = self
            .candidates
            .iter()
            .zip(reasons)
            .filter(|(_, reason)| reason.is_none());
        let (clusters, reasons): (Vec<&Object>, Vec<_>) = open
            .map(|(cluster, reason)| (&*cluster.object, reason))
            .unzip();
        if clusters.is_empty() {
            return Ok(());
        } else if source.contains("scores") {
            self.require(&kinds::SCORE);
        }
        let verdicts = match cel::evaluate(source, &clusters, &self.inventory.fleet()?.scores) {
            Ok(verdicts) => verdicts,
            Err(Refusal::OverLimit(why)) => return Err(over_limit(self.placement, path, &why)),
            Err(Refusal::Invalid(_) | Refusal::Unsupported(_)) => {
                vec![Verdict::Doubtful; clusters.len()]
            }
        };
        let short = crate::words::clip(source.trim(), 60);
        if verdicts.contains(&Verdict::Doubtful) {
            self.result.unknown.push(format!(
                "the CEL expression `{short}` fails with a type error, which the hub may treat otherwise"
            ));
        }
        for (reason, verdict) in reasons.into_iter().zip(verdicts) {
            *reason = match verdict {
                Verdict::Holds => None,
                Verdict::DoesNotHold => Some(format!("`{short}` is false")),
                Verdict::Fails(why) => Some(format!("`{short}` fails: {why}")),
                Verdict::Doubtful => Some(format!("`{short}` fails with a type error")),
            };
        }
        Ok(())
    }

    fn by_score(&mut self, decided: &BTreeSet<String>) -> Result<(), Problem> {
        let most = self
            .spec
            .number_of_clusters
            .map_or(usize::MAX, |most| usize::try_from(most).unwrap_or(0));
        if most >= self.candidates.len() {
            return Ok(());
        }
        let (cx, policy) = (&self.inventory.cx, &self.spec.prioritizer_policy);
        if most > 0 && score::add_ons(policy).next().is_some() {
            self.require(&kinds::SCORE);
        }
        if most > 0
            && score::built_ins(policy).contains_key(&BuiltIn::Balance)
            && cx.store.is_partial(&kinds::DECISION)
        {
            self.result.unknown.push(
                "its Balance prioritizer needs the PlacementDecisions of every namespace, which could not be read"
                    .into(),
            );
        }
        let totals = Scorer {
            cx,
            fleet: self.inventory.fleet()?,
            placement: self.placement,
            decided,
        }
        .totals(policy, &self.candidates)?;
        let mut ranking: Vec<usize> = (0..totals.len()).collect();
        ranking.sort_by_key(|position| std::cmp::Reverse(totals[*position]));
        let kept: BTreeSet<usize> = ranking.into_iter().take(most).collect();
        self.drop(Step::NumberOfClusters, |position, _| {
            (!kept.contains(&position))
                .then(|| format!("not among the best {most}, with score {}", totals[position]))
        });
        Ok(())
    }

    fn groups(&self) -> Vec<PlacementGroup> {
        let (settings, chosen) = (self.spec.groups(), self.candidates.len());
        let length = strategy::size(&settings.clusters_per_decision_group, chosen, chosen)
            .unwrap_or(chosen)
            .max(1);
        let mut rest = self.candidates.clone();
        let mut lots = Vec::new();
        for group in &settings.decision_groups {
            let taken = rest.extract_if(.., |cluster| {
                cluster.mismatch(&group.group_cluster_selector).is_none()
            });
            lots.push((group.group_name.as_str(), taken.collect::<Vec<_>>()));
        }
        lots.push(("", rest));
        let groups = lots
            .iter()
            .flat_map(|(name, lot)| lot.chunks(length).map(move |clusters| (name, clusters)))
            .zip(0..);
        groups
            .map(|((name, clusters), index)| PlacementGroup {
                index,
                name: (*name).to_owned(),
                clusters: clusters
                    .iter()
                    .map(|cluster| cluster.name().to_owned())
                    .collect(),
            })
            .collect()
    }
}
