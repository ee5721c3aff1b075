use super::staging::{RolloutKind, Staging};
use crate::projects::ocm::strategy::{self, StrategyType};
use crate::report::{Code, Finding, Rule, Severity};

pub const RULE: Rule = Rule {
    code: Code("unbounded-concurrency"),
    cause: "`Progressive` without `maxConcurrency` updates all clusters at once",
    fix: "Set `maxConcurrency`",
};

pub fn finding(staging: &Staging<'_>) -> Option<Finding> {
    let strategy = staging.strategy;
    let has_no_limit =
        strategy::asked(&strategy.max_concurrency, 100).is_some_and(|asked| asked <= 0);
    // An add-on with no limit of its own takes its Placement's clustersPerDecisionGroup.
    let may_inherit = staging.rollout == RolloutKind::AddOn && staging.selection.is_none();
    if strategy.kind != StrategyType::Progressive || !has_no_limit || may_inherit {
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
        staging.holder,
        staging.rollout.release()
    );
    let fix = "Set progressive.maxConcurrency, such as 10 or 25%.";
    let finding = RULE.finding(severity, message, fix);
    Some(
        finding
            .particular_to(&staging.holder)
            .at(staging.object, staging.setting("maxConcurrency")),
    )
}
