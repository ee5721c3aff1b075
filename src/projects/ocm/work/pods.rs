//! The parts of a change that no pod tries during the rollout, though pods will run with them later.

use serde_json::Value;

use super::delta::{Delta, Impact};
use super::evaluation::Evaluation;
use crate::k8s::workload::ReleaseStep;
use crate::projects::ocm::api::manifest::Manifest;
use crate::projects::ocm::api::template::{Template, list};

/// A changed object that no pod uses during the rollout.
pub struct UntriedChange {
    /// The index of its manifest.
    pub index: usize,
    pub why: Untried,
}

pub enum Untried {
    /// The workload with this title uses it, and does not restart.
    NoRestart(String),
    Scheduled,
    /// It runs pods of its own, as an Argo Rollout does, and no rule follows them.
    Unwatched,
}

/// The pod specs of a template, in one update.
pub struct Pods<'r> {
    manifests: Vec<Manifest<'r>>,
    /// Those that have a pod spec.
    users: Vec<Manifest<'r>>,
    /// The workloads that start pods with the change.
    restarted: Vec<Manifest<'r>>,
    /// The objects that are written, and that no rule follows.
    written: Vec<usize>,
    /// The first of those that is a workload, and gets other pods.
    unwatched: Option<usize>,
}

fn pod_spec(manifest: Manifest<'_>) -> Option<&Value> {
    [
        "/spec/template/spec",
        "/spec/jobTemplate/spec/template/spec",
    ]
    .into_iter()
    .find_map(|pointer| manifest.0.pointer(pointer))
}

/// Whether a volume, a variable or a pull secret somewhere in `value` names the object.
fn refers_to(value: &Value, config: Manifest<'_>) -> bool {
    let keys: &[&str] = match config.kind() {
        "ConfigMap" => &["configMap", "configMapRef", "configMapKeyRef"],
        "Secret" => &["secret", "secretRef", "secretKeyRef", "imagePullSecrets"],
        _ => return false,
    };
    let is_name = |it: &Value| it["name"] == config.name() || it["secretName"] == config.name();
    match value {
        Value::Array(items) => items.iter().any(|item| refers_to(item, config)),
        Value::Object(fields) => fields.iter().any(|(key, value)| {
            (keys.contains(&key.as_str()) && (is_name(value) || list(value).any(is_name)))
                || refers_to(value, config)
        }),
        _ => false,
    }
}

fn uses(user: Manifest<'_>, config: Manifest<'_>) -> bool {
    user.namespace() == config.namespace()
        && pod_spec(user).is_some_and(|pod| refers_to(pod, config))
}

fn images(pod: &Value) -> impl Iterator<Item = &Value> {
    let containers = list(&pod["containers"]).chain(list(&pod["initContainers"]));
    containers.map(|container| &container["image"])
}

/// Whether an image is named anywhere in `value`.
fn has_image(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(has_image),
        Value::Object(fields) => fields
            .iter()
            .any(|(key, value)| ["image", "imageName"].contains(&key.as_str()) || has_image(value)),
        _ => false,
    }
}

/// Whether a kind whose status is not modelled keeps pods running. A CRD only describes them.
fn runs_pods(manifest: Manifest<'_>) -> bool {
    let spec = &manifest.0["spec"];
    manifest.kind() != "CronJob"
        && !manifest.is_container()
        && spec["replicas"] != 0
        && (has_image(spec) || spec["workloadRef"].is_object())
}

/// Whether the specs differ in more than a number of replicas that does not grow.
pub fn asks_for_other_pods(old: Manifest<'_>, new: Manifest<'_>) -> bool {
    let [(old_count, old), (new_count, new)] = [old, new].map(|manifest| {
        let mut spec = manifest.0["spec"].as_object().cloned().unwrap_or_default();
        let count = spec.remove("replicas").and_then(|it| it.as_i64());
        (count.unwrap_or(1), spec)
    });
    old != new || new_count > old_count
}

/// Whether it is a StatefulSet that replaces no pod while one is not ready.
pub fn waits_for_every_pod(manifest: Manifest<'_>) -> bool {
    (manifest.group(), manifest.kind()) == ("apps", "StatefulSet")
        && manifest.0["spec"]["podManagementPolicy"] != "Parallel"
}

impl<'r> Pods<'r> {
    pub fn new(template: &'r Template, evaluation: &Evaluation, delta: &Delta) -> Self {
        let manifests: Vec<_> = template.manifests().collect();
        let restarted = delta.moving(evaluation).map(|(it, _)| manifests[it.index]);
        let unseen = delta.unseen(evaluation).map(|subject| subject.index);
        let is_written = |index: &usize| delta.impacts.get(index) == Some(&Impact::Written);
        let written: Vec<_> = unseen.filter(is_written).collect();
        let is_unwatched = |index: &usize| {
            let subject = &evaluation.subjects[*index];
            subject.kind.is_none()
                && subject.is_written(ReleaseStep::Install)
                && !delta.same_pods.contains(index)
                && runs_pods(manifests[*index])
        };
        Self {
            users: manifests
                .iter()
                .copied()
                .filter(|it| pod_spec(*it).is_some())
                .collect(),
            restarted: restarted.collect(),
            unwatched: written.iter().copied().find(is_unwatched),
            written,
            manifests,
        }
    }

    /// Whether the manifest is a ConfigMap or a Secret that the new pods read.
    pub fn restarted_use(&self, index: usize) -> bool {
        let config = self.manifests[index];
        self.restarted.iter().any(|user| uses(*user, config))
    }

    pub fn first_unwatched(&self) -> Option<UntriedChange> {
        let why = Untried::Unwatched;
        self.unwatched.map(|index| UntriedChange { index, why })
    }

    pub fn first_untried(&self) -> Option<UntriedChange> {
        self.written.iter().find_map(|index| self.untried(*index))
    }

    fn untried(&self, index: usize) -> Option<UntriedChange> {
        let manifest = self.manifests[index];
        if manifest.kind() == "CronJob" {
            let pods = || self.restarted.iter().filter_map(|it| pod_spec(*it));
            let is_tried = |image| pods().flat_map(images).any(|it| it == image);
            let is_untried = !images(pod_spec(manifest)?).all(is_tried);
            return is_untried.then_some(UntriedChange {
                index,
                why: Untried::Scheduled,
            });
        }
        let user = self.users.iter().find(|it| uses(**it, manifest))?;
        let why = Untried::NoRestart(user.title());
        (!self.restarted_use(index)).then_some(UntriedChange { index, why })
    }
}
