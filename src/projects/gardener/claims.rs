//! Which changes of Gardener's objects the model predicts, and what a base needs to show them.

use super::Gardener;
use super::api::deployment::{self, StrategyType};
use super::api::kinds::{DEPLOYMENT, MACHINE, SET};
use crate::controller::{Claim, Claims, unless_loaded};
use crate::k8s::Object;
use crate::merge::{CREATION, Claimant, DECIDES, DELETION};
use crate::projects::nodes::NODE;

const PRESERVE: &str = "metadata.annotations.node.machine.sapcloud.io/preserve";

pub static CLAIMS: Claims = Claims {
    domains: &["sapcloud.io", "gardener.cloud"],
    // A MachineSet's or a Machine's spec is not here, since the engine takes that for the controller's work.
    kinds: &[
        Claim::new(
            &DEPLOYMENT,
            &[
                CREATION,
                DELETION,
                "spec",
                "metadata.annotations.node.machine.sapcloud.io/trigger-deletion-by-mcm",
            ],
        ),
        Claim::new(
            &SET,
            &[
                "metadata.labels",
                "metadata.annotations.deployment.kubernetes.io/desired-replicas",
            ],
        ),
        Claim::new(
            &MACHINE,
            &[
                "metadata.labels",
                PRESERVE,
                "metadata.annotations.machinepriority.machine.sapcloud.io",
            ],
        ),
        Claim::new(&NODE, &[CREATION, DELETION, "metadata.labels", PRESERVE]),
    ],
    hub_wide: &[&NODE],
    implicit_labels: &[],
    lacks: |store, _| unless_loaded(store, &DEPLOYMENT),
};

impl Claimant for Gardener {}

pub fn leaves_out(object: &Object) -> Option<&'static str> {
    let kind = (object.group(), object.kind_name());
    if [
        ("core.gardener.cloud", "Shoot"),
        ("extensions.gardener.cloud", "Worker"),
    ]
    .contains(&kind)
    {
        return Some(DECIDES);
    } else if *object.kind != DEPLOYMENT {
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
