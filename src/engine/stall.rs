//! What holds a rollout, or would.

use super::RowId;

#[derive(Debug)]
pub struct Stall<Kind> {
    pub kind: Kind,
    pub effect: Effect,
    /// The targets that it is about, if it is about some.
    pub rows: Vec<RowId>,
}

/// A rollout is complete only if every stall has the effect `None`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// The controller does not get through its pass, so targets in flight lead nowhere.
    Halts,
    /// The rollout cannot finish until someone acts, though targets in flight go on.
    Blocks,
    /// Targets in flight may yet make room. Once none is left, it blocks.
    Delays,
    /// It holds no target now.
    None,
}

impl<Kind> Stall<Kind> {
    pub fn new(kind: Kind, effect: Effect) -> Self {
        Self {
            kind,
            effect,
            rows: Vec::new(),
        }
    }

    pub fn about(self, rows: Vec<RowId>) -> Self {
        Self { rows, ..self }
    }

    /// `None` if there are no such targets.
    pub fn on(rows: Vec<RowId>, kind: Kind, effect: Effect) -> Option<Self> {
        (!rows.is_empty()).then_some(Self { kind, effect, rows })
    }
}

impl Effect {
    pub fn only_if(self, holds_something: bool) -> Self {
        if holds_something { self } else { Self::None }
    }
}

impl RowId {
    /// The rows of the targets that are wanted.
    pub fn select<T>(targets: &[T], wanted: impl Fn(&T) -> bool) -> Vec<Self> {
        let rows = Self::each(targets).filter(|(_, target)| wanted(target));
        rows.map(|(row, _)| row).collect()
    }
}
