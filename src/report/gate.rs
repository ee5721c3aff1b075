//! Gates turn a report into an exit code. One that cannot be judged fails.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::Serialize;

use super::{Code, Finding, Phase, Report, Rollout, Severity, Target, Verb, reach};
use crate::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailOn {
    Changes,
    Deletes,
    Failed,
    Stuck,
    Unknown,
    Errors,
    Warnings,
    Code(Code),
}

impl FailOn {
    pub const NAMED: [Self; 7] = [
        Self::Changes,
        Self::Deletes,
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
            Self::Failed => "failed",
            Self::Stuck => "stuck",
            Self::Unknown => "unknown",
            Self::Errors => "errors",
            Self::Warnings => "warnings",
            Self::Code(code) => code.0,
        }
    }

    fn is_about_findings(self) -> bool {
        matches!(self, Self::Errors | Self::Warnings | Self::Code(_))
    }

    fn catches(self, finding: &Finding) -> bool {
        match self {
            Self::Errors => finding.severity == Severity::Error,
            Self::Warnings => finding.severity <= Severity::Warning,
            Self::Code(code) => finding.code == code,
            _ => false,
        }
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
        match self {
            Self::Changes => some(reach(writes()), "changes"),
            Self::Deletes => some(
                reach(writes().filter(|a| a.action == Verb::Delete)),
                "deletes from",
            ),
            Self::Failed => {
                let now = rollout
                    .targets
                    .iter()
                    .filter(|target| Target::has_failed(target))
                    .count();
                some(
                    rollout
                        .simulation
                        .as_ref()
                        .map_or(now, |run| run.failed.len()),
                    "fails on",
                )
            }
            Self::Stuck => (rollout.phase == Phase::Stuck).then(|| "is stuck".into()),
            Self::Unknown => (rollout.phase == Phase::Unknown).then(|| "is unknown".into()),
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
    /// `check` judges the files that it is given, so findings need no known phase there.
    pub findings_suffice: bool,
}

impl Gates {
    pub fn judge(&self, report: &Report) -> Vec<GateResult> {
        let breaches =
            |needs_phase: bool, breach: &dyn Fn(&Rollout) -> Option<String>| -> Vec<String> {
                let unknown = |rollout: &Rollout| {
                    (needs_phase && rollout.phase == Phase::Unknown)
                        .then(|| "cannot be judged, as its phase is Unknown".to_owned())
                };
                let of = |rollout: &Rollout| {
                    Some(format!(
                        "{} {}",
                        rollout.id(),
                        breach(rollout).or_else(|| unknown(rollout))?
                    ))
                };
                report.rollouts.iter().filter_map(of).collect()
            };
        let mut results: Vec<GateResult> = Vec::new();
        for &gate in &self.fail_on {
            if results.iter().all(|result| result.gate != gate.name()) {
                let mut found =
                    breaches(!(self.findings_suffice && gate.is_about_findings()), &|r| {
                        gate.breach(r)
                    });
                found.extend(
                    report
                        .findings
                        .iter()
                        .filter(|finding| gate.catches(finding))
                        .map(|finding| {
                            format!(
                                "{} has {}",
                                finding.object.as_deref().unwrap_or("the input"),
                                finding.code
                            )
                        }),
                );
                found.dedup();
                results.push(GateResult::new(gate.name(), &found));
            }
        }
        if let Some(limit) = self.max_wave {
            results.push(GateResult::new(
                "max-wave",
                &breaches(true, &|rollout| wave_breach(limit, rollout)),
            ));
        }
        if let Some(limit) = self.max_blast {
            results.push(GateResult::new(
                "max-blast",
                &breaches(true, &|rollout| blast_breach(limit, rollout)),
            ));
        }
        results
    }
}

fn wave_breach(limit: Limit, rollout: &Rollout) -> Option<String> {
    let largest = rollout.all_waves().into_iter().map(reach).max()?;
    (!limit.allows(largest, rollout.selected())).then(|| {
        format!(
            "has a wave of {}, over the limit of {limit}",
            words::count(largest, rollout.noun)
        )
    })
}

fn blast_breach(limit: Limit, rollout: &Rollout) -> Option<String> {
    match &rollout.blast_radius {
        Some(blast) => (!limit.allows(blast.reached, blast.selected)).then(|| {
            format!(
                "would take a bad release to {}, over the limit of {limit}",
                words::count(blast.reached, rollout.noun)
            )
        }),
        None => Some(format!(
            "cannot be judged, as {} rollouts are not simulated",
            rollout.model.controller
        )),
    }
}
