//! Which refs have to do with which clusters, so that many refs cost no more than their clusters.

use smallvec::SmallVec;

use super::setup::Setup;
use super::work::RefId;
use crate::engine::TargetId;

/// A ref concerns the clusters that it lists or has a work on. No pass adds to those.
pub struct Concerns {
    /// By cluster, in order.
    pub refs: Vec<SmallVec<[RefId; 1]>>,
    /// By ref, in order.
    pub clusters: Vec<Vec<TargetId>>,
}

impl Concerns {
    /// `works` has the cluster and the ref of each work.
    pub fn new(
        setup: &Setup,
        count: usize,
        works: impl Iterator<Item = (TargetId, RefId)>,
    ) -> Self {
        let mut holders = vec![Vec::new(); setup.refs.len()];
        works.for_each(|(cluster, id)| holders[id].push(cluster));
        let mut refs = vec![SmallVec::new(); count];
        let clusters = setup.each_ref().map(|(id, reference)| {
            let held = holders[reference.first].iter().copied();
            let mut own = Vec::from_iter(reference.groups.listed().chain(held));
            own.sort();
            own.dedup();
            own.iter().for_each(|cluster| refs[*cluster].push(id));
            own
        });
        Self {
            clusters: clusters.collect(),
            refs,
        }
    }
}
