use std::collections::BTreeSet;

use crate::controller::observation::quote;
use crate::k8s::Condition;
use crate::projects::fleet::engine::Shortfall;
use crate::projects::fleet::loaded::LoadedPlacement;
use crate::report::{Code, Finding, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("too-few-clusters"),
    cause: "There are fewer bindings than wanted, and the missing ones count as unavailable",
    fix: "Lower the number, or add clusters",
};

pub fn finding(loaded: &LoadedPlacement<'_>, shortfall: Shortfall) -> Finding {
    let (wanted, scheduled) = (shortfall.wanted, shortfall.scheduled);
    let effect = match shortfall.has_queue {
        true => ", and the missing clusters use up maxUnavailable",
        false => "",
    };
    let message = format!(
        "The placement wants {}, but has {scheduled}{effect}.{}",
        words::count(wanted as usize, "cluster"),
        unbound(loaded)
    );
    let fix = "Add clusters, raise maxUnavailable, or lower the number to what is scheduled. A number below that removes the resources from a cluster.";
    RULE.warning(message, fix)
        .particular_to((wanted, scheduled))
}

pub fn none_picked() -> Finding {
    let fix = "Check the policy against the MemberClusters' labels, taints and heartbeats.";
    RULE.error("The scheduler has picked no cluster.", fix)
}

pub fn reported_by_hub(loaded: &LoadedPlacement<'_>, scheduled: &Condition) -> Finding {
    let message = format!(
        "The scheduler cannot find all the clusters that the policy asks for: {}{}",
        quote(scheduled),
        unbound(loaded)
    );
    RULE.error(message, "Join more clusters that match, or ask for fewer.")
        .since(scheduled.last_transition_time)
        .at(&loaded.placement.object, "spec.policy")
}

/// A sentence on the clusters that PickFixed names in vain, after a space.
fn unbound(loaded: &LoadedPlacement<'_>) -> String {
    let placed = loaded.bindings.iter().filter(|it| it.is_placed());
    let placed: BTreeSet<_> = placed.map(|it| &it.cluster).collect();
    let named = loaded.placement.policy.cluster_names.iter();
    let unbound: Vec<_> = named.filter(|name| !placed.contains(name)).collect();
    match unbound.is_empty() {
        true => String::new(),
        false => format!(" There is no binding for {}.", words::few(&unbound)),
    }
}
