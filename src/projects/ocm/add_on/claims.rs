//! Which changes of an add-on's objects the model predicts, and what a base needs to show them.

use super::api::kinds::{ADD_ON, DEPLOYMENT_CONFIG, MANAGEMENT_ADD_ON, TEMPLATE};
use super::api::management;
use super::{AddOns, managed};
use crate::controller::{Claim, Claims, Context, unless_loaded};
use crate::k8s::{Object, Store};
use crate::merge::{CREATION, Claimant, DELETION, Ledger};

const LIFECYCLE: &str = "metadata.annotations.addon.open-cluster-management.io/lifecycle";

pub static CLAIMS: Claims = Claims {
    domains: &["open-cluster-management.io"],
    kinds: &[
        Claim::new(&MANAGEMENT_ADD_ON, &[CREATION, DELETION, "spec", LIFECYCLE]),
        Claim::new(&ADD_ON, &[CREATION, DELETION, "spec.configs"]),
        Claim::new(&TEMPLATE, &[CREATION, DELETION, "spec"]),
        Claim::new(&DEPLOYMENT_CONFIG, &[CREATION, DELETION, "spec"]),
    ],
    // Each add-on says for itself whether the namespaces of its Placements were looked at.
    hub_wide: &[],
    implicit_labels: &[],
    lacks,
};

impl Claimant for AddOns {
    fn examine(&self, ledger: &mut Ledger, cx: &Context<'_>) {
        let store = cx.store;
        for entry in ledger.changed() {
            let object = entry.object.clone();
            if let Some(user) = user_of(store, &object).filter(|_| !entry.is_read) {
                entry.doubt(format!(
                    "it is a config of {}, and only AddOnTemplates and AddOnDeploymentConfigs are compared",
                    user.title()
                ));
            } else if *object.kind != ADD_ON {
                continue;
            } else if store.is_loaded(&MANAGEMENT_ADD_ON)
                && store.get(&MANAGEMENT_ADD_ON, "", &object.name).is_none()
            {
                entry.doubt(
                    "there is no ClusterManagementAddOn of that name to show what it installs",
                );
            } else if entry.touches("metadata.annotations")
                || entry.touches("spec.installNamespace")
            {
                entry.doubt("its namespace or its annotations change, and its manager may render it again at once");
            }
        }
    }
}

/// An add-on that has the object, which no model reads, among its configs.
fn user_of<'s>(store: &'s Store, config: &Object) -> Option<&'s Object> {
    if config.is_modelled() && !config.kind.is_commonplace() {
        return None;
    }
    let named = |it: &Object| match *it.kind == ADD_ON {
        true => managed::own_configs(it),
        false => management::named_configs(it),
    };
    let may_name = |it: &Object| it.spec.as_ref().is_some_and(|it| it.contains(&config.name));
    let mut users = (store.all(&MANAGEMENT_ADD_ON)).chain(store.all(&ADD_ON));
    Some(users.find(|it| may_name(it) && named(it).iter().any(|it| it.names(config)))?)
}

fn lacks(store: &Store, _: &Object) -> Option<String> {
    let is_from_hub = store.all(&MANAGEMENT_ADD_ON).any(|it| it.stored);
    unless_loaded(store, &MANAGEMENT_ADD_ON)
        .or_else(|| unless_loaded(store, &ADD_ON).filter(|_| is_from_hub))
}
