//! Evaluates a Placement as the scheduler of OCM v1.3.1 does:
//! <https://github.com/open-cluster-management-io/ocm/blob/v1.3.1/pkg/placement/controllers/scheduling/schedule.go>

use std::fmt;
use std::sync::Arc;

use jiff::Timestamp;

use super::cache::Placements;
use super::cel::{self, Refusal};
use super::clusters::{self, Cluster, ManagedClusters, Mismatch};
use super::decisions;
use super::score::{self, DecisionCounts, Scorer};
use super::spec::{BuiltIn, Placement, Spec};
use crate::k8s::cel::Outcome;
use crate::k8s::{Edit, FieldPath, Kind, Object};
use crate::problem::Problem;
use crate::projects::ocm::api::kinds;
use crate::projects::ocm::api::rollout_strategy;
use crate::report::{Dropped, PlacementGroup, SchedulerStep};

#[derive(Default)]
pub struct Evaluation {
    /// The groups are `None` if not even a best effort is possible.
    pub groups: Option<Vec<PlacementGroup>>,
    /// Empty unless the Placement is explained, as wording each reason is most of the work.
    pub dropped: Vec<Dropped>,
    /// Why the groups cannot be trusted.
    pub unknown: Vec<String>,
}

/// Which clusters a scheduling looks at.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Breadth {
    /// Those that the Placement has, and those that are edited.
    SelectedOrEdited,
    All,
    /// All, with a reason for each that is left out.
    Explained,
}

impl Placements<'_> {
    /// The last edit of any cluster, set or binding that `managedFields` date.
    pub fn clusters_edited(&self) -> Option<Timestamp> {
        *self.clusters_edited.get_or_init(|| {
            let kinds = [&kinds::CLUSTER, &kinds::CLUSTER_SET, &kinds::BINDING].into_iter();
            let objects = kinds.flat_map(|kind| self.cx.store.all(kind));
            let dated = objects.filter(|object| object.head.contains("\"managedFields\""));
            dated
                .filter_map(|object| object.meta().ok()?.spec_written())
                .max()
        })
    }

    fn clusters(&self) -> Result<&ManagedClusters, Problem> {
        let clusters = self.clusters.get_or_init(|| ManagedClusters::new(&self.cx));
        clusters.as_ref().map_err(Clone::clone)
    }

    fn decision_counts(&self) -> Result<&DecisionCounts, Problem> {
        let all = self
            .decision_counts
            .get_or_init(|| decision_counts(self.cx.store.all(&kinds::DECISION)));
        all.as_ref().map_err(Clone::clone)
    }

    pub fn evaluate(&self, placement: &Placement) -> Result<Evaluation, Problem> {
        self.schedule(placement, None, Breadth::All)
    }

    /// For a Placement that the hub has scheduled, after an edit of nothing but clusters. Unless
    /// clusters compete or have scores, one that was left out and is not edited stays out.
    pub fn reevaluate(&self, placement: &Placement) -> Result<Evaluation, Problem> {
        let spec = &placement.spec;
        let reads_scores = spec.expressions().any(|(_, it)| it.contains("scores"));
        match spec.number_of_clusters.is_some() || reads_scores {
            true => self.evaluate(placement),
            false => self.schedule(placement, None, Breadth::SelectedOrEdited),
        }
    }

    /// Whether its choice can depend on the clusters that it has selected last.
    pub fn favours_selected(&self, placement: &Placement) -> bool {
        placement.spec.number_of_clusters.is_some() || self.clusters().is_ok_and(|it| it.bars_new)
    }

    /// Also says why each cluster is left out.
    pub fn explain(&self, placement: &Placement) -> Result<Evaluation, Problem> {
        self.schedule(placement, None, Breadth::Explained)
    }

    /// `current` is what the Placement has selected last, where that is not what is stored.
    pub fn evaluate_from(
        &self,
        placement: &Placement,
        current: Option<&DecisionCounts>,
    ) -> Result<Evaluation, Problem> {
        self.schedule(placement, current, Breadth::All)
    }

    fn schedule(
        &self,
        placement: &Placement,
        current: Option<&DecisionCounts>,
        breadth: Breadth,
    ) -> Result<Evaluation, Problem> {
        let store = self.cx.store;
        let mut cycle = SchedulingCycle {
            is_explained: breadth == Breadth::Explained,
            placements: self,
            placement,
            spec: &placement.spec,
            candidates: Vec::new(),
            result: Evaluation::default(),
        };
        let misconfigured = cycle.validate()?;
        for kind in [&kinds::CLUSTER, &kinds::CLUSTER_SET, &kinds::BINDING] {
            cycle.require(kind);
        }
        if !cycle.result.unknown.is_empty() {
            return Ok(cycle.result);
        }
        let clusters = self.clusters()?;
        if !store.shows_hub(&kinds::CLUSTER) {
            cycle
                .result
                .unknown
                .push("the ManagedClusters come from manifests, not from a hub".into());
        }
        let stored = decision_counts(decisions::decisions_of(store, &placement.object))?;
        let current = current.unwrap_or(&stored);
        cycle.candidates = match breadth {
            Breadth::SelectedOrEdited => clusters.edited_or(stored.keys()),
            Breadth::All | Breadth::Explained => clusters.all.iter().collect(),
        };
        cycle.by_sets()?;
        cycle.drop(SchedulerStep::Misconfigured, |_, _| misconfigured.as_ref());
        cycle.by_predicates()?;
        cycle.by_taints(current);
        cycle.by_score(&stored, current)?;
        Ok(Evaluation {
            groups: Some(cycle.groups()),
            ..cycle.result
        })
    }
}

