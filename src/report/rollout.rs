//! One rollout: its phase, its targets and its next wave.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Action, BlastRadius, Change, Finding, HealthMoment, Merge, Severity, SideEffect, Simulation,
    Summary, Target, TargetStatus, TimedWave, Version, Workload,
};
use crate::k8s::{Condition, Kind, Object};

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Rollout {
    pub kind: String,
    pub namespace: Option<String>,
    pub name: String,
    /// How a command names it.
    #[serde(skip)]
    pub address: String,
    pub model: Model,
    /// In `simulate`, the phase that the run ends in.
    pub phase: Phase,
    /// The strategy, in words.
    pub strategy: String,
    /// OCM: the same as data. It is the `rolloutStrategy` of each placement, with its defaults.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rollout_strategies: Vec<serde_json::Value>,
    pub summary: Summary,
    /// The current version first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub versions: Vec<Version>,
    pub targets: Vec<Target>,
    /// The next wave: all that the controller writes before any target reports back.
    pub actions: Vec<Action>,
    /// Why there is no wave, and when that changes.
    pub next: Option<Next>,
    /// In `diff`, those that the merge causes.
    pub findings: Vec<Finding>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub waived: Vec<Finding>,
    /// The numbers that the controller decides by.
    pub facts: Vec<Fact>,
    /// What was taken for granted because the objects cannot tell.
    pub assumptions: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hub_status: Option<HubStatus>,
    /// In `simulate` and `diff`. The first is `actions`, and so may be empty.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub waves: Option<Vec<TimedWave>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub simulation: Option<Simulation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blast_radius: Option<BlastRadius>,
    /// The run of a good release, where `simulation` is that of a bad one.
    #[serde(skip)]
    pub good_release: Option<Simulation>,
    /// With `simulate --suggest`: from the most careful to the fastest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suggestions: Option<Vec<super::Suggestion>>,
    /// In `health`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub health: Option<Vec<HealthMoment>>,
    /// In `diff`: the field-level differences.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changes: Option<Vec<Change>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub merge: Option<Merge>,
    /// What its targets are: `cluster`, `machine`.
    #[serde(skip)]
    pub noun: &'static str,
    /// The kind that holds its targets' labels.
    #[serde(skip)]
    pub target_kind: Option<&'static Kind>,
    /// Whether the input lacks something that the plan needs.
    #[serde(skip)]
    pub has_gaps: bool,
    #[serde(skip)]
    pub(super) waivers: Vec<String>,
}

/// The controller release whose behaviour was modelled.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Model {
    pub controller: String,
    pub version: String,
    pub source: ModelSource,
    pub reason: String,
    /// The release of its CRDs, where those are older than `version`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub crds: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ModelSource {
    Flag,
    Detected,
    Assumed,
}

