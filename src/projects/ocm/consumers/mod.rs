//! The deliveries of OCM, which take their clusters from Placements, and what each does as a merge
//! changes it or its clusters.

mod application_set;
pub mod changes;
mod consumer;
pub mod deliveries;
mod fate;
mod git_ops_cluster;
mod git_source;
pub mod hub_templates;
mod impact;
mod index;
pub mod kinds;
mod klusterlet;
pub mod lapses;
pub mod policy;
mod recovery;
mod references;
mod route;
mod sides;
pub mod subscription;
pub mod wording;

pub use consumer::Consumer;
pub use fate::Fate;
pub use impact::Impact;
pub use index::Consumers;
pub use references::AddOnKind;
