//! What an agent reports in a ManifestWork's status.

use serde::Deserialize;

use super::{kinds, manifest};
use crate::k8s::{Condition, Conditions};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct WorkStatus {
    pub conditions: Conditions,
    resource_status: ResourceStatus,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ResourceStatus {
    manifests: Vec<ManifestStatus>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ManifestStatus {
    resource_meta: ResourceMeta,
    conditions: Conditions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ResourceMeta {
    kind: String,
    namespace: String,
    name: String,
}

/// Each condition, with whether it tells of trouble by being true. The worst first.
const TROUBLES: [(&str, bool); 4] = [
    ("Applied", false),
    ("Degraded", true),
    ("Available", false),
    ("Progressing", true),
];

impl ManifestStatus {
    fn title(&self) -> String {
        let meta = &self.resource_meta;
        manifest::title(&meta.kind, &meta.namespace, &meta.name)
    }
}

impl WorkStatus {
    /// The conditions of single manifests, each with its manifest's title. Only troubles are loaded.
    pub fn of_manifests(&self) -> impl Iterator<Item = (String, &Condition)> {
        self.resource_status.manifests.iter().flat_map(|manifest| {
            let conditions = manifest.conditions.0.iter();
            conditions.map(|condition| (manifest.title(), condition))
        })
    }

    /// The conditions whose rules the agent could not evaluate, each with its manifest's title.
    pub fn rule_errors(&self) -> impl Iterator<Item = (String, &Condition)> {
        self.of_manifests()
            .filter(|(_, it)| kinds::RULE_ERRORS.contains(&it.reason.as_str()))
    }

    /// The agent's own words on what is wrong or under way, the failing manifest first.
    pub fn message(&self) -> Option<String> {
        TROUBLES.into_iter().find_map(|trouble| {
            let overall = words(&self.conditions, trouble)?;
            let of_manifest = self.resource_status.manifests.iter().find_map(|manifest| {
                let words = words(&manifest.conditions, trouble)?;
                Some(format!("{}: {words}", manifest.title()))
            });
            of_manifest.or_else(|| (overall != "ConditionRulesAggregated").then(|| overall.clone()))
        })
    }
}

fn words<'c>(conditions: &'c Conditions, (kind, when_true): (&str, bool)) -> Option<&'c String> {
    let condition = conditions
        .get(kind)
        .filter(|condition| condition.is_true() == when_true)?;
    [&condition.message, &condition.reason]
        .into_iter()
        .find(|text| !text.is_empty())
}
