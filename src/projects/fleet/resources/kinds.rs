//! What Fleet makes of each kind of selected object.

use serde_json::Value;

use super::ResourceId;
use crate::k8s::each;

/// How a member agent tells that an object is available.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tracking {
    /// By its pods.
    Tracked,
    /// By a status that a bad edit leaves as it is: a Service has an address, a CRD is
    /// established, a PodDisruptionBudget has been looked at.
    Accepted,
    /// As soon as it is applied.
    Data,
    /// It cannot, so the hub waits for `unavailablePeriodSeconds`.
    Untrackable,
}

impl ResourceId {
    pub fn tracking(&self, object: &Value) -> Tracking {
        match (self.group.as_str(), self.kind.as_str()) {
            ("apps", "Deployment" | "StatefulSet" | "DaemonSet") => Tracking::Tracked,
            ("", "Service") if object["spec"]["type"] == "ExternalName" => Tracking::Untrackable,
            ("", "Service")
            | ("apiextensions.k8s.io", "CustomResourceDefinition")
            | ("policy", "PodDisruptionBudget") => Tracking::Accepted,
            ("", "Namespace" | "Secret" | "ConfigMap" | "ServiceAccount")
            | ("", "LimitRange" | "ResourceQuota")
            | ("rbac.authorization.k8s.io", _)
            | ("networking.k8s.io", "NetworkPolicy" | "IngressClass")
            | ("storage.k8s.io", "CSIDriver" | "CSINode" | "StorageClass" | "CSIStorageCapacity")
            | ("apps", "ControllerRevision")
            | ("scheduling.k8s.io", "PriorityClass") => Tracking::Data,
            _ => Tracking::Untrackable,
        }
    }
}

/// Whether a hub with the default flags puts such an object into a snapshot.
pub fn is_propagated(id: &ResourceId, object: &Value) -> bool {
    match (id.group.as_str(), id.kind.as_str()) {
        ("events.k8s.io" | "coordination.k8s.io" | "metrics.k8s.io", _)
        | ("cluster.kubernetes-fleet.io" | "kustomize.config.k8s.io", _)
        | ("", "Pod" | "Node" | "Event")
        | ("networking.fleet.azure.com", "ServiceImport")
        | ("networking.fleet.azure.com", "TrafficManagerProfile" | "TrafficManagerBackend") => {
            false
        }
        ("placement.kubernetes-fleet.io", kind) => kind.ends_with("Envelope"),
        ("", "ConfigMap") => id.name != "kube-root-ca.crt",
        ("", "ServiceAccount") => id.name != "default",
        ("", "Secret") => object["type"] != "kubernetes.io/service-account-token",
        ("discovery.k8s.io", "EndpointSlice") => {
            object["metadata"]["labels"]["endpointslice.kubernetes.io/managed-by"].is_null()
        }
        _ => true,
    }
}

/// Without the fields that Fleet leaves to each member, and those that the hub computes.
pub fn as_kept(id: &ResourceId, mut object: Value) -> Value {
    fn remove(object: &mut Value, pointer: &str, key: &str) {
        if let Some(Value::Object(fields)) = object.pointer_mut(pointer) {
            fields.remove(key);
        }
    }
    let revision = "deployment.kubernetes.io/revision";
    remove(&mut object, "/metadata/annotations", revision);
    // The identity says where it is, whether or not its file does.
    remove(&mut object, "/metadata", "namespace");
    if id.group.is_empty() && id.kind == "Service" {
        if object["spec"]["clusterIP"] != "None" {
            remove(&mut object, "/spec", "clusterIP");
            remove(&mut object, "/spec", "clusterIPs");
        }
        remove(&mut object, "/spec", "healthCheckNodePort");
        each(&mut object, "/spec/ports").for_each(|port| remove(port, "", "nodePort"));
    }
    if id.kind == "ClusterRole" && object.get("aggregationRule").is_some() {
        remove(&mut object, "", "rules");
    }
    object
}