/// In order of urgency.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub enum Phase {
    Stuck,
    Unknown,
    CompleteWithFailures,
    Progressing,
    Deleting,
    Delivered,
    Complete,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Next {
    pub message: String,
    /// The targets whose report is awaited.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub targets: Vec<String>,
    /// When a timer changes this, if one does.
    pub at: Option<Timestamp>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Fact {
    pub label: String,
    pub text: String,
    /// Whether only `-o wide` shows it.
    #[serde(skip)]
    pub is_minor: bool,
}

/// The status that OCM's controller writes once the wave is out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub struct HubStatus {
    pub summary: HubSummary,
    /// The reason of each condition.
    pub conditions: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct HubSummary {
    pub total: usize,
    #[serde(alias = "Applied")]
    pub applied: usize,
    pub available: usize,
    pub progressing: usize,
    pub degraded: usize,
}

impl Rollout {
    pub fn new(object: &Object, model: Model, noun: &'static str) -> Self {
        Self {
            kind: object.kind.name.into(),
            namespace: object.kind.namespaced.then(|| object.namespace.clone()),
            name: object.name.clone(),
            address: match (object.kind.is_on_request, object.kind.aliases) {
                (true, [alias, ..]) => format!("{alias}/{}", object.name),
                _ => object.name.clone(),
            },
            model,
            phase: Phase::Unknown,
            strategy: String::new(),
            summary: Summary::default(),
            rollout_strategies: Vec::new(),
            versions: Vec::new(),
            target_kind: None,
            targets: Vec::new(),
            actions: Vec::new(),
            next: None,
            findings: Vec::new(),
            waived: Vec::new(),
            facts: Vec::new(),
            assumptions: Vec::new(),
            hub_status: None,
            waves: None,
            simulation: None,
            blast_radius: None,
            good_release: None,
            suggestions: None,
            health: None,
            changes: None,
            merge: None,
            noun,
            has_gaps: false,
            waivers: super::finding::waivers(object),
        }
    }

    pub fn id(&self) -> String {
        self.namespace
            .as_ref()
            .map_or_else(|| self.name.clone(), |ns| format!("{ns}/{}", self.name))
    }

    pub fn set_targets(&mut self, targets: Vec<Target>) {
        self.summary = Summary::of(targets.iter().map(|target| target.status));
        self.targets = targets;
    }

    /// The finding that says why it is stuck or unknown, waived or not.
    pub fn cause(&self) -> Option<&Finding> {
        self.all_findings().find(|finding| finding.is_cause)
    }

    /// What a reader should see first, where there is room for one finding.
    pub fn worst(&self) -> Option<&Finding> {
        let is_error = |finding: &&Finding| finding.severity == Severity::Error;
        self.cause().or_else(|| self.all_findings().find(is_error))
    }

    fn all_findings(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().chain(&self.waived)
    }

    pub fn rows_of(&self, name: &str) -> impl Iterator<Item = &Target> {
        self.targets.iter().filter(move |it| it.name == name)
    }

    pub fn named_by(&self, finding: &Finding) -> Vec<&Target> {
        let is_named = |it: &&Target| finding.targets.binary_search(&it.name).is_ok();
        self.targets.iter().filter(is_named).collect()
    }

    /// How many different targets it selects.
    pub fn selected(&self) -> usize {
        let selected = self
            .targets
            .iter()
            .filter(|target| target.status != TargetStatus::Removing);
        selected
            .map(|target| &target.name)
            .collect::<BTreeSet<_>>()
            .len()
    }

    /// Targets of one name are the same only within this. Rollouts share clusters, and nothing else.
    pub fn target_scope(&self) -> String {
        match self.noun {
            "cluster" => self.model.controller.clone(),
            _ => format!("{} {}", self.kind, self.id()),
        }
    }

    /// Whether what happens to it cannot be told. One that is being deleted keeps that phase.
    pub fn is_unknown(&self) -> bool {
        self.phase == Phase::Unknown || self.has_gaps
    }

    /// The phase that it ends in, as far as that was computed.
    pub fn final_phase(&self) -> Phase {
        let run = self.simulation.as_ref();
        run.map_or(self.phase, |run| run.final_phase)
    }

    /// The targets that may lose something outside any wave, as in a race. A waived finding does not count.
    pub fn at_risk(&self) -> BTreeSet<&String> {
        let races = self.findings.iter().filter(|finding| finding.may_delete());
        races.flat_map(|race| &race.targets).collect()
    }

    /// The targets that may get the release ahead of their wave. A waived finding does not count.
    pub fn early(&self) -> BTreeSet<&String> {
        let findings = self.findings.iter();
        let leaks = findings.filter(|it| it.side_effect == Some(SideEffect::SkipsQueue));
        leaks.flat_map(|leak| &leak.targets).collect()
    }

    /// How many manifests leave the template and are deleted from the targets.
    pub fn prunes(&self) -> usize {
        let fates = self.changes.iter().flatten().filter_map(|c| c.workload);
        fates.filter(|fate| *fate != Workload::Orphaned).count()
    }

    /// The StatefulSets that are scaled down, and delete the claims of those pods.
    pub fn shrunk(&self) -> impl Iterator<Item = &Change> {
        let changes = self.changes.iter().flatten();
        changes.filter(|change| change.deletes_claims())
    }

    /// Every wave that was computed.
    pub fn all_waves(&self) -> Vec<&[Action]> {
        match &self.waves {
            Some(waves) => waves.iter().map(|wave| wave.actions.as_slice()).collect(),
            None => vec![&self.actions],
        }
    }
}

impl Model {
    /// For a controller of which one release is modelled.
    pub fn only(controller: &str, version: &str) -> Self {
        Self {
            controller: controller.into(),
            version: version.into(),
            source: ModelSource::Assumed,
            reason: "the only version that is modelled".into(),
            crds: None,
        }
    }
}

impl Next {
    pub fn new(message: impl Into<String>, at: Option<Timestamp>) -> Self {
        Self {
            message: message.into(),
            targets: Vec::new(),
            at,
        }
    }
}

impl Phase {
    pub fn is_done(self) -> bool {
        matches!(self, Self::Complete | Self::Delivered)
    }
}

impl Fact {
    /// `Applied: True for 3h. The message.`
    pub fn of_condition(condition: &Condition, now: Timestamp) -> Self {
        let age = condition
            .last_transition_time
            .map(|time| format!(" for {}", crate::words::span(now.duration_since(time))));
        let words = if condition.message.is_empty() {
            &condition.reason
        } else {
            &condition.message
        };
        Self::new(
            &condition.kind,
            format!("{:?}{}. {words}", condition.status, age.unwrap_or_default()).trim_end(),
        )
    }

    pub fn new(label: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            label: label.into(),
            text: text.into(),
            is_minor: false,
        }
    }
}

impl fmt::Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}
