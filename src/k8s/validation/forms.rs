//! The rules on single fields, which OpenAPI does not state.

use std::net::IpAddr;

use serde_json::Value;

use super::{cron, entries, is_stand_in, items, text};
use crate::k8s::names::Name;
use crate::k8s::{FieldPath, quantity};

/// On a list or a map, a form is that of each item, unless it speaks of keys.
#[derive(Clone, Copy)]
pub enum Form {
    Named(Name),
    Between(i32, i32),
    AtLeast(i32),
    /// A number or a name.
    Port,
    /// A count or a percentage.
    Share,
    /// A quantity that is not negative.
    Amount,
    Labels,
    Annotations,
    DataKeys,
    Text(fn(&str) -> bool, &'static str),
}

const DATA_KEY: Form = Form::Text(is_data_key, "letters, digits, dashes, dots or underscores");

/// Choices that OpenAPI leaves out, or that later releases have more of.
pub const CHOICES: &[(&str, &str)] = &[
    ("|Equal|Exists|Lt|Gt", "Toleration.operator"),
    (
        "|In|NotIn|Exists|DoesNotExist",
        "LabelSelectorRequirement.operator",
    ),
    ("|Role|ClusterRole", "RoleRef.kind"),
    ("|rbac.authorization.k8s.io", "RoleRef.apiGroup"),
    ("|ServiceAccount|User|Group", "Subject.kind"),
    ("|Namespaced|Cluster", "CustomResourceDefinitionSpec.scope"),
    (
        "|None|NoneOnDryRun",
        "ValidatingWebhook.sideEffects MutatingWebhook.sideEffects",
    ),
    (
        "|Delete|Retain",
        "StorageClass.reclaimPolicy \
        StatefulSetPersistentVolumeClaimRetentionPolicy.whenDeleted \
        StatefulSetPersistentVolumeClaimRetentionPolicy.whenScaled",
    ),
    (
        "|Resource|ContainerResource|Pods|Object|External",
        "MetricSpec.type",
    ),
    ("|Utilization|Value|AverageValue", "MetricTarget.type"),
    ("|Pods|Percent", "HPAScalingPolicy.type"),
];

pub const FORMS: &[(Form, &str)] = &[
    (
        Form::Named(Name::DnsLabel),
        "Container.name Volume.name ServicePort.name PodSpec.hostname \
        PodSpec.subdomain StatefulSetSpec.serviceName RuntimeClass.handler EndpointPort.name",
    ),
    (
        Form::Named(Name::Dns1035Label),
        "IngressServiceBackend.name CustomResourceDefinitionNames.plural \
        CustomResourceDefinitionNames.singular CustomResourceDefinitionVersion.name",
    ),
    (
        Form::Named(Name::Subdomain),
        "PodSpec.serviceAccountName PodSpec.priorityClassName PodSpec.nodeName \
        PodSpec.runtimeClassName ConfigMapEnvSource.name SecretEnvSource.name \
        ConfigMapKeySelector.name SecretKeySelector.name \
        PersistentVolumeClaimSpec.storageClassName PersistentVolumeSpec.storageClassName \
        IngressSpec.ingressClassName IngressTLS.secretName ValidatingWebhook.name MutatingWebhook.name",
    ),
    (
        Form::Named(Name::LabelKey),
        "LabelSelectorRequirement.key NodeSelectorRequirement.key Toleration.key \
        PodAffinityTerm.topologyKey",
    ),
    (
        Form::Named(Name::LabelValue),
        "LabelSelectorRequirement.values Toleration.value",
    ),
    (
        Form::Between(1, 65535),
        "ContainerPort.containerPort ServicePort.port GRPCAction.port \
        ServiceReference.port NetworkPolicyPort.endPort",
    ),
    (
        Form::Between(0, 65535),
        "ContainerPort.hostPort ServicePort.nodePort ServiceBackendPort.number",
    ),
    (
        Form::Between(1, 100),
        "PreferredSchedulingTerm.weight WeightedPodAffinityTerm.weight",
    ),
    (
        Form::Between(0, 0o777),
        "ConfigMapVolumeSource.defaultMode SecretVolumeSource.defaultMode \
        ProjectedVolumeSource.defaultMode DownwardAPIVolumeSource.defaultMode KeyToPath.mode",
    ),
    (
        Form::Between(0, 3600),
        "HPAScalingRules.stabilizationWindowSeconds",
    ),
    (Form::Between(1, 1800), "HPAScalingPolicy.periodSeconds"),
    (
        Form::Between(1, 30),
        "ValidatingWebhook.timeoutSeconds MutatingWebhook.timeoutSeconds",
    ),
    (
        Form::AtLeast(0),
        "DeploymentSpec.replicas DeploymentSpec.minReadySeconds DeploymentSpec.revisionHistoryLimit \
        StatefulSetSpec.replicas StatefulSetSpec.minReadySeconds RollingUpdateStatefulSetStrategy.partition \
        DaemonSetSpec.minReadySeconds DaemonSetSpec.revisionHistoryLimit ReplicaSetSpec.replicas \
        JobSpec.parallelism JobSpec.completions JobSpec.backoffLimit JobSpec.activeDeadlineSeconds \
        JobSpec.ttlSecondsAfterFinished JobSpec.backoffLimitPerIndex CronJobSpec.startingDeadlineSeconds \
        CronJobSpec.successfulJobsHistoryLimit CronJobSpec.failedJobsHistoryLimit Probe.initialDelaySeconds \
        Probe.timeoutSeconds Probe.periodSeconds Probe.successThreshold Probe.failureThreshold \
        SecurityContext.runAsUser SecurityContext.runAsGroup PodSecurityContext.runAsUser \
        PodSecurityContext.runAsGroup PodSecurityContext.fsGroup HorizontalPodAutoscalerSpec.minReplicas",
    ),
    (
        Form::AtLeast(1),
        "HorizontalPodAutoscalerSpec.maxReplicas autoscaling.HorizontalPodAutoscalerSpec.maxReplicas \
        MetricTarget.averageUtilization HPAScalingPolicy.value TopologySpreadConstraint.maxSkew \
        PodSpec.activeDeadlineSeconds",
    ),
    (
        Form::AtLeast(600),
        "ServiceAccountTokenProjection.expirationSeconds",
    ),
    (
        Form::Port,
        "HTTPGetAction.port TCPSocketAction.port NetworkPolicyPort.port",
    ),
    (
        Form::Share,
        "RollingUpdateDeployment.maxSurge RollingUpdateDeployment.maxUnavailable \
        RollingUpdateDaemonSet.maxSurge RollingUpdateDaemonSet.maxUnavailable \
        PodDisruptionBudgetSpec.minAvailable PodDisruptionBudgetSpec.maxUnavailable",
    ),
    (
        Form::Amount,
        "ResourceRequirements.limits ResourceRequirements.requests ResourceQuotaSpec.hard \
        EmptyDirVolumeSource.sizeLimit PersistentVolumeSpec.capacity",
    ),
    (
        Form::Labels,
        "LabelSelector.matchLabels PodSpec.nodeSelector ServiceSpec.selector ObjectMeta.labels",
    ),
    (Form::Annotations, "ObjectMeta.annotations"),
    (
        Form::DataKeys,
        "ConfigMap.data ConfigMap.binaryData Secret.data Secret.stringData",
    ),
    (DATA_KEY, "ConfigMapKeySelector.key SecretKeySelector.key"),
    (
        Form::Text(is_port_name, PORT_NAME),
        "ContainerPort.name ServiceBackendPort.name",
    ),
    (
        Form::Text(is_variable, "printable ASCII without ="),
        "EnvVar.name EnvFromSource.prefix",
    ),
    (
        Form::Text(is_relative, "a relative path without .."),
        "VolumeMount.subPath KeyToPath.path \
        DownwardAPIVolumeFile.path ServiceAccountTokenProjection.path",
    ),
    (
        Form::Text(
            is_pod_field,
            "a field that a pod can read, such as metadata.name",
        ),
        "ObjectFieldSelector.fieldPath",
    ),
    (
        Form::Text(is_host, "a lower-case DNS name, which may start with *."),
        "IngressRule.host IngressTLS.hosts",
    ),
    (
        Form::Text(is_block, "an address block, such as 10.0.0.0/8"),
        "IPBlock.cidr IPBlock.except \
        ServiceSpec.loadBalancerSourceRanges",
    ),
    (
        Form::Text(|it| it == "None" || is_address(it), "an IP address or None"),
        "ServiceSpec.clusterIP",
    ),
    (
        Form::Text(is_address, "an IP address"),
        "HostAlias.ip ServiceSpec.externalIPs EndpointAddress.ip",
    ),
    (
        Form::Text(
            |it| it.contains('/'),
            "a domain and a path, such as example.com/ingress",
        ),
        "IngressClassSpec.controller",
    ),
    (
        Form::Text(
            cron::is_schedule,
            "five cron fields or a name such as @daily, with no time zone",
        ),
        "CronJobSpec.schedule",
    ),
];

const PORT_NAME: &str =
    "a name of up to 15 lower-case letters, digits or single dashes, with a letter";

impl Form {
    pub fn faults(self, value: &Value, path: &FieldPath) -> Vec<(FieldPath, String)> {
        let (of_keys, of_values) = match self {
            Self::Labels => (
                Some(Self::Named(Name::LabelKey)),
                Some(Self::Named(Name::LabelValue)),
            ),
            Self::Annotations => {
                let is_key = |key: &str| Name::LabelKey.allows(&key.to_lowercase());
                (Some(Self::Text(is_key, Name::LabelKey.wanted())), None)
            }
            Self::DataKeys => (Some(DATA_KEY), None),
            other => (None, Some(other)),
        };
        let fault = |value| Some(format!("must be {}", of_values?.wanted(value)?));
        let mut found = Vec::from_iter(fault(value).map(|it| (path.clone(), it)));
        for (index, item) in items(value).iter().enumerate() {
            found.extend(fault(item).map(|it| (path.index(index), it)));
        }
        for (key, item) in entries(value) {
            let wanted = of_keys.and_then(|form| form.wanted(&key.as_str().into()));
            found.extend(wanted.map(|it| (path.clone(), format!("has a key that is not {it}"))));
            found.extend(fault(item).map(|it| (path.key(key), it)));
        }
        found
    }

