//! Where the fields of an object stand in its file.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

/// The line of a node in its file, and of its keys or items. 0 is "not known".
#[derive(Clone, Debug, Default)]
pub struct Lines {
    pub line: usize,
    pub children: BTreeMap<String, Lines>,
}

type Find = Box<dyn FnOnce() -> Lines + Send>;

/// Lines take more time and memory than the object, and only a finding needs them.
#[derive(Clone, Debug, Default)]
pub struct LazyLines(Option<Arc<LazyLock<Lines, Find>>>);

impl LazyLines {
    pub fn new(find: impl FnOnce() -> Lines + Send + 'static) -> Self {
        Self(Some(Arc::new(LazyLock::new(Box::new(find)))))
    }

    pub fn get(&self) -> Option<&Lines> {
        self.0.as_deref().map(LazyLock::force)
    }
}
