//! Gates turn a report into an exit code. One that cannot be judged fails.

use std::fmt;
use std::str::FromStr;

use jiff::SignedDuration;
use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Action, Code, Delivery, Finding, Phase, PlacementChange, Report, Rollout, Severity, Simulation,
    Target, Verb, reach,
};
use crate::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailOn {
    Changes,
    Deletes,
    Prunes,
    Failed,
    Stuck,
    Unknown,
    Errors,
    Warnings,
    Code(Code),
}

impl FailOn {
    pub const NAMED: [Self; 8] = [
        Self::Changes,
        Self::Deletes,
        Self::Prunes,
        Self::Failed,
        Self::Stuck,
        Self::Unknown,
        Self::Errors,
        Self::Warnings,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Changes => "changes",
            Self::Deletes => "deletes",
            Self::Prunes => "prunes",
            Self::Failed => "failed",
            Self::Stuck => "stuck",
            Self::Unknown => "unknown",
            Self::Errors => "errors",
            Self::Warnings => "warnings",
            Self::Code(code) => code.0,
        }
    }

    pub fn is_about_findings(self) -> bool {
        matches!(self, Self::Errors | Self::Warnings | Self::Code(_))
    }

    fn catches(self, finding: &Finding) -> bool {
        match self {
            Self::Errors => finding.severity == Severity::Error,
            Self::Warnings => finding.severity <= Severity::Warning,
            Self::Code(code) => finding.code == code,
            Self::Changes | Self::Deletes => finding.may_delete(),
            _ => false,
        }
    }

    fn breach_by(self, placement: &PlacementChange) -> Option<String> {
        let (verb, clusters) = match self {
            Self::Changes | Self::Deletes if !placement.left.is_empty() => {
                ("loses", &placement.left)
            }
            Self::Changes if !placement.joined.is_empty() => ("gains", &placement.joined),
            Self::Changes => return placement.effect_without_moves(),
            _ => return None,
        };
        let clusters = words::count(clusters.len(), "cluster");
        Some(format!("{} {verb} {clusters}", placement.title()))
    }

    /// A Placement's own breach covers the clusters that join or leave it.
    fn breach_in(self, delivery: &Delivery) -> Option<String> {
        let what = match self {
            Self::Changes if !delivery.follows_placement => {
                format!("changes {}", extent(&delivery.actions)?)
            }
            Self::Deletes if delivery.follows_placement && delivery.removals().next().is_some() => {
                return None;
            }
            Self::Deletes if let Some(clusters) = extent(delivery.removals()) => {
                format!("is removed from {clusters}")
            }
            Self::Deletes | Self::Prunes => {
                let counted =
                    (delivery.deletions.iter()).filter(|it| self == Self::Prunes || it.may_be_all);
                let worst = counted.rev().max_by_key(|it| it.certain)?;
                let verb = if worst.certain {
                    "deletes"
                } else {
                    "may delete"
                };
                format!("{verb} {}", worst.subject)
            }
            _ => return None,
        };
        Some(format!("{} {what}", delivery.title()))
    }

    fn breach(self, rollout: &Rollout) -> Option<String> {
        let writes = || {
            rollout
                .all_waves()
                .into_iter()
                .flatten()
                .filter(|a| a.caused_by_merge != Some(false))
        };
        let some = |n: usize, what: &str| {
            (n > 0).then(|| format!("{what} {}", words::count(n, rollout.noun)))
        };
        let races = || some(rollout.at_risk().len(), "may delete from");
        match self {
            Self::Changes => some(reach(writes()), "changes").or_else(|| {
                let finding = rollout
                    .findings
                    .iter()
                    .find(|it| it.side_effect.is_some())?;
                Some(format!("has {}", finding.code))
            }),
            Self::Deletes => some(
                reach(writes().filter(|a| a.action == Verb::Delete)),
                "deletes from",
            )
            .or_else(races),
            Self::Prunes => (rollout.prunes() > 0)
                .then(|| format!("deletes {}", words::count(rollout.prunes(), "manifest")))
                .or_else(|| {
                    let shrunk = rollout.shrunk().next()?;
                    Some(format!(
                        "deletes PersistentVolumeClaims of {}",
                        shrunk.subject
                    ))
                }),
            Self::Failed => {
                // `diff` only guesses how long a target takes.
                let late =
                    |run: &Simulation| rollout.merge.as_ref().map_or(run.timed_out.len(), |_| 0);
                let now = rollout
                    .targets
                    .iter()
                    .filter(|target| Target::has_failed(target))
                    .count();
                some(
                    rollout
                        .simulation
                        .as_ref()
                        .map_or(now, |run| run.failed.len() + late(run)),
                    "fails on",
                )
            }
            Self::Stuck if rollout.phase == Phase::Stuck => Some("is stuck".into()),
            Self::Stuck => (rollout.final_phase() == Phase::Stuck).then(|| "ends stuck".into()),
            Self::Unknown => rollout.is_unknown().then(|| "is unknown".into()),
            Self::Errors | Self::Warnings | Self::Code(_) => rollout
                .findings
                .iter()
                .find(|f| self.catches(f))
                .map(|f| format!("has {}", f.code)),
        }
    }
}

