use super::evictions::{by_budget, on_eviction};
use crate::projects::fleet::engine::{Refused, Ruling};
use crate::projects::fleet::loaded::LoadedPlacement;
use crate::report::{Code, Finding, Rule};

pub const RULE: Rule = Rule {
    code: Code("eviction-refused"),
    cause: "The disruption budget allows no eviction, or is invalid for the placement",
    fix: "Relax it, then create a new eviction",
};

pub fn finding(loaded: &LoadedPlacement<'_>, ruling: &Ruling, why: Refused) -> Finding {
    let eviction = &loaded.evictions[ruling.eviction.id];
    let why = match why {
        Refused::ByHub => {
            let said = eviction.refusal.as_deref().unwrap_or_default();
            format!(
                "the hub has already reported: {}",
                said.trim_end_matches('.')
            )
        }
        Refused::NothingPlaced => "nothing has been placed there yet".into(),
        Refused::UnusableBudget => {
            "the budget of a PickAll placement must have an integer minAvailable, and nothing else"
                .into()
        }
        Refused::BeyondBudget(availability) => by_budget(loaded, availability),
    };
    let fix = "Relax the disruption budget or wait until it allows an eviction, then create a new eviction: a rejected one is never retried.";
    let verdict = format!("rejected: {why}.");
    on_eviction(eviction, &verdict, |message| RULE.warning(message, fix))
}