fn decision_counts<'o>(
    objects: impl IntoIterator<Item = &'o Arc<Object>>,
) -> Result<DecisionCounts, Problem> {
    let mut decision_counts = DecisionCounts::default();
    for decision in objects {
        for cluster in decisions::clusters_in(decision)? {
            *decision_counts.entry(cluster).or_default() += 1;
        }
    }
    Ok(decision_counts)
}

/// The scheduling of one Placement.
struct SchedulingCycle<'a> {
    placements: &'a Placements<'a>,
    placement: &'a Placement,
    spec: &'a Spec,
    /// The clusters that no step has dropped yet, sorted by name.
    candidates: Vec<&'a Cluster>,
    is_explained: bool,
    result: Evaluation,
}

impl<'a> SchedulingCycle<'a> {
    /// Why the scheduler finds the Placement misconfigured, if it does.
    fn validate(&mut self) -> Result<Option<String>, Problem> {
        let mut misconfigured = self.spec.faults().into_iter().next().map(|(_, why)| why);
        for (path, source) in self.spec.expressions() {
            match cel::check(source) {
                Ok(()) => {}
                Err(Refusal::Invalid(why)) => {
                    misconfigured = misconfigured.or(Some(format!("a CEL expression {why}")))
                }
                Err(Refusal::Unsupported(why)) => self.result.unknown.push(format!(
                    "a CEL expression {why}, which mwrs does not support"
                )),
                Err(Refusal::OverLimit(why)) => return Err(self.placement.over_limit(&path, &why)),
            }
        }
        Ok(misconfigured)
    }

    fn require(&mut self, kind: &Kind) {
        let store = self.placements.cx.store;
        let edits = || store.edits.of_kind(kind);
        let added = edits()
            .filter(|edit| matches!(edit, Edit::Added(_)))
            .count();
        // Objects that a merge adds do not show what else the hub has, unless they replace the base's.
        let is_only_added = !store.is_listed(kind)
            && !edits().any(|edit| matches!(edit, Edit::Removed(_)))
            && added > 0
            && store.count(kind) == added
            && self.placement.object.stored;
        let was_emptied = store.coverage(kind).is_none() && edits().count() > added;
        if !(store.is_loaded(kind) || was_emptied) || is_only_added {
            self.result
                .unknown
                .push(format!("{}s {}", kind.name, store.why_not_loaded(kind)));
        }
    }

