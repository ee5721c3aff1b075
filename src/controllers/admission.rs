//! What an API server and its webhooks make of an object.

use crate::k8s::FieldPath;
use crate::report::Finding;

#[derive(Default)]
pub struct Admission {
    pub findings: Vec<Finding>,
    /// The first field for which it would not be stored, even from a lenient client.
    pub refused: Option<FieldPath>,
}
