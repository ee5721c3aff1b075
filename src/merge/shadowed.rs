//! Edits that are lost because two feeds hold the same object, as the overlays of two hubs do.

use std::collections::BTreeMap;

use crate::k8s::{KindKey, Object, ObjectKey, Store};

/// Each object with its versions, in the order of the feeds.
fn versions(layers: &[Store]) -> BTreeMap<(KindKey, ObjectKey), Vec<&Object>> {
    let mut all = BTreeMap::<_, Vec<&Object>>::new();
    let objects = layers.iter().flat_map(Store::objects);
    for object in objects.filter(|it| !it.kind.is_commonplace()) {
        let identity = (object.kind.key(), object.key());
        all.entry(identity).or_default().push(object);
    }
    all
}

/// The titles of the objects that the merge edits or removes in one feed, while another feed wins.
pub fn edits(old: &[Store], new: &[Store]) -> Vec<String> {
    if old.len().max(new.len()) < 2 {
        return Vec::new();
    }
    let earlier = versions(old);
    let mut titles = Vec::new();
    for (identity, now) in versions(new) {
        let (Some(then), Some(winner)) = (earlier.get(&identity), now.last()) else {
            continue;
        };
        let is_lost = |version: &&Object| {
            !version.same_content(winner) && !then.iter().any(|it| it.same_content(version))
        };
        // A promotion makes one feed equal to another, so it shows only in what is gone.
        let is_replaced = |version: &&Object| {
            let mut kept = now.iter().chain(then.last());
            !kept.any(|it| it.same_content(version))
        };
        if now.len() < then.len() || now.iter().any(is_lost) || then.iter().any(is_replaced) {
            titles.push(winner.title());
        }
    }
    titles
}
