//! What the work agent makes of a template: its health rules, what it applies and what it deletes.
//! It follows <https://github.com/open-cluster-management-io/ocm/tree/v1.3.1/pkg/work/spoke>.
//!
//! One [`Evaluation`] is behind `mwrs health`, the findings, the stand-ins and the blast radius.

mod cel;
mod course;
mod delta;
mod evaluation;
mod faults;
mod immutable;
mod sound;

pub use cel::{Answer, Interpreter, NotRun};
pub use course::{Courses, fails_second_apply};
pub use delta::{Delta, Impact, Pruned, pruned};
pub use evaluation::{AT_REST, Evaluation, Rule, Stand, Subject};
pub use faults::{Fault, Lapse, faults, is_right};
pub use immutable::{STORAGE_REQUEST, STRATEGY_TYPE};
pub use sound::{repair, with_setting};

pub const PROGRESSING: &str = "Progressing";
pub const DEGRADED: &str = "Degraded";
pub const COMPLETE: &str = "Complete";
