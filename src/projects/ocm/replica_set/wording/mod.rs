//! A ManifestWorkReplicaSet in English.

pub mod applying;
mod changes;
pub mod clusters;
mod dormant;
pub mod fields;
pub mod hub;
pub mod lone_work;
pub mod manifests;
mod moments;
mod objections;
mod races;
pub mod refs;
mod renames;
pub mod rules;
mod story;
pub mod strategy;
mod updates;
mod vigilance;

pub use changes::{of_manifests, removal};
pub use hub::{LONGEST_LAG, ownerless_works};
pub use objections::{all as objections, stale_decisions};
pub use story::{PAST_DEADLINE, is_held_by_timeouts};
pub use updates::data_loss;

use std::collections::BTreeSet;

use super::engine::{Cause, ClusterState, Obstacle, RefId, ReplicaSetEngine, Why};
use super::hub_status::hub_status;
use super::rollout::{Gap, LoadedReplicaSet};
use super::vocabulary::Reason;
use crate::controller as controllers;
use crate::controller::LiveObject;
use crate::controller::{Detection, HealthCheck, Remedy, Wording};
use crate::engine::{Stall, TargetId, Verb, Write};
use crate::k8s::{FieldPath, Ignored, View};
use crate::projects::ocm::api::kinds;
use crate::projects::ocm::api::work_status::WorkStatus;
use crate::report::{Action, Change, Fact, Finding, Group, HubStatus, Next, Phase, Target};
use crate::words;

type Assessment<'e> = controllers::Assessment<'e, ReplicaSetEngine>;

impl Wording for LoadedReplicaSet<'_> {
    const NOUN: &'static str = "cluster";

    fn overview(
        &self,
        state: &crate::controller::Assessment<'_, Self::Engine>,
    ) -> crate::controller::Overview {
        crate::controller::Overview {
            strategy: self.strategy(),
            facts: self.facts(state),
            assumptions: self.assumptions(state),
            waiting: self.waiting(state),
            hub_status: self.hub_status(state),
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
            .and_then(|it| changes::taken_with_work(self, it));
        Action {
            cause: cause.map(|cause: String| cause + &takes.unwrap_or_default()),
            workload: is_deletion.then_some(fate),
            ..action
        }
    }

    fn target(&self, target: &ClusterState, row: Target, state: &Assessment<'_>) -> Target {
        let reference = target.detail.reference;
        let labelled = || {
            self.work_object(&target.detail.work?)?
                .label(kinds::PLACEMENT_REF)
        };
        Target {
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

    fn group(&self, write: &Write<Cause>) -> Option<&Group> {
        self.group_of(write.cause.reference?, write.target()?)
    }
}

impl LoadedReplicaSet<'_> {
    pub fn ref_name(&self, reference: RefId) -> &str {
        &self.set.refs[reference].name
    }

    pub fn names(&self, clusters: impl IntoIterator<Item = TargetId>) -> Vec<&str> {
        clusters
            .into_iter()
            .map(|cluster| self.clusters[cluster].as_str())
            .collect()
    }

    /// Points a finding at a field of the ManifestWorkReplicaSet.
    pub fn at(&self, finding: Finding, field: impl Into<FieldPath>) -> Finding {
        finding.at(&self.set.object, field)
    }

    /// The path of a setting in the block that a ref's `type` names.
    pub fn setting(&self, reference: RefId, key: &str) -> FieldPath {
        let block = self.set.refs[reference].strategy.kind.block();
        ref_path(reference)
            .key("rolloutStrategy")
            .key(block)
            .key(key)
    }

    fn work_status(&self, target: &ClusterState) -> Option<WorkStatus> {
        let object = self.work_object(&target.detail.work?)?;
        Some(
            object
                .decode_head::<View<Ignored, WorkStatus>>()
                .ok()?
                .status,
        )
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
            Reason::ClusterUnavailable => Some(self.outages[target.id].as_ref()?.message.clone())
                .filter(|text| !text.is_empty()),
            Reason::Soaking => Some(format!(
                "{} to go",
                words::span(target.detail.timer?.duration_since(state.step.now))
            )),
            _ => None,
        }
    }
}

pub fn ref_path(reference: RefId) -> FieldPath {
    FieldPath::from("spec.placementRefs").index(reference.0)
}

/// `edge-1, edge-2, edge-3 and 4 more`. A cluster that has two rows is named once.
fn few(rows: &[Target]) -> String {
    let mut names: Vec<&String> = rows.iter().map(|row| &row.name).collect();
    names.dedup();
    words::few(&names)
}