/// A number of targets, or a percentage of those selected.
#[derive(Clone, Copy, Debug)]
pub enum Limit {
    Count(usize),
    Percent(f64),
}

impl Limit {
    fn allows(self, size: usize, selected: usize) -> bool {
        match self {
            Self::Count(most) => size <= most,
            Self::Percent(most) => size as f64 * 100.0 <= most * selected as f64,
        }
    }
}

impl FromStr for Limit {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.strip_suffix('%') {
            Some(percent) => percent
                .parse()
                .ok()
                .filter(|p| (0.0..=100.0).contains(p))
                .map(Self::Percent),
            None => text.parse().ok().map(Self::Count),
        }
        .ok_or("give a number, such as 10, or a percentage up to 100, such as 25%")
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Count(most) => write!(f, "{most}"),
            Self::Percent(most) => write!(f, "{most}%"),
        }
    }
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct GateResult {
    pub gate: String,
    pub passed: bool,
    /// Why it failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

impl GateResult {
    pub fn new(gate: &str, breaches: &[String]) -> Self {
        let reason = (!breaches.is_empty()).then(|| words::few(breaches));
        Self {
            gate: gate.into(),
            passed: reason.is_none(),
            reason,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Gates {
    pub fail_on: Vec<FailOn>,
    pub max_wave: Option<Limit>,
    pub max_blast: Option<Limit>,
    pub max_duration: Option<SignedDuration>,
    /// `check` judges the files that it is given, so findings need no known phase there.
    pub findings_suffice: bool,
}

impl Gates {
    pub fn judge(&self, report: &Report) -> Vec<GateResult> {
        let mut results: Vec<GateResult> = Vec::new();
        for &gate in &self.fail_on {
            if results.iter().all(|result| result.gate != gate.name()) {
                results.push(GateResult::new(gate.name(), &self.breaches(gate, report)));
            }
        }
        let over = |limit, breach: fn(Limit, &Rollout) -> Option<String>| {
            let mut found = of_rollouts(report, |r| breach(limit, r).or_else(|| unknown(r)));
            found.extend(report.unjudged());
            found
        };
        if let Some(limit) = self.max_wave {
            let mut found = over(limit, wave_breach);
            let placements = report.placements.iter();
            found.extend(placements.filter_map(|placement| unstaged_breach(limit, placement)));
            found.extend(
                report
                    .deliveries
                    .iter()
                    .filter_map(|it| at_once_breach(limit, it, &it.actions)),
            );
            results.push(GateResult::new("max-wave", &found));
        }
        if let Some(limit) = self.max_blast {
            let mut found = over(limit, blast_breach);
            found.extend(
                report
                    .deliveries
                    .iter()
                    .filter_map(|it| at_once_breach(limit, it, it.writes())),
            );
            results.push(GateResult::new("max-blast", &found));
        }
        if let Some(limit) = self.max_duration {
            let mut found = of_rollouts(report, |it| {
                unknown(it).or_else(|| duration_breach(limit, it))
            });
            found.extend(report.unjudged());
            results.push(GateResult::new("max-duration", &found));
        }
        results
    }

    /// Whether the rollout is within the limits on waves, blast radius and duration.
    pub fn limits_allow(&self, rollout: &Rollout) -> bool {
        let breaches = [
            self.max_wave.and_then(|it| wave_breach(it, rollout)),
            self.max_blast.and_then(|it| blast_breach(it, rollout)),
            self.max_duration
                .and_then(|it| duration_breach(it, rollout)),
        ];
        breaches.iter().all(Option::is_none)
    }

    fn breaches(&self, gate: FailOn, report: &Report) -> Vec<String> {
        let needs_phase = !(self.findings_suffice && gate.is_about_findings());
        let mut found = of_rollouts(report, |rollout| {
            (gate.breach(rollout)).or_else(|| unknown(rollout).filter(|_| needs_phase))
        });
        // A rollout's own breach says more than that of its Placement.
        let is_told = !found.is_empty();
        let placements =
            (report.placements.iter()).filter(|it| !is_told || it.has_other_consumers());
        found.extend(placements.filter_map(|placement| gate.breach_by(placement)));
        found.extend(report.deliveries.iter().filter_map(|it| gate.breach_in(it)));
        let caught = report.findings.iter().filter(|f| gate.catches(f));
        found.extend(caught.map(|finding| format!("{} has {}", finding.subject(), finding.code)));
        if !gate.is_about_findings() {
            found.extend(report.unjudged());
        }
        found.dedup();
        found
    }
}

fn of_rollouts(report: &Report, breach: impl Fn(&Rollout) -> Option<String>) -> Vec<String> {
    let of = |rollout: &Rollout| Some(format!("{} {}", rollout.id(), breach(rollout)?));
    report.rollouts.iter().filter_map(of).collect()
}

fn unknown(rollout: &Rollout) -> Option<String> {
    let why = match rollout.phase {
        Phase::Unknown => "its phase is Unknown",
        _ => "the input is incomplete",
    };
    rollout
        .is_unknown()
        .then(|| format!("cannot be judged, because {why}"))
}

impl Report {
    /// Why a gate fails closed, for each object that was not looked at.
    pub fn unjudged(&self) -> impl Iterator<Item = String> {
        let gaps = self.gaps();
        gaps.map(|gap| format!("{} cannot be judged ({})", gap.subject(), gap.code))
    }
}

impl Finding {
    pub(super) fn subject(&self) -> &str {
        self.object.as_deref().unwrap_or("the input")
    }
}

fn wave_breach(limit: Limit, rollout: &Rollout) -> Option<String> {
    let largest = rollout.all_waves().into_iter().map(reach).max()?;
    let mut at_once = rollout.early();
    at_once.extend(rollout.actions.iter().filter_map(|it| it.target.as_ref()));
    let (size, verb) = match at_once.len() > largest {
        true => (at_once.len(), "may have"),
        false => (largest, "has"),
    };
    (!limit.allows(size, rollout.selected())).then(|| {
        format!(
            "{verb} a wave of {}, over the limit of {limit}",
            words::count(size, rollout.noun)
        )
    })
}

/// A consumer that is no rollout acts on every cluster that joins or leaves, in one wave.
fn unstaged_breach(limit: Limit, placement: &PlacementChange) -> Option<String> {
    let moved = placement.joined.len() + placement.left.len() + placement.rerouted.len();
    (placement.has_other_consumers() && !limit.allows(moved, placement.size)).then(|| {
        let clusters = words::count(moved, "cluster");
        format!(
            "{} changes {clusters} at once, over the limit of {limit}",
            placement.title()
        )
    })
}

/// `None` if there are no actions.
fn extent<'a>(actions: impl IntoIterator<Item = &'a Action>) -> Option<String> {
    let actions = Vec::from_iter(actions);
    actions.first()?;
    Some(match actions.iter().any(|it| it.among.is_some()) {
        true => "clusters that are not known".into(),
        false => words::count(reach(actions), "cluster"),
    })
}

/// All the clusters of a delivery are one wave.
fn at_once_breach<'a>(
    limit: Limit,
    delivery: &Delivery,
    actions: impl IntoIterator<Item = &'a Action>,
) -> Option<String> {
    let actions = Vec::from_iter(actions);
    let is_within = match actions.iter().any(|it| it.among.is_some()) {
        true => limit.allows(usize::MAX, usize::MAX),
        false => limit.allows(actions.len(), delivery.size),
    };
    let clusters = extent(actions).filter(|_| !is_within && !delivery.follows_placement)?;
    Some(format!(
        "{} changes {clusters} at once, over the limit of {limit}",
        delivery.title()
    ))
}

fn duration_breach(limit: SignedDuration, rollout: &Rollout) -> Option<String> {
    let run = rollout
        .good_release
        .as_ref()
        .or(rollout.simulation.as_ref())?;
    let takes = SignedDuration::from_secs(run.total_seconds);
    match run.final_phase {
        Phase::Complete | Phase::Deleting => (takes > limit).then(|| {
            format!(
                "takes about {}, over the limit of {}",
                words::span(takes),
                words::span(limit)
            )
        }),
        _ => Some("does not finish".into()),
    }
}

fn blast_breach(limit: Limit, rollout: &Rollout) -> Option<String> {
    let premise = rollout.blast_radius.as_ref().and_then(|it| it.rests_on);
    let doubt = premise.filter(|code| rollout.findings.iter().any(|it| it.code == *code));
    match (&rollout.blast_radius, doubt) {
        (Some(blast), Some(code)) if !limit.allows(blast.selected, blast.selected) => {
            Some(format!("cannot be judged ({code})"))
        }
        (Some(blast), _) => {
            let is_waived = (rollout.waived.iter()).any(|it| it.code == Code::APPLY_ORDER);
            let reached = blast
                .in_order
                .filter(|_| is_waived)
                .unwrap_or(blast.reached);
            (!limit.allows(reached, blast.selected)).then(|| {
                format!(
                    "would take a bad release to {}, over the limit of {limit}",
                    words::count(reached, rollout.noun)
                )
            })
        }
        (None, _) => Some("cannot be judged, because its phase is Unknown".into()),
    }
}
