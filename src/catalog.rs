//! The list of controllers. Nothing else outside their own folders names one.

use crate::analysis::Analyse;
use crate::controller::kinds_of;
use crate::k8s::Kind;
pub use crate::projects::ocm::scaffold;
use crate::projects::{cluster_api, fleet, gardener, karmada, ocm};
use crate::report::Code;
use crate::rules;
pub use crate::rules::karmada::binding_status::explain as bindings;
pub use crate::rules::ocm::delivery::work_status::explain as lone_works;
pub use crate::rules::ocm::placement::overview as placements;

/// The first is the one to expect where a hub will not say what it serves. Those of one name stand together.
pub const ALL: &[&dyn Analyse] = &[
    &ocm::Ocm,
    &ocm::AddOns,
    &fleet::Fleet,
    &karmada::Karmada,
    &cluster_api::ClusterApi,
    &gardener::Gardener,
];

/// The controller whose Placements `mwrs placement` evaluates.
pub const SCHEDULER: &dyn Analyse = &ocm::Ocm;

pub fn kinds() -> Vec<&'static Kind> {
    kinds_of(ALL.iter().map(|controller| controller.about().kinds))
}

pub fn codes() -> Vec<Code> {
    let rules = rules::ALL.iter().flat_map(|set| set.rules);
    let mut codes = Vec::from_iter(rules.map(|rule| rule.code));
    codes.sort();
    codes.dedup();
    codes
}
