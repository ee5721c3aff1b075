//! The ManifestWork that the hub makes of an AddOnTemplate for one cluster. It follows
//! <https://github.com/open-cluster-management-io/ocm/tree/v1.3.1/pkg/addon/templateagent>.
//!
//! Of what the hub adds to pods, the environment and the volumes are here. A config's node placement,
//! mirrors and resources are not.

use std::collections::{HashMap, HashSet};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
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

/// Why the hub writes no work.
#[derive(Debug)]
pub enum Unrenderable {
    /// The hub pastes a variable's value into the JSON text.
    BrokenByVariable,
    /// The binding of this title has none to move to the install namespace.
    NoSubjects(String),
}

/// What the hub appends to a pod, without looking at what that has already.
#[derive(Default)]
struct Additions {
    env: Vec<Value>,
    mounts: Vec<Value>,
    volumes: Vec<Value>,
}

impl Additions {
    fn set(&mut self, name: &str, value: &str) {
        self.env.push(json!({"name": name, "value": value}));
    }

    fn mount(&mut self, name: &str, folder: &str, mut volume: Value) {
        volume["name"] = name.into();
        self.volumes.push(volume);
        self.mounts
            .push(json!({"name": name, "mountPath": format!("/managed/{folder}")}));
    }

    fn add_to(&self, manifest: &mut Value) {
        if !["Deployment", "DaemonSet"].contains(&Manifest(manifest).kind()) {
            return;
        }
        if let Some(pod) = manifest.pointer_mut("/spec/template/spec") {
            for container in each(pod, "/containers") {
                append(container, "env", &self.env);
                append(container, "volumeMounts", &self.mounts);
            }
            append(pod, "volumes", &self.volumes);
        }
    }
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

    /// Whether clusters differ in which objects they get, and not only in what those hold.
    pub fn names_objects_by_cluster(&self) -> bool {
        let mut titles = self.manifests().map(|it| Manifest(it).title());
        titles.any(|title| title.contains("CLUSTER_NAME"))
    }

    /// The work with the manifests as they are written.
    pub fn unrendered(&self) -> Template {
        self.work(self.manifests().cloned().collect())
    }

    pub fn render(&self, cluster: &str) -> Result<Template, Unrenderable> {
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
            .collect::<Option<Vec<Value>>>()
            .ok_or(Unrenderable::BrokenByVariable)?;
        let additions = self.additions(&variables);
        manifests.iter_mut().for_each(|it| additions.add_to(it));
        manifests.extend(self.proxy_certificates());
        if let Some(namespace) = self.install_namespace() {
            (manifests.iter_mut()).try_for_each(|it| move_to(namespace, it))?;
        }
        // Objects that the move has brought together become one.
        let mut seen = HashSet::new();
        manifests.reverse();
        manifests.retain(|it| {
            !is_hook(Manifest(it))
                && seen.insert((Manifest(it).group().to_owned(), Manifest(it).title()))
        });
        manifests.reverse();
        Ok(self.work(manifests))
    }

