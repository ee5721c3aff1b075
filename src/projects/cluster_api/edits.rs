//! Tells what an edit of a Cluster or of its class does to the machines of each target.

use std::collections::BTreeSet;

use serde_json::Value;

use super::api::fields::{list, text};
use super::api::kinds;
use super::engine::Rework;
use super::side::{Part, Side};
use crate::controller::fields::without;
use crate::k8s::{Object, Store};

/// The controller copies these settings to a target and its Machines in place.
const IN_PLACE: &[&str] = &[
    "deletion",
    "healthCheck",
    "machineHealthCheck",
    "minReadySeconds",
    "naming",
    "namingStrategy",
    "nodeDeletionTimeout",
    "nodeDrainTimeout",
    "nodeVolumeDetachTimeout",
    "readinessGates",
    "rollout",
    "strategy",
    "taints",
];
const PLACES: &[&str] = &["failureDomain", "failureDomains"];
/// Where the class of a control plane or of a worker names its templates, in both API versions.
const TEMPLATES: &[&[&str]] = &[
    &["/templateRef", "/ref"],
    &[
        "/machineInfrastructure/templateRef",
        "/machineInfrastructure/ref",
    ],
    &["/bootstrap/templateRef", "/template/bootstrap/ref"],
    &[
        "/infrastructure/templateRef",
        "/template/infrastructure/ref",
    ],
];
/// These keys are compared one by one.
const COMPARED: &[&str] = &[
    "bootstrap",
    "class",
    "infrastructure",
    "machineInfrastructure",
    "metadata",
    "name",
    "ref",
    "replicas",
    "template",
    "templateRef",
    "variables",
];

/// The edit has a part whose effect is not known.
pub struct Unpredicted {
    pub is_of_class: bool,
}

pub struct Edited<'a> {
    store: &'a Store,
    old: Side,
    new: Side,
}

/// An absent object equals an empty one.
fn differ_apart_from(old: &Value, new: &Value, keys: &[&str]) -> bool {
    let [old, new] =
        [old, new].map(|it| without(it, keys).as_object().cloned().unwrap_or_default());
    old != new
}

impl<'a> Edited<'a> {
    /// Gives `None` unless a merge edits the Cluster or its class.
    pub fn new(
        store: &'a Store,
        cluster: &Object,
        (namespace, class): (&str, &str),
    ) -> Option<Self> {
        let mut edits = (store.edits.of_object(cluster)).chain(store.edits.of_name(
            &kinds::CLASS,
            namespace,
            class,
        ));
        edits.next().map(|_| Self {
            store,
            old: Side::new(store, cluster, true),
            new: Side::new(store, cluster, false),
        })
    }

    /// The replicas that a part gets from its own webhook, if the topology has just stopped setting them.
    pub fn handed_over(&self, part: Part<'_>, present: i64) -> Option<i64> {
        let [old, new] = [&self.old, &self.new].map(|side| side.of(part).0["replicas"].as_i64());
        let [_, annotations] = self.new.metadata(part);
        (old.is_some() && new.is_none()).then(|| kinds::default_replicas(&annotations, present))
    }

    /// The edits that are about no one target.
    pub fn rest(&self) -> Option<Unpredicted> {
        let (old, new) = (&self.old, &self.new);
        let own = [
            "class",
            "classNamespace",
            "classRef",
            "controlPlane",
            "variables",
            "version",
            "workers",
        ];
        let of_class = [
            "controlPlane",
            "infrastructure",
            "kubernetesVersions",
            "patches",
            "variables",
            "workers",
        ];
        let is_of_class = old.class != new.class;
        let is_unknown = (is_of_class && new.class.is_null())
            || differ_apart_from(&old.topology, &new.topology, &own)
            || differ_apart_from(&old.class, &new.class, &of_class)
            || self
                .rework(Part::Infrastructure)
                .map_or(true, |it| it.is_some());
        (is_unknown && !old.topology.is_null()).then_some(Unpredicted { is_of_class })
    }

