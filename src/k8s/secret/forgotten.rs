//! Secret values that become digests as they are read, and that messages may still quote.

use std::fmt;

use serde_json::Value;

use super::values::Values;
use super::{HIDDEN, find};

/// They serve only to be looked for, and nothing outside this module can read them.
#[derive(Clone, Default)]
pub struct Forgotten(Option<Box<Values>>);

impl Forgotten {
    /// Those in one of Fleet's resource snapshots, which is left as it is.
    pub fn of(object: &mut Value) -> Self {
        let Some(Value::Array(resources)) = object.pointer_mut("/spec/selectedResources") else {
            return Self::default();
        };
        let mut values = Values::default();
        for resource in resources {
            find::visit(resource, &mut |secret, why| {
                values.add_found(secret.clone(), why, false);
            });
        }
        Self((!values.is_empty()).then(|| Box::new(values)))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub(in crate::k8s) fn add_to(&self, values: &mut Values) {
        self.0.iter().for_each(|own| values.extend(own));
    }
}

impl fmt::Debug for Forgotten {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(HIDDEN)
    }
}