    /// What it wants of a string or a number that does not fit.
    pub fn wanted(self, value: &Value) -> Option<String> {
        let (text, number) = (text(value), value.as_f64());
        if !(value.is_string() || value.is_number()) || is_stand_in(text) {
            return None;
        }
        let is_between = |least: i32, most: i32| {
            number.is_some_and(|it| (least.into()..=most.into()).contains(&it))
        };
        let (fits, wanted) = match self {
            Self::Named(name) => (name.allows(text), name.wanted().into()),
            Self::Between(least, most) => (is_between(least, most), format!("{least} to {most}")),
            Self::AtLeast(least) => (number >= Some(least.into()), format!("{least} or more")),
            Self::Port => (
                is_between(1, 65535) || is_port_name(text),
                format!("1 to 65535 without quotes, or {PORT_NAME}"),
            ),
            Self::Share => (
                number >= Some(0.0) || percentage(value).is_some(),
                "0 or more without quotes, or a percentage".into(),
            ),
            Self::Amount => (amount(value) >= Some(0.0), "0 or more".into()),
            Self::Text(fits, wanted) => (fits(text), wanted.into()),
            Self::Labels | Self::Annotations | Self::DataKeys => return None,
        };
        (!fits).then_some(wanted)
    }
}

pub fn amount(value: &Value) -> Option<f64> {
    (value.as_f64()).or_else(|| quantity::parse(value.as_str()?.trim()))
}

pub fn percentage(value: &Value) -> Option<u64> {
    let digits = text(value).strip_suffix('%')?;
    digits.parse().ok().filter(|_| !digits.starts_with('+'))
}

fn is_port_name(text: &str) -> bool {
    text.len() <= 15
        && Name::DnsLabel.allows(text)
        && !text.contains("--")
        && text.contains(|c: char| c.is_ascii_lowercase())
}

fn is_data_key(text: &str) -> bool {
    (1..=253).contains(&text.len())
        && (text.chars()).all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        && text != "."
        && !text.starts_with("..")
}

fn is_variable(text: &str) -> bool {
    text.chars().all(|c| (' '..='~').contains(&c) && c != '=')
}

fn is_relative(text: &str) -> bool {
    !text.starts_with('/') && !text.split('/').any(|part| part == "..")
}

fn is_pod_field(text: &str) -> bool {
    let plain = "metadata.name metadata.namespace metadata.uid spec.nodeName spec.host \
        spec.serviceAccountName status.hostIP status.hostIPs status.podIP status.podIPs";
    crate::words::lists(plain, text)
        || text.starts_with("metadata.labels")
        || text.starts_with("metadata.annotations")
}

fn is_host(text: &str) -> bool {
    Name::Subdomain.allows(text.strip_prefix("*.").unwrap_or(text))
}

/// Kubernetes has long taken leading zeros, which Rust does not.
fn is_address(text: &str) -> bool {
    let parts = || text.split('.');
    text.parse::<IpAddr>().is_ok()
        || (parts().count() == 4 && parts().all(|part| part.parse::<u8>().is_ok()))
}

fn is_block(text: &str) -> bool {
    text.trim().split_once('/').is_some_and(|(address, bits)| {
        let most = if address.contains(':') { 128 } else { 32 };
        is_address(address) && bits.parse::<u8>().is_ok_and(|bits| bits <= most)
    })
}
