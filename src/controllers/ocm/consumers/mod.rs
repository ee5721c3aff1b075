//! What uses a Placement, other than a ManifestWorkReplicaSet.

pub mod kinds;
