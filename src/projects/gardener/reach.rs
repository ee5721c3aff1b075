//! What of Gardener is not modelled, and what a base needs to show an edit's effect.

use super::Gardener;
use super::api::deployment;
use super::api::deployment::StrategyType;
use super::api::kinds::{DEPLOYMENT, MACHINE, SET};
use crate::controller::{Reach, reach};
use crate::k8s::{Edit, Object, Store, Unmodelled};

impl Reach for Gardener {
    fn decides(&self, other: &Unmodelled) -> bool {
        matches!(
            (other.group.as_str(), other.kind.as_str()),
            ("core.gardener.cloud", "Shoot") | ("extensions.gardener.cloud", "Worker")
        )
    }

    fn leaves_out(&self, object: &Object) -> Option<&'static str> {
        if *object.kind != DEPLOYMENT {
            return None;
        }
        Some(match deployment::strategy_type(object) {
            StrategyType::InPlaceUpdate => return None,
            StrategyType::RollingUpdate => {
                "its strategy is RollingUpdate, and only the strategy InPlaceUpdate is modelled"
            }
            StrategyType::Recreate => {
                "its strategy is Recreate, and only the strategy InPlaceUpdate is modelled"
            }
            StrategyType::Invalid => {
                "it has no valid spec.strategy.type, and only the strategy InPlaceUpdate is modelled"
            }
        })
    }

    fn unforeseen(&self, _: &Store, edit: &Edit) -> Option<&'static str> {
        reach::removes_state(self, edit).or_else(|| {
            ([&SET, &MACHINE].contains(&edit.object().kind) && reach::writes_spec(edit)).then_some(
                "the merge writes its spec directly, which can replace or delete machines, and only edits of the MachineDeployment are modelled",
            )
        })
    }

    fn lacks(&self, store: &Store, _: &Object) -> Option<String> {
        reach::unless_loaded(store, &DEPLOYMENT)
    }
}
