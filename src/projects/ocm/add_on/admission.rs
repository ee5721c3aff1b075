//! What the API server makes of an add-on's configs.

use serde_json::Value;

use super::api::kinds::{DEPLOYMENT_CONFIG, TEMPLATE};
use super::api::schema::{DEPLOYMENT_CONFIGS, TEMPLATES, served};
use super::inventory::AddOnInventory;
use crate::controller::Admission;
use crate::controller::admission::{Request, Served};
use crate::k8s::schema::{Conform, Version};
use crate::k8s::{FieldPath, Object};
use crate::projects::ocm::api::release::{ADD_ONS_V1BETA1, TEMPLATE_V1BETA1};

/// With the first release that serves the kind as `v1beta1`.
fn tables_of(config: &Object) -> Option<(&'static Served, Version)> {
    if *config.kind == TEMPLATE {
        Some((&TEMPLATES, TEMPLATE_V1BETA1))
    } else {
        (*config.kind == DEPLOYMENT_CONFIG).then_some((&DEPLOYMENT_CONFIGS, ADD_ONS_V1BETA1))
    }
}

/// Any other kind passes: a ClusterManagementAddOn is checked against its schema as it is loaded.
pub fn of_config(inventory: &AddOnInventory<'_>, object: &Object) -> Admission {
    let Some((tables, beta_since)) = tables_of(object) else {
        return Admission::default();
    };
    let release = inventory.hub().crds;
    let request = Request {
        release,
        ..Request::new(&inventory.cx, object, served(tables, beta_since, release))
    };
    request.admit(|_| Vec::new())
}

pub fn conform_config(config: &Object, spec: &mut Value, conform: Conform) {
    if let Some(([(_, table), ..], _)) = tables_of(config) {
        conform.apply(table, spec, &FieldPath::default());
    }
}
