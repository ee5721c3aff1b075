//! Nodes, which controllers of machines need from a second cluster.

use serde::Deserialize;
use serde_json::Value;

use crate::controller::{Context, Need, Query, Server};
use crate::k8s::{Conditions, Ignored, Kind, Meta, Object, View, each, retain};
use crate::problem::Problem;

pub const NODE: Kind = Kind {
    namespaced: false,
    slim,
    ..Kind::new("", &["v1"], "Node", "nodes")
};

fn slim(node: &mut Value) {
    retain(node, "", &["apiVersion", "kind", "metadata", "status"]);
    retain(node, "/status", &["conditions", "nodeInfo"]);
    retain(node, "/status/nodeInfo", &["kubeletVersion"]);
    // Any condition can count as ill health. Of one that does not hold, that alone is worth keeping.
    for condition in each(node, "/status/conditions") {
        let is_sign = condition["type"] == "Ready" || condition["type"] == "InPlaceUpdate";
        let keys: &[&str] = match is_sign || condition["status"] != "False" {
            true => &["type", "status", "reason", "message", "lastTransitionTime"],
            false => &["type", "status"],
        };
        retain(condition, "", keys);
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct NodeStatus {
    pub conditions: Conditions,
    pub node_info: NodeInfo,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct NodeInfo {
    pub kubelet_version: String,
}

pub struct Node<'a> {
    pub object: &'a Object,
    pub meta: Meta,
    pub status: NodeStatus,
}

/// Sent only if a flag names the workload cluster. Its kubeconfig is never taken from a Secret.
pub fn query() -> Query {
    Query {
        server: Server::Workload,
        ..Query::new(&NODE, Need::Required)
    }
}

pub fn get<'a>(cx: &Context<'a>, name: &str) -> Result<Option<Node<'a>>, Problem> {
    let read = |object: &'a std::sync::Arc<Object>| {
        let View::<Ignored, NodeStatus> {
            metadata, status, ..
        } = object.decode()?;
        Ok(Node {
            object,
            meta: metadata,
            status,
        })
    };
    cx.store.get(&NODE, "", name).map(read).transpose()
}

/// Whether a Node that is absent is really gone.
///
/// The Nodes come from one cluster. If rollouts of several are in scope, they are taken to be
/// a rollout's own only if one of its Nodes is among them.
pub fn are_known<'n>(
    cx: &Context<'_>,
    clusters_in_scope: usize,
    names: impl IntoIterator<Item = &'n str>,
) -> bool {
    cx.store.is_loaded(&NODE)
        && (clusters_in_scope == 1
            || names
                .into_iter()
                .any(|name| cx.store.get(&NODE, "", name).is_some()))
}
