//! What is known of Kubernetes' own kinds. A custom kind's scope and status are known only to its cluster.

use crate::words::lists;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KindScope {
    Namespaced,
    Cluster,
}

/// For each API group: its namespaced kinds, and its cluster-scoped ones.
const GROUPS: [(&str, &str, &str); 16] = [
    (
        "",
        "ConfigMap Endpoints LimitRange PersistentVolumeClaim Pod PodTemplate \
         ReplicationController ResourceQuota Secret Service ServiceAccount",
        "Namespace Node PersistentVolume",
    ),
    (
        "admissionregistration.k8s.io",
        "",
        "MutatingWebhookConfiguration ValidatingAdmissionPolicy \
         ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration",
    ),
    ("apiextensions.k8s.io", "", "CustomResourceDefinition"),
    ("apiregistration.k8s.io", "", "APIService"),
    ("apps", "DaemonSet Deployment ReplicaSet StatefulSet", ""),
    ("autoscaling", "HorizontalPodAutoscaler", ""),
    ("batch", "CronJob Job", ""),
    ("coordination.k8s.io", "Lease", ""),
    ("discovery.k8s.io", "EndpointSlice", ""),
    (
        "flowcontrol.apiserver.k8s.io",
        "",
        "FlowSchema PriorityLevelConfiguration",
    ),
    ("networking.k8s.io", "Ingress NetworkPolicy", "IngressClass"),
    ("node.k8s.io", "", "RuntimeClass"),
    ("policy", "PodDisruptionBudget", ""),
    (
        "rbac.authorization.k8s.io",
        "Role RoleBinding",
        "ClusterRole ClusterRoleBinding",
    ),
    ("scheduling.k8s.io", "", "PriorityClass"),
    ("storage.k8s.io", "", "CSIDriver StorageClass"),
];

/// These have no status, and the API server adds next to nothing to them.
const AS_WRITTEN: &str = "ClusterRole ClusterRoleBinding ConfigMap Role RoleBinding ServiceAccount";

/// `None` unless it is one of Kubernetes' own kinds.
pub fn scope(group: &str, kind: &str) -> Option<KindScope> {
    let (_, namespaced, cluster) = GROUPS.iter().find(|(known, ..)| *known == group)?;
    let namespaced = lists(namespaced, kind).then_some(KindScope::Namespaced);
    namespaced.or(lists(cluster, kind).then_some(KindScope::Cluster))
}

/// Whether the live object is its manifest, apart from metadata.
pub fn is_as_written(group: &str, kind: &str) -> bool {
    scope(group, kind).is_some() && lists(AS_WRITTEN, kind)
}

/// Whether deleting such an object loses what applying it again does not bring back.
pub fn holds_data(group: &str, kind: &str) -> bool {
    let kinds = "CustomResourceDefinition Namespace PersistentVolume PersistentVolumeClaim";
    scope(group, kind).is_some() && lists(kinds, kind)
}
