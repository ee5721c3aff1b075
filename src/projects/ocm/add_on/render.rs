//! The ManifestWork that the hub makes of an AddOnTemplate for one cluster. It follows
//! <https://github.com/open-cluster-management-io/ocm/tree/v1.3.1/pkg/addon/templateagent>.
//!
//! Of what the hub adds to pods, only the volumes of registrations are here, as only they can make a manifest invalid or valid.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::k8s::{Object, each};
use crate::projects::ocm::api::manifest::{Identifier, Manifest};
use crate::projects::ocm::api::template::{Template, list};

pub const ORPHAN: &str = "addon.open-cluster-management.io/deletion-orphan";
const PRE_DELETE: &str = "addon.open-cluster-management.io/addon-pre-delete";
const DEFAULT_NAMESPACE: &str = "open-cluster-management-agent-addon";

/// The specs of an AddOnTemplate and of its AddOnDeploymentConfig, which is null if there is none.
pub struct Recipe {
    template: Value,
    config: Value,
}

pub fn spec_of(object: &Object) -> Value {
    let settled = object.with_defaults().and_then(|it| it.decode_spec());
    settled.unwrap_or_default()
}

impl Recipe {
    pub fn new(template: &Object, config: Option<&Object>) -> Self {
        Self {
            template: spec_of(template),
            config: config.map(spec_of).unwrap_or_default(),
        }
    }

    pub fn install_namespace(&self) -> Option<&str> {
        (self.config["agentInstallNamespace"].as_str()).filter(|it| !it.is_empty())
    }

    fn manifests(&self) -> impl Iterator<Item = &Value> {
        list(&self.template["agentSpec"]["workload"]["manifests"])
    }

    /// The work with the manifests as they are written.
    pub fn unrendered(&self) -> Template {
        self.work(self.manifests().cloned().collect())
    }

    /// `None` if a variable's value breaks a manifest, as the hub pastes it into the JSON text.
    pub fn render(&self, cluster: &str) -> Option<Template> {
        let mut variables = HashMap::new();
        if !self.template["registration"].is_null() {
            variables.insert("HUB_KUBECONFIG", "/managed/hub-kubeconfig/kubeconfig");
        }
        variables.extend(list(&self.config["customizedVariables"]).filter_map(|it| {
            Some((
                it["name"].as_str()?,
                it["value"].as_str().unwrap_or_default(),
            ))
        }));
        variables.insert("CLUSTER_NAME", cluster);
        variables.extend(self.install_namespace().map(|it| ("INSTALL_NAMESPACE", it)));
        let filled = |it: &Value| serde_json::from_str(&fill(&it.to_string(), &variables)).ok();
        let mut manifests = self
            .manifests()
            .map(filled)
            .collect::<Option<Vec<Value>>>()?;
        manifests.retain(|it| !is_hook(Manifest(it)));
        manifests
            .iter_mut()
            .for_each(|it| self.mount_credentials(it));
        manifests.extend(self.proxy_certificates());
        if let Some(namespace) = self.install_namespace() {
            manifests.iter_mut().for_each(|it| move_to(namespace, it));
        }
        Some(self.work(manifests))
    }

    /// The hub appends these without looking at what the manifest has already.
    fn mount_credentials(&self, manifest: &mut Value) {
        if !["Deployment", "DaemonSet"].contains(&Manifest(manifest).kind()) {
            return;
        }
        let Some(pod) = manifest.pointer_mut("/spec/template/spec") else {
            return;
        };
        for registration in list(&self.template["registration"]) {
            let (name, folder) = match registration["customSigner"]["signerName"].as_str() {
                Some(signer) => {
                    let folder = signer.replace('/', "-");
                    (format!("cert-{}", folder.replace('.', "-")), folder)
                }
                None => ("hub-kubeconfig".into(), "hub-kubeconfig".into()),
            };
            for container in each(pod, "/containers") {
                append(
                    container,
                    "volumeMounts",
                    json!({"name": name, "mountPath": format!("/managed/{folder}")}),
                );
            }
            append(
                pod,
                "volumes",
                json!({"name": name, "secret": {"secretName": name}}),
            );
        }
    }

