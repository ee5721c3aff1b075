//! Faults of one `rolloutStrategy`, whether a placementRef holds it or an add-on's entry does.

use crate::k8s::{FieldPath, Object};
use crate::projects::ocm::placement::Selection;
use crate::projects::ocm::replica_set::vocabulary::Code;
use crate::projects::ocm::strategy;
use crate::projects::ocm::strategy::{
    Decision, DecisionGroups, GroupKey, Halt, RolloutStrategy, StrategyType,
};
use crate::report::{Finding, Fix, Patch, Severity};
use crate::words;

/// A strategy, where it is written, and the clusters that it stages.
pub struct Staging<'s> {
    pub object: &'s Object,
    /// Of the `rolloutStrategy`.
    pub path: FieldPath,
    /// What holds it: `placementRef fleet`.
    pub holder: String,
    /// What a cluster gets in a wave.
    pub release: &'static str,
    pub strategy: &'s RolloutStrategy,
    /// `None` if the Placement's clusters are not known.
    pub groups: Option<&'s DecisionGroups>,
    /// `None` if the Placement is missing.
    pub selection: Option<&'s Selection>,
    /// Once the next wave is out.
    pub decision: Option<Decision>,
}

impl Staging<'_> {
    /// The path of a setting in the block that `type` names.
    pub fn setting(&self, key: &str) -> FieldPath {
        self.path.key(self.strategy.kind.block()).key(key)
    }

    pub fn ignored_blocks(&self) -> Vec<Finding> {
        let Self {
            strategy, holder, ..
        } = self;
        let effect = match strategy.is_staged() {
            true => String::new(),
            false => format!(": every cluster gets {} at once", self.release),
        };
        let is_staged_anyway = strategy.is_staged() && strategy.has_own_block;
        let finding = |ignored: &StrategyType| {
            let (block, kind) = (ignored.block(), strategy.kind.name());
            let finding = Finding::new(
                Code::IgnoredStrategyBlock,
                Severity::error_if(*ignored != StrategyType::All && !is_staged_anyway),
                format!(
                    "The block `{block}` of {holder} is ignored, because its type is {kind}{effect}."
                ),
                format!(
                    "Set `type: {}`. Removing the block instead keeps the type {kind}.",
                    ignored.name()
                ),
            );
            let is_clear = *ignored != StrategyType::All
                && strategy.ignored.len() == 1
                && !strategy.has_own_block;
            finding
                .edits(is_clear.then(|| Patch::add(self.path.key("type"), ignored.name())))
                .particular_to((holder, kind))
                .at(self.object, self.path.key(block))
        };
        strategy.ignored.iter().map(finding).collect()
    }

    pub fn unbounded(&self) -> Option<Finding> {
        let strategy = self.strategy;
        let has_no_limit =
            strategy::asked(&strategy.max_concurrency, 100).is_some_and(|asked| asked <= 0);
        if strategy.kind != StrategyType::Progressive || !has_no_limit {
            return None;
        }
        // "Canaries first, then everyone" is a strategy that someone may mean.
        let (severity, who) = match strategy.mandatory.is_empty() {
            true => (Severity::Error, "every cluster"),
            false => (
                Severity::Warning,
                "every cluster outside the mandatory groups",
            ),
        };
        let message = format!(
            "{} is Progressive with no maxConcurrency, so {who} gets {} at once.",
            self.holder, self.release
        );
        let fix = "Set progressive.maxConcurrency, such as 10 or 25%.";
        let finding = Finding::new(Code::UnboundedConcurrency, severity, message, fix);
        Some(
            finding
                .particular_to(&self.holder)
                .at(self.object, self.setting("maxConcurrency")),
        )
    }

    pub fn unknown_mandatory_groups(&self) -> Vec<Finding> {
        let keys = self.strategy.mandatory.iter().enumerate();
        let finding = |(position, key)| {
            let path = self.setting("mandatoryDecisionGroups").index(position);
            Some(self.unknown_group(key)?.at(self.object, path))
        };
        keys.filter_map(finding).collect()
    }

    fn unknown_group(&self, key: &GroupKey) -> Option<Finding> {
        let selection = self.selection.filter(|_| self.strategy.is_staged())?;
        let (placement, decided) = (&selection.placement, &selection.decisions.groups);
        let declared = || {
            let groups = placement.spec.groups().decision_groups.iter();
            groups.map(|group| group.group_name.as_str())
        };
        let is_declared =
            matches!(key, GroupKey::Name(name) if declared().any(|declared| declared == name));
        let may_exist = match self.groups {
            Some(_) => decided
                .iter()
                .any(|group| key.names(group.index, &group.name) && !group.clusters.is_empty()),
            None => is_declared || placement.is_unscheduled || matches!(key, GroupKey::Index(_)),
        };
        if may_exist {
            return None;
        }
        let names = declared().chain(decided.iter().map(|group| group.name.as_str()));
        let (fault, fix) = match words::closest(&key.to_string(), names) {
            _ if is_declared => (
                "has no cluster in",
                "Label a cluster so that the group selects it.".into(),
            ),
            Some(near) => (
                "is not a group of",
                Fix::Respell {
                    near: near.into(),
                    otherwise: None,
                },
            ),
            None => (
                "is not a group of",
                "Define it under the Placement's decisionStrategy.groupStrategy.decisionGroups."
                    .into(),
            ),
        };
        let name = &placement.object.name;
        let message = format!(
            "The mandatory group \"{key}\" {fault} Placement {name}, so the hub silently skips it."
        );
        let finding = Finding::error(Code::UnknownMandatoryGroup, message, fix);
        Some(finding.particular_to((key, name, is_declared)))
    }

    pub fn failures_reset(&self) -> Option<Finding> {
        let groups = self.groups?;
        let (sizes, what): (Vec<usize>, _) = match self.strategy.kind {
            StrategyType::All => return None,
            StrategyType::Progressive => (vec![groups.selected], "the number of clusters"),
            StrategyType::ProgressivePerGroup => {
                let others = groups.others.iter();
                let sizes = others.map(|group| groups.all[*group].clusters.len());
                (sizes.collect(), "the size of a group")
            }
        };
        let limit = &self.strategy.max_failures;
        let is_reset = |size: &usize| {
            *size > 0 && strategy::asked(limit, *size).is_some_and(|asked| asked > *size as i64)
        };
        let smallest = sizes.into_iter().filter(is_reset).min()?;
        let halts = self.decision.is_some_and(|decision| {
            decision.halt == Some(Halt::BudgetBreached) && decision.budget == 0
        });
        let finding = Finding::new(
            Code::MaxFailuresReset,
            Severity::error_if(halts),
            format!(
                "maxFailures is {limit}, above {what} ({smallest}), so the hub treats it as 0: one failure stops the rollout."
            ),
            format!("Write a percentage, such as 100%, or at most {smallest}."),
        );
        Some(
            finding
                .particular_to((limit.to_string(), smallest))
                .at(self.object, self.setting("maxFailures")),
        )
    }
}
