//! Argo CD's ApplicationSets, whose generators read PlacementDecisions and not Placements.

use std::rc::Rc;

use serde::Deserialize as _;
use serde_json::Value;

use super::consumer::Consumer;
use super::fate::Fate;
use super::kinds::APPLICATION_SET;
use super::route::{DecisionSelector, Filter, Purpose, Route};
use crate::k8s::{LabelSelector, Labels, Object, Store};
use crate::projects::ocm::api::kinds::{self, PLACEMENT_LABEL};
use crate::projects::ocm::api::template::list;
use crate::projects::ocm::placement::{Placements, decisions_of};

use super::summaries::application_set::RESOURCES_FINALIZER;
const RULE_LABEL: &str = "cluster.open-cluster-management.io/placementrule";

/// The ConfigMaps that a GitOpsCluster creates.
const OF_PLACEMENTS: &str = "acm-placement";
const OF_PLACEMENT_RULES: &str = "acm-placementrule";

/// Collects the routes of one ApplicationSet.
struct Walk<'w, 'a> {
    placements: &'w Placements<'a>,
    set: &'w Object,
    consumer: Consumer,
    generators_seen: usize,
}

pub fn all(placements: &Placements<'_>) -> impl Iterator<Item = Consumer> {
    placements.store.all(&APPLICATION_SET).map(|set| {
        let spec = &set.content()["spec"];
        let mut walk = Walk {
            placements,
            set,
            consumer: Consumer::of(set, fate(spec), Vec::new()),
            generators_seen: 0,
        };
        for generator in list(&spec["generators"]) {
            walk.visit(generator, Position::default());
        }
        walk.consumer
    })
}

/// Where a generator stands among the others.
#[derive(Clone, Copy, Default)]
struct Position {
    purpose: Purpose,
    is_nested: bool,
    is_filtered: bool,
}

pub(super) fn fate(spec: &Value) -> Fate {
    let policy = &spec["syncPolicy"];
    let finalizers = Vec::from_iter(list(&spec["template"]["metadata"]["finalizers"]));
    let deletes_resources = match finalizers.as_slice() {
        _ if spec["templatePatch"] == RESOURCES_FINALIZER => true,
        [] => policy["preserveResourcesOnDeletion"] != true,
        own => (own.iter().filter_map(|finalizer| finalizer.as_str()))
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
        for inner in list(&generator["matrix"]["generators"]) {
            self.visit(inner, position);
        }
        for inner in list(&generator["merge"]["generators"]) {
            self.visit(inner, position);
            // A merge's later generators only give parameters, unless a selector reads them.
            if !position.is_filtered {
                position.purpose = Purpose::Parameters;
            }
        }
    }

    fn add(&mut self, source: &Value, position: Position) {
        self.consumer.routes.extend(rule_route(self.set, source));
        let Some(wanted) = selector_of(source).map(Rc::new) else {
            return;
        };
        let (placements, set) = (self.placements, self.set);
        let is_templated = format!("{}{}", source["name"], source["labelSelector"]).contains("{{");
        let (names, filter) = match is_templated {
            true => (
                names_read_by_template(placements.store, set, &wanted),
                Filter::All,
            ),
            false => (
                names_read(placements, set, &wanted),
                Filter::Decisions(wanted.clone()),
            ),
        };
        self.consumer
            .unmatched
            .extend(names.is_empty().then_some(wanted));
        // Only plain generators surely give a cluster the same Application as each other.
        let has_own_output = ["values", "template"]
            .iter()
            .any(|key| source.get(key).is_some());
        self.generators_seen += 1;
        let lane = match position.is_nested || has_own_output {
            true => self.generators_seen,
            false => 0,
        };
        self.consumer.routes.extend(names.iter().map(|name| Route {
            purpose: position.purpose,
            lane,
            is_doubtful: position.is_filtered || is_templated,
            filter: filter.clone(),
            ..Route::from_placement(&set.namespace, name)
        }));
    }
}

/// Those of one generator, or `None` if it is not known to read decisions.
pub(super) fn routes(
    placements: &Placements<'_>,
    set: &Object,
    source: &Value,
) -> Option<Vec<Route>> {
    if let Some(route) = rule_route(set, source) {
        return Some(vec![route]);
    }
    let wanted = Rc::new(selector_of(source)?);
    let route = |name: &String| Route {
        filter: Filter::Decisions(wanted.clone()),
        ..Route::from_placement(&set.namespace, name)
    };
    Some(
        names_read(placements, set, &wanted)
            .iter()
            .map(route)
            .collect(),
    )
}

