//! What uses a Placement, and what each user does where a cluster leaves it.

mod application_set;
pub mod changes;
mod consumer;
mod fate;
pub mod hub_templates;
mod impact;
mod index;
pub mod kinds;
pub mod lapses;
mod policy;
mod references;
mod route;
pub mod wording;

pub use consumer::Consumer;
pub use fate::Fate;
pub use impact::Impact;
pub use index::Consumers;
pub use references::AddOnKind;
