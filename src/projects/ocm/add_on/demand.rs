//! Which add-ons a command is about. Those of a hub or a snapshot must be asked for.

use super::api::config::ConfigName;
use super::api::kinds::{ADD_ON, MANAGEMENT_ADD_ON};
use super::api::management;
use super::managed;
use crate::controller::Scope;
use crate::k8s::{Object, Store};

/// Whether add-ons are asked for by `--add-ons`, or by their kind.
pub fn is_explicit(scope: &Scope) -> bool {
    scope.covers_kind(&MANAGEMENT_ADD_ON) && (scope.demand.is_for_all || scope.kind.is_some())
}

/// Whether files hold the ClusterManagementAddOn, one of its add-ons, or a config that these name.
pub fn is_in_files(scope: &Scope, store: &Store, rollout: &Object) -> bool {
    let demand = &scope.demand;
    let has_config = |config: ConfigName| {
        let kind = config.kind();
        kind.is_some_and(|kind| demand.is_in_files(kind, &config.namespace, &config.name))
    };
    let add_ons = store.all(&ADD_ON).filter(|it| it.name == rollout.name);
    demand.has_files()
        && ([&MANAGEMENT_ADD_ON, &ADD_ON]
            .iter()
            .any(|it| demand.is_in_files(it, "", &rollout.name))
            || management::named_configs(rollout)
                .into_iter()
                .any(has_config)
            || add_ons
                .flat_map(|it| managed::own_configs(it))
                .any(has_config))
}

/// Whether the add-on has a Placement in one of the namespaces in scope, if the scope names any.
pub fn reaches_scope(scope: &Scope, rollout: &Object) -> bool {
    let placements = management::installing_placements(rollout);
    let namespaces = scope.namespaces.as_ref();
    namespaces.is_none_or(|all| placements.iter().any(|it| all.contains(it.namespace())))
}
