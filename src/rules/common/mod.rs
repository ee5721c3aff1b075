//! Any controller.

pub mod admission;
pub mod apply_order;
mod dropped_field;
pub mod hub_disagrees;
pub mod hub_reports_failure;
pub mod in_progress_too_long;
pub mod input_incomplete;
pub mod invalid_value;
pub mod not_judged;
pub mod release_assumed;
pub mod unknown_field;
mod update_refused;

use crate::merge::{Gap, Ledger};
use crate::report::{Outcome, RuleSet};

pub const RULES: RuleSet = RuleSet {
    title: "Any controller",
    terms: "",
    rules: &[
        input_incomplete::RULE,
        not_judged::RULE,
        unknown_field::RULE,
        invalid_value::RULE,
        update_refused::RULE,
        hub_reports_failure::RULE,
        hub_disagrees::RULE,
        in_progress_too_long::RULE,
        release_assumed::RULE,
        apply_order::RULE,
    ],
};

/// A ledger's part of the report, with a finding for each gap.
pub fn of_ledger(ledger: Ledger) -> Outcome {
    let (gaps, mut outcome) = ledger.finish();
    for (object, gap) in gaps {
        outcome.findings.extend(match gap {
            Gap::NotJudged(why) => object.map(|object| not_judged::finding(&object, &why)),
            Gap::Incomplete(why) => Some(input_incomplete::finding(object.as_deref(), &why)),
        });
    }
    outcome
}
