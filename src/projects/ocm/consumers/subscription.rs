//! Subscriptions, which deploy what a Channel holds. They follow
//! <https://github.com/open-cluster-management-io/multicloud-operators-subscription/tree/f5fb624/pkg/controller/mcmhub>.

use serde_json::Value;

use super::consumer::Consumer;
use super::fate::Fate;
use super::route::Route;
use crate::k8s::{Object, ObjectKey};
use crate::projects::ocm::api::summary::text;

/// A ref with no kind is to a PlacementRule.
pub fn consumer(object: &Object) -> Option<Consumer> {
    let placement = &object.content()["spec"]["placement"];
    let reference = &placement["placementRef"];
    let name = reference["name"]
        .as_str()
        .filter(|_| placement["local"] != true)?;
    let route = Route {
        is_of_rule: reference["kind"] != "Placement",
        ..Route::from_placement(&object.namespace, name)
    };
    Some(Consumer::of(
        object,
        Fate::SubscriptionUndeployed,
        vec![route],
    ))
}

/// `namespace/name`, or a name in the Subscription's own namespace.
pub fn channel_of(subscription: &Object, spec: &Value) -> ObjectKey {
    let channel = text(&spec["channel"]);
    let (namespace, name) = channel
        .split_once('/')
        .unwrap_or((&subscription.namespace, channel));
    ObjectKey::new(namespace, name)
}
