//! What commands answer. These types are the JSON output: keys are added, never renamed.

mod action;
mod approval;
mod cause;
mod change;
mod delivery;
mod finding;
mod fix;
mod gate;
mod health;
mod hide;
mod ledger;
mod patch;
mod placement;
mod rollout;
mod rule;
mod shown;
mod simulation;
mod target;
mod term;
mod version;

use std::collections::{BTreeMap, HashSet};

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

pub use crate::engine::{TargetStatus, Verb, Workload};
pub use action::{Action, reach};
pub use approval::{Approval, ApprovalResult};
pub use cause::Cause;
pub use change::{Change, ChangeKind, FieldChange, Merge, Regrouped};
pub use delivery::{Deletion, Delivery, Remediation};
pub use finding::{Aim, Finding, Severity, SideEffect, WAIVE_ANNOTATION, Waiver, WayOut};
pub use fix::Fix;
pub use gate::{FailOn, GateResult, Gates, Limit};
pub use health::{HealthMoment, RuleResult};
pub use ledger::{LedgerEntry, LedgerField, Verdict};
pub use patch::{Operation, Patch};
pub use placement::{
    Consumer, Dropped, Harm, Placement, PlacementChange, PlacementGroup, Placements, SchedulerStep,
};
pub use rollout::{Fact, HubStatus, HubSummary, Model, ModelSource, Next, Phase, Rollout};
pub use rule::{Rule, RuleSet};
pub use shown::{History, Shown};
pub use simulation::{BlastRadius, Simulation, Suggestion, TimedWave};
pub use target::{Group, Summary, Target};
pub(crate) use term::reasons;
pub use term::{Code, Concern, Reason};
pub use version::Version;

pub const FORMAT_VERSION: u32 = 1;

/// The answer of `plan`, `explain`, `check`, `diff`, `simulate`, `health` and `wait`.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub format_version: u32,
    pub now: Timestamp,
    /// When the snapshot that was read was taken.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub captured_at: Option<Timestamp>,
    pub gates: Vec<GateResult>,
    /// In `diff`, with `--approved`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub approval: Option<ApprovalResult>,
    /// In `diff`, with `--shown`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub history: Option<History>,
    /// Findings of no one rollout, such as a Placement's.
    pub findings: Vec<Finding>,
    /// The same, where they were waived.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub waived: Vec<Finding>,
    /// Limits of this run that apply to every rollout.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// The objects of the files that have no bearing on any rollout.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub passed_over: Vec<PassedOver>,
    /// In `diff`: each object that the merge adds, edits or removes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ledger: Vec<LedgerEntry>,
    /// In `diff`: each Placement whose clusters the merge changes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub placements: Vec<PlacementChange>,
    /// In `diff`: what the merge does through the objects that reach all their clusters at once.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub deliveries: Vec<Delivery>,
    /// In `plan` and `explain`: what is wrong now, the worst first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub causes: Vec<Cause>,
    pub rollouts: Vec<Rollout>,
    /// Whether the scope leaves out all that the files hold, which `--allow-empty` accepts.
    #[serde(skip)]
    pub is_out_of_scope: bool,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct PassedOver {
    pub kind: String,
    pub count: usize,
}

/// What one controller contributes to a report.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub rollouts: Vec<Rollout>,
    pub findings: Vec<Finding>,
    pub notes: Vec<String>,
    pub ledger: Vec<LedgerEntry>,
    /// By kind.
    pub passed_over: BTreeMap<String, usize>,
    pub placements: Vec<PlacementChange>,
    pub deliveries: Vec<Delivery>,
    pub is_out_of_scope: bool,
}

impl FromIterator<Rollout> for Outcome {
    fn from_iter<I: IntoIterator<Item = Rollout>>(rollouts: I) -> Self {
        Self {
            rollouts: rollouts.into_iter().collect(),
            ..Self::default()
        }
    }
}

impl Outcome {
    pub fn extend(&mut self, other: Self) {
        self.rollouts.extend(other.rollouts);
        // Two controllers can review one object.
        let said = |it: &Finding| (it.object.clone(), it.place(), it.message.clone());
        let mut findings = other.findings;
        if !findings.is_empty() {
            let known: HashSet<_> = self.findings.iter().map(said).collect();
            findings.retain(|finding| !known.contains(&said(finding)));
        }
        self.findings.extend(findings);
        self.notes.extend(other.notes);
        self.ledger.extend(other.ledger);
        self.is_out_of_scope |= other.is_out_of_scope;
        self.placements.extend(other.placements);
        self.deliveries.extend(other.deliveries);
        for (kind, count) in other.passed_over {
            *self.passed_over.entry(kind).or_default() += count;
        }
    }

    pub fn pass_over(&mut self, kind: &str) {
        *self.passed_over.entry(kind.to_owned()).or_default() += 1;
    }
}

impl Report {
    /// Orders findings by severity, and sets aside those that a flag or an annotation waives.
    pub fn new(outcome: Outcome, now: Timestamp, waive: &[Waiver]) -> Self {
        let Outcome {
            mut rollouts,
            mut findings,
            notes,
            passed_over,
            ledger,
            placements,
            deliveries,
            is_out_of_scope,
        } = outcome;
        for rollout in &mut rollouts {
            rollout.waived = finding::settle(&mut rollout.findings, waive, &rollout.waivers);
            rollout.actions.sort_by(Action::order);
        }
        Self {
            format_version: FORMAT_VERSION,
            now,
            captured_at: None,
            gates: Vec::new(),
            approval: None,
            history: None,
            causes: Vec::new(),
            waived: finding::settle(&mut findings, waive, &[]),
            findings,
            notes,
            ledger,
            passed_over: (passed_over.into_iter())
                .map(|(kind, count)| PassedOver { kind, count })
                .collect(),
            placements,
            deliveries,
            is_out_of_scope,
            rollouts,
        }
    }

    pub fn all_findings(&self) -> impl Iterator<Item = &Finding> {
        self.rollouts
            .iter()
            .flat_map(|rollout| &rollout.findings)
            .chain(&self.findings)
    }

    /// The findings, not waived, that name an object which was not looked at.
    pub fn gaps(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.is_gap())
    }

    pub fn passed(&self) -> bool {
        self.gates.iter().all(|gate| gate.passed)
    }
}
