//! The add-on kinds and labels, and what is kept of each object.

use serde_json::Value;

use super::conversion;
use super::schema;
use crate::k8s::{Kind, Role, Webhooks, each, retain};
pub use crate::projects::ocm::api::kinds::ADD_ON_NAME;
use crate::projects::ocm::api::kinds::{
    ADD_ON_GROUP, BINDING, CLUSTER, CLUSTER_MANAGER, CLUSTER_SET, DECISION, ENGINE, PLACEMENT,
    SCORE, WORK,
};

pub const GROUP: &str = ADD_ON_GROUP;
/// The first is the one that is stored, so it can be listed even where a conversion fails.
const VERSIONS: &[&str] = &["v1alpha1", "v1beta1"];

/// On a work in a hosting cluster's namespace: the cluster that it is for.
pub const ADD_ON_NAMESPACE: &str = "open-cluster-management.io/addon-namespace";
pub const CONFIG_HASHES: &str = "open-cluster-management.io/config-spec-hash";
pub const LIFECYCLE: &str = "addon.open-cluster-management.io/lifecycle";
pub const HOSTING_CLUSTER: &str = "addon.open-cluster-management.io/hosting-cluster-name";

const fn kind(name: &'static str, plural: &'static str) -> Kind {
    Kind {
        is_on_request: true,
        ..Kind::new(GROUP, VERSIONS, name, plural)
    }
}

pub const MANAGEMENT_ADD_ON: Kind = Kind {
    role: Role::Rollout,
    namespaced: false,
    aliases: &["cma", "cmas"],
    is_whole: |spec| {
        let has = |key| spec.get(key).is_some();
        has("installStrategy") && (has("supportedConfigs") || has("defaultConfigs"))
    },
    defaults: schema::management_defaults,
    webhooks: Some(Webhooks {
        convert: conversion::management_add_on,
        mutate: |_, _, _| {},
    }),
    ..kind("ClusterManagementAddOn", "clustermanagementaddons")
};
pub const ADD_ON: Kind = Kind {
    is_per_cluster: true,
    slim: slim_add_on,
    ..kind("ManagedClusterAddOn", "managedclusteraddons")
};
pub const TEMPLATE: Kind = Kind {
    role: Role::Shared,
    namespaced: false,
    is_whole: |spec| spec.get("agentSpec").is_some(),
    defaults: schema::template_defaults,
    is_final_text: |keys| keys.contains(&"agentSpec"),
    ..kind("AddOnTemplate", "addontemplates")
};
pub const DEPLOYMENT_CONFIG: Kind = Kind {
    role: Role::Shared,
    is_whole: |_| true,
    defaults: schema::deployment_config_defaults,
    is_final_text: |keys| keys.contains(&"customizedVariables"),
    ..kind("AddOnDeploymentConfig", "addondeploymentconfigs")
};

/// The kinds of config that the hub itself hashes and renders.
pub const CONFIGS: [&Kind; 2] = [&TEMPLATE, &DEPLOYMENT_CONFIG];
pub const OWN: [&Kind; 4] = [&MANAGEMENT_ADD_ON, &ADD_ON, &TEMPLATE, &DEPLOYMENT_CONFIG];
pub const ALL: &[&Kind] = &[
    &MANAGEMENT_ADD_ON,
    &ADD_ON,
    &TEMPLATE,
    &DEPLOYMENT_CONFIG,
    &WORK,
    &PLACEMENT,
    &DECISION,
    &CLUSTER,
    &CLUSTER_SET,
    &BINDING,
    &SCORE,
    &CLUSTER_MANAGER,
    &ENGINE,
];

fn slim_add_on(add_on: &mut Value) {
    conversion::settle_add_on(add_on);
    let status = ["conditions", "configReferences", "supportedConfigs"];
    retain(add_on, "/status", &status);
    let kept = ["group", "resource", "desiredConfig", "lastAppliedConfig"];
    each(add_on, "/status/configReferences").for_each(|it| retain(it, "", &kept));
}
