//! Which clusters gain, lose or get a new version of a Policy.

use serde_json::Value;

use super::policy_effect::{Step, Switches, Version};
use super::sides::{Extent, Pair, Side, Sides};
use crate::controller::delivery::{self, Effect, Place, Reach};
use crate::k8s::Object;
use crate::projects::ocm::consumers::kinds::{PLACEMENT_BINDING, POLICY, ROOT_POLICY};
use crate::projects::ocm::consumers::summaries::policy::Policy;
use crate::report::Delivery;

pub fn of(sides: &Sides<'_, '_>, pair: &Pair<'_>) -> Option<(Delivery, Switches)> {
    let extent = sides.extent(pair)?;
    let is_root = |it: &&Object| it.label(ROOT_POLICY).is_none();
    let objects = pair.objects.map(|it| it.map(AsRef::as_ref).filter(is_root));
    let mut policies = objects.map(|it| it.map(Policy::read));
    // Applying a file leaves alone the action that someone else has set.
    let written = pair
        .object()
        .and_then(|it| sides.files.previous.version_of(it));
    if let ([Some(old), Some(new)], Some(written)) = (&mut policies, written)
        && new.remediation_action.is_empty()
        && Policy::read(written).remediation_action.is_empty()
    {
        new.remediation_action.clone_from(&old.remediation_action);
    }
    // One that a binding names and the input lacks may be on the hub.
    let is_unseen = pair.object().is_none();
    let reaches = Side::BOTH.map(|side| match &policies[side as usize] {
        Some(policy) if policy.disabled => Reach::new(),
        None if !is_unseen => Reach::new(),
        _ => reach(sides, pair, side, &extent),
    });
    let bodies = match extent {
        Extent::All => sides
            .bodies(pair)
            .map(|mut it| it.get_mut("spec").map(Value::take).unwrap_or_default()),
        Extent::Only(_) => Default::default(),
    };
    let version = |side: Side, is_overridden: &bool| {
        Some(Version {
            policy: policies[side as usize].as_ref()?,
            body: &bodies[side as usize],
            is_overridden: *is_overridden,
        })
    };
    let why = match &policies[Side::After as usize] {
        None => "the Policy is removed",
        Some(policy) if policy.disabled => "the Policy is disabled",
        Some(_) => "the cluster loses the Policy",
    };
    let mut switches = Switches::default();
    let delivery = delivery::compare(pair.identity(), &reaches, |was, is| {
        let mut step = Step {
            effect: Effect::default(),
            switches: &mut switches,
            show_secrets: sides.files.show_secrets,
        };
        let old = was.and_then(|it| version(Side::Before, it));
        let mut effect = match (old, is.and_then(|it| version(Side::After, it))) {
            (old, Some(new)) => {
                step.render_again(new, sides.edited_inputs(pair));
                step.get(old, new)
            }
            (Some(old), None) => step.leave(old, version(Side::After, &old.is_overridden), why),
            (None, None) => {
                step.effect.is_update = was != is;
                if is.is_none() || is == Some(&true) && was != is {
                    let why =
                        "the Policy is not in the input, so what it prunes or forbids is not known";
                    step.effect.may_delete("its objects", why);
                }
                step.effect.has_unread_source = true;
                step.effect
            }
        };
        sides.add_metadata(pair, &mut effect);
        effect
    })?;
    Some((sides.finish(pair, &extent, delivery), switches))
}

/// For each place, whether a binding enforces the Policy there.
fn reach(sides: &Sides<'_, '_>, pair: &Pair<'_>, side: Side, extent: &Extent) -> Reach<bool> {
    let routes = pair.routes[side as usize];
    let mut reach = Reach::new();
    for route in routes.iter().filter(|it| it.delivers()) {
        for place in sides.places(side, route, extent) {
            *reach.entry(place).or_default() |= route.enforces;
        }
    }
    for route in routes.iter().filter(|it| !it.delivers() && it.enforces) {
        for place in sides.places(side, route, extent) {
            let may_overlap = |other: &Place| {
                matches!(
                    (other, &place),
                    (Place::Among(..), _) | (_, Place::Among(..))
                )
            };
            match reach.get_mut(&place) {
                Some(is_overridden) => *is_overridden = true,
                None if sides.files.has_hub && matches!(place, Place::Cluster(_)) => {}
                None => (reach.iter_mut()).for_each(|(other, it)| *it |= may_overlap(other)),
            }
        }
    }
    // The bindings that it has, or had, can be somewhere that was not read.
    let first = pair.routes[usize::from(pair.objects[0].is_none())];
    let is_unbound = first.is_empty() && *pair.kind == POLICY;
    if matches!(extent, Extent::All) && sides.may_have_more(&PLACEMENT_BINDING, is_unbound) {
        let words = "the clusters of any PlacementBinding that is not in the input";
        reach.insert(Place::among(words), false);
    }
    reach
}
