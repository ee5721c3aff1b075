//! A KlusterletAddonConfig switches its cluster's add-ons on and off. It follows
//! <https://github.com/stolostron/klusterlet-addon-controller/blob/main/pkg/controller/addon/klusterlet_addon_controller.go>.

use super::sides::{Extent, Pair, Side, Sides};
use crate::controller::delivery::{self, Effect, Place, Reach};
use crate::projects::ocm::api::kinds::CLUSTER;
use crate::report::{Change, ChangeKind, Delivery};

use crate::projects::ocm::consumers::summaries::klusterlet::SWITCHES;

pub fn of(sides: &Sides<'_, '_>, pair: &Pair<'_>) -> Option<Delivery> {
    let (cluster, [old, new]) = (pair.key.namespace(), pair.specs());
    let store = sides.store(Side::After);
    let is_absent = store.is_listed(&CLUSTER) && store.get(&CLUSTER, "", cluster).is_none();
    // Only the one with its cluster's name is read, and without it the add-ons stay as they are.
    if !pair.differs()
        || new.is_null()
        || new["paused"] == true
        || is_absent
        || pair.key.name() != cluster
    {
        return None;
    }
    let place = || (Place::Cluster(cluster.into()), ());
    let reaches = pair.objects.map(|it| Reach::from_iter(it.map(|_| place())));
    let delivery = delivery::compare(pair.identity(), &reaches, |_, _| {
        let mut effect = Effect {
            is_update: true,
            changes: Vec::from_iter(sides.edit_of(pair, &[])),
            ..Effect::default()
        };
        for (key, add_ons) in SWITCHES {
            let titles = add_ons.iter().map(|it| format!("ManagedClusterAddOn {it}"));
            match [&old, &new].map(|it| it[key]["enabled"] == true) {
                [true, false] => titles.for_each(|title| {
                    let why =
                        format!("{key} is switched off, unless Placements install that add-on");
                    effect.deletes(title, why);
                }),
                [false, true] => (effect.changes)
                    .extend(titles.map(|it| Change::new(it, ChangeKind::Added, Vec::new()))),
                _ => {}
            }
        }
        effect
    })?;
    Some(sides.finish(pair, &Extent::All, delivery))
}
