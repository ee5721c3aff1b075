//! What a rollout acts on: a cluster or a machine, with its status.

use std::fmt;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use super::{Concern, Fact, Reason, TargetStatus};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub to_apply: usize,
    pub progressing: usize,
    pub succeeded: usize,
    pub failed: usize,
    pub time_out: usize,
    pub removing: usize,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Target {
    pub name: String,
    pub placement: Option<String>,
    pub group: Option<Group>,
    /// The controller's own view, before the next wave.
    pub status: TargetStatus,
    pub reason: Reason,
    pub since: Option<Timestamp>,
    /// What the reason alone does not tell, such as the agent's message.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// With `explain --cluster`: all that is known of it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub story: Vec<Fact>,
    /// Whether a report from it is still to be expected.
    #[serde(skip)]
    pub is_in_flight: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub struct Group {
    pub index: i64,
    pub name: String,
}

impl Summary {
    pub fn of(statuses: impl IntoIterator<Item = TargetStatus>) -> Self {
        let mut summary = Self::default();
        for status in statuses {
            *match status {
                TargetStatus::ToApply => &mut summary.to_apply,
                TargetStatus::Progressing => &mut summary.progressing,
                TargetStatus::Succeeded => &mut summary.succeeded,
                TargetStatus::Failed => &mut summary.failed,
                TargetStatus::TimeOut => &mut summary.time_out,
                TargetStatus::Removing => &mut summary.removing,
            } += 1;
        }
        summary
    }
}

impl Target {
    /// A few of their names, to stand in a sentence.
    pub fn few(targets: &[Self]) -> String {
        let names: Vec<&String> = targets.iter().map(|target| &target.name).collect();
        crate::words::few(&names)
    }

    pub fn new(name: impl Into<String>, status: TargetStatus, reason: impl Into<Reason>) -> Self {
        Self {
            name: name.into(),
            placement: None,
            group: None,
            status,
            reason: reason.into(),
            since: None,
            detail: None,
            story: Vec::new(),
            is_in_flight: false,
        }
    }

    /// Whether the hub does not hear from it.
    pub fn is_out_of_touch(&self) -> bool {
        ["agent-silent", "cluster-unavailable"].contains(&self.reason.name)
    }

    pub fn has_failed(&self) -> bool {
        matches!(self.status, TargetStatus::Failed | TargetStatus::TimeOut)
            || self.reason.concern == Concern::Failure
    }
}

impl fmt::Display for Group {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(format!("{} {}", self.index, self.name).trim_end())
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            to_apply,
            progressing,
            succeeded,
            failed,
            time_out,
            removing,
        } = self;
        write!(
            f,
            "{succeeded} Succeeded, {progressing} Progressing, {failed} Failed"
        )?;
        if *time_out > 0 {
            write!(f, ", {time_out} TimeOut")?;
        }
        write!(f, ", {to_apply} ToApply")?;
        if *removing > 0 {
            write!(f, ", {removing} Removing")?;
        }
        Ok(())
    }
}
