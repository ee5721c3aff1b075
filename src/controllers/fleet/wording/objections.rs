//! What a placement's own conditions say against its bindings.

use crate::controllers::fleet::rollout::LoadedPlacement;
use crate::controllers::fleet::vocabulary::Code;
use crate::controllers::objection::{is_outdated, quote};
use crate::controllers::{Objection, Weight};
use crate::k8s::Condition;
use crate::report::Finding;

pub fn all(rollout: &LoadedPlacement<'_>, is_done: bool) -> Vec<Objection> {
    let (store, object) = (rollout.cx.store, &rollout.placement.object);
    let conditions = &rollout.placement.status.conditions;
    let scheduled = conditions.get(&format!("{}Scheduled", object.kind.name));
    let has_failed = |it: &&Condition| it.is_false() && !is_outdated(store, object, it);
    let objection = match scheduled.filter(has_failed) {
        Some(short) if short.reason == "SchedulingPolicyUnfulfilled" => {
            is_done.then(|| unfulfilled(rollout, short))
        }
        Some(failure) => Some(Objection::failure(Weight::Fails, object, failure)),
        None => (conditions.0.iter()).find_map(|it| Objection::unless_met(store, object, it)),
    };
    Vec::from_iter(objection)
}

fn unfulfilled(rollout: &LoadedPlacement<'_>, condition: &Condition) -> Objection {
    let mut finding = Finding::error(
        Code::TooFewClusters,
        format!(
            "The scheduler cannot find all the clusters that the policy asks for: {}",
            quote(condition)
        ),
        "Join more clusters that match, or ask for fewer.",
    );
    let named = rollout.placement.cluster_names().iter();
    let unbound: Vec<&String> = named
        .filter(|name| rollout.clusters.binary_search(name).is_err())
        .collect();
    if !unbound.is_empty() {
        finding.message += &format!(" There is no binding for {}.", crate::words::few(&unbound));
    }
    Objection {
        weight: Weight::Withholds,
        finding: finding
            .since(condition.last_transition_time)
            .at(&rollout.placement.object, "spec.policy"),
    }
}
