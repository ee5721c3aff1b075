//! What later layers of input did to the objects of earlier ones.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Kind, KindKey, Object, ObjectKey};

#[derive(Clone, Debug)]
pub enum Edit {
    Added(Arc<Object>),
    Changed {
        before: Arc<Object>,
        after: Arc<Object>,
    },
    Removed(Arc<Object>),
}

impl Edit {
    /// The newest form of the object.
    pub fn object(&self) -> &Arc<Object> {
        match self {
            Self::Added(object) | Self::Changed { after: object, .. } | Self::Removed(object) => {
                object
            }
        }
    }
}

/// In the order in which they were made, and indexed so that no rollout has to scan them.
#[derive(Clone, Debug, Default)]
pub struct Edits {
    all: Vec<Edit>,
    by_kind: HashMap<KindKey, Vec<usize>>,
    by_object: HashMap<(KindKey, ObjectKey), Vec<usize>>,
}

impl Edits {
    pub fn push(&mut self, edit: Edit) {
        let (object, position) = (edit.object(), self.all.len());
        let kind = object.kind.key();
        self.by_kind.entry(kind).or_default().push(position);
        let own = self.by_object.entry((kind, object.key())).or_default();
        own.push(position);
        self.all.push(edit);
    }

    pub fn iter(&self) -> impl Iterator<Item = &Edit> + Clone {
        self.all.iter()
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Those that were made after `earlier` was copied.
    pub fn since(&self, earlier: &Self) -> Self {
        let mut later = Self::default();
        for edit in self.all.iter().skip(earlier.all.len()) {
            later.push(edit.clone());
        }
        later
    }

    pub fn of_kind<'a>(&'a self, kind: &Kind) -> impl Iterator<Item = &'a Edit> + use<'a> {
        self.at(self.by_kind.get(&kind.key()))
    }

    pub fn of_object<'a>(&'a self, object: &Object) -> impl Iterator<Item = &'a Edit> + use<'a> {
        self.at(self.by_object.get(&(object.kind.key(), object.key())))
    }

    /// For an object that may no longer be there to ask with.
    pub fn of_name<'a>(
        &'a self,
        kind: &Kind,
        namespace: &str,
        name: &str,
    ) -> impl Iterator<Item = &'a Edit> + use<'a> {
        let key = (kind.key(), ObjectKey::new(namespace, name));
        self.at(self.by_object.get(&key))
    }

    /// The edits of any of the objects or kinds, each once and in the order in which they were made.
    pub fn of_any<'o>(
        &self,
        objects: impl IntoIterator<Item = &'o Object>,
        kinds: &[&Kind],
    ) -> Vec<&Edit> {
        let of_object = |object: &Object| self.by_object.get(&(object.kind.key(), object.key()));
        let of_kinds = kinds
            .iter()
            .filter_map(|kind| self.by_kind.get(&kind.key()));
        let found = objects.into_iter().filter_map(of_object).chain(of_kinds);
        let mut positions: Vec<usize> = found.flatten().copied().collect();
        positions.sort_unstable();
        positions.dedup();
        positions.iter().map(|at| &self.all[*at]).collect()
    }

    fn at<'a>(&'a self, positions: Option<&'a Vec<usize>>) -> impl Iterator<Item = &'a Edit> {
        positions.into_iter().flatten().map(|at| &self.all[*at])
    }
}
