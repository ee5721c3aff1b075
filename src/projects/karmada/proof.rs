//! What `wait` must see of a MultiClusterService, whose own status names no generation.

use std::collections::BTreeSet;

use super::engine::Mode;
use super::loaded::LoadedService;
use crate::controller::Unproven;
use crate::words;

/// That every Work holds the present source is the phase's to say.
pub fn unproven(rollout: &LoadedService<'_>) -> Option<Unproven> {
    if rollout.engine.setup.mode != Mode::CrossCluster {
        return None;
    }
    let id = rollout.object.id();
    let targets = rollout.members().filter(|(_, member)| member.is_target());
    let targets: BTreeSet<&str> = targets.map(|(name, _)| name.as_str()).collect();
    let binding = rollout.binding.as_ref();
    let Some(binding) = binding.filter(|binding| binding.spec.asked_for() == targets) else {
        let why = format!("the binding of {id} does not name its providers and consumers yet");
        return Some(Unproven::Unconfirmed(why));
    };
    if binding.status.scheduler_observed_generation < binding.metadata.generation {
        let why = format!("the scheduler has not seen the newest binding of {id}");
        return Some(Unproven::Unconfirmed(why));
    }
    let works = rollout.service_works.iter().flatten();
    let updated = works.filter(|work| work.meta.generation > 1 || work.is_overridden());
    let clusters: Vec<&str> = updated.map(|work| work.cluster()).collect();
    clusters.first()?;
    Some(Unproven::Unprovable(format!(
        "the Work of {id} on {} was updated or overridden, and its Applied condition does not say which content it is about",
        words::few(&clusters)
    )))
}
