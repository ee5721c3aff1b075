use std::collections::BTreeSet;

use crate::controller::{Lapse, Risk, Slip};
use crate::k8s::Object;
use crate::report::{Code, Finding, Rule, SideEffect};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code::APPLY_ORDER,
    cause: "The merge is applied [one object at a time](gates.md#the-order-of-a-merge), and in some order it deletes, reaches more clusters or has other waves",
    fix: "Split the merge in two",
};

/// One order in which a merge can land.
pub struct Order<'a> {
    pub landed: Vec<&'a Object>,
    pub waiting: Vec<&'a Object>,
    /// What can be merged ahead of the rest, so that no order does harm.
    pub safe_first: Option<Vec<&'a Object>>,
}

fn titles(objects: &[&Object]) -> String {
    words::few(&Vec::from_iter(objects.iter().map(|it| it.title())))
}

pub fn of_rollout(
    rollout: &Object,
    slip: Slip,
    targets: &BTreeSet<&String>,
    order: &Order<'_>,
) -> Finding {
    let names = words::few(&Vec::from_iter(targets));
    let what = match slip {
        Slip::Deletes => format!("may delete the workload from {names}."),
        Slip::Spreads => format!("may deploy to {names} at once, outside the planned waves."),
        Slip::Repeats => format!(
            "may write to {names} over and over until it has the rest, which can leave duplicates there."
        ),
        Slip::Reorders => format!("may write to {names} in other waves than those shown."),
    };
    finding(rollout, (slip, &format!("the hub {what}")), targets, order)
}

pub fn of_selector(lapse: &Lapse, targets: &BTreeSet<&String>, order: &Order<'_>) -> Finding {
    let verb = match lapse.slip {
        Slip::Deletes => "leave",
        Slip::Spreads | Slip::Repeats | Slip::Reorders => "join",
    };
    let how_long = match lapse.is_lasting {
        true => "for good",
        false => "for a moment",
    };
    let what = format!(
        "{} may {verb} {} {how_long}. {}",
        words::few(&Vec::from_iter(targets)),
        lapse.selector.title(),
        lapse.consequence
    );
    finding(&lapse.selector, (lapse.slip, &what), targets, order)
}

fn finding(
    object: &Object,
    (slip, what): (Slip, &str),
    targets: &BTreeSet<&String>,
    order: &Order<'_>,
) -> Finding {
    let message = format!(
        "A merge is applied one object at a time. If the hub gets {} before {}, {what}",
        titles(&order.landed),
        titles(&order.waiting)
    );
    let fix = match &order.safe_first {
        Some(first) => format!(
            "Split the merge in two. Merge the change of {} first, and the rest once the hub has acted on it.",
            titles(first)
        ),
        None => "Split the merge in two, and leave any new release to the second. In the first, only add: new labels, sets, bindings and tolerations beside the old ones. Switch to them once the hub has acted on that, and remove the old ones last.".into(),
    };
    let effect = match slip {
        Slip::Deletes => SideEffect::MayDelete,
        Slip::Spreads => SideEffect::SkipsQueue,
        Slip::Repeats | Slip::Reorders => {
            return RULE.note(message, fix).targets(targets).at(object, "spec");
        }
    };
    Risk::new(effect, targets).told_by(RULE.warning(message, fix).at(object, "spec"))
}

/// For a blast radius that an order makes larger than `planned`.
pub fn blast(planned: usize, noun: &str) -> String {
    format!(
        "That is in the worst order of applying the merge; applied all at once, it would reach {}.",
        words::count(planned, noun)
    )
}
