//! Builds an OCM hub with one rollout, `shop/web`, on clusters `c1`, `c2`, ...

use serde_json::{Value, json};

use super::Objects;

pub const WORK_GROUP: &str = "work.open-cluster-management.io";
pub const CLUSTER_GROUP: &str = "cluster.open-cluster-management.io";
pub const SET: &str = "ManifestWorkReplicaSet";
pub const STRATEGY: &str = "spec/placementRefs/0/rolloutStrategy";
pub const MANIFESTS: &str = "spec/manifestWorkTemplate/workload/manifests";
/// Two minutes before `NOW`, and three hours.
pub const JUST_NOW: &str = "2026-09-14T11:58:00Z";
pub const LONG_AGO: &str = "2026-09-14T09:00:00Z";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    None,
    Outdated,
    Silent,
    Applied,
    ApplyFailed,
    Progressing,
    Failed,
    Succeeded,
    Degraded,
}

#[derive(Clone, Debug)]
pub struct Hub {
    pub works: Vec<Work>,
    pub strategy: Value,
    /// How many clusters, from the first, are in the group `canary`.
    pub canaries: usize,
    pub group_size: usize,
    pub has_rules: bool,
    /// When the works last changed.
    pub at: &'static str,
}

pub const PROGRESSING: &str = "object.?status.?observedGeneration.orValue(0) < object.metadata.generation \
    || object.?status.?updatedReplicas.orValue(0) < object.spec.replicas \
    || object.?status.?replicas.orValue(0) > object.?status.?updatedReplicas.orValue(0) \
    || object.?status.?availableReplicas.orValue(0) < object.?status.?updatedReplicas.orValue(0)";
pub const DEGRADED: &str = "!(object.?status.?observedGeneration.orValue(0) < object.metadata.generation) \
    && object.?status.?conditions.orValue([]).exists(c, c.type == 'Progressing' && c.?reason.orValue('') == 'ProgressDeadlineExceeded')";
/// In the ManifestWorkReplicaSet. A change of it restarts the Deployment's pods.
pub const RELEASE: &str =
    "spec/manifestWorkTemplate/workload/manifests/0/spec/template/metadata/annotations/release";

pub fn rule(condition: &str, expression: &str) -> Value {
    json!({"condition": condition, "type": "CEL", "celExpressions": [expression]})
}

