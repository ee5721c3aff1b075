//! The place of a field in an object.

use std::fmt;
use std::sync::Arc;

use serde_json::Value;

/// As `Value::pointer`, which allocates twice for each step to undo escapes.
pub fn field<'v>(value: &'v Value, pointer: &str) -> Option<&'v Value> {
    if pointer.contains('~') {
        return value.pointer(pointer);
    }
    let mut steps = pointer.split('/').skip(1);
    steps.try_fold(value, |value, step| match value {
        Value::Array(items) => items.get(step.parse::<usize>().ok()?),
        _ => value.get(step),
    })
}

/// Printed as kubectl does: `spec.placementRefs[0].name`. The empty path is the object itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FieldPath(Vec<Segment>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Segment {
    /// Shared, as a walk makes a path for each node.
    Key(Arc<str>),
    Index(usize),
}

impl FieldPath {
    /// One key further in. The key may hold dots, as a label's does.
    pub fn key(&self, key: &str) -> Self {
        self.with(Segment::Key(key.into()))
    }

    pub fn index(&self, index: usize) -> Self {
        self.with(Segment::Index(index))
    }

    pub fn join(&self, rest: impl Into<Self>) -> Self {
        Self([self.0.clone(), rest.into().0].concat())
    }

    fn with(&self, segment: Segment) -> Self {
        Self(self.0.iter().cloned().chain([segment]).collect())
    }

    pub fn segments(&self) -> &[Segment] {
        &self.0
    }

    /// Whether this is `outer` or lies inside it.
    pub fn is_within(&self, outer: &Self) -> bool {
        self.0.starts_with(&outer.0)
    }

    /// From the last key on: `clusterSets[1]`.
    pub fn last_field(&self) -> Self {
        let is_key = |segment: &Segment| matches!(segment, Segment::Key(_));
        let start = self.0.iter().rposition(is_key).unwrap_or(0);
        Self(self.0[start..].to_vec())
    }

    pub fn has_key(&self, wanted: &str) -> bool {
        self.0
            .iter()
            .any(|segment| matches!(segment, Segment::Key(key) if &**key == wanted))
    }
}

/// For keys that are written in the source, with dots between them. Text from an object goes
/// through [`FieldPath::key`], which is why this takes only a `'static` string.
impl From<&'static str> for FieldPath {
    fn from(keys: &'static str) -> Self {
        keys.split_terminator('.')
            .map(|key| Segment::Key(key.into()))
            .collect()
    }
}

impl From<&Self> for FieldPath {
    fn from(path: &Self) -> Self {
        path.clone()
    }
}

impl FromIterator<Segment> for FieldPath {
    fn from_iter<I: IntoIterator<Item = Segment>>(segments: I) -> Self {
        Self(segments.into_iter().collect())
    }
}

impl fmt::Display for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, segment) in self.0.iter().enumerate() {
            match segment {
                Segment::Key(key) if position == 0 => f.write_str(key)?,
                Segment::Key(key) => write!(f, ".{key}")?,
                Segment::Index(index) => write!(f, "[{index}]")?,
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::FieldPath;

    #[test]
    fn a_key_with_dots_stays_one_step() {
        let labels = FieldPath::from("spec.refs").index(1).key("labels");
        let label = labels.key("example.com/tier");
        assert_eq!(label.to_string(), "spec.refs[1].labels.example.com/tier");
        assert_eq!(label.last_field().to_string(), "example.com/tier");
        assert!(label.is_within(&labels) && !label.is_within(&labels.key("example")));
    }
}
