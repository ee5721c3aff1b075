//! A Placement's spec, and the ways in which the scheduler finds one misconfigured.

use std::sync::Arc;

use serde::Deserialize;

use super::decisions;
use crate::k8s::schema::ConformedSpec;
use crate::k8s::{FieldPath, IntOrString, LabelSelector, Object};
use crate::problem::Problem;
use crate::projects::ocm::api::release::Release;
use crate::projects::ocm::api::rollout_strategy;
use crate::projects::ocm::api::schema;

pub struct Placement {
    pub object: Arc<Object>,
    pub spec: Spec,
    pub conformed: ConformedSpec,
    /// Whether the hub leaves its decisions alone.
    pub is_unscheduled: bool,
}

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
    pub effect: Option<TaintEffect>,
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
pub enum TaintEffect {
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

impl Placement {
    pub fn new(object: &Arc<Object>, release: Release) -> Result<Self, Problem> {
        let conformed = ConformedSpec::new(object, &schema::PLACEMENT, release.version())?;
        let spec = Spec::deserialize(&conformed.value).map_err(|_| {
            let message = format!("the spec of {} cannot be read", object.title());
            Problem::new(message, "Run `mwrs check` on it.").at(object.origin.clone())
        })?;
        // The scheduler panics on a negative number before it writes a decision.
        let stops_scheduler = spec.number_of_clusters.is_some_and(|number| number < 0);
        Ok(Self {
            object: object.clone(),
            spec,
            conformed,
            is_unscheduled: decisions::is_unscheduled(object)? || stops_scheduler,
        })
    }

    pub fn unreadable(&self) -> Option<Problem> {
        self.conformed.unreadable(&self.object)
    }

    /// The error for a CEL expression that is beyond what mwrs evaluates.
    pub fn over_limit(&self, path: &FieldPath, why: &str) -> Problem {
        let message = format!("{}: a CEL expression {why}", self.object.title());
        Problem::new(message, "Simplify it. docs/input.md gives the limits.")
            .at(self.object.origin_at(path))
    }
}

impl Spec {
    pub fn groups(&self) -> &GroupStrategy {
        &self.decision_strategy.group_strategy
    }

    /// Each CEL expression, with its path.
    pub fn expressions(&self) -> impl Iterator<Item = (FieldPath, &str)> {
        self.predicates
            .iter()
            .enumerate()
            .flat_map(|(index, predicate)| predicate.expressions(index))
    }

    /// The field and the reason, for each thing but CEL that makes the scheduler select nobody.
    pub fn faults(&self) -> Vec<(FieldPath, String)> {
        let (policy, groups) = (&self.prioritizer_policy, self.groups());
        let mut faults = [
            faults_in("spec.predicates", &self.predicates, |predicate| {
                predicate.required_cluster_selector.fault()
            }),
            faults_in("spec.tolerations", &self.tolerations, Toleration::fault),
            faults_in(
                "spec.prioritizerPolicy.configurations",
                &policy.configurations,
                Configuration::fault,
            ),
            faults_in(
                "spec.decisionStrategy.groupStrategy.decisionGroups",
                &groups.decision_groups,
                |group| group.group_cluster_selector.fault(),
            ),
        ]
        .concat();
        if policy.mode == Mode::Other {
            faults.push((
                "spec.prioritizerPolicy.mode".into(),
                "the mode must be Additive or Exact".into(),
            ));
        }
        if rollout_strategy::asked(&groups.clusters_per_decision_group, 1).is_none() {
            let path = "spec.decisionStrategy.groupStrategy.clustersPerDecisionGroup";
            faults.push((path.into(), "a string must be a percentage".into()));
        }
        faults
    }
}

fn faults_in<T>(
    list: &'static str,
    items: &[T],
    fault: fn(&T) -> Option<String>,
) -> Vec<(FieldPath, String)> {
    let located = |(index, item)| fault(item).map(|why| (FieldPath::from(list).index(index), why));
    items.iter().enumerate().filter_map(located).collect()
}

impl Predicate {
    /// `index` is its place among the predicates.
    pub fn expressions(&self, index: usize) -> impl Iterator<Item = (FieldPath, &str)> {
        let list = FieldPath::from("spec.predicates")
            .index(index)
            .join("requiredClusterSelector.celSelector.celExpressions");
        let sources = self
            .required_cluster_selector
            .cel_selector
            .cel_expressions
            .iter();
        sources
            .enumerate()
            .map(move |(position, source)| (list.index(position), source.as_str()))
    }
}

impl Selector {
    fn fault(&self) -> Option<String> {
        self.label_selector
            .fault()
            .or_else(|| self.claim_selector.fault())
    }
}

impl Toleration {
    /// Whether it is for a taint of this key, value and effect, however soon it runs out.
    pub fn matches(&self, key: &str, value: &str, effect: TaintEffect) -> bool {
        self.effect.is_none_or(|own| own == effect)
            && (self.key.is_empty() || self.key == key)
            && match self.operator {
                Operator::Equal => self.value == value,
                Operator::Exists => true,
                Operator::Other => false,
            }
    }

    fn fault(&self) -> Option<String> {
        match self.operator {
            Operator::Exists if !self.value.is_empty() => {
                Some("with operator Exists, the value must be empty".into())
            }
            Operator::Equal | Operator::Other if self.key.is_empty() => {
                Some("with no key, the operator must be Exists".into())
            }
            _ => None,
        }
    }
}

impl Configuration {
    fn fault(&self) -> Option<String> {
        let coordinate = &self.score_coordinate;
        let why = match coordinate.r#type {
            _ if self.weight == 0 => return None,
            Source::BuiltIn if coordinate.built_in == BuiltIn::Other => {
                "builtIn must be Steady, Balance, ResourceAllocatableCPU or ResourceAllocatableMemory"
            }
            Source::AddOn if coordinate.add_on.is_none() => "type AddOn needs addOn",
            _ => return None,
        };
        Some(why.into())
    }
}