    /// Drops each candidate for which `why`, given its position, has a reason.
    fn drop<Why: fmt::Display>(
        &mut self,
        step: SchedulerStep,
        why: impl Fn(usize, &'a Cluster) -> Option<Why>,
    ) {
        let mut positions = 0..;
        self.candidates.retain(|cluster| {
            let reason = why(positions.next().unwrap_or(0), cluster);
            let stays = reason.is_none();
            let reason = reason.filter(|_| self.is_explained);
            self.result.dropped.extend(reason.map(|reason| Dropped {
                cluster: cluster.name().into(),
                step,
                reason: reason.to_string(),
            }));
            stays
        });
    }

    fn by_sets(&mut self) -> Result<(), Problem> {
        let (store, namespace) = (self.placements.cx.store, &self.placement.object.namespace);
        let is_wanted = |name: &String| {
            self.spec.cluster_sets.is_empty() || self.spec.cluster_sets.contains(name)
        };
        let (mut names, mut selectors) = (Vec::new(), Vec::new());
        for binding in store
            .in_namespace(&kinds::BINDING, namespace)
            .filter(|binding| is_wanted(&binding.name))
        {
            if let Some(set) = store.get(&kinds::CLUSTER_SET, "", &binding.name) {
                names.push(set.name.as_str());
                selectors.extend(clusters::set_selector(set)?);
            }
        }
        if let Some(why) = selectors.iter().find_map(|selector| selector.fault()) {
            self.result.unknown.push(format!("the selector of a ManagedClusterSet is invalid ({why}), so the hub stops scheduling it"));
        }
        let outside = match names.as_slice() {
            [] => format!("no ManagedClusterSet that it may use is bound in {namespace}"),
            names => format!("not in {}", names.join(" or ")),
        };
        self.drop(SchedulerStep::ClusterSets, |_, cluster| {
            if cluster.is_terminating {
                return Some("the cluster is being deleted");
            }
            let is_member = selectors
                .iter()
                .any(|set| set.matches(&cluster.object.labels));
            (!is_member).then_some(outside.as_str())
        });
        Ok(())
    }

    fn by_predicates(&mut self) -> Result<(), Problem> {
        // By predicate, then by candidate: why it does not match.
        let mut mismatches: Vec<Vec<Option<Mismatch<'_>>>> = Vec::new();
        for (index, predicate) in self.spec.predicates.iter().enumerate() {
            let selector = &predicate.required_cluster_selector;
            let mut reasons: Vec<_> = self
                .candidates
                .iter()
                .map(|cluster| cluster.mismatch(selector))
                .collect();
            for (path, source) in predicate.expressions(index) {
                self.by_expression(source, &path, &mut reasons)?;
            }
            mismatches.push(reasons);
        }
        let mismatches = &mismatches;
        self.drop(SchedulerStep::Predicates, |position, _| {
            let own = move || mismatches.iter().map(move |reasons| &reasons[position]);
            (!mismatches.is_empty() && own().all(Option::is_some)).then(|| {
                fmt::from_fn(move |f| {
                    let reasons = Vec::from_iter(own().flatten().map(Mismatch::to_string));
                    f.write_str(&reasons.join("; "))
                })
            })
        });
        Ok(())
    }

    fn by_expression(
        &mut self,
        source: &str,
        path: &FieldPath,
        reasons: &mut [Option<Mismatch<'_>>],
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
        let outcomes = match cel::evaluate(source, &clusters, &self.placements.clusters()?.scores) {
            Ok(outcomes) => outcomes,
            Err(Refusal::OverLimit(why)) => return Err(self.placement.over_limit(path, &why)),
            Err(Refusal::Invalid(_) | Refusal::Unsupported(_)) => {
                vec![Outcome::Doubtful; clusters.len()]
            }
        };
        let short = crate::words::clip(source.trim(), 60);
        if outcomes.contains(&Outcome::Doubtful) {
            self.result.unknown.push(format!(
                "the CEL expression `{short}` fails with a type error, which the hub may treat differently"
            ));
        }
        for (reason, outcome) in reasons.into_iter().zip(outcomes) {
            let why = match outcome {
                Outcome::Boolean(true) => None,
                Outcome::Boolean(false) | Outcome::NotBoolean => {
                    Some(format!("`{short}` is false"))
                }
                Outcome::Fails(why) => Some(format!("`{short}` fails: {why}")),
                Outcome::Doubtful => Some(format!("`{short}` fails with a type error")),
            };
            *reason = why.map(Mismatch::Expression);
        }
        Ok(())
    }

    fn by_taints(&mut self, decided: &DecisionCounts) {
        let (tolerations, now) = (&self.spec.tolerations, self.placements.cx.now);
        self.drop(SchedulerStep::Taints, |_, cluster| {
            let is_decided = decided.contains_key(cluster.name());
            let taint = cluster
                .taints
                .iter()
                .find(|taint| !taint.is_tolerated(tolerations, is_decided, now))?;
            Some(format!(
                "{} ({:?}) is not tolerated",
                taint.key, taint.effect
            ))
        });
    }

    fn by_score(
        &mut self,
        decided: &DecisionCounts,
        current: &DecisionCounts,
    ) -> Result<(), Problem> {
        let most = self
            .spec
            .number_of_clusters
            .map_or(usize::MAX, |most| usize::try_from(most).unwrap_or(0));
        if most >= self.candidates.len() {
            return Ok(());
        }
        let (cx, policy) = (self.placements.cx, &self.spec.prioritizer_policy);
        let balances = score::built_ins(policy).contains_key(&BuiltIn::Balance);
        if most > 0 && score::add_ons(policy).next().is_some() {
            self.require(&kinds::SCORE);
        }
        if most > 0 && balances && cx.store.is_partial(&kinds::DECISION) {
            let why = "its Balance prioritizer needs the PlacementDecisions of every namespace, which could not be read";
            self.result.unknown.push(why.into());
        }
        let scorer = Scorer {
            clusters: self.placements.clusters()?,
            current,
            own: decided,
            all: if balances {
                self.placements.decision_counts()?
            } else {
                decided
            },
            now: cx.now,
        };
        let totals = scorer.totals(policy, &self.candidates);
        let mut ranking: Vec<usize> = (0..totals.len()).collect();
        ranking.sort_by_key(|position| std::cmp::Reverse(totals[*position]));
        let mut is_kept = vec![false; totals.len()];
        (ranking.into_iter().take(most)).for_each(|position| is_kept[position] = true);
        let (scorer, totals) = (&scorer, &totals);
        self.drop(SchedulerStep::NumberOfClusters, |position, cluster| {
            (!is_kept[position]).then(|| {
                fmt::from_fn(move |f| {
                    let expired = scorer.expired(policy, cluster).map(|(name, value, until)| {
                        let until = crate::words::moment(until, cx.now);
                        format!("; its score {name} of {value} expired at {until}, and counts as 0")
                    });
                    let expired: String = expired.collect();
                    write!(
                        f,
                        "not in the top {most}, with score {}{expired}",
                        totals[position]
                    )
                })
            })
        });
        Ok(())
    }

    fn groups(&self) -> Vec<PlacementGroup> {
        let (settings, chosen) = (self.spec.groups(), self.candidates.len());
        let length = rollout_strategy::size(&settings.clusters_per_decision_group, chosen, chosen)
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