pub fn template(release: &str, has_rules: bool) -> Value {
    let pods = json!({
        "metadata": {"annotations": {"release": release}, "labels": {"app": "web"}},
        "spec": {"containers": [{"name": "web", "image": "app:1"}]},
    });
    let mut template = json!({"workload": {"manifests": [
        {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web", "namespace": "shop"}, "spec": {"replicas": 3, "selector": {"matchLabels": {"app": "web"}}, "template": pods}},
    ]}});
    if has_rules {
        let identifier =
            json!({"group": "apps", "resource": "deployments", "namespace": "shop", "name": "web"});
        let rules = [rule("Progressing", PROGRESSING), rule("Degraded", DEGRADED)];
        template["manifestConfigs"] =
            json!([{"resourceIdentifier": identifier, "conditionRules": rules}]);
    }
    template
}

pub fn object(
    api_version: &str,
    kind: &str,
    namespace: &str,
    name: &str,
    mut rest: Value,
) -> Value {
    (rest["apiVersion"], rest["kind"], rest["metadata"]["name"]) =
        (api_version.into(), kind.into(), name.into());
    rest["metadata"]["creationTimestamp"] = LONG_AGO.into();
    if !namespace.is_empty() {
        rest["metadata"]["namespace"] = namespace.into();
    }
    rest
}

impl Hub {
    /// `works` is padded with `Work::None` to `clusters`.
    pub fn new(clusters: usize, works: &[Work]) -> Self {
        let works = (0..clusters)
            .map(|index| works.get(index).copied().unwrap_or(Work::None))
            .collect();
        Self {
            works,
            strategy: json!({"type": "All"}),
            canaries: 0,
            group_size: 100_000,
            has_rules: true,
            at: JUST_NOW,
        }
    }

    pub fn progressive(self, settings: Value) -> Self {
        Self {
            strategy: json!({"type": "Progressive", "progressive": settings}),
            ..self
        }
    }

    pub fn per_group(self, settings: Value, group_size: usize) -> Self {
        Self {
            strategy: json!({"type": "ProgressivePerGroup", "progressivePerGroup": settings}),
            group_size,
            ..self
        }
    }

    pub fn canaries(self, canaries: usize) -> Self {
        Self { canaries, ..self }
    }

    pub fn without_rules(self) -> Self {
        Self {
            has_rules: false,
            ..self
        }
    }

    pub fn long_ago(self) -> Self {
        Self {
            at: LONG_AGO,
            ..self
        }
    }

    /// Padded, so that the order of names is that of numbers.
    pub fn name(&self, index: usize) -> String {
        format!("c{:01$}", index + 1, self.works.len().to_string().len())
    }

    pub fn work(&self, index: usize, work: Work) -> Option<Value> {
        let statuses: &[&str] = match work {
            Work::None => return None,
            Work::Silent => &[],
            Work::Applied => &["True", "True"],
            Work::ApplyFailed => &["False", "False"],
            Work::Progressing => &["True", "False", "True", "False"],
            Work::Failed => &["True", "False", "True", "True"],
            Work::Outdated | Work::Succeeded => &["True", "True", "False", "False"],
            Work::Degraded => &["True", "True", "False", "True"],
        };
        let condition = |(kind, status)| json!({"type": kind, "status": status, "observedGeneration": 1, "lastTransitionTime": self.at, "message": format!("{kind} is {status}")});
        let conditions: Vec<Value> = ["Applied", "Available", "Progressing", "Degraded"]
            .iter()
            .zip(statuses)
            .map(condition)
            .collect();
        let labels = json!({format!("{WORK_GROUP}/manifestworkreplicaset"): "shop.web", format!("{WORK_GROUP}/placementname"): "fleet"});
        let rest = json!({
            "metadata": {"generation": 1, "labels": labels, "finalizers": [format!("{CLUSTER_GROUP}/manifest-work-cleanup")]},
            "spec": template(if work == Work::Outdated { "1" } else { "2" }, self.has_rules),
            "status": {"conditions": conditions},
        });
        let mut work = object(
            &format!("{WORK_GROUP}/v1"),
            "ManifestWork",
            &self.name(index),
            "web",
            rest,
        );
        work["metadata"]["creationTimestamp"] = self.at.into();
        Some(work)
    }

    pub fn build(&self) -> Objects {
        let beta = |version: u8, kind, namespace, name: &str, rest| {
            object(
                &format!("{CLUSTER_GROUP}/v1beta{version}"),
                kind,
                namespace,
                name,
                rest,
            )
        };
        let names: Vec<String> = (0..self.works.len())
            .map(|index| self.name(index))
            .collect();
        let canary = json!({"groupName": "canary", "groupClusterSelector": {"labelSelector": {"matchLabels": {"ring": "canary"}}}});
        let placement = json!({
            "spec": {
                "predicates": [{"requiredClusterSelector": {"labelSelector": {"matchLabels": {"env": "prod"}}}}],
                "tolerations": [{"operator": "Exists"}],
                "decisionStrategy": {"groupStrategy": {"decisionGroups": [canary], "clustersPerDecisionGroup": self.group_size}},
            },
            "status": {"numberOfSelectedClusters": names.len()},
        });
        let spec = json!({"placementRefs": [{"name": "fleet", "rolloutStrategy": self.strategy}], "manifestWorkTemplate": template("2", self.has_rules)});
        let mut objects = vec![
            object(
                &format!("{WORK_GROUP}/v1alpha1"),
                SET,
                "shop",
                "web",
                json!({"spec": spec}),
            ),
            beta(1, "Placement", "shop", "fleet", placement),
            beta(
                2,
                "ManagedClusterSet",
                "",
                "all",
                json!({"spec": {"clusterSelector": {"selectorType": "LabelSelector", "labelSelector": {}}}}),
            ),
            beta(
                2,
                "ManagedClusterSetBinding",
                "shop",
                "all",
                json!({"spec": {"clusterSet": "all"}}),
            ),
        ];
        let (canaries, rest) = names.split_at(self.canaries);
        let groups = [("canary", canaries), ("", rest)]
            .into_iter()
            .flat_map(|(name, lot)| lot.chunks(self.group_size).map(move |group| (name, group)));
        let decisions = groups.enumerate().flat_map(|(index, (name, group))| {
            group
                .chunks(100)
                .map(move |clusters| (index, name, clusters))
        });
        for ((index, name, clusters), number) in decisions.zip(1..) {
            let label = |key: &str| format!("{CLUSTER_GROUP}/{key}");
            let labels = json!({label("placement"): "fleet", label("decision-group-index"): index.to_string(), label("decision-group-name"): name});
            let decisions: Vec<Value> = clusters
                .iter()
                .map(|cluster| json!({"clusterName": cluster}))
                .collect();
            let rest = json!({"metadata": {"labels": labels}, "status": {"decisions": decisions}});
            objects.push(beta(
                1,
                "PlacementDecision",
                "shop",
                &format!("fleet-decision-{number}"),
                rest,
            ));
        }
        for (index, name) in names.iter().enumerate() {
            let rest = json!({
                "metadata": {"labels": {"env": "prod", "ring": if index < self.canaries { "canary" } else { "main" }}},
                "status": {"conditions": [{"type": "ManagedClusterConditionAvailable", "status": "True"}]},
            });
            objects.push(object(
                &format!("{CLUSTER_GROUP}/v1"),
                "ManagedCluster",
                "",
                name,
                rest,
            ));
            objects.extend(self.work(index, self.works[index]));
        }
        Objects(objects)
    }
}