    fn additions(&self, variables: &HashMap<&str, &str>) -> Additions {
        let mut additions = Additions::default();
        let presets = [
            ("HUB_KUBECONFIG", !self.template["registration"].is_null()),
            ("CLUSTER_NAME", true),
            ("INSTALL_NAMESPACE", self.install_namespace().is_some()),
        ];
        for (name, _) in presets.iter().filter(|it| it.1) {
            additions.set(name, variables.get(name).unwrap_or(&""));
        }
        let add_on = self.add_on_name();
        let secret = |suffix: &str| json!({"secret": {"secretName": format!("{add_on}-{suffix}")}});
        for registration in list(&self.template["registration"]) {
            let signer = registration["customSigner"]["signerName"].as_str();
            match signer.filter(|_| registration["type"] == "CustomSigner") {
                Some(signer) => {
                    let folder = signer.replace('/', "-");
                    let name = format!("cert-{}", folder.replace('.', "-"));
                    additions.mount(&name, &folder, secret(&format!("{folder}-client-cert")));
                }
                None => {
                    additions.mount("hub-kubeconfig", "hub-kubeconfig", secret("hub-kubeconfig"))
                }
            }
        }
        let proxies = [
            ("httpProxy", "http_proxy"),
            ("httpsProxy", "https_proxy"),
            ("noProxy", "no_proxy"),
        ];
        let proxies = proxies.map(|(key, name)| self.proxy(key).map(|value| (name, value)));
        for (name, value) in proxies.iter().flatten() {
            additions.set(&name.to_uppercase(), value);
            additions.set(name, value);
        }
        if proxies.iter().any(Option::is_some) && self.proxy("caBundle").is_some() {
            additions.set("CA_BUNDLE_FILE_PATH", "/managed/proxy-ca/ca-bundle.crt");
            let volume = json!({"configMap": {"name": format!("{add_on}-proxy-ca")}});
            additions.mount("proxy-ca-bundle", "proxy-ca", volume);
        }
        additions
    }

    fn add_on_name(&self) -> &str {
        self.template["addonName"].as_str().unwrap_or_default()
    }

    fn proxy(&self, key: &str) -> Option<&str> {
        (self.config["proxyConfig"][key].as_str()).filter(|it| !it.is_empty())
    }

    fn proxy_certificates(&self) -> Option<Value> {
        let bundle = BASE64_STANDARD.decode(self.proxy("caBundle")?);
        Some(json!({
            "apiVersion": "v1",
            "kind": "ConfigMap",
            "metadata": {"name": format!("{}-proxy-ca", self.add_on_name()), "namespace": DEFAULT_NAMESPACE},
            "data": {"ca-bundle.crt": String::from_utf8_lossy(&bundle.unwrap_or_default())},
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

fn append(object: &mut Value, key: &str, more: &[Value]) {
    let fields = object.as_object_mut().filter(|_| !more.is_empty());
    if let Some(Value::Array(items)) = fields.map(|it| it.entry(key).or_insert(json!([]))) {
        items.extend_from_slice(more);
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

fn move_to(namespace: &str, manifest: &mut Value) -> Result<(), Unrenderable> {
    let is_binding = manifest["kind"] == "RoleBinding" || manifest["kind"] == "ClusterRoleBinding";
    if is_binding && manifest.get("subjects").is_none() {
        return Err(Unrenderable::NoSubjects(Manifest(manifest).title()));
    }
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
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    /// What Go writes for a field that is not set.
    fn drop_zeroes(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(drop_zeroes),
            Value::Object(fields) => {
                fields.retain(|key, it| {
                    key != "status" && *it != json!({}) && (key != "group" || *it != "")
                });
                fields.values_mut().for_each(drop_zeroes);
            }
            _ => {}
        }
    }

    /// The hub puts the manifests in no certain order.
    fn essence(work: &Value) -> (BTreeMap<String, Value>, Vec<Value>) {
        let mut work = work.clone();
        drop_zeroes(&mut work);
        let manifests = list(&work["workload"]["manifests"]);
        let manifests = manifests.map(|it| (Manifest(it).title(), it.clone()));
        let mut all = BTreeMap::new();
        for (title, manifest) in manifests {
            assert!(all.insert(title, manifest).is_none());
        }
        let orphans = list(&work["deleteOption"]["selectivelyOrphans"]["orphaningRules"]);
        (all, orphans.cloned().collect())
    }

    #[test]
    fn works_are_those_that_a_real_hub_rendered() {
        let recorded = include_str!("../../../../testdata/rendered-add-ons.json");
        for (name, case) in serde_json::from_str::<BTreeMap<String, Value>>(recorded).unwrap() {
            let recipe = Recipe {
                template: case["template"].clone(),
                config: case["config"].clone(),
            };
            let ours = recipe.render("east").ok().map(|it| essence(&it.0));
            assert_eq!(ours, case.get("work").map(essence), "{name}");
        }
    }
}
