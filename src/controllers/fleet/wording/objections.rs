//! What a placement's own conditions say against its bindings.

use crate::controllers::fleet::rollout::LoadedPlacement;
use crate::controllers::fleet::vocabulary::Code;
use crate::controllers::objection::{is_outdated, quote};
use crate::controllers::{Objection, Weight};
use crate::k8s::Condition;
use crate::report::Finding;

pub fn all(rollout: &LoadedPlacement<'_>, is_done: bool) -> Vec<Objection> {
    let (store, placement) = (rollout.cx.store, &rollout.placement);
    let (object, scheduled) = (&placement.object, placement.any_condition("Scheduled"));
    let has_failed = |it: &&Condition| it.is_false() && !is_outdated(store, object, it);
    let unless_met = |it: &Condition| Objection::unless_met(store, object, it);
    let objection = match scheduled.filter(has_failed) {
        Some(short) if short.reason == "SchedulingPolicyUnfulfilled" => {
            (is_done && !rollout.scheduling.is_predicted).then(|| unfulfilled(rollout, short))
        }
        Some(_) if placement.is_reselected => None,
        Some(failure) => Some(Objection::failure(Weight::Fails, object, failure)),
        // The update run has the last word on the rest.
        None if placement.is_external => scheduled.and_then(unless_met),
        None => (placement.status.conditions.0.iter().find_map(unless_met))
            .or_else(|| of_older_snapshot(rollout)),
    };
    Vec::from_iter(objection)
}

fn of_older_snapshot(rollout: &LoadedPlacement<'_>) -> Option<Objection> {
    let observed = &rollout.placement.status.observed_resource_index;
    let newest = rollout.release.snapshot.as_ref()?.index()?;
    let but =
        format!("its status describes resource snapshot {observed}, and the newest is {newest}.");
    (!observed.is_empty() && observed != newest)
        .then(|| Objection::pending(&rollout.placement.object, &but, None))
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
    finding.message += &rollout.unbound();
    Objection {
        weight: Weight::Withholds,
        finding: finding
            .since(condition.last_transition_time)
            .at(&rollout.placement.object, "spec.policy"),
    }
}