fn rule_route(set: &Object, source: &Value) -> Option<Route> {
    let by_name = source["name"]
        .as_str()
        .filter(|_| source["configMapRef"] == OF_PLACEMENT_RULES);
    let name = source["labelSelector"]["matchLabels"][RULE_LABEL]
        .as_str()
        .or(by_name)?;
    Some(Route {
        is_of_rule: true,
        ..Route::from_placement(&set.namespace, name)
    })
}

/// Returns `None` if the generator fails, or reads something other than a Placement's decisions.
fn selector_of(source: &Value) -> Option<DecisionSelector> {
    let selector = LabelSelector::deserialize(&source["labelSelector"]).unwrap_or_default();
    let has_selector = selector != LabelSelector::default();
    let name = source["name"].as_str().filter(|name| !name.is_empty());
    match (source["configMapRef"].as_str()?, name, has_selector) {
        (OF_PLACEMENT_RULES, ..) | (_, None, false) | (_, Some(_), true) => None,
        (_, Some(name), false) => Some(DecisionSelector::Named(name.into())),
        (OF_PLACEMENTS, None, true) => Some(DecisionSelector::Labelled(selector)),
        (_, None, true) => {
            (selector.asks_for(PLACEMENT_LABEL)).then_some(DecisionSelector::Labelled(selector))
        }
    }
}

/// The one Placement that the generator spells out, if it does.
fn named_placement(wanted: &DecisionSelector) -> Option<&str> {
    match wanted {
        DecisionSelector::Named(name) => Some(name.rsplit_once("-decision-")?.0),
        DecisionSelector::Labelled(selector) => Some(selector.match_labels.get(PLACEMENT_LABEL)?),
    }
}

/// The Placements whose decisions the generator reads.
fn names_read(placements: &Placements<'_>, set: &Object, wanted: &DecisionSelector) -> Vec<String> {
    let store = placements.store;
    let stored = match wanted {
        DecisionSelector::Named(name) => store.get(&kinds::DECISION, &set.namespace, name),
        DecisionSelector::Labelled(_) => None,
    };
    let owner = stored.and_then(|decision| decision.label(PLACEMENT_LABEL));
    if let Some(name) = owner.or(named_placement(wanted)) {
        return vec![name.into()];
    }
    let by_placement = match wanted {
        DecisionSelector::Labelled(selector) if selector.asks_for(PLACEMENT_LABEL) => {
            Some(selector.only(PLACEMENT_LABEL))
        }
        _ => None,
    };
    let is_read = |placement: &Object| match &by_placement {
        Some(selector) => selector.matches(&Labels::from([(
            PLACEMENT_LABEL.into(),
            placement.name.clone(),
        )])),
        None => takes_a_decision(placements, placement, wanted),
    };
    let nearby = store.in_namespace(&kinds::PLACEMENT, &set.namespace);
    let read = nearby.filter(|placement| is_read(placement));
    read.map(|placement| placement.name.clone()).collect()
}

/// A stored decision counts, and so does one that the scheduler is going to write.
fn takes_a_decision(
    placements: &Placements<'_>,
    placement: &Object,
    wanted: &DecisionSelector,
) -> bool {
    let mut stored = decisions_of(placements.store, placement).iter();
    stored.any(|it| wanted.takes(&it.name, &it.labels))
        || (placements.layout(&placement.key())).is_some_and(|layout| wanted.takes_any(&layout))
}

/// Another generator fills in the selector, so only what stands before the first `{{` is known.
fn names_read_by_template(store: &Store, set: &Object, wanted: &DecisionSelector) -> Vec<String> {
    let pattern = named_placement(wanted).unwrap_or("{{");
    let Some((start, _)) = pattern.split_once("{{") else {
        return vec![pattern.into()];
    };
    let nearby = store.in_namespace(&kinds::PLACEMENT, &set.namespace);
    let possible = nearby.filter(|placement| placement.name.starts_with(start));
    possible.map(|placement| placement.name.clone()).collect()
}
