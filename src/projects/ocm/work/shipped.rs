//! A manifest with the settings by which the agent applies it.

use std::collections::BTreeMap;

use serde_json::Value;

use super::ignore_fields::{self, PathFault};
use crate::k8s::group_of;
use crate::projects::ocm::api::manifest::Manifest;
use crate::projects::ocm::api::template::{Template, UpdateStrategy, list};

#[derive(Clone, Copy)]
pub struct Shipped<'a> {
    pub manifest: Manifest<'a>,
    pub strategy: UpdateStrategy,
    /// The `serverSideApply` block, where that is the strategy.
    pub options: &'a Value,
    /// The manifest of the same template that scales it.
    pub autoscaler: Option<Manifest<'a>>,
}

impl<'a> Shipped<'a> {
    /// One for each manifest, in order.
    pub fn all(template: &'a Template) -> Vec<Self> {
        let scaled = |scaler| Some((scale_target(scaler)?, scaler));
        let scalers: BTreeMap<_, _> = template.manifests().filter_map(scaled).collect();
        let shipped = |manifest: Manifest<'a>| {
            let strategy = template.update_strategy(manifest);
            let setting = template.setting(manifest, "updateStrategy");
            let setting = setting.filter(|_| strategy == UpdateStrategy::ServerSideApply);
            Self {
                manifest,
                strategy,
                options: setting.map_or(&Value::Null, |(_, it)| &it["serverSideApply"]),
                autoscaler: scalers.get(&manifest.identity()).copied(),
            }
        };
        template.manifests().map(shipped).collect()
    }

    pub fn is(&self, group: &str, kind: &str) -> bool {
        (self.manifest.group(), self.manifest.kind()) == (group, kind)
    }

    pub fn is_forced(&self) -> bool {
        self.options["force"] == true
    }

    pub fn manager(&self) -> &'a str {
        self.options["fieldManager"]
            .as_str()
            .unwrap_or("work-agent")
    }

    /// With any such entry, the agent applies the object only when what it would send has changed.
    pub fn ignores_fields(&self) -> bool {
        list(&self.options["ignoreFields"]).next().is_some()
    }

    /// What the agent sends once the object exists.
    pub fn sent(&self) -> (Value, Vec<PathFault>) {
        ignore_fields::strip(self.manifest.0, &self.options["ignoreFields"])
    }
}

/// The identity of the object that a HorizontalPodAutoscaler or KEDA's ScaledObject scales.
fn scale_target(scaler: Manifest<'_>) -> Option<[&str; 4]> {
    let kind = (scaler.group(), scaler.kind());
    if ![
        ("autoscaling", "HorizontalPodAutoscaler"),
        ("keda.sh", "ScaledObject"),
    ]
    .contains(&kind)
    {
        return None;
    }
    let target = &scaler.0["spec"]["scaleTargetRef"];
    Some([
        target["apiVersion"].as_str().map_or("apps", group_of),
        target["kind"].as_str().unwrap_or("Deployment"),
        scaler.namespace(),
        target["name"].as_str()?,
    ])
}
