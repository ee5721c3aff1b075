//! Argo CD's ApplicationSets, whose generators read PlacementDecisions and not Placements.

use std::rc::Rc;

use serde::Deserialize as _;
use serde_json::Value;

use super::kinds::{APPLICATION_SET, RESOURCES_FINALIZER};
use super::route::{Filter, Pick};
use super::{Consumer, Fate, Purpose, Route, items, read};
use crate::k8s::{LabelSelector, Labels, Object, Store};
use crate::projects::ocm::api::kinds;
use crate::projects::ocm::api::kinds::PLACEMENT_LABEL;
use crate::projects::ocm::inventory::Inventory;
use crate::projects::ocm::placement::decisions_of;

/// The ConfigMaps that a GitOpsCluster creates.
const OF_PLACEMENTS: &str = "acm-placement";
const OF_PLACEMENT_RULES: &str = "acm-placementrule";

/// Where a generator stands among the others.
#[derive(Clone, Copy)]
struct Position {
    purpose: Purpose,
    is_nested: bool,
    is_filtered: bool,
}

/// Collects the routes of one ApplicationSet.
struct Walk<'w, 'a> {
    inventory: &'w Inventory<'a>,
    set: &'w Object,
    routes: Vec<Route>,
    unmatched: Vec<Rc<Pick>>,
    generators_seen: usize,
}

pub fn all(inventory: &Inventory<'_>) -> impl Iterator<Item = Consumer> {
    inventory.cx.store.all(&APPLICATION_SET).map(|set| {
        let spec = &read(set)["spec"];
        let mut walk = Walk {
            inventory,
            set,
            routes: Vec::new(),
            unmatched: Vec::new(),
            generators_seen: 0,
        };
        let top = Position {
            purpose: Purpose::Delivers,
            is_nested: false,
            is_filtered: false,
        };
        for generator in items(&spec["generators"]) {
            walk.visit(generator, top);
        }
        Consumer {
            unmatched: walk.unmatched,
            ..Consumer::of(set, fate(spec), walk.routes)
        }
    })
}

fn fate(spec: &Value) -> Fate {
    let policy = &spec["syncPolicy"];
    let deletes_resources = match items(&spec["template"]["metadata"]["finalizers"]) {
        _ if spec["templatePatch"] == RESOURCES_FINALIZER => true,
        [] => policy["preserveResourcesOnDeletion"] != true,
        own => (own.iter().filter_map(Value::as_str))
            .any(|finalizer| finalizer.split('/').next() == Some(RESOURCES_FINALIZER)),
    };
    match policy["applicationsSync"].as_str() {
        Some("create-only" | "create-update") => Fate::ApplicationsKept,
        _ if deletes_resources => Fate::ApplicationsAndResourcesDeleted,
        _ => Fate::ApplicationsDeleted,
    }
}

impl Walk<'_, '_> {
    fn visit(&mut self, generator: &Value, mut position: Position) {
        position.is_filtered |= generator["selector"].is_object();
        self.add(&generator["clusterDecisionResource"], position);
        position.is_nested = true;
        for inner in items(&generator["matrix"]["generators"]) {
            self.visit(inner, position);
        }
        for inner in items(&generator["merge"]["generators"]) {
            self.visit(inner, position);
            // The later ones only give parameters, unless a selector goes by those.
            if !position.is_filtered {
                position.purpose = Purpose::Parameters;
            }
        }
    }

