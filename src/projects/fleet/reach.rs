//! What of Fleet is not modelled, and what a base needs to show an edit's effect.

use std::collections::{BTreeSet, HashMap};

use serde_json::Value;

use super::Fleet;
use super::api::kinds;
use super::api::kinds::{
    APPROVAL, BUDGET, CLUSTER_APPROVAL, CLUSTER_OVERRIDE, CLUSTER_PLACEMENT, CLUSTER_RUN, MEMBER,
    OVERRIDE, PLACEMENT, RUN,
};
use super::placement::Placement;
use super::resources::{self, Content, Manifests, Snapshots};
use crate::controller::{Context, Deliveries, Reach, reach};
use crate::k8s::{Coverage, Edit, Kind, Object, Store, Unmodelled};

impl Reach for Fleet {
    fn decides(&self, other: &Unmodelled) -> bool {
        other.group == CLUSTER_PLACEMENT.group && other.kind.ends_with("StagedUpdateStrategy")
    }

    fn delivers(&self) -> bool {
        true
    }

    fn deliveries(&self, cx: &Context<'_>) -> Deliveries {
        let (store, mut deliveries) = (cx.store, Deliveries::new());
        if store.manifest_edits.is_empty() || !kinds::ALL.iter().any(|it| store.is_loaded(it)) {
            return deliveries;
        }
        let key = |other: &Unmodelled| other.key().map(str::to_owned);
        let manifests = Manifests::of(store);
        let objects = store.all(&CLUSTER_PLACEMENT).chain(store.all(&PLACEMENT));
        // The loader reports one that cannot be read.
        let placements: Vec<_> = objects
            .filter_map(|it| Placement::new(store, it).ok())
            .collect();
        let mut opaque = None;
        let mut namespaced_kinds = BTreeSet::new();
        for placement in &placements {
            let object = &placement.object;
            let snapshot = Snapshots::of(store, object).newest().ok().flatten();
            if snapshot.is_none() && object.stored && placement.selection().has_unnamed_namespaces()
            {
                opaque = Some(object.title());
            }
            let held = snapshot.map_or_else(Content::new, |it| it.content);
            let in_namespaces = held.keys().filter(|id| !id.namespace.is_empty());
            namespaced_kinds.extend(in_namespaces.map(|id| (id.group.clone(), id.kind.clone())));
            for (id, edit) in placement.selection().candidates(&held, &manifests) {
                let delivery = deliveries.entry(key(&edit.manifest)).or_default();
                if cx.scope.covers(object) {
                    delivery.is_predicted = true;
                    delivery.kept.extend(resources::kept(&id, &held, edit));
                    continue;
                }
                let widen = match cx.scope.covers_namespace(object) {
                    true => "which is out of scope".into(),
                    false => format!("which needs -n {} or -A", object.namespace),
                };
                delivery.doubt = Some(format!("it is selected by {}, {widen}", object.title()));
            }
        }
        let has_all = store.coverage(&PLACEMENT) == Some(&Coverage::Listed);
        let mut takers = HashMap::new();
        for other in store.manifest_edits.iter().map(|edit| &edit.manifest) {
            let is_predicted = deliveries
                .get(&key(other))
                .is_some_and(|it| it.is_predicted);
            // Its name made the kind look cluster-scoped.
            let is_misjudged = other.namespace.is_empty()
                && namespaced_kinds.contains(&(other.group.clone(), other.kind.clone()));
            let doubt = if is_misjudged {
                Some("it names no namespace, and its kind has one on the hub; set metadata.namespace".into())
            } else if other.namespace.is_empty() || other.is_cluster_scoped() {
                None
            } else if !has_all && !store.covers(&other.namespace) {
                Some("the base does not cover its namespace, where a ResourcePlacement may select it".into())
            } else if other.is_anywhere && !is_predicted {
                let may_take = |it: &&Placement| it.selection().may_take(&other.group, &other.kind);
                let taker = takers.entry((&other.group, &other.kind));
                taker
                    .or_insert_with(|| placements.iter().find(may_take))
                    .map(|it| {
                        format!(
                            "it names no namespace, and {} may select it; name one with -n",
                            it.object.title()
                        )
                    })
            } else {
                let why = |title| {
                    format!(
                        "{title} may select its namespace, and the base has no snapshot that shows whether it does"
                    )
                };
                opaque.as_ref().map(why)
            };
            if doubt.is_some() {
                deliveries.entry(key(other)).or_default().doubt = doubt;
            }
        }
        deliveries
    }

    fn unforeseen(&self, _: &Store, edit: &Edit) -> Option<&'static str> {
        let kind = edit.object().kind;
        if [&CLUSTER_RUN, &RUN, &CLUSTER_APPROVAL, &APPROVAL].contains(&kind) {
            return Some("the waves of a staged update run are not predicted");
        }
        reach::removes_state(self, edit).filter(|_| ![&CLUSTER_OVERRIDE, &OVERRIDE].contains(&kind))
    }

    fn lacks(&self, store: &Store, object: &Object) -> Option<String> {
        let spec: Value = object.decode_spec().unwrap_or_default();
        let named = spec["placementName"].as_str();
        let name = (named.or(spec["placement"]["name"].as_str()))
            .or(object.label(kinds::PARENT))
            .or((*object.kind == BUDGET).then_some(&*object.name));
        // Only a resource snapshot shows which placement an override bears on.
        if [&CLUSTER_OVERRIDE, &OVERRIDE].contains(&object.kind) {
            let placements = store.all(&CLUSTER_PLACEMENT).chain(store.all(&PLACEMENT));
            let lacking = placements
                .filter(|it| it.stored && name.is_none_or(|name| name == it.name))
                .find_map(|it| reach::unless_loaded(store, kinds::children(it.kind).1));
            if lacking.is_some() {
                return lacking;
            }
        }
        let Some(name) = name else {
            return reach::unless_loaded(store, &PLACEMENT)
                .and(reach::unless_loaded(store, &CLUSTER_PLACEMENT));
        };
        let is_known = store.get(&CLUSTER_PLACEMENT, "", name).is_some()
            || store.get(&PLACEMENT, &object.namespace, name).is_some()
            || store.is_listed(&CLUSTER_PLACEMENT);
        (!is_known).then(|| format!("the placement {name}"))
    }

    fn is_hub_wide(&self, kind: &Kind) -> bool {
        *kind == MEMBER
    }
}
