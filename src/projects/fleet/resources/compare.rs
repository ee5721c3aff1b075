//! What applying a manifest makes of an object in a snapshot, which has the API server's defaults.

use std::collections::HashMap;

use serde_json::{Map, Value, json};

use super::ResourceId;
use crate::k8s::{FieldPath, builtin, quantity};
use crate::words::lists;

/// Maps whose keys are the user's own, so that no entry is a default.
const FREE_FORM: &str = "data binaryData labels annotations matchLabels nodeSelector";
/// Maps of quantities, which the API server respells.
const QUANTITIES: &str = "limits requests hard max min default defaultRequest capacity overhead";
/// Fields that are not stored when they are false or 0.
const OMITTED_IF_ZERO: &str = "readOnly hostNetwork hostPID hostIPC stdin stdinOnce tty paused \
    minReadySeconds initialDelaySeconds publishNotReadyAddresses hostPort";
/// Fields in which `{}` says something.
const MEANT_IF_EMPTY: &str = "emptyDir podSelector namespaceSelector selector labelSelector";
/// Fields of a pod whose default depends on others.
const DERIVED: &str = "imagePullPolicy serviceAccount serviceAccountName divisor hostPort";
/// Lists of built-in kinds that every applier replaces whole, and whose items have few defaults.
const ATOMIC: &str = "rules subjects ingress egress tls metrics versions matchExpressions";
/// Their items' fields whose default depends on others.
const DERIVED_IN_ATOMIC: &str = "apiGroup scope";
/// Fields that the API server fills in, with a value that depends on the cluster or on other fields.
const FILLED_IN: &str = "ipFamilies ipFamilyPolicy clusterIPs finalizers policyTypes volumeName \
    kubernetes.io/metadata.name";

#[derive(Clone, Copy)]
struct Place<'k> {
    key: &'k str,
    parent: &'k str,
    is_builtin: bool,
    is_deployment: bool,
    /// Whether the manifest before this one is known, and tells which fields are dropped.
    has_previous: bool,
    /// Whether only the manifest writes here, so that what it leaves out goes.
    is_exclusive: bool,
    /// Whether it is inside a list that is replaced whole, whoever wrote it.
    is_atomic: bool,
}

/// Equal to `held` if the manifest changes nothing.
pub fn applied(id: &ResourceId, held: &Value, manifest: &Value, previous: Option<&Value>) -> Value {
    let root = Place::root(id, previous.is_some());
    let mut after = lay(held, manifest, previous.unwrap_or(&Value::Null), root);
    // The hub serves the object in whichever version is asked for.
    if let (Some(version), Some(held)) = (after.get_mut("apiVersion"), held.get("apiVersion")) {
        version.clone_from(held);
    }
    after
}

/// The fields of `held` that the manifest leaves out and that stay, though it may once have set them.
pub fn kept(id: &ResourceId, held: &Value, manifest: &Value) -> Vec<FieldPath> {
    let (after, mut found) = (applied(id, held, manifest, None), Vec::new());
    find_kept(
        &after,
        manifest,
        (Place::root(id, false), &FieldPath::default()),
        &mut found,
    );
    found
}

