//! A Placement's spec, and the ways in which the scheduler finds one misconfigured.

use serde::Deserialize;

use crate::k8s::{IntOrString, LabelSelector};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Spec {
    pub cluster_sets: Vec<String>,
    pub number_of_clusters: Option<i64>,
    pub predicates: Vec<Predicate>,
    pub tolerations: Vec<Toleration>,
    pub prioritizer_policy: PrioritizerPolicy,
    decision_strategy: DecisionStrategy,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Predicate {
    pub required_cluster_selector: Selector,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Selector {
    pub label_selector: LabelSelector,
    pub claim_selector: LabelSelector,
    pub cel_selector: CelSelector,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct CelSelector {
    pub cel_expressions: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Toleration {
    pub key: String,
    pub operator: Operator,
    pub value: String,
    pub effect: Option<Effect>,
    pub toleration_seconds: Option<i64>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
pub enum Operator {
    #[default]
    #[serde(alias = "")]
    Equal,
    Exists,
    /// Tolerates nothing.
    #[serde(other)]
    Other,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum Effect {
    PreferNoSelect,
    NoSelectIfNew,
    #[default]
    #[serde(other)]
    NoSelect,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct PrioritizerPolicy {
    pub mode: Mode,
    pub configurations: Vec<Configuration>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
pub enum Mode {
    #[default]
    #[serde(alias = "")]
    Additive,
    Exact,
    #[serde(other)]
    Other,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Configuration {
    pub score_coordinate: Coordinate,
    pub weight: i64,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Coordinate {
    pub r#type: Source,
    pub built_in: BuiltIn,
    pub add_on: Option<AddOn>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
pub enum Source {
    #[default]
    BuiltIn,
    #[serde(other)]
    AddOn,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub enum BuiltIn {
    Steady,
    Balance,
    #[serde(rename = "ResourceAllocatableCPU")]
    Cpu,
    #[serde(rename = "ResourceAllocatableMemory")]
    Memory,
    #[default]
    #[serde(other)]
    Other,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct AddOn {
    pub resource_name: String,
    pub score_name: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct DecisionStrategy {
    group_strategy: GroupStrategy,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct GroupStrategy {
    pub decision_groups: Vec<DecisionGroup>,
    pub clusters_per_decision_group: IntOrString,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct DecisionGroup {
    pub group_name: String,
    pub group_cluster_selector: Selector,
}

impl Spec {
    pub fn groups(&self) -> &GroupStrategy {
        &self.decision_strategy.group_strategy
    }

    /// The field and the reason, for each thing but CEL that makes the scheduler select nobody.
    pub fn faults(&self) -> Vec<(String, String)> {
        let selector = |selector: &Selector| {
            selector
                .label_selector
                .fault()
                .or_else(|| selector.claim_selector.fault())
        };
        let toleration = |toleration: &Toleration| match toleration.operator {
            Operator::Exists if !toleration.value.is_empty() => {
                Some("with operator Exists, the value must be empty".into())
            }
            Operator::Equal | Operator::Other if toleration.key.is_empty() => {
                Some("with no key, the operator must be Exists".into())
            }
            _ => None,
        };
        let prioritizer = |Configuration {
                               score_coordinate: coordinate,
                               weight,
                           }: &Configuration| {
            match coordinate.r#type {
                _ if *weight == 0 => None,
                Source::BuiltIn if coordinate.built_in == BuiltIn::Other => {
                    Some("builtIn must be Steady, Balance, ResourceAllocatableCPU or ResourceAllocatableMemory".into())
                }
                Source::AddOn if coordinate.add_on.is_none() => Some("type AddOn needs addOn".into()),
                _ => None,
            }
        };
        let mut faults = Vec::new();
        let mut each = |path: &str, found: Vec<Option<String>>| {
            faults.extend(
                found
                    .into_iter()
                    .enumerate()
                    .filter_map(|(index, why)| Some((format!("spec.{path}[{index}]"), why?))),
            );
        };
        each(
            "predicates",
            self.predicates
                .iter()
                .map(|p| selector(&p.required_cluster_selector))
                .collect(),
        );
        each(
            "tolerations",
            self.tolerations.iter().map(toleration).collect(),
        );
        each(
            "prioritizerPolicy.configurations",
            self.prioritizer_policy
                .configurations
                .iter()
                .map(prioritizer)
                .collect(),
        );
        let groups = self
            .groups()
            .decision_groups
            .iter()
            .map(|group| selector(&group.group_cluster_selector));
        each(
            "decisionStrategy.groupStrategy.decisionGroups",
            groups.collect(),
        );
        if self.prioritizer_policy.mode == Mode::Other {
            faults.push((
                "spec.prioritizerPolicy.mode".into(),
                "the mode must be Additive or Exact".into(),
            ));
        }
        if crate::controllers::ocm::strategy::asked(&self.groups().clusters_per_decision_group, 1)
            .is_none()
        {
            let path = "spec.decisionStrategy.groupStrategy.clustersPerDecisionGroup";
            faults.push((path.into(), "a string must be a percentage".into()));
        }
        faults
    }
}
