//! A strategy in words.

use std::fmt;

use super::groups::DecisionGroups;
use crate::k8s::IntOrString;
use crate::projects::ocm::api::rollout_strategy::{
    GroupKey, RolloutStrategy, StrategyType, asked, size,
};
use crate::words;

impl RolloutStrategy {
    /// Percentages become numbers where the groups are known.
    pub fn describe(&self, groups: Option<&DecisionGroups>) -> String {
        let groups = groups.filter(|groups| groups.selected > 0);
        let mut parts = vec![self.kind.name().to_owned()];
        if !self.mandatory.is_empty() {
            let names: Vec<String> = self.mandatory.iter().map(ToString::to_string).collect();
            parts.push(format!("{} first", names.join(" and ")));
        }
        parts.push(self.pace(groups));
        parts.extend(self.tolerance(groups));
        if self.soak.is_positive() {
            parts.push(format!("{} soak", words::span(self.soak)));
        }
        if let Some(deadline) = self.deadline {
            parts.push(format!("{} deadline", words::span(deadline)));
        }
        parts.join(", ")
    }

    fn pace(&self, groups: Option<&DecisionGroups>) -> String {
        let limit = &self.max_concurrency;
        match (self.kind, asked(limit, 100)) {
            (StrategyType::All, _) => "every cluster at once".into(),
            (StrategyType::ProgressivePerGroup, _) => "a group at a time".into(),
            (StrategyType::Progressive, Some(..=0)) => "no limit on concurrency".into(),
            (StrategyType::Progressive, _) => {
                let total = groups.map(|groups| groups.other_clusters);
                let slots = total.and_then(|total| size(limit, total, total));
                format!("{} at a time", number(limit, slots))
            }
        }
    }

    fn tolerance(&self, groups: Option<&DecisionGroups>) -> Option<String> {
        let limit = &self.max_failures;
        Some(match (self.kind, asked(limit, 100)) {
            (StrategyType::All, _) => return None,
            (_, Some(..=0)) => "no failures allowed".into(),
            (StrategyType::ProgressivePerGroup, _) => format!("{limit} may fail in each"),
            (StrategyType::Progressive, _) => {
                match groups.and_then(|groups| size(limit, groups.selected, 0)) {
                    Some(0) if limit.percent().is_none() => format!("0 (not {limit}) may fail"),
                    budget => format!("{} may fail", number(limit, budget)),
                }
            }
        })
    }
}

fn number(setting: &IntOrString, size: Option<usize>) -> String {
    match size.filter(|_| setting.percent().is_some()) {
        Some(size) => format!("{size} ({setting})"),
        None => setting.to_string(),
    }
}

impl fmt::Display for GroupKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => f.write_str(name),
            Self::Index(index) => write!(f, "group {index}"),
        }
    }
}