fn find_kept(
    after: &Value,
    sent: &Value,
    (place, path): (Place<'_>, &FieldPath),
    found: &mut Vec<FieldPath>,
) {
    match after {
        _ if after == sent => {}
        Value::Object(fields) => {
            for (key, value) in fields {
                if !(sent[key].is_null() && place.child(key).is_filled_in(value, after)) {
                    find_kept(value, &sent[key], (place.child(key), &path.key(key)), found);
                }
            }
        }
        Value::Array(items) if sent.is_array() => {
            for (at, item) in items.iter().enumerate() {
                find_kept(item, &sent[at], (place, &path.index(at)), found);
            }
        }
        _ => found.extend(sent.is_null().then(|| path.clone())),
    }
}

fn lay(held: &Value, new: &Value, previous: &Value, place: Place<'_>) -> Value {
    match (held, new) {
        _ if held == new => held.clone(),
        (Value::Object(held), Value::Object(new)) => lay_fields(held, new, previous, place).into(),
        (Value::Array(held), Value::Array(new)) => {
            let previous = previous.as_array().map_or(&[][..], Vec::as_slice);
            let (held, previous) = (Items::new(held), Items::new(previous));
            let item = |(at, new)| lay(held.like(at, new), new, previous.like(at, new), place);
            new.iter().enumerate().map(item).collect()
        }
        _ if place.is_respelt(held, new) => held.clone(),
        _ => new.clone(),
    }
}

fn lay_fields(
    held: &Map<String, Value>,
    new: &Map<String, Value>,
    previous: &Value,
    place: Place<'_>,
) -> Map<String, Value> {
    let mut after = Map::new();
    for (key, value) in new.iter().filter(|(_, value)| !value.is_null()) {
        let place = place.child(key);
        match held.get(key) {
            Some(held) => drop(after.insert(key.clone(), lay(held, value, &previous[key], place))),
            None if place.is_default(value) => {}
            None => drop(after.insert(key.clone(), value.clone())),
        }
    }
    for (key, value) in held {
        if after.contains_key(key) {
            continue;
        }
        let own = place.child(key);
        let is_dropped = new.contains_key(key)
            || (place.is_atomic && !lists(DERIVED_IN_ATOMIC, key))
            || match place.has_previous {
                true => !previous[key].is_null(),
                false => place.loses(key, value),
            };
        if !is_dropped || own.is_default(value) {
            after.insert(key.clone(), value.clone());
        } else if place.has_previous && place.key == "metadata" {
            // Others add labels and annotations too, and theirs stay.
            after.insert(key.clone(), lay(value, &json!({}), &previous[key], own));
        }
    }
    after
}

impl<'k> Place<'k> {
    fn root(id: &ResourceId, has_previous: bool) -> Self {
        Self {
            key: "",
            parent: "",
            is_builtin: builtin::scope(&id.group, &id.kind).is_some(),
            is_deployment: id.kind == "Deployment",
            has_previous,
            is_exclusive: false,
            is_atomic: false,
        }
    }

    /// Whether a field here goes when a manifest leaves it out, and no earlier one is known.
    fn loses(self, key: &'k str, value: &Value) -> bool {
        match key {
            // The other policies may be the default for an earlier image.
            "imagePullPolicy" => self.is_exclusive && value == "Never",
            _ if self.key.is_empty() => self.child(key).is_exclusive,
            _ => self.is_exclusive && !lists(DERIVED, key),
        }
    }

    fn child(self, key: &'k str) -> Self {
        let is_pod = self.key == "template" && key == "spec";
        let is_data = self.key.is_empty() && (key == "data" || key == "binaryData");
        Self {
            key,
            parent: self.key,
            is_exclusive: self.is_exclusive || (self.is_builtin && (is_pod || is_data)),
            is_atomic: self.is_atomic || (self.is_builtin && lists(ATOMIC, key)),
            ..self
        }
    }

    fn is_respelt(self, held: &Value, new: &Value) -> bool {
        let amount = |value: &Value| match value {
            Value::String(text) => quantity::parse(text),
            other => quantity::parse(&other.as_number()?.to_string()),
        };
        let is_quantity = lists(QUANTITIES, self.parent) || self.key == "sizeLimit";
        (held.is_number() && held.as_f64() == new.as_f64())
            || (self.is_builtin
                && is_quantity
                && amount(held).is_some_and(|it| Some(it) == amount(new)))
    }

    /// Whether the object is the same with this value and without the field.
    fn is_default(self, value: &Value) -> bool {
        let is_empty = |fields: &Map<String, Value>| fields.values().all(Value::is_null);
        match value {
            Value::Null => true,
            Value::Object(fields) if self.parent == "metadata" => is_empty(fields),
            _ if !self.is_builtin || lists(FREE_FORM, self.parent) => false,
            Value::Object(_) if lists(MEANT_IF_EMPTY, self.key) => false,
            Value::Object(fields) => {
                (fields.iter()).all(|(key, it)| self.child(key).is_default(it))
            }
            Value::Array(items) => items.is_empty(),
            _ if (*value == false || *value == 0) && lists(OMITTED_IF_ZERO, self.key) => true,
            _ => *value == "" || self.default().is_some_and(|default| *value == default),
        }
    }

    /// Whether the API server would give this value to a field of `holder` that is left out.
    fn is_filled_in(self, value: &Value, holder: &Value) -> bool {
        let is_derived = match self.key {
            "targetPort" => *value == holder["port"],
            "imagePullPolicy" => {
                let image = holder["image"].as_str().unwrap_or_default();
                let name = image.rsplit('/').next().unwrap_or_default();
                let is_latest = name.contains(":latest") || !name.contains(':');
                value == if is_latest { "Always" } else { "IfNotPresent" }
            }
            "internalTrafficPolicy" | "externalTrafficPolicy" => value == "Cluster",
            "allocateLoadBalancerNodePorts" => value == true,
            "podManagementPolicy" => value == "OrderedReady",
            "whenDeleted" | "whenScaled" => value == "Retain",
            "partition" => value == 0,
            key => [DERIVED, DERIVED_IN_ATOMIC, FILLED_IN]
                .iter()
                .any(|it| lists(it, key)),
        };
        self.is_default(value) || (self.is_builtin && is_derived)
    }

    fn default(self) -> Option<Value> {
        Some(match (self.parent, self.key) {
            (_, "replicas" | "successThreshold" | "timeoutSeconds") => json!(1),
            (_, "revisionHistoryLimit" | "periodSeconds") => json!(10),
            (_, "failureThreshold") => json!(3),
            (_, "progressDeadlineSeconds") => json!(600),
            (_, "terminationGracePeriodSeconds") => json!(30),
            (_, "defaultMode") => json!(0o644),
            (_, "expirationSeconds") => json!(3600),
            (_, "enableServiceLinks") => json!(true),
            ("spec", "restartPolicy") => json!("Always"),
            (_, "dnsPolicy") => json!("ClusterFirst"),
            (_, "schedulerName") => json!("default-scheduler"),
            (_, "terminationMessagePath") => json!("/dev/termination-log"),
            (_, "terminationMessagePolicy") => json!("File"),
            (_, "protocol") => json!("TCP"),
            (_, "scheme") => json!("HTTP"),
            (_, "volumeMode") => json!("Filesystem"),
            (_, "sessionAffinity") => json!("None"),
            ("httpGet", "path") => json!("/"),
            ("fieldRef", "apiVersion") => json!("v1"),
            ("strategy" | "updateStrategy", "type") => json!("RollingUpdate"),
            ("rollingUpdate", "maxSurge" | "maxUnavailable") if self.is_deployment => json!("25%"),
            ("rollingUpdate", "maxSurge") => json!(0),
            ("rollingUpdate", "maxUnavailable") => json!(1),
            ("spec", "type") => json!("ClusterIP"),
            ("", "type") => json!("Opaque"),
            _ => return None,
        })
    }
}

/// A list, whose items go by their names where they have them.
struct Items<'v> {
    all: &'v [Value],
    named: HashMap<&'v str, &'v Value>,
}

impl<'v> Items<'v> {
    fn new(all: &'v [Value]) -> Self {
        let named = all.iter().filter_map(|it| Some((it["name"].as_str()?, it)));
        Self {
            all,
            named: named.collect(),
        }
    }

    /// Null if it has none that stands for `item`, which is at `at` in its own list.
    fn like(&self, at: usize, item: &Value) -> &'v Value {
        let in_place = self.all.get(at).filter(|own| own["name"] == item["name"]);
        let by_name = || self.named.get(item["name"].as_str()?).copied();
        in_place.or_else(by_name).unwrap_or(&Value::Null)
    }
}