    pub fn rework(&self, part: Part<'_>) -> Result<Option<Rework>, Unpredicted> {
        let ((old, old_class), (new, new_class)) = (self.old.of(part), self.new.of(part));
        if matches!(part, Part::Worker(..)) && (old.is_null() || new.is_null()) {
            return Ok(None);
        }
        let known = [IN_PLACE, PLACES, COMPARED].concat();
        let is_of_class = differ_apart_from(old_class, new_class, &known);
        if is_of_class || differ_apart_from(old, new, &known) {
            return Err(Unpredicted { is_of_class });
        }
        let differs =
            |key: &&str| old.get(key).or(old_class.get(key)) != new.get(key).or(new_class.get(key));
        let is_in_place =
            IN_PLACE.iter().any(differs) || self.old.metadata(part) != self.new.metadata(part);
        let direct = [
            is_in_place.then_some(Rework::InPlace),
            (old["rollout"]["after"] != new["rollout"]["after"]).then_some(Rework::MayReplace),
            PLACES.iter().any(differs).then_some(Rework::Replace),
            self.of_patches(part),
        ];
        let of_templates = TEMPLATES
            .iter()
            .map(|it| self.of_template([old_class, new_class], it));
        Ok(direct.into_iter().chain(of_templates).max().flatten())
    }

    /// A template under a new name replaces machines only if its spec differs.
    fn of_template(&self, classes: [&Value; 2], places: &[&str]) -> Option<Rework> {
        let [old, new] = classes.map(|class| {
            let reference = places.iter().find_map(|place| class.pointer(place))?;
            text(reference, "/kind").zip(text(reference, "/name"))
        });
        if old == new && self.old.namespace == self.new.namespace {
            return None;
        }
        let spec = |side: &Side, id: Option<(&str, &str)>| {
            let applied = self
                .store
                .manifest_edits
                .iter()
                .rev()
                .map(|it| &it.manifest);
            let mut all = applied.chain(&self.store.unmodelled);
            let found = all.find(|it| {
                Some((it.kind_name(), it.name.as_str())) == id && it.namespace == side.namespace
            })?;
            found.content().get("spec").cloned()
        };
        match spec(&self.old, old).zip(spec(&self.new, new)) {
            Some((old, new)) => (old != new).then_some(Rework::Replace),
            None => (old.is_some() || new.is_some()).then_some(Rework::MayReplace),
        }
    }

    /// Only a variable that a patch always copies is sure to change a template.
    fn of_patches(&self, part: Part<'_>) -> Option<Rework> {
        let (old, new) = (&self.old, &self.new);
        let differs = |path: &str| old.variable(part, path) != new.variable(part, path);
        let declared = [old, new].into_iter().flat_map(|side| {
            (list(&side.topology, "/variables").chain(list(&side.class, "/variables")))
                .chain(list(side.of(part).0, "/variables/overrides"))
        });
        let changed: BTreeSet<_> = declared
            .filter_map(|it| text(it, "/name"))
            .filter(|it| differs(it))
            .collect();
        let reads_builtin = |template: &str| {
            let words = template.split(|it: char| !it.is_alphanumeric() && it != '.');
            let paths = words.filter_map(|it| Some(&it[it.find("builtin")?..]));
            paths.into_iter().any(differs)
        };
        let patches = new.patches(part);
        let of_patch = |patch: &Value| {
            let steps = || list(patch, "/patches").flat_map(|it| list(it, ""));
            let copies = steps()
                .filter_map(|it| text(it, "/valueFrom/variable"))
                .any(differs);
            let templates = steps().filter_map(|it| text(it, "/valueFrom/template"));
            let reads = templates
                .chain(text(patch, "/if"))
                .any(|it| changed.iter().any(|name| it.contains(name)) || reads_builtin(it));
            // An extension is given every variable.
            let is_external =
                !patch["external"].is_null() && (!changed.is_empty() || differs("builtin"));
            match copies && patch["if"].is_null() {
                true => Some(Rework::Replace),
                false => (copies || reads || is_external).then_some(Rework::MayReplace),
            }
        };
        let is_edited = (old.patches(part) != patches).then_some(Rework::MayReplace);
        patches.iter().map(of_patch).max().flatten().max(is_edited)
    }
}

/// What an edit of its own spec does to a target that no topology owns.
pub fn of_spec(old: &Value, new: &Value) -> Option<Rework> {
    let [(old_machine, old_version), (new_machine, new_version)] = [old, new].map(|spec| {
        let own = &spec["machineTemplate"];
        (
            spec.pointer("/template/spec")
                .or(own.get("spec"))
                .unwrap_or(own),
            &spec["version"],
        )
    });
    let soft = [IN_PLACE, &["metadata"]].concat();
    if old_version != new_version || differ_apart_from(old_machine, new_machine, &soft) {
        return Some(Rework::Replace);
    }
    if old["rollout"]["after"] != new["rollout"]["after"]
        || old["rolloutAfter"] != new["rolloutAfter"]
    {
        return Some(Rework::MayReplace);
    }
    differ_apart_from(old, new, &["replicas", "paused"]).then_some(Rework::InPlace)
}
