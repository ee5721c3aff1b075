//! One thing that is wrong on a hub, however many rollouts it holds.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use super::{Code, Finding, Rollout, Severity, Target, TargetStatus};
use crate::k8s::{Kind, Store};

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Cause {
    pub code: Code,
    pub severity: Severity,
    pub targets: BTreeSet<String>,
    /// Those that it holds or harms.
    pub rollouts: Vec<String>,
    pub since: Option<Timestamp>,
    /// The labels that all of its targets have, and some other cluster has not.
    pub common_labels: BTreeMap<String, String>,
    /// The one of those that few other clusters have, as `key=value`.
    #[serde(skip)]
    pub telling_label: Option<String>,
    /// The object to look at.
    pub object: Option<String>,
    #[serde(skip)]
    pub noun: &'static str,
    #[serde(skip)]
    harm: Harm,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Harm {
    breaks_workloads: bool,
    /// How many targets its rollouts have yet to finish.
    held: usize,
}

impl Cause {
    /// The worst first.
    pub fn all(rollouts: &[Rollout], store: &Store) -> Vec<Self> {
        let mut causes: Vec<Option<(Self, Option<&Kind>)>> = Vec::new();
        // An outage is the cluster's own, so each rollout that meets it there meets the same one.
        let mut outages: HashMap<(Code, &String), usize> = HashMap::new();
        for rollout in rollouts {
            for finding in rollout.findings.iter().filter(|it| it.is_present_trouble()) {
                let named = rollout.named_by(finding);
                let mut cause = Self::of(rollout, finding, &named);
                if !named.is_empty() && named.iter().all(|it| it.is_out_of_touch()) {
                    for target in &finding.targets {
                        let earlier = outages.insert((finding.code, target), causes.len());
                        if let Some((other, _)) = earlier.and_then(|at| causes.get_mut(at)?.take())
                        {
                            cause.absorb(other, &mut outages, causes.len());
                        }
                    }
                }
                causes.push(Some((cause, rollout.target_kind)));
            }
        }
        let with_labels = |(mut cause, kind): (Self, Option<&Kind>)| {
            cause.rollouts.sort();
            cause.rollouts.dedup();
            if let Some(kind) = kind {
                cause.find_labels(kind, store);
            }
            cause
        };
        let mut causes = Vec::from_iter(causes.into_iter().flatten().map(with_labels));
        causes.sort_by_key(|it| (it.severity, Reverse(it.harm)));
        causes
    }

    fn of(rollout: &Rollout, finding: &Finding, named: &[&Target]) -> Self {
        Self {
            code: finding.code,
            severity: if finding.is_cause {
                Severity::Error
            } else {
                finding.severity
            },
            targets: finding.targets.iter().cloned().collect(),
            rollouts: vec![rollout.id()],
            since: finding.since,
            common_labels: BTreeMap::new(),
            telling_label: None,
            object: finding.object.clone(),
            noun: rollout.noun,
            harm: Harm {
                breaks_workloads: (named.iter())
                    .any(|it| matches!(it.status, TargetStatus::Failed | TargetStatus::TimeOut)),
                held: rollout.targets.len() - rollout.summary.succeeded,
            },
        }
    }

    /// `place` is the index that this cause is about to get.
    fn absorb(&mut self, other: Self, outages: &mut HashMap<(Code, &String), usize>, place: usize) {
        let moved = outages.iter_mut();
        let moved =
            moved.filter(|((code, name), _)| *code == other.code && other.targets.contains(*name));
        moved.for_each(|(_, at)| *at = place);
        self.severity = self.severity.min(other.severity);
        self.since = self.since.into_iter().chain(other.since).min();
        self.harm.held += other.harm.held;
        self.targets.extend(other.targets);
        self.rollouts.extend(other.rollouts);
    }

    fn find_labels(&mut self, kind: &Kind, store: &Store) {
        let objects = self.targets.iter().map(|name| store.get(kind, "", name));
        let objects: Vec<_> = objects.collect::<Option<_>>().unwrap_or_default();
        let [first, _, ..] = objects[..] else {
            return;
        };
        let shared = (first.labels.iter())
            .filter(|(key, value)| objects.iter().all(|it| it.label(key) == Some(value)))
            .map(|(key, value)| (store.labelled(kind, key, value).len(), key, value))
            .filter(|(bearers, ..)| *bearers < store.count(kind));
        let rarest = shared.clone().min();
        self.telling_label = (rarest.filter(|(bearers, ..)| *bearers <= 4 * objects.len()))
            .map(|(_, key, value)| format!("{key}={value}"));
        self.common_labels = shared
            .map(|(_, key, value)| (key.clone(), value.clone()))
            .collect();
    }
}
