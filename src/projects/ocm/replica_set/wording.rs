//! A ManifestWorkReplicaSet in English.

use super::engine::{Cause, ClusterState, Why};
use super::hub_status::hub_status;
use super::rollout::{Assessment, LoadedReplicaSet};
use super::vocabulary::Reason;
use super::{story, versions};
use crate::controller::{Overview, Wording};
use crate::engine::{TargetId, Verb, Write};
use crate::projects::ocm::api::kinds;
use crate::projects::ocm::api::template::list;
use crate::projects::ocm::work::changes;
use crate::report::{Action, Fact, Target};
use crate::words;

impl Wording for LoadedReplicaSet<'_> {
    const NOUN: &'static str = "cluster";
    const OWN_WAY_BACK: Option<&'static str> = None;

    fn manifest_for(&self, target: &ClusterState) -> Option<serde_json::Value> {
        versions::manifest_for(self, target)
    }

    fn overview(&self, state: &Assessment<'_>) -> Overview {
        let status = hub_status(&state.step.after, self.set.stored_status());
        Overview {
            strategy: self.strategy(),
            facts: story::facts(self, state, &status),
            assumptions: self.assumptions(),
            waiting: story::waiting(self, state),
            hub_status: Some(status),
            rollout_strategies: list(&self.set.spec.value["placementRefs"])
                .map(|it| it["rolloutStrategy"].clone())
                .collect(),
            versions: versions::all(self, state),
        }
    }

    fn action(&self, write: &Write<Cause>, action: Action) -> Action {
        let Cause {
            why,
            reference,
            fate,
        } = write.cause;
        let cause = match why {
            Why::RolloutDeleted => Some("the rollout is deleted".into()),
            Why::RefRemoved => Some("their placementRef is gone".into()),
            Why::LeftPlacement => reference
                .map(|id| format!("Placement {} no longer selects them", self.ref_name(id))),
            Why::Labels => Some("only the ManifestWork's labels change".into()),
            Why::Template => None,
        };
        let is_deletion = write.verb == Verb::Delete;
        let takes = write
            .target()
            .filter(|_| is_deletion)
            .and_then(|it| taken_with_work(self, it));
        Action {
            group: (write.cause.reference.zip(write.target()))
                .and_then(|(id, it)| self.group_of(id, it))
                .cloned()
                .map(Box::new),
            cause: cause.map(|cause: String| cause + &takes.unwrap_or_default()),
            workload: is_deletion.then_some(fate),
            ..action
        }
    }

    fn target(&self, target: &ClusterState, row: Target, state: &Assessment<'_>) -> Target {
        let reference = target.detail.reference;
        let labelled = || {
            self.work_object(target.detail.work.as_ref()?)?
                .label(kinds::PLACEMENT_REF)
        };
        let outage =
            (target.reason == Reason::ClusterUnavailable).then(|| self.availability(target.id));
        Target {
            since: outage
                .flatten()
                .and_then(|it| it.last_transition_time)
                .or(row.since),
            placement: reference
                .map(|id| self.ref_name(id))
                .or_else(labelled)
                .map(str::to_owned),
            group: reference
                .and_then(|id| self.group_of(id, target.id))
                .cloned(),
            detail: self.detail(target, state),
            ..row
        }
    }

    fn story(&self, target: &ClusterState, state: &Assessment<'_>) -> Vec<Fact> {
        story::of_cluster(self, state, target)
    }
}

impl LoadedReplicaSet<'_> {
    fn strategy(&self) -> String {
        let texts = self.engine.setup.each_ref().map(|(id, reference)| {
            let groups = reference.is_known().then_some(&*reference.groups);
            (
                reference.strategy.describe(groups),
                self.ref_name(id).to_string(),
            )
        });
        let parts = alike(texts)
            .into_iter()
            .map(|(text, names)| match self.set.refs.len() {
                1 => text,
                _ => format!("{}: {text}", words::few(&names)),
            });
        Vec::from_iter(parts).join("; ")
    }

    fn assumptions(&self) -> Vec<String> {
        let selections = self.selections.iter().flatten();
        let computed =
            selections.filter_map(|it| Some((it.computed?, it.placement.object.name.clone())));
        let mut lines = Vec::from_iter(alike(computed).into_iter().map(|(why, names)| {
            let noun = if names.len() == 1 {
                "Placement"
            } else {
                "Placements"
            };
            format!(
                "The decisions of {noun} {} are computed from the ManagedClusters, because {why}.",
                words::few(&names)
            )
        }));
        let store = self.inventory.cx.store;
        if !store.is_loaded(&kinds::CLUSTER) {
            let why = store.why_not_loaded(&kinds::CLUSTER);
            lines.push(format!(
                "ManagedClusters {why}, so an unavailable cluster looks like a silent agent."
            ));
        }
        lines
    }

    /// The agent's message, or what else the reason alone does not tell.
    fn detail(&self, target: &ClusterState, state: &Assessment<'_>) -> Option<String> {
        match target.reason {
            Reason::ApplyFailed | Reason::Failed | Reason::TimedOut | Reason::Degraded => {
                self.work_status(target)?.message()
            }
            Reason::RuleError => {
                let status = self.work_status(target)?;
                let (title, error) = status.rule_errors().next()?;
                Some(format!("{} rule of {title}: {}", error.kind, error.message))
            }
            Reason::ClusterUnavailable => {
                Some(self.availability(target.id)?.message).filter(|text| !text.is_empty())
            }
            Reason::Soaking => Some(format!(
                "{} to go",
                words::span(target.detail.timer?.duration_since(state.step.now))
            )),
            _ => None,
        }
    }
}

/// Names the Namespaces and CRDs that take more with them when the cluster's work is deleted.
fn taken_with_work(rollout: &LoadedReplicaSet<'_>, cluster: TargetId) -> Option<String> {
    let mut works = rollout.engine.works[cluster]
        .iter()
        .filter(|it| it.is_live());
    changes::taken_with_work(&rollout.holdings[works.next()?.id?])
}

/// Each text once, in order, with the names that it is about. A rollout can have hundreds of refs.
fn alike<T: PartialEq>(texts: impl Iterator<Item = (T, String)>) -> Vec<(T, Vec<String>)> {
    let mut all = Vec::<(T, Vec<String>)>::new();
    for (text, name) in texts {
        match all.iter_mut().find(|(known, _)| *known == text) {
            Some((_, names)) => names.push(name),
            None => all.push((text, vec![name])),
        }
    }
    all
}
