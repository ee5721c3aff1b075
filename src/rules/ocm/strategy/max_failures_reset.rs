use super::staging::Staging;
use crate::projects::ocm::strategy::{self, Halt, StrategyType};
use crate::report::{Code, Finding, Rule, Severity};

pub const RULE: Rule = Rule {
    code: Code("max-failures-reset"),
    cause: "The hub treats `maxFailures` as 0 if it is above the number of clusters, or above a group's size",
    fix: "Use a percentage",
};

pub fn finding(staging: &Staging<'_>) -> Option<Finding> {
    let groups = staging.groups?;
    let (sizes, what): (Vec<usize>, _) = match staging.strategy.kind {
        StrategyType::All => return None,
        StrategyType::Progressive => (vec![groups.selected], "the number of clusters"),
        StrategyType::ProgressivePerGroup => {
            let others = groups.others.iter();
            let sizes = others.map(|group| groups.all[*group].clusters.len());
            (sizes.collect(), "the size of a group")
        }
    };
    let limit = &staging.strategy.max_failures;
    let is_reset = |size: &usize| {
        *size > 0 && strategy::asked(limit, *size).is_some_and(|asked| asked > *size as i64)
    };
    let smallest = sizes.into_iter().filter(is_reset).min()?;
    let halts = staging.decision.is_some_and(|decision| {
        decision.halt == Some(Halt::BudgetBreached) && decision.budget == 0
    });
    let finding = RULE.finding(
        Severity::error_if(halts),
        format!(
            "maxFailures is {limit}, above {what} ({smallest}), so the hub treats it as 0: one failure stops the rollout."
        ),
        format!("Write a percentage, such as 100%, or at most {smallest}."),
    );
    Some(
        finding
            .particular_to((limit.to_string(), smallest))
            .at(staging.object, staging.setting("maxFailures")),
    )
}
