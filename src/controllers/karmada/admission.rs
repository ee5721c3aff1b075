//! What the API server and the webhooks refuse.

use crate::controllers::{Admission, Context};
use crate::k8s::Object;

pub fn admit(_: &Context<'_>, _: &Object) -> Admission {
    Admission::default()
}
