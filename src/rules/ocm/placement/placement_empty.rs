use crate::projects::ocm::consumers::Consumers;
use crate::projects::ocm::placement::Placement;
use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("placement-empty"),
    cause: "A Placement selects no cluster, so its [consumers](deliveries.md#placements) get none",
    fix: "See why with `mwrs placement`",
};

/// The Placement is known to select no cluster. That is no finding if it is meant to select none.
pub fn finding(placement: &Placement, consumers: &Consumers<'_>) -> Option<Finding> {
    if placement.is_unscheduled || placement.spec.number_of_clusters == Some(0) {
        return None;
    }
    let object = &placement.object;
    let users = Vec::from_iter(consumers.of(object).iter().map(|it| it.title()));
    let effect = match users.as_slice() {
        [] => String::new(),
        users => format!(", so it gives no cluster to {}", words::few(users)),
    };
    let message = format!("Placement {} selects no cluster{effect}.", object.id());
    let fix = format!(
        "To see why each cluster is left out, run this on the same hub and files: `mwrs placement {} -n {}`",
        object.name, object.namespace
    );
    Some(RULE.warning(message, fix).at(object, "spec"))
}
