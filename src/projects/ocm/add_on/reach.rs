//! What of an add-on is not modelled, and what a base needs to show an edit's effect.

use serde_json::Value;

use super::api::kinds::{ADD_ON, MANAGEMENT_ADD_ON};
use super::api::management;
use super::{AddOns, managed};
use crate::controller::fields::without;
use crate::controller::{Reach, Surroundings};
use crate::k8s::{Edit, Kind, Object, Store, Unmodelled};

impl Reach for AddOns {
    fn decides(&self, _: &Unmodelled) -> bool {
        false
    }

    fn carries(&self, around: Surroundings<'_>, other: &Unmodelled) -> Option<String> {
        let named = |it: &Object| match *it.kind == ADD_ON {
            true => managed::own_configs(it),
            false => management::named_configs(it),
        };
        let may_name = |it: &Object| it.spec.as_ref().is_some_and(|it| it.contains(&other.name));
        let mut users = (around.store.all(&MANAGEMENT_ADD_ON)).chain(around.store.all(&ADD_ON));
        let user = users.find(|it| may_name(it) && named(it).iter().any(|it| it.names(other)))?;
        Some(format!(
            "it is a config of {}, and only AddOnTemplates and AddOnDeploymentConfigs are compared",
            user.title()
        ))
    }

    fn unforeseen(&self, store: &Store, edit: &Edit) -> Option<&'static str> {
        if *edit.object().kind != ADD_ON {
            return None;
        }
        let is_managed = store
            .get(&MANAGEMENT_ADD_ON, "", &edit.object().name)
            .is_some();
        match edit {
            _ if !is_managed && store.is_loaded(&MANAGEMENT_ADD_ON) => {
                Some("there is no ClusterManagementAddOn of that name to show what it installs")
            }
            Edit::Changed { before, after } if settings(before) != settings(after) => Some(
                "its namespace or its annotations change, and its manager may render it again at once",
            ),
            _ => None,
        }
    }

    fn lacks(&self, store: &Store, _: &Object) -> Option<String> {
        let is_from_hub = store.all(&MANAGEMENT_ADD_ON).any(|it| it.stored);
        let needed = [&MANAGEMENT_ADD_ON].into_iter();
        let mut needed = needed.chain(is_from_hub.then_some(&ADD_ON));
        let kind = needed.find(|kind| !store.is_loaded(kind))?;
        Some(format!("the {}", kind.plural_name()))
    }

    /// Each add-on says for itself whether the namespaces of its Placements were looked at.
    fn is_hub_wide(&self, _: &Kind) -> bool {
        false
    }
}

/// What a manager may read of an add-on, other than its configs.
fn settings(add_on: &Object) -> impl PartialEq {
    let spec: Value = add_on.decode_spec().unwrap_or_default();
    let annotations = add_on.meta().unwrap_or_default().annotations;
    (without(&spec, &["configs"]), annotations)
}
