//! The parts of a change that no pod tries during the rollout, though pods will run with them later.

use serde_json::Value;

use crate::projects::ocm::api::manifest::Manifest;
use crate::projects::ocm::api::template::{Template, list};
use crate::projects::ocm::replica_set::rollout::LoadedReplicaSet;
use crate::projects::ocm::replica_set::vocabulary::Code;
use crate::projects::ocm::work::{Delta, Impact, Subject};
use crate::report::Finding;

/// The pod specs of a template.
pub struct Pods<'r> {
    manifests: Vec<Manifest<'r>>,
    /// The workloads that start pods with the change.
    restarted: Vec<Manifest<'r>>,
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

impl<'r> Pods<'r> {
    pub fn new(rollout: &'r LoadedReplicaSet<'_>, delta: &Delta) -> Self {
        let manifests: Vec<_> = rollout.set.template.manifests().collect();
        let moving = delta.moving(&rollout.evaluation);
        let restarted = moving.map(|(subject, _)| manifests[subject.index]);
        Self {
            restarted: restarted.collect(),
            manifests,
        }
    }

    /// Whether it is a ConfigMap or a Secret that the new pods read.
    pub fn restarted_use(&self, subject: &Subject) -> bool {
        let config = self.manifests[subject.index];
        self.restarted.iter().any(|user| uses(*user, config))
    }

    /// Why no pod tries the subject's change, if some pod will run with it later.
    fn why_dormant(&self, subject: &Subject) -> Option<String> {
        let manifest = self.manifests[subject.index];
        if manifest.kind() == "CronJob" {
            let pods = || self.restarted.iter().filter_map(|it| pod_spec(*it));
            let is_tried = |image| pods().flat_map(images).any(|it| it == image);
            return (!images(pod_spec(manifest)?).all(is_tried))
                .then(|| "its pods start only on its schedule".into());
        }
        let user = self.manifests.iter().find(|it| uses(**it, manifest))?;
        (!self.restarted_use(subject))
            .then(|| format!("{}, which uses it, does not restart", user.title()))
    }
}

pub fn finding(rollout: &LoadedReplicaSet<'_>, delta: &Delta) -> Option<Finding> {
    let pods = Pods::new(rollout, delta);
    let is_written = |it: &&Subject| delta.impacts.get(&it.index) == Some(&Impact::Written);
    let (subject, why) = (delta.unseen(&rollout.evaluation))
        .filter(is_written)
        .find_map(|subject| Some((subject, pods.why_dormant(subject)?)))?;
    let finding = Finding::warning(
        Code::ChangeUnwatched,
        format!(
            "No health rule sees the change of {}: {why}. A mistake in it passes the canary with the rest of the release.",
            subject.title
        ),
        "Make a workload that has a health rule use the change during the rollout, for example with a checksum of the data in an annotation of its pod template. Waiving this finding means that you trust the change.",
    );
    let path = Template::manifest_path(subject.index);
    Some(rollout.at(finding.identified_by(rollout.engine.setup.revision), path))
}
