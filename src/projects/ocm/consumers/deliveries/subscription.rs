//! What a merge does through a Subscription or its Channel.

use super::git_source;
use super::sides::{Extent, Pair, Side, Sides};
use crate::controller::delivery::{self, Effect, GitSource, Place, Reach};
use crate::engine::{Revision, Workload};
use crate::projects::ocm::api::summary::text;
use crate::projects::ocm::consumers::kinds::{CHANNEL, SUBSCRIPTION};
use crate::projects::ocm::consumers::subscription::channel_of;
use crate::projects::ocm::placement::Rule;
use crate::report::Delivery;
use serde::Deserialize as _;
use serde_json::Value;

pub fn of(sides: &Sides<'_, '_>, pair: &Pair<'_>) -> Option<Delivery> {
    let (object, specs) = (pair.object()?, pair.specs());
    let channels = specs
        .each_ref()
        .map(|it| sides.pair(&CHANNEL, channel_of(object, it)));
    let [old_channel, new_channel] = Side::BOTH.map(|it| {
        let [old, new] = channels[it as usize].specs();
        // Without its Channel a Subscription stands still, so that is no other source.
        let [own, other] = if it == Side::Before {
            [old, new]
        } else {
            [new, old]
        };
        if own.is_null() { other } else { own }
    });
    let source = |spec: &Value, channel: &Value| GitSource {
        url: channel["pathname"]
            .as_str()
            .unwrap_or(text(&spec["channel"]))
            .into(),
        revision: spec["revision"]
            .as_str()
            .unwrap_or(text(&spec["packageFilter"]["version"]))
            .into(),
        path: spec["path"].as_str().unwrap_or(text(&spec["name"])).into(),
        is_recursive: true,
    };
    let sources = [
        source(&specs[0], &old_channel),
        source(&specs[1], &new_channel),
    ];
    let commits = sides.files.commits;
    let has_new_files = commits.is_some_and(|it| it.change_of(&sources[1]).is_some());
    let has_own_selector = pair.routes[1].is_empty() && sides.has_cluster_edits();
    let extent = match has_new_files || has_own_selector || old_channel != new_channel {
        true => Extent::All,
        false => sides.extent(pair)?,
    };
    let reaches = Side::BOTH.map(|side| reach(sides, pair, side, &specs[side as usize], &extent));
    let delivery = delivery::compare(pair.identity(), &reaches, |old, new| {
        let mut effect = Effect::default();
        match (old, new) {
            (Some(()), Some(())) => {
                let edits = [
                    sides.edit_of(pair, &["placement", "path", "revision"]),
                    sides.edit_of(&channels[1], &[]),
                ];
                effect.changes.extend(edits.into_iter().flatten());
                effect.is_update = !effect.changes.is_empty() || old_channel != new_channel;
                sides.add_metadata(pair, &mut effect);
                git_source::add(&mut effect, [&sources[..1], &sources[1..]], true, commits);
                let filters = specs
                    .each_ref()
                    .map(|it| (&it["packageFilter"]["digest"], &it["allow"], &it["deny"]));
                if filters[0] != filters[1] {
                    effect.may_delete(
                        "the objects that it now filters out",
                        "its packageFilter, allow or deny changes",
                    );
                }
            }
            (Some(()), None) => {
                effect.workload = Some(Workload::Deleted);
                effect.deletes(
                    "everything that it deployed",
                    "the cluster loses the Subscription",
                );
            }
            (None, _) => {}
        }
        effect
    })?;
    Some(sides.finish(pair, &extent, delivery))
}

fn reach(
    sides: &Sides<'_, '_>,
    pair: &Pair<'_>,
    side: Side,
    spec: &Value,
    extent: &Extent,
) -> Reach<()> {
    let placement = &spec["placement"];
    let places = match pair.routes[side as usize] {
        [route, ..] => sides.places(side, route, extent),
        [] if placement["local"] == true => vec![Place::Cluster("the hub".into())],
        [] if placement
            .get("clusters")
            .or(placement.get("clusterSelector"))
            .is_none() =>
        {
            Vec::new()
        }
        [] => {
            let rule = Rule::deserialize(placement)
                .ok()
                .filter(|_| sides.files.has_hub);
            match rule.and_then(|it| it.select(sides.store(side))) {
                Some(clusters) => clusters.into_iter().map(Place::Cluster).collect(),
                None => {
                    let revision = Revision::of(&placement.to_string());
                    vec![Place::Among(
                        "the clusters that it selects".into(),
                        revision,
                    )]
                }
            }
        }
    };
    places.into_iter().map(|it| (it, ())).collect()
}

/// For an edited Channel, whose Subscriptions may be in any namespace.
pub fn of_unseen(sides: &Sides<'_, '_>, channel: &Pair<'_>, is_used: bool) -> Option<Delivery> {
    let is_partial = sides.store(Side::Before).is_partial(&SUBSCRIPTION);
    let edit = sides.edit_of(channel, &[])?;
    if !sides.may_have_more(&SUBSCRIPTION, !is_used) && !is_partial {
        return None;
    }
    let place = Place::among("the clusters of any Subscription that is not in the input");
    let sources = channel.specs().map(|it| GitSource {
        url: text(&it["pathname"]).into(),
        ..GitSource::default()
    });
    let reaches = Side::BOTH.map(|_| Reach::from([(place.clone(), ())]));
    delivery::compare(channel.identity(), &reaches, |_, _| {
        let mut effect = Effect {
            is_update: true,
            changes: vec![edit.clone()],
            ..Effect::default()
        };
        git_source::add(&mut effect, [&sources[..1], &sources[1..]], true, None);
        effect
    })
}
