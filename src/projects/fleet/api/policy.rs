//! A placement's `spec.policy`, which tells the scheduler how to pick clusters.

use serde::Deserialize;

use super::member::Taint;
use crate::k8s::{Ignored, LabelSelector, Labels};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Policy {
    pub placement_type: PlacementType,
    pub number_of_clusters: u32,
    pub cluster_names: Vec<String>,
    pub affinity: Affinity,
    pub tolerations: Vec<Toleration>,
    pub topology_spread_constraints: Vec<Ignored>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Affinity {
    pub cluster_affinity: ClusterAffinity,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ClusterAffinity {
    #[serde(rename = "requiredDuringSchedulingIgnoredDuringExecution")]
    pub required: ClusterSelector,
    #[serde(rename = "preferredDuringSchedulingIgnoredDuringExecution")]
    pub preferred: Vec<Preferred>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ClusterSelector {
    pub cluster_selector_terms: Vec<Term>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Preferred {
    pub weight: i32,
    pub preference: Term,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Term {
    pub label_selector: Option<LabelSelector>,
    pub property_selector: Option<Ignored>,
    pub property_sorter: Option<Ignored>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum PlacementType {
    #[default]
    #[serde(rename = "PickAll", alias = "")]
    All,
    #[serde(rename = "PickN")]
    N,
    #[serde(rename = "PickFixed")]
    Fixed,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Toleration {
    key: String,
    operator: String,
    value: String,
    effect: String,
}

impl Term {
    pub fn has_labels(&self, labels: &Labels) -> bool {
        (self.label_selector.as_ref()).is_none_or(|selector| selector.matches(labels))
    }
}

impl Toleration {
    pub fn tolerates(&self, taint: &Taint) -> bool {
        (self.effect.is_empty() || self.effect == taint.effect)
            && match self.operator.as_str() {
                "Exists" => self.key.is_empty() || self.key == taint.key,
                _ => self.key == taint.key && self.value == taint.value,
            }
    }
}
