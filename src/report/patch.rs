//! One edit of an object, as a JSON Patch operation (RFC 6902).

use schemars::JsonSchema;
use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::k8s::{FieldPath, Segment};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[schemars(rename = "Edit")]
pub struct Patch {
    /// The file that holds the object, if it was read from one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(flatten)]
    pub operation: Operation,
    #[serde(serialize_with = "pointer")]
    #[schemars(with = "String")]
    pub path: FieldPath,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(tag = "op", rename_all = "lowercase")]
pub enum Operation {
    /// Sets a key, whether or not the map has it, or inserts an item before the index.
    Add {
        value: Value,
    },
    Replace {
        value: Value,
    },
    Remove,
    Move {
        #[serde(serialize_with = "pointer")]
        #[schemars(with = "String")]
        from: FieldPath,
    },
}

impl Patch {
    pub fn new(path: FieldPath, operation: Operation) -> Self {
        Self {
            file: None,
            operation,
            path,
        }
    }

    pub fn add(path: FieldPath, value: impl Into<Value>) -> Self {
        let value = value.into();
        Self::new(path, Operation::Add { value })
    }

    pub fn replace(path: FieldPath, value: impl Into<Value>) -> Self {
        let value = value.into();
        Self::new(path, Operation::Replace { value })
    }

    pub fn remove(path: FieldPath) -> Self {
        Self::new(path, Operation::Remove)
    }
}

fn pointer<S: Serializer>(path: &FieldPath, serializer: S) -> Result<S::Ok, S::Error> {
    let step = |segment: &Segment| match segment {
        Segment::Key(key) => format!("/{}", key.replace('~', "~0").replace('/', "~1")),
        Segment::Index(index) => format!("/{index}"),
    };
    serializer.serialize_str(&path.segments().iter().map(step).collect::<String>())
}
