//! What a placement's own conditions say against its bindings.

use crate::controller::observation::{is_outdated, quote};
use crate::controller::{Observation, Weight};
use crate::k8s::Condition;
use crate::projects::fleet::engine::reason::Code;
use crate::projects::fleet::rollout::LoadedPlacement;
use crate::report::Finding;

pub fn all(
    rollout: &LoadedPlacement<'_>,
    is_done: bool,
) -> Vec<Observation<crate::report::Finding>> {
    let (store, placement) = (rollout.cx.store, &rollout.placement);
    let (object, scheduled) = (&placement.object, placement.any_condition("Scheduled"));
    let has_failed = |it: &&Condition| it.is_false() && !is_outdated(store, object, it);
    let unless_met = |it: &Condition| Observation::unless_met(store, object, it);
    let objection = match scheduled.filter(has_failed) {
        Some(short) if short.reason == "SchedulingPolicyUnfulfilled" => {
            (is_done && !rollout.scheduling.is_predicted).then(|| unfulfilled(rollout, short))
        }
        Some(_) if placement.is_reselected => None,
        Some(failure) => Some(Observation::failure(Weight::Fails, failure)),
        // The update run has the last word on the rest.
        None if placement.is_external => scheduled.and_then(unless_met),
        None => (placement.status.conditions.0.iter().find_map(unless_met))
            .or_else(|| of_older_snapshot(rollout)),
    };
    Vec::from_iter(objection)
}

fn of_older_snapshot(rollout: &LoadedPlacement<'_>) -> Option<Observation<crate::report::Finding>> {
    let observed = &rollout.placement.status.observed_resource_index;
    let newest = rollout.release.snapshot.as_ref()?.index()?;
    let but =
        format!("its status describes resource snapshot {observed}, and the newest is {newest}.");
    (!observed.is_empty() && observed != newest).then(|| Observation::pending(&but, None))
}

fn unfulfilled(
    rollout: &LoadedPlacement<'_>,
    condition: &Condition,
) -> Observation<crate::report::Finding> {
    let mut finding = Finding::error(
        Code::TooFewClusters,
        format!(
            "The scheduler cannot find all the clusters that the policy asks for: {}",
            quote(condition)
        ),
        "Join more clusters that match, or ask for fewer.",
    );
    finding.message += &rollout.unbound();
    Observation::Objection(
        Weight::Withholds,
        crate::controller::Objection::Own(
            finding
                .since(condition.last_transition_time)
                .at(&rollout.placement.object, "spec.policy"),
        ),
    )
}
