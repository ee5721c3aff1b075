use crate::projects::ocm::consumers::wording::on_leave;
use crate::projects::ocm::consumers::{Consumer, Consumers, Fate};
use crate::projects::ocm::placement::{Placement, TaintEffect};
use crate::report::{Code, Finding, Harm, Rule, Severity};

pub const RULE: Rule = Rule {
    code: Code("no-unreachable-toleration"),
    cause: "A cluster that is briefly unreachable leaves the Placement. The harm [depends on the consumer](deliveries.md#placements)",
    fix: "Tolerate the `unreachable` and `unavailable` taints",
};

/// Each state of a lost cluster, with the key of the taint that the hub gives it.
const LOST_STATES: [(&str, &str); 2] = [
    (
        "unreachable",
        "cluster.open-cluster-management.io/unreachable",
    ),
    (
        "unavailable",
        "cluster.open-cluster-management.io/unavailable",
    ),
];

pub fn finding(placement: &Placement, consumers: &Consumers<'_>) -> Option<Finding> {
    let (object, spec) = (&placement.object, &placement.spec);
    // A toleration that runs out counts, as its author chose when a cluster is to go.
    let is_tolerated =
        |key: &str| (spec.tolerations.iter()).any(|it| it.matches(key, "", TaintEffect::NoSelect));
    let (states, keys): (Vec<&str>, Vec<&str>) = (LOST_STATES.into_iter())
        .filter(|(_, key)| !is_tolerated(key))
        .unzip();
    if placement.is_unscheduled || states.is_empty() {
        return None;
    }
    let worst = worst_consumer(consumers, placement);
    let harm = worst.map_or(Harm::Unknown, |(_, fate)| fate.harm());
    let is_of_loss = |key: &str| LOST_STATES.iter().any(|(_, taint)| *taint == key);
    let may_be_failover = spec.number_of_clusters.is_some()
        || (spec.tolerations.iter())
            .any(|it| it.toleration_seconds.is_some() && is_of_loss(&it.key));
    let severity = match (harm, may_be_failover) {
        (Harm::Harmful, false) => Severity::Warning,
        (Harm::Harmful, true) | (Harm::Mild | Harm::Unknown, false) => Severity::Note,
        (Harm::Harmless, _) | (Harm::Mild | Harm::Unknown, true) => return None,
    };
    let consequence = match worst {
        Some((consumer, fate)) => on_leave(&consumer.title(), fate),
        None => "The effect depends on what uses the Placement, which is not in the input.".into(),
    };
    let message = format!(
        "A cluster that is briefly {} leaves Placement {}. {consequence}",
        states.join(" or "),
        object.id()
    );
    let keys = keys.join(" and ");
    let fix = match (may_be_failover, harm) {
        (true, _) => format!(
            "If that is intended as a failover, tolerate {keys} with tolerationSeconds, to set how long a cluster may stay in that state."
        ),
        (false, Harm::Harmful) => format!("Tolerate {keys}, with operator Exists."),
        (false, _) => format!("To keep such a cluster, tolerate {keys}, with operator Exists."),
    };
    Some(
        RULE.finding(severity, message, fix)
            .at(object, "spec.tolerations"),
    )
}

/// A DRPlacementControl does not count: its Placement is not to be scheduled at all.
fn worst_consumer<'i>(
    consumers: &'i Consumers<'_>,
    placement: &Placement,
) -> Option<(&'i Consumer, Fate)> {
    let all = consumers.of(&placement.object).iter();
    let fates = all.map(|consumer| (&**consumer, consumer.fate_in(&placement.object)));
    let counted = fates.filter(|(_, fate)| *fate != Fate::RecoveryOverruled);
    counted.rev().max_by_key(|(_, fate)| fate.harm())
}
