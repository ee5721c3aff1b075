//! Propagation policies, as deliveries. They follow Karmada's detector, scheduler and binding controller:
//! <https://github.com/karmada-io/karmada/tree/f8fdd02df/pkg>.

pub mod deliveries;
mod division;
pub mod placement;
pub mod policy;
pub mod resource;
pub mod scheduler;
mod step;

pub use step::Trap;
