//! Policies, which PlacementBindings tie to Placements, directly or through PolicySets.

use std::collections::BTreeMap;

use serde_json::Value;

use super::consumer::Consumer;
use super::fate::{Fate, Remains};
use super::kinds::{PLACEMENT_BINDING, POLICY, POLICY_SET, ROOT_POLICY};
use super::route::{Filter, Purpose, Route};
use super::summaries::policy::{Policy, Template};
use crate::k8s::{Kind, Object, ObjectKey, Store};
use crate::projects::ocm::api::kinds::{PLACEMENT, PLACEMENT_RULE};
use crate::projects::ocm::api::summary::text;
use crate::projects::ocm::api::template::list;

pub fn all(store: &Store) -> Vec<Consumer> {
    // Each Policy, and each PolicySet that is not loaded, with the routes of all its bindings.
    let mut bound: BTreeMap<(&str, &str, String), (&'static Kind, Vec<Route>)> = BTreeMap::new();
    for object in store.all(&PLACEMENT_BINDING) {
        let binding: Value = object.decode_spec().unwrap_or_default();
        let Some(route) = route(object, &binding) else {
            continue;
        };
        let subjects = list(&binding["subjects"]);
        for (kind, name, route) in subjects.flat_map(|it| members(store, object, it, &route)) {
            let key = (object.namespace.as_str(), kind.name, name);
            let (_, routes) = bound.entry(key).or_insert((kind, Vec::new()));
            routes.push(route);
        }
    }
    let consumers = bound
        .into_iter()
        .filter_map(|((namespace, _, name), (kind, routes))| {
            let fate = match store.get(kind, namespace, &name) {
                Some(copy) if copy.label(ROOT_POLICY).is_some() => return None,
                Some(policy) => fate(&Policy::read(policy), routes.iter().any(|it| it.enforces)),
                None if store.is_listed(kind) => return None,
                None => Fate::PolicyRemoved(Remains::Unknown),
            };
            Some(Consumer {
                kind,
                namespace: namespace.into(),
                name,
                fate,
                routes,
                unmatched: Vec::new(),
            })
        });
    consumers.collect()
}

pub fn bound_sets(store: &Store) -> impl Iterator<Item = ObjectKey> {
    let bindings = store
        .all(&PLACEMENT_BINDING)
        .filter(|it| it.json().contains(POLICY_SET.name));
    bindings.flat_map(|binding| {
        let spec: Value = binding.decode_spec().unwrap_or_default();
        let sets = list(&spec["subjects"]).filter(|it| it["kind"] == POLICY_SET.name);
        Vec::from_iter(sets.map(|it| ObjectKey::new(&binding.namespace, text(&it["name"]))))
    })
}

/// The controller ignores a binding whose group and kind disagree.
pub fn route(object: &Object, binding: &Value) -> Option<Route> {
    let enforces =
        text(&binding["bindingOverrides"]["remediationAction"]).eq_ignore_ascii_case("enforce");
    let reference = &binding["placementRef"];
    let name = reference["name"].as_str()?;
    let is_of_rule = reference["kind"] == "PlacementRule";
    let kind = if is_of_rule {
        &PLACEMENT_RULE
    } else {
        &PLACEMENT
    };
    (reference["kind"] == kind.name && ["", kind.group].contains(&text(&reference["apiGroup"])))
        .then(|| Route {
            is_of_rule,
            purpose: match (binding["subFilter"] == "restricted", enforces) {
                (false, _) => Purpose::Delivers,
                (true, true) => Purpose::Enforces,
                (true, false) => Purpose::Idle,
            },
            enforces,
            via: vec![format!("PlacementBinding {}", object.name)],
            ..Route::from_placement(&object.namespace, name)
        })
}

/// What one subject of a binding stands for.
fn members(
    store: &Store,
    binding: &Object,
    subject: &Value,
    route: &Route,
) -> Vec<(&'static Kind, String, Route)> {
    let mut kinds = [&POLICY, &POLICY_SET].into_iter();
    let kind = kinds.find(|kind| subject["kind"] == kind.name);
    let Some((kind, name)) = kind.zip(subject["name"].as_str()) else {
        return Vec::new();
    };
    let set = store.get(kind, &binding.namespace, name);
    let Some(set) = set.filter(|_| *kind == POLICY_SET) else {
        return vec![(kind, name.into(), route.clone())];
    };
    let spec = &set.content()["spec"];
    let member = |policy: &str| {
        let exclusions = list(&spec["exclusions"]);
        let own = exclusions.filter(|exclusion| exclusion["policyName"] == policy);
        let excluded = own.flat_map(|exclusion| list(&exclusion["clusterNames"]));
        let mut route = route.clone();
        route.filter = Filter::Except(excluded.filter_map(Value::as_str).map(Into::into).collect());
        route.via.push(format!("PolicySet {name}"));
        (&POLICY, policy.to_owned(), route)
    };
    let policies = list(&spec["policies"]).filter_map(Value::as_str);
    policies.map(member).collect()
}

fn fate(policy: &Policy, is_overridden: bool) -> Fate {
    if policy.disabled {
        return Fate::PolicyDisabled;
    }
    let remains = |template: &Template| {
        let prunes = template.prunes() && policy.enforces(template, is_overridden);
        match template.prune_object_behavior.as_str() {
            "DeleteAll" if prunes => Remains::AllDeleted,
            _ if prunes => Remains::CreatedDeleted,
            _ if template.is_gatekeepers() => Remains::ConstraintsDeleted,
            _ => Remains::Stay,
        }
    };
    let worst = policy.templates.iter().map(remains).max();
    Fate::PolicyRemoved(worst.unwrap_or(Remains::Stay))
}
