//! A Machine's spec and status.

use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;

use crate::k8s::{Condition, Conditions, duration};

/// Each of these conditions makes a Node unhealthy, unless it is absent or False.
const NODE_CONDITIONS: &str = "KernelDeadlock,ReadonlyFilesystem,DiskPressure,NetworkUnavailable";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    in_place_update_timeout: String,
    drain_timeout: String,
    health_timeout: String,
    creation_timeout: String,
    disable_health_timeout: bool,
    node_conditions: Option<String>,
}

#[derive(Clone, Copy)]
pub struct Timeouts {
    pub creation: SignedDuration,
    pub drain: SignedDuration,
    pub update: SignedDuration,
    /// The health timeout is `None` if it is disabled.
    pub health: Option<SignedDuration>,
}

impl Default for Timeouts {
    fn default() -> Self {
        Self {
            creation: SignedDuration::from_mins(20),
            drain: SignedDuration::from_hours(2),
            update: SignedDuration::from_mins(20),
            health: Some(SignedDuration::from_mins(10)),
        }
    }
}

impl Settings {
    pub fn timeouts(&self) -> Timeouts {
        let defaults = Timeouts::default();
        let or = |text: &str, default: SignedDuration| duration::parse(text).unwrap_or(default);
        let health = defaults.health.filter(|_| !self.disable_health_timeout);
        Timeouts {
            creation: or(&self.creation_timeout, defaults.creation),
            drain: or(&self.drain_timeout, defaults.drain),
            update: or(&self.in_place_update_timeout, defaults.update),
            health: health.map(|default| or(&self.health_timeout, default)),
        }
    }

    /// The conditions that make a Node unhealthy.
    pub fn faults<'c>(&'c self, conditions: &'c Conditions) -> impl Iterator<Item = &'c Condition> {
        let watched = self.node_conditions.as_deref().unwrap_or(NODE_CONDITIONS);
        conditions
            .0
            .iter()
            .filter(move |it| match it.kind.as_str() {
                "Ready" => !it.is_true(),
                kind => !it.is_false() && watched.split(',').any(|watched| watched == kind),
            })
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct MachineStatus {
    pub current_status: CurrentStatus,
    pub last_operation: LastOperation,
    pub conditions: Conditions,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct CurrentStatus {
    pub phase: MachinePhase,
    pub last_update_time: Option<Timestamp>,
    pub preserve_expiry_time: Option<Timestamp>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct LastOperation {
    pub description: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum MachinePhase {
    Terminating,
    InPlaceUpdating,
    InPlaceUpdateFailed,
    InPlaceUpdateSuccessful,
    #[default]
    #[serde(rename = "")]
    Creating,
    Failed,
    CrashLoopBackOff,
    Pending,
    Available,
    Running,
    #[serde(other)]
    Unknown,
}
