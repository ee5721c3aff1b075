//! Everything that a merge delivers at once, kind by kind.

mod application_set;
mod generators;
mod git_ops_cluster;
mod git_source;
mod klusterlet;
mod policy;
mod policy_effect;
mod recovery;
mod sides;
mod subscription;

use std::collections::HashSet;
use std::sync::Arc;

use self::policy_effect::Switches;
use self::sides::{Extent, Pair, Side, Sides};
use crate::controller::delivery::{self, Effect, MergeFiles, Reach};
use crate::k8s::{Kind, Object};
use crate::projects::ocm::consumers::index::Consumers;
use crate::projects::ocm::consumers::kinds::{
    APPLICATION_SET, CHANNEL, GITOPS_CLUSTER, KLUSTERLET_CONFIG, PLACEMENT_BINDING, PLACEMENT_RULE,
    POLICY, POLICY_SET, RECOVERY_CONTROL, SUBSCRIPTION,
};
use crate::projects::ocm::consumers::route::Route;
use crate::projects::ocm::consumers::subscription::channel_of;
use crate::report::Delivery;

#[derive(Default)]
pub struct Deliveries {
    pub all: Vec<Delivery>,
    /// For each Policy that has any, with its place in `all`.
    pub switches: Vec<(Arc<Object>, usize, Switches)>,
    pub gaps: Vec<(Arc<Object>, String)>,
}

type Model = fn(&Sides<'_, '_>, &Pair<'_>) -> Option<Delivery>;

pub fn between<'a>(hubs: [&Consumers<'a>; 2], files: &MergeFiles<'_>) -> Deliveries {
    let mut found = Deliveries::default();
    if hubs
        .iter()
        .all(|it| it.placements.store.consumers().next().is_none())
    {
        return found;
    }
    let sides = Sides::new(hubs, files);
    let mut comparable = |kind: &'static Kind| {
        let mut pairs = sides.pairs(kind);
        pairs.retain(|pair| {
            let gap = pair.object().zip(why_not_comparable(&sides, pair));
            found
                .gaps
                .extend(gap.map(|(object, why)| (object.clone(), why.into())));
            gap.is_none()
        });
        pairs
    };
    let [policies, sets, applications, subscriptions, channels, rules] = [
        &POLICY,
        &POLICY_SET,
        &APPLICATION_SET,
        &SUBSCRIPTION,
        &CHANNEL,
        &PLACEMENT_RULE,
    ]
    .map(&mut comparable);
    let simple: [(_, Model); 3] = [
        (comparable(&GITOPS_CLUSTER), git_ops_cluster::of),
        (comparable(&RECOVERY_CONTROL), recovery::of),
        (comparable(&KLUSTERLET_CONFIG), klusterlet::of),
    ];
    // A set that the input lacks stands for the Policies in it.
    let unseen_sets = sets.iter().filter(|it| it.object().is_none());
    for pair in policies.iter().chain(unseen_sets) {
        if let Some((delivery, switches)) = policy::of(&sides, pair) {
            let at = found.all.len();
            (found.switches).extend(pair.object().map(|it| (it.clone(), at, switches)));
            found.all.push(delivery);
        }
    }
    for pair in &applications {
        match application_set::of(&sides, pair) {
            Ok(delivery) => found.all.extend(delivery),
            Err(why) => found.gaps.extend(pair.object().map(|it| (it.clone(), why))),
        }
    }
    let mut used = HashSet::new();
    for pair in &subscriptions {
        used.extend(pair.object().map(|it| channel_of(it, &pair.specs()[1])));
        found.all.extend(subscription::of(&sides, pair));
    }
    for pair in &channels {
        (found.all).extend(subscription::of_unseen(
            &sides,
            pair,
            used.contains(&pair.key),
        ));
    }
    for (pairs, model) in simple {
        found
            .all
            .extend(pairs.iter().filter_map(|it| model(&sides, it)));
    }
    found
        .all
        .extend(rules.iter().filter_map(|it| of_unused_rule(&sides, it)));
    found
}

fn why_not_comparable(sides: &Sides<'_, '_>, pair: &Pair<'_>) -> Option<&'static str> {
    let (object, files) = (pair.object()?, sides.files);
    let is_thin = sides.store(Side::Before).predates_deliveries
        && pair.objects[0].is_some()
        && files.previous.version_of(object).is_none()
        && files.incoming.version_of(object).is_some();
    if *pair.kind == POLICY_SET {
        let is_unbound =
            pair.differs() && sides.may_have_more(&PLACEMENT_BINDING, !sides.hubs[1].binds(object));
        let is_new = pair.objects[0].is_none();
        (is_unbound && !is_new).then_some("the PlacementBindings that use it are not in the input")
    } else if is_thin {
        Some(
            "the snapshot is of an earlier format, which kept too little of it; take a new one, or pass --since",
        )
    } else if *pair.kind == SUBSCRIPTION && pair.differs() {
        let placement = &pair.specs()[1]["placement"];
        (placement["local"] == true && placement.get("placementRef").is_some())
            .then_some("it has both local and a placementRef, so it fails")
    } else {
        None
    }
}

/// What nothing in the input uses may still have users on the hub.
fn of_unused_rule(sides: &Sides<'_, '_>, rule: &Pair<'_>) -> Option<Delivery> {
    let route = Route {
        is_of_rule: true,
        ..Route::from_placement(rule.key.namespace(), rule.key.name())
    };
    let is_in_scope = sides
        .placements(Side::After)
        .cx
        .scope
        .covers_namespace(rule.object()?);
    if !is_in_scope
        || sides.hubs.iter().any(|it| it.uses_rule(&rule.key))
        || sides.moved(&route).is_some_and(|it| it.is_empty())
    {
        return None;
    }
    let places = |side| sides.places(side, &route, &Extent::All).into_iter();
    let reaches = Side::BOTH.map(|side| Reach::from_iter(places(side).map(|it| (it, ()))));
    delivery::compare(rule.identity(), &reaches, |_, _| Effect {
        notes: vec!["Nothing in the input uses it. Something outside the input may.".into()],
        ..Effect::default()
    })
}