/// Gives the finding its clusters, since when they are so, and what their agents say.
pub fn with_evidence(finding: Finding, rows: &[Target]) -> Finding {
    let mut said: Vec<(&String, Vec<&String>)> = Vec::new();
    for row in rows {
        let Some(detail) = &row.detail else { continue };
        match said.iter().position(|(other, _)| *other == detail) {
            Some(index) => said[index].1.push(&row.name),
            None if said.len() < Finding::MOST_EVIDENCE => said.push((detail, vec![&row.name])),
            None => {}
        }
    }
    finding
        .targets(rows.iter().map(|row| &row.name))
        .since(rows.iter().filter_map(|row| row.since).min())
        .evidence(
            said.into_iter()
                .map(|(detail, names)| format!("{}: {detail}", words::few(&names))),
        )
}

impl LoadedReplicaSet<'_> {
    pub fn strategy(&self) -> String {
        let describe = |(id, reference): (RefId, &super::engine::RefSetup)| {
            let text = reference
                .strategy
                .describe(reference.is_known().then_some(&reference.groups));
            if self.set.refs.len() == 1 {
                text
            } else {
                format!("{}: {text}", self.ref_name(id))
            }
        };
        self.engine
            .setup
            .each_ref()
            .map(describe)
            .collect::<Vec<_>>()
            .join("; ")
    }

    pub fn gap(&self, gap: &Gap) -> Finding {
        refs::gap(self, gap)
    }

    pub fn invalid_values(&self, state: &Assessment<'_>) -> Vec<Finding> {
        if state.phase == Phase::Deleting {
            return Vec::new();
        }
        fields::invalid_values(self, state)
    }

    pub fn other_hazards(&self, state: &Assessment<'_>) -> Vec<Finding> {
        if state.phase == Phase::Deleting {
            return Vec::from_iter(renames::outage(self, state));
        }
        let mut found = Vec::new();
        found.extend(hub::collision(self, state));
        found.extend(fields::unknown_fields(self));
        found.extend(manifests::further_refusals(self));
        found.extend(strategy::updates_not_staged(self, state));
        found.extend(applying::all(self, state));
        found.extend(updates::all(self, state));
        found.extend(rules::all(self, state));
        found.extend(renames::outage(self, state));
        found.extend(races::all(self, state));
        found.extend(clusters::degraded(self, state));
        found.extend(refs::left_behind(self, state));
        found.extend(strategy::soak_skipped(self, state));
        found.extend(manifests::unmatched(self));
        found.extend(hub::dotted_name(self));
        found.extend(hub::behind(self, state));
        found
    }

    pub fn facts(&self, state: &Assessment<'_>) -> Vec<Fact> {
        story::facts(self, state)
    }

    pub fn assumptions(&self, _: &Assessment<'_>) -> Vec<String> {
        let mut lines = Vec::new();
        for selection in self.selections.iter().flatten() {
            let name = &selection.placement.object.name;
            lines.extend(selection.computed.map(|why| format!("The decisions of Placement {name} are computed from the ManagedClusters, because {why}.")));
        }
        let store = self.inventory.cx.store;
        if !store.is_loaded(&kinds::CLUSTER) {
            let why = store.why_not_loaded(&kinds::CLUSTER);
            lines.push(format!(
                "ManagedClusters {why}, so an unavailable cluster looks like a silent agent."
            ));
        }
        lines
    }

    pub fn waiting(&self, state: &Assessment<'_>) -> Option<Next> {
        story::waiting(self, state)
    }

    pub fn hub_status(&self, state: &Assessment<'_>) -> Option<HubStatus> {
        Some(hub_status(&state.step.after, self.set.stored_status()))
    }

    pub fn to_move_changes(
        &self,
        before: Option<&Self>,
        show_secrets: bool,
    ) -> Option<Vec<Change>> {
        Some(match before {
            Some(before) => changes::between(&before.set, self, show_secrets),
            None => changes::of_new(&self.set),
        })
    }

    pub fn to_move_prunes(&self, updated: &BTreeSet<&String>) -> Vec<Change> {
        changes::of_outdated_works(self, updated)
    }

    pub fn to_move_detection(
        &self,
        end: &ReplicaSetEngine,
        reached: &[bool],
    ) -> Detection<Finding> {
        vigilance::of(self, end, reached)
    }

    pub fn to_move_remedies(
        &self,
        stall: &Stall<Obstacle>,
        state: &Assessment<'_>,
    ) -> Vec<Vec<Remedy<ReplicaSetEngine>>> {
        super::remedies::all(self, stall, state)
    }

    pub fn to_move_health(&self, given: &[LiveObject]) -> Option<HealthCheck> {
        Some(moments::check(self, given))
    }
}
