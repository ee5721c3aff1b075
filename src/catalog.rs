//! The list of controllers. Nothing else outside their own folders names one.

use crate::analysis::Analyse;
use crate::controller::kinds_of;
use crate::k8s::Kind;
use crate::projects::{cluster_api, fleet, gardener, karmada, ocm};
use crate::report::Code;

/// The first is the one to expect where a hub will not say what it serves. Those of one name stand together.
pub const ALL: &[&dyn Analyse] = &[
    &ocm::Ocm,
    &ocm::AddOns,
    &fleet::Fleet,
    &karmada::Karmada,
    &cluster_api::ClusterApi,
    &gardener::Gardener,
];

pub fn kinds() -> Vec<&'static Kind> {
    kinds_of(ALL.iter().map(|controller| controller.kinds()))
}

pub fn codes() -> Vec<Code> {
    let own = ALL
        .iter()
        .flat_map(|controller| controller.vocabulary().codes);
    let rules = crate::rules::ALL
        .iter()
        .flat_map(|set| set.rules)
        .map(|rule| rule.code);
    let mut codes: Vec<Code> = own.copied().chain(Code::SHARED).chain(rules).collect();
    codes.sort();
    codes.dedup();
    codes
}
