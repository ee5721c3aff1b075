//! What the work agent makes of a template: its health rules, what it applies and what it deletes.
//! It follows <https://github.com/open-cluster-management-io/ocm/tree/v1.3.1/pkg/work/spoke>.
//!
//! One [`Evaluation`] is behind `mwrs health`, the findings, the stand-ins and the blast radius.

mod cel;
pub mod changes;
mod clash;
mod delta;
mod equivalence;
mod evaluation;
mod faults;
mod forecast;
mod hazards;
mod ignore_fields;
mod immutable;
mod landing;
mod managed_fields;
mod own_logic;
mod pods;
mod prune;
mod refused;
pub mod repair;
mod shipped;

pub use cel::{Answer, Interpreter, Likeness, NotRun};
pub use clash::clashes;
pub use delta::{Delta, Impact};
pub use evaluation::{AT_REST, ConditionRule, Evaluation, Reading, ReleaseMoment, Subject};
pub use faults::{Fault, FaultKind, faults, is_right};
#[cfg(test)]
pub use forecast::Readings;
pub use forecast::{Apply, DeltaId, Forecast, fails_second_apply, forecasts, general_deltas};
pub use hazards::{CSI_PROFILE, Hazard, executor_binding, hazards};
pub use ignore_fields::PathFault;
pub use immutable::{STORAGE_REQUEST, STORED_VERSION, STRATEGY_TYPE};
pub use landing::{Miss, Missed, Outcome, Refusal};
pub use pods::{Pods, Untried, UntriedChange, waits_for_every_pod};
pub use prune::{Company, End, History, Holding, Ownership, Pruned};
pub use refused::{FlawedManifest, flawed_manifests};
pub use repair::{Repair, repair, with_setting};
pub use shipped::Shipped;

pub const PROGRESSING: &str = "Progressing";
pub const DEGRADED: &str = "Degraded";
pub const COMPLETE: &str = "Complete";
