use crate::k8s::{Kind, Object, ObjectKey};
use crate::projects::ocm::api::kinds::PLACEMENT;
use crate::projects::ocm::api::summary::text;
use crate::projects::ocm::api::template::list;
use crate::projects::ocm::consumers::kinds::{
    CHANNEL, PLACEMENT_BINDING, PLACEMENT_RULE, POLICY, POLICY_SET, SUBSCRIPTION,
};
use crate::projects::ocm::consumers::{policy, subscription};
use crate::projects::ocm::hub::Hub;
use crate::report::{Code, Finding, Rule, Severity};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("names-nothing"),
    cause: "A PlacementBinding, PolicySet, Subscription or generator names an object that is not there, so it deploys nothing. In files, it is a warning only if the namespace has another object of that kind",
    fix: "Correct the name, the kind or the API group",
};

pub fn findings(hub: &Hub<'_>, object: &Object) -> Vec<Finding> {
    let spec = &object.content()["spec"];
    let near = |name: &str| ObjectKey::new(&object.namespace, name);
    let mut named: Vec<(&'static Kind, ObjectKey)> = Vec::new();
    if *object.kind == PLACEMENT_BINDING {
        let Some(route) = policy::route(object, spec) else {
            return Vec::from_iter(ignored(
                object,
                text(&spec["placementRef"]["kind"]),
                text(&spec["placementRef"]["apiGroup"]),
            ));
        };
        named.push((route.source_kind(), route.source));
        for subject in list(&spec["subjects"]) {
            let kind = [&POLICY, &POLICY_SET]
                .into_iter()
                .find(|it| subject["kind"] == it.name);
            named.extend(kind.map(|kind| (kind, near(text(&subject["name"])))));
        }
    } else if *object.kind == POLICY_SET {
        named.extend(list(&spec["policies"]).map(|it| (&POLICY, near(text(it)))));
    } else if *object.kind != POLICY {
        let routes = hub.consumers.routes_of(object.kind, &object.key()).iter();
        named.extend(
            routes
                .filter(|it| it.is_own())
                .map(|it| (it.source_kind(), it.source.clone())),
        );
    }
    if *object.kind == SUBSCRIPTION {
        named.push((&CHANNEL, subscription::channel_of(object, spec)));
    }
    named.dedup();
    named
        .iter()
        .filter_map(|(kind, key)| missing(hub, object, kind, key))
        .collect()
}

fn ignored(binding: &Object, kind: &str, group: &str) -> Option<Finding> {
    let meant = [&PLACEMENT, &PLACEMENT_RULE]
        .into_iter()
        .find(|it| it.name == kind && it.group != group)?;
    let message = format!(
        "{} names a {kind} in the API group {group}, which has none. The hub ignores the binding, so its Policies reach no cluster through it; the newest hubs reject it.",
        binding.title()
    );
    let fix = format!("Set placementRef.apiGroup to {}.", meant.group);
    Some(
        RULE.warning(message, fix)
            .at(binding, "placementRef.apiGroup"),
    )
}

fn missing(
    hub: &Hub<'_>,
    object: &Object,
    kind: &'static Kind,
    key: &ObjectKey,
) -> Option<Finding> {
    let (store, namespace, name) = (hub.cx.store, key.namespace(), key.name());
    if store.get(kind, namespace, name).is_some() || name.contains("{{") {
        return None;
    }
    let twin = [(&PLACEMENT, &PLACEMENT_RULE), (&PLACEMENT_RULE, &PLACEMENT)]
        .into_iter()
        .find(|it| it.0 == kind);
    let twin = twin.and_then(|(_, other)| store.get(other, namespace, name));
    let others = || {
        store
            .in_namespace(kind, namespace)
            .map(|it| it.name.as_str())
    };
    let is_listed = store.is_listed(kind) && store.covers(namespace);
    if !is_listed && twin.is_none() && others().next().is_none() {
        return None;
    }
    let place = if is_listed {
        "on the hub"
    } else {
        "in the input"
    };
    let consequence = match object.kind.name {
        "ApplicationSet" => "Argo CD creates, updates and deletes none of its Applications",
        _ => "nothing is deployed through it",
    };
    let message = format!(
        "{} names {} {namespace}/{name}, which is not {place}. Until it exists, {consequence}.",
        object.title(),
        kind.name
    );
    let fix = match (twin, words::closest(name, others().take(1000))) {
        (Some(twin), _) => format!(
            "Did you mean {}? The reference has to name that kind.",
            twin.title()
        ),
        (None, Some(meant)) => format!("Did you mean {meant}?"),
        (None, None) => "Correct the name, or add the object.".into(),
    };
    Some(RULE.finding(Severity::Warning, message, fix).at(object, ""))
}