    fn add(&mut self, source: &Value, position: Position) {
        let Some(pick) = pick(source).map(Rc::new) else {
            return;
        };
        let (inventory, set) = (self.inventory, self.set);
        let is_templated = source.to_string().contains("{{");
        let (placements, filter) = match is_templated {
            true => (
                placements_of_template(inventory.cx.store, set, &pick),
                Filter::All,
            ),
            false => (
                placements(inventory, set, &pick),
                Filter::Decisions(pick.clone()),
            ),
        };
        self.unmatched.extend(placements.is_empty().then_some(pick));
        // Only plain generators surely give a cluster the same Application as each other.
        let has_own_output = ["values", "template"]
            .iter()
            .any(|key| source.get(key).is_some());
        self.generators_seen += 1;
        let lane = match position.is_nested || has_own_output {
            true => self.generators_seen,
            false => 0,
        };
        self.routes.extend(placements.iter().map(|name| Route {
            purpose: position.purpose,
            lane,
            is_doubtful: position.is_filtered || is_templated,
            filter: filter.clone(),
            ..Route::from_placement(&set.namespace, name)
        }));
    }
}

/// `None` if the generator fails, or reads something other than a Placement's decisions.
fn pick(source: &Value) -> Option<Pick> {
    let selector = LabelSelector::deserialize(&source["labelSelector"]).unwrap_or_default();
    let has_selector = selector != LabelSelector::default();
    let name = source["name"].as_str().filter(|name| !name.is_empty());
    match (source["configMapRef"].as_str()?, name, has_selector) {
        (OF_PLACEMENT_RULES, ..) | (_, None, false) | (_, Some(_), true) => None,
        (_, Some(name), false) => Some(Pick::Named(name.into())),
        (OF_PLACEMENTS, None, true) => Some(Pick::Labelled(selector)),
        (_, None, true) => (selector.asks_for(PLACEMENT_LABEL)).then_some(Pick::Labelled(selector)),
    }
}

/// The one Placement that the generator spells out, if it does.
fn named_placement(pick: &Pick) -> Option<&str> {
    match pick {
        Pick::Named(name) => Some(name.rsplit_once("-decision-")?.0),
        Pick::Labelled(selector) => Some(selector.match_labels.get(PLACEMENT_LABEL)?),
    }
}

fn placements(inventory: &Inventory<'_>, set: &Object, pick: &Pick) -> Vec<String> {
    let store = inventory.cx.store;
    let stored = match pick {
        Pick::Named(name) => store.get(&kinds::DECISION, &set.namespace, name),
        Pick::Labelled(_) => None,
    };
    let owner = stored.and_then(|decision| decision.label(PLACEMENT_LABEL));
    if let Some(name) = owner.or(named_placement(pick)) {
        return vec![name.into()];
    }
    let by_placement = match pick {
        Pick::Labelled(selector) if selector.asks_for(PLACEMENT_LABEL) => {
            Some(selector.only(PLACEMENT_LABEL))
        }
        _ => None,
    };
    let is_read = |placement: &Object| match &by_placement {
        Some(selector) => selector.matches(&Labels::from([(
            PLACEMENT_LABEL.into(),
            placement.name.clone(),
        )])),
        None => takes_a_decision(inventory, placement, pick),
    };
    let nearby = store.in_namespace(&kinds::PLACEMENT, &set.namespace);
    let read = nearby.filter(|placement| is_read(placement));
    read.map(|placement| placement.name.clone()).collect()
}

/// One that is stored, or one that the scheduler is going to write.
fn takes_a_decision(inventory: &Inventory<'_>, placement: &Object, pick: &Pick) -> bool {
    let mut stored = decisions_of(inventory.cx.store, placement).iter();
    stored.any(|it| pick.takes(&it.name, &it.labels))
        || (inventory.decisions(&placement.key())).is_some_and(|layout| pick.takes_any(&layout))
}

/// Another generator fills it in, so only what stands before the first `{{` is known.
fn placements_of_template(store: &Store, set: &Object, pick: &Pick) -> Vec<String> {
    let pattern = named_placement(pick).unwrap_or("{{");
    let Some((start, _)) = pattern.split_once("{{") else {
        return vec![pattern.into()];
    };
    let nearby = store.in_namespace(&kinds::PLACEMENT, &set.namespace);
    let possible = nearby.filter(|placement| placement.name.starts_with(start));
    possible.map(|placement| placement.name.clone()).collect()
}
