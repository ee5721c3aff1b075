use super::staging::Staging;
use crate::projects::ocm::strategy::StrategyType;
use crate::report::{Code, Finding, Patch, Rule, Severity};

pub const RULE: Rule = Rule {
    code: Code("ignored-strategy-block"),
    cause: "Only the strategy block that `type` names is read, and `type` defaults to `All`",
    fix: "Set `type`",
};

pub fn findings(staging: &Staging<'_>) -> Vec<Finding> {
    let Staging {
        strategy, holder, ..
    } = staging;
    let effect = match strategy.is_staged() {
        true => String::new(),
        false => format!(": every cluster gets {} at once", staging.rollout.release()),
    };
    let is_staged_anyway = strategy.is_staged() && strategy.has_own_block;
    let finding = |ignored: &StrategyType| {
        let (block, kind) = (ignored.block(), strategy.kind.name());
        let finding = RULE.finding(
            Severity::error_if(*ignored != StrategyType::All && !is_staged_anyway),
            format!(
                "The block `{block}` of {holder} is ignored, because its type is {kind}{effect}."
            ),
            format!(
                "Set `type: {}`. Removing the block instead keeps the type {kind}.",
                ignored.name()
            ),
        );
        let is_clear =
            *ignored != StrategyType::All && strategy.ignored.len() == 1 && !strategy.has_own_block;
        finding
            .edits(is_clear.then(|| Patch::add(staging.path.key("type"), ignored.name())))
            .particular_to((holder, kind))
            .at(staging.object, staging.path.key(block))
    };
    strategy.ignored.iter().map(finding).collect()
}
