//! Finds the objects that name a placement in their spec, without a scan for each placement.

use std::collections::HashMap;

pub struct ByPlacement<T> {
    items: Vec<T>,
    /// The items that name no placement are for all placements, and are under `None`.
    positions: HashMap<Option<String>, Vec<usize>>,
}

impl<T> ByPlacement<T> {
    pub fn new(items: Vec<T>, placement: impl Fn(&T) -> Option<String>) -> Self {
        let mut positions: HashMap<_, Vec<usize>> = HashMap::new();
        for (position, item) in items.iter().enumerate() {
            positions.entry(placement(item)).or_default().push(position);
        }
        Self { items, positions }
    }

    pub fn all(&self) -> &[T] {
        &self.items
    }

    /// The items for one placement, in the order of `all`.
    pub fn of(&self, placement: &str) -> impl Iterator<Item = &T> + use<'_, T> {
        let lists = [Some(placement.to_owned()), None].map(|key| self.positions.get(&key));
        let mut positions: Vec<usize> = lists.into_iter().flatten().flatten().copied().collect();
        positions.sort_unstable();
        positions.into_iter().map(|position| &self.items[position])
    }
}
