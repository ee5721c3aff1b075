//! Argo CD's ApplicationSets, whose generators read PlacementDecisions and not Placements.

use std::rc::Rc;

use serde::Deserialize as _;
use serde_json::Value;

use super::kinds::APPLICATION_SET;
use super::route::{Filter, Pick};
use super::{Consumer, Fate, Purpose, Route, items, read};
use crate::controllers::ocm::kinds::{self, PLACEMENT_LABEL};
use crate::controllers::ocm::placement::decisions_of;
use crate::k8s::{LabelSelector, Labels, Object, Store};

const RESOURCES_FINALIZER: &str = "resources-finalizer.argocd.argoproj.io";
/// The ConfigMaps that a GitOpsCluster creates.
const OF_PLACEMENTS: &str = "acm-placement";
const OF_PLACEMENT_RULES: &str = "acm-placementrule";

/// Where a generator stands among the others.
#[derive(Clone, Copy)]
struct Position {
    purpose: Purpose,
    lane: usize,
    is_filtered: bool,
}

pub fn all(store: &Store) -> impl Iterator<Item = Consumer> {
    store.all(&APPLICATION_SET).map(|object| {
        let (spec, mut routes) = (&read(object)["spec"], Vec::new());
        for (generator, number) in items(&spec["generators"]).iter().zip(1..) {
            // Each matrix or merge may give a cluster other Applications than the rest do.
            let is_plain = generator.get("clusterDecisionResource").is_some();
            let position = Position {
                purpose: Purpose::Delivers,
                lane: if is_plain { 0 } else { number },
                is_filtered: false,
            };
            add_routes(&mut routes, (store, object), generator, position);
        }
        Consumer::of(object, fate(spec), routes)
    })
}

fn fate(spec: &Value) -> Fate {
    let policy = &spec["syncPolicy"];
    let deletes_resources = match items(&spec["template"]["metadata"]["finalizers"]) {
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

fn add_routes(
    routes: &mut Vec<Route>,
    (store, set): (&Store, &Object),
    generator: &Value,
    mut position: Position,
) {
    position.is_filtered |= generator["selector"].is_object();
    for inner in items(&generator["matrix"]["generators"]) {
        add_routes(routes, (store, set), inner, position);
    }
    for (index, inner) in items(&generator["merge"]["generators"]).iter().enumerate() {
        let mut position = position;
        if index > 0 {
            position.purpose = Purpose::Parameters;
        }
        add_routes(routes, (store, set), inner, position);
    }
    let source = &generator["clusterDecisionResource"];
    let Some(pick) = pick(source) else { return };
    let is_templated = source.to_string().contains("{{");
    let (placements, filter) = match is_templated {
        true => (placements_of_template(store, set, &pick), Filter::All),
        false => (
            placements(store, set, &pick),
            Filter::Decisions(Rc::new(pick)),
        ),
    };
    routes.extend(placements.iter().map(|name| Route {
        purpose: position.purpose,
        lane: position.lane,
        is_doubtful: position.is_filtered || is_templated,
        filter: filter.clone(),
        ..Route::from_placement(&set.namespace, name)
    }));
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

fn placements(store: &Store, set: &Object, pick: &Pick) -> Vec<String> {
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
        None => (decisions_of(store, placement).iter()).any(|it| pick.takes(&it.name, &it.labels)),
    };
    let nearby = store.in_namespace(&kinds::PLACEMENT, &set.namespace);
    let read = nearby.filter(|placement| is_read(placement));
    read.map(|placement| placement.name.clone()).collect()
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
