//! What the API server makes of an add-on's configs.

use serde_json::Value;

use super::api::kinds::{DEPLOYMENT_CONFIG, TEMPLATE};
use super::api::schema::{DEPLOYMENT_CONFIGS, TEMPLATES, served};
use super::inventory::AddOnInventory;
use crate::controller::Admission;
use crate::controller::admission::{Request, Served};
use crate::k8s::schema::Conform;
use crate::k8s::{FieldPath, Object};

fn tables_of(config: &Object) -> Option<&'static Served> {
    if *config.kind == TEMPLATE {
        Some(&TEMPLATES)
    } else {
        (*config.kind == DEPLOYMENT_CONFIG).then_some(&DEPLOYMENT_CONFIGS)
    }
}

/// Any other kind passes: a ClusterManagementAddOn is checked against its schema as it is loaded.
pub fn of_config(inventory: &AddOnInventory<'_>, object: &Object) -> Admission {
    let Some(tables) = tables_of(object) else {
        return Admission::default();
    };
    let release = inventory.hub().crds;
    let request = Request {
        release,
        ..Request::new(&inventory.cx, object, served(tables, release))
    };
    request.admit(|_| Vec::new())
}

pub fn conform_config(config: &Object, spec: &mut Value, conform: Conform) {
    if let Some([(_, table), ..]) = tables_of(config) {
        conform.apply(table, spec, &FieldPath::default());
    }
}
