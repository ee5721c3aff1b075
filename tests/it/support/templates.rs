//! Templates with several objects, and hubs that have rolled one out.

use serde_json::{Value, json};

use super::hub::{PROGRESSING, SET, rule, template};
use super::{Hub, Objects, Run, Work, diff, edit};

#[derive(Clone)]
pub struct Template(pub Value);

pub fn manifest(api_version: &str, kind: &str, name: &str, mut rest: Value) -> Value {
    (rest["apiVersion"], rest["kind"]) = (api_version.into(), kind.into());
    rest["metadata"] = json!({"name": name, "namespace": "shop"});
    rest
}

pub fn workload(kind: &str, name: &str, mut spec: Value) -> Value {
    spec["template"]["spec"]["containers"] = json!([{"name": name, "image": "app:1"}]);
    if kind == "Job" {
        spec["template"]["spec"]["restartPolicy"] = "Never".into();
    } else if spec["selector"].is_null() {
        spec["selector"] = json!({"matchLabels": {"app": name}});
        spec["template"]["metadata"]["labels"]["app"] = name.into();
    }
    let api_version = if kind == "Job" { "batch/v1" } else { "apps/v1" };
    manifest(api_version, kind, name, json!({ "spec": spec }))
}

pub fn config_map(text: &str) -> Value {
    manifest(
        "v1",
        "ConfigMap",
        "settings",
        json!({"data": {"key": text}}),
    )
}

pub fn database(size: u32) -> Value {
    manifest(
        "example.com/v1",
        "Database",
        "db",
        json!({"spec": {"size": size}}),
    )
}

impl Template {
    /// The Deployment `web`, with sound rules.
    pub fn sound() -> Self {
        Self(template("2", true))
    }

    pub fn empty() -> Self {
        Self(json!({"workload": {"manifests": []}}))
    }

    /// The Deployment `web`, with this for its Progressing rule.
    pub fn ruled_by(expression: &str) -> Self {
        Self::sound().set(
            "manifestConfigs/0/conditionRules/0",
            rule("Progressing", expression),
        )
    }

    pub fn set(mut self, path: &str, value: impl Into<Value>) -> Self {
        super::objects::set(&mut self.0, path, value.into());
        self
    }

    pub fn released(self) -> Self {
        self.set(
            "workload/manifests/0/spec/template/metadata/annotations/release",
            "3",
        )
    }

    pub fn with(mut self, manifest: Value) -> Self {
        self.0["workload"]["manifests"]
            .as_array_mut()
            .unwrap()
            .push(manifest);
        self
    }

    /// With an entry of `manifestConfigs` for the manifest.
    pub fn with_configured(mut self, manifest: Value, mut config: Value) -> Self {
        let version = super::text(&manifest["apiVersion"]);
        config["resourceIdentifier"] = json!({
            "group": version.rsplit_once('/').map_or("", |(group, _)| group),
            "resource": super::text(&manifest["kind"]).to_lowercase() + "s",
            "namespace": "shop", "name": manifest["metadata"]["name"],
        });
        let configs = [super::items(&self.0["manifestConfigs"]), &[config]].concat();
        self.0["manifestConfigs"] = configs.into();
        self.with(manifest)
    }

    pub fn with_rule(self, manifest: Value, expression: &str) -> Self {
        self.with_configured(
            manifest,
            json!({"conditionRules": [rule("Progressing", expression)]}),
        )
    }

    pub fn with_second_deployment(self) -> Self {
        self.with_rule(workload("Deployment", "api", json!({})), PROGRESSING)
    }

    /// Three clusters that have had it for long, and that are updated one at a time.
    pub fn hub(&self) -> Objects {
        let strategy =
            json!({"maxConcurrency": 1, "minSuccessTime": "10m", "progressDeadline": "30m"});
        let hub = Hub::new(3, &[Work::Succeeded; 3])
            .progressive(strategy)
            .long_ago();
        let hub = hub.build().set("ManifestWork", "spec", self.0.clone());
        hub.set(SET, "spec/manifestWorkTemplate", self.0.clone())
    }

    /// The ManifestWorkReplicaSet alone.
    pub fn file(&self) -> Objects {
        edit(
            &self.hub(),
            SET,
            "spec/manifestWorkTemplate",
            self.0.clone(),
        )
    }

    pub fn diff(&self, new: &Self, flags: &str) -> Run {
        diff(
            &self.hub(),
            &new.file(),
            &format!("--ocm-version 1.3 {flags}"),
        )
    }
}
