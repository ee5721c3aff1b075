//! The machines that a stall is about, as the subject of a sentence.

use crate::engine::RowId;
use crate::projects::gardener::rollout::Assessment;
use crate::report::Target;

pub struct Machines<'r> {
    pub rows: &'r [Target],
    pub names: String,
}

impl<'r> Machines<'r> {
    pub fn new(ids: &[RowId], rows: &'r [Target], state: &Assessment<'_>) -> Self {
        let pool = &state.step.before.pool;
        let mut machines = ids
            .iter()
            .filter_map(|row| pool.machine(state.targets[*row].id));
        let mut names = Target::few(rows);
        if machines.any(|machine| machine.simulated.is_arbitrary_pick) {
            names += " (in the order that this run assumes)";
        }
        Self { rows, names }
    }

    /// Picks the words that agree in number with the machines.
    pub fn agree(&self, one: &'static str, several: &'static str) -> &'static str {
        if self.rows.len() > 1 { several } else { one }
    }
}
