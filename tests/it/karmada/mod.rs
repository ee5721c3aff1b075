//! Karmada.

pub mod findings;
mod live;
mod plan;
mod whole_run;

use crate::support::Objects;

/// The provider `east` and the consumer `west`, with the Works of their EndpointSlices.
fn settled() -> Objects {
    Objects::example("cases/field-others/karmada-quiet-settled/hub")
}