    fn proxy_certificates(&self) -> Option<Value> {
        let bundle = self.config["proxyConfig"]["caBundle"].as_str();
        let name = format!("{}-proxy-ca", self.template["addonName"].as_str()?);
        Some(json!({
            "apiVersion": "v1",
            "kind": "ConfigMap",
            "metadata": {"name": name, "namespace": DEFAULT_NAMESPACE},
            "data": {"ca-bundle.crt": bundle.filter(|it| !it.is_empty())?},
        }))
    }

    /// The hub ignores the template's own `deleteOption`.
    fn work(&self, manifests: Vec<Value>) -> Template {
        let orphans =
            (manifests.iter()).filter(|it| it["metadata"]["annotations"].get(ORPHAN).is_some());
        let rules = orphans.map(|it| Value::from_iter(Identifier::of(Manifest(it)).fields()));
        Template::whole(json!({
            "deleteOption": {
                "propagationPolicy": "SelectivelyOrphan",
                "selectivelyOrphans": {"orphaningRules": Vec::from_iter(rules)},
            },
            "manifestConfigs": self.template["agentSpec"]["manifestConfigs"],
            "workload": {"manifests": manifests},
        }))
    }
}

fn append(object: &mut Value, key: &str, item: Value) {
    let list = object
        .as_object_mut()
        .map(|it| it.entry(key).or_insert(json!([])));
    if let Some(Value::Array(items)) = list {
        items.push(item);
    }
}

/// A variable that has no value becomes empty.
fn fill(mut text: &str, variables: &HashMap<&str, &str>) -> String {
    let mut filled = String::new();
    while let Some((before, rest)) = text.split_once("{{")
        && let Some((name, after)) = rest.split_once("}}")
    {
        filled.extend([before, variables.get(name).unwrap_or(&"")]);
        text = after;
    }
    filled + text
}

/// A hook runs before an uninstall, in a work of its own.
fn is_hook(manifest: Manifest<'_>) -> bool {
    let has = |key| manifest.0["metadata"][key].get(PRE_DELETE).is_some();
    ["Job", "Pod"].contains(&manifest.kind()) && (has("labels") || has("annotations"))
}

fn move_to(namespace: &str, manifest: &mut Value) {
    let is_binding = manifest["kind"] == "RoleBinding" || manifest["kind"] == "ClusterRoleBinding";
    let own = match manifest["kind"] == "Namespace" {
        true => "/metadata/name",
        false => "/metadata/namespace",
    };
    if let Some(field) = manifest.pointer_mut(own).filter(|it| **it != "") {
        *field = namespace.into();
    }
    let subjects = manifest.get_mut("subjects").filter(|_| is_binding);
    let subjects = subjects.and_then(Value::as_array_mut).into_iter().flatten();
    for subject in subjects.filter_map(Value::as_object_mut) {
        subject.insert("namespace".into(), namespace.into());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn titles(config: Value) -> Option<Vec<String>> {
        let object =
            |kind, metadata| json!({"apiVersion": "v1", "kind": kind, "metadata": metadata});
        let manifests = [
            object("Namespace", json!({"name": "own"})),
            object(
                "Secret",
                json!({"name": "{{CLUSTER_NAME}}{{END}}", "namespace": "own"}),
            ),
            object("Service", json!({"name": "bare"})),
            object(
                "Pod",
                json!({"name": "hook", "annotations": {PRE_DELETE: ""}}),
            ),
        ];
        let template = json!({"agentSpec": {"workload": {"manifests": manifests}}});
        let work = Recipe { template, config }.render("east")?;
        Some(work.manifests().map(Manifest::title).collect())
    }

    #[test]
    fn a_config_names_and_moves_the_objects() {
        assert_eq!(
            titles(Value::Null).unwrap(),
            ["Namespace own", "Secret own/east", "Service bare"]
        );
        let config = |value| json!({"agentInstallNamespace": "new", "customizedVariables": [{"name": "END", "value": value}]});
        assert_eq!(
            titles(config("-1")).unwrap(),
            ["Namespace new", "Secret new/east-1", "Service bare"]
        );
        assert_eq!(titles(config("\"")), None);
    }
}
