//! What the three findings on an eviction share.

use crate::projects::fleet::engine::Availability;
use crate::projects::fleet::eviction::StoredEviction;
use crate::projects::fleet::loaded::LoadedPlacement;
use crate::report::Finding;

/// Builds a finding whose message is "Eviction … is `verdict`", and locates it at the eviction.
pub fn on_eviction(
    eviction: &StoredEviction<'_>,
    verdict: &str,
    finding: impl FnOnce(String) -> Finding,
) -> Finding {
    let (name, cluster) = (&eviction.object.name, &eviction.cluster);
    let placement = &eviction.placement;
    let message = format!("Eviction {name} of {cluster} from {placement} is {verdict}");
    finding(message).targets([cluster]).at(eviction.object, "")
}

pub fn by_budget(loaded: &LoadedPlacement<'_>, availability: Availability) -> String {
    let budget = loaded.engine.disruption_budget.clone().unwrap_or_default();
    let limit = match (budget.max_unavailable, budget.min_available) {
        (Some(most), _) => format!("maxUnavailable {most}"),
        (None, Some(least)) => format!("minAvailable {least}"),
        (None, None) => "no limit set, which allows nothing".into(),
    };
    let Availability { available, total } = availability;
    format!("{available} of {total} bindings are available, and the disruption budget has {limit}")
}
