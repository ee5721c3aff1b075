//! What of Gardener is not modelled, and what a base needs to show an edit's effect.

use super::kinds::DEPLOYMENT;
use super::{Gardener, deployment};
use crate::controllers::{Reach, reach};
use crate::k8s::{Object, Store, Unmodelled};

impl Reach for Gardener {
    fn decides(&self, other: &Unmodelled) -> bool {
        matches!(
            (other.group.as_str(), other.kind.as_str()),
            ("core.gardener.cloud", "Shoot") | ("extensions.gardener.cloud", "Worker")
        )
    }

    fn leaves_out(&self, object: &Object) -> Option<&'static str> {
        (*object.kind == DEPLOYMENT && !deployment::is_in_place(object))
            .then_some("only the strategy InPlaceUpdate is modelled")
    }

    fn lacks(&self, store: &Store, _: &Object) -> Option<String> {
        reach::unless_loaded(store, &DEPLOYMENT)
    }
}
