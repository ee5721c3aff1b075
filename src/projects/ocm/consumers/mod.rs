//! The deliveries of OCM, which take their clusters from Placements, and what each does as a merge
//! changes it or its clusters.

mod application_set;
pub mod changes;
mod consumer;
pub mod deliveries;
mod fate;
mod git_ops_cluster;
mod impact;
mod index;
pub mod kinds;
pub mod lapses;
pub mod policy;
mod recovery;
mod references;
mod route;
pub mod subscription;
pub mod summaries;
pub mod wording;

pub use consumer::Consumer;
pub use fate::Fate;
pub use impact::Impact;
pub use index::Consumers;
pub use references::AddOnKind;
