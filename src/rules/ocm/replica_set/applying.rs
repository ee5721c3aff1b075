//! The findings on how the agent applies a template's objects, and the edits that they share.

use std::collections::BTreeSet;

use serde_json::json;

use super::updates::Update;
use super::{
    autoscaler_overruled, config_matches_nothing, executor_lacks_rights, field_conflict,
    field_lost, ignore_fields_fail, update_strategy_fails,
};
use crate::k8s::FieldPath;
use crate::projects::ocm::api::template::Template;
use crate::projects::ocm::replica_set::rollout::LoadedReplicaSet;
use crate::projects::ocm::work::{self, Hazard, Outcome, PathFault, Refusal, Shipped};
use crate::report::{Finding, Patch};

/// The template, if `fix` may edit its `manifestConfigs`.
pub type Editable<'t> = Option<&'t Template>;

pub fn findings(rollout: &LoadedReplicaSet<'_>, updates: &[Update<'_>]) -> Vec<Finding> {
    let mut found = field_conflict::findings(rollout, updates);
    found.extend(executor_lacks_rights::finding(rollout, updates));
    let editable =
        config_matches_nothing::are_configs_settled(rollout).then_some(&rollout.set.template);
    for (index, shipped) in Shipped::all(&rollout.set.template).iter().enumerate() {
        for hazard in work::hazards(shipped) {
            // The clusters on which the next update meets the hazard.
            let struck = updates.iter().filter(|update| {
                let landing = update.delta.landings.get(index);
                landing.is_some_and(|it| match &hazard {
                    Hazard::Loses(_) => !it.lost.is_empty(),
                    Hazard::LacksRequired(_) => {
                        matches!(it.outcome, Outcome::Refused(Refusal::Required(_)))
                    }
                    _ => false,
                })
            });
            let struck = Vec::from_iter(struck);
            let is_due = !struck.is_empty();
            let finding = of_hazard(editable, (index, shipped), &hazard, is_due);
            let clusters: BTreeSet<_> = struck.iter().flat_map(|it| &it.clusters).collect();
            let identity = (
                finding.message.clone(),
                is_due.then_some(shipped.manifest.0),
            );
            let finding = finding.targets(clusters).identified_by(identity);
            found.push(finding.at(&rollout.set.object, Template::manifest_path(index)));
        }
    }
    found
}

/// `is_due` says that an update which meets the hazard is on its way.
pub fn of_hazard(
    editable: Editable<'_>,
    (index, shipped): (usize, &Shipped<'_>),
    hazard: &Hazard,
    is_due: bool,
) -> Finding {
    match hazard {
        Hazard::BoundClaim => update_strategy_fails::claim(editable, shipped),
        Hazard::UnlabelledDriver => update_strategy_fails::driver(editable, shipped),
        Hazard::Autoscaled => autoscaler_overruled::finding(editable, index, shipped),
        Hazard::Path(PathFault::Fails(path)) => ignore_fields_fail::path(shipped, path),
        Hazard::Path(PathFault::Unread(path)) => field_lost::unread(shipped, path),
        Hazard::Loses(fields) => field_lost::finding(editable, shipped, fields, is_due),
        Hazard::LacksRequired(field) => {
            ignore_fields_fail::required(editable, shipped, field, is_due)
        }
    }
}

/// The path of the object's `updateStrategy`, if an edit of it changes no other object.
fn own_strategy(editable: Editable<'_>, shipped: &Shipped<'_>) -> Option<FieldPath> {
    let template = editable?;
    let entry = |manifest| template.setting(manifest, "updateStrategy").map(|it| it.0);
    let own = entry(shipped.manifest)?;
    let users = template.manifests().filter(|it| entry(*it) == Some(own));
    (users.count() == 1).then(|| Template::configs_path().index(own).key("updateStrategy"))
}

/// Without `force`, a later change would conflict with what the Update strategy has written.
pub fn to_server_side_apply(editable: Editable<'_>, shipped: &Shipped<'_>) -> Vec<Patch> {
    let Some(template) = editable else {
        return Vec::new();
    };
    let manifest = shipped.manifest;
    let options = json!({"force": true});
    match template.setting(manifest, "updateStrategy") {
        Some(_) => own_strategy(editable, shipped).map_or_else(Vec::new, |path| {
            vec![
                Patch::add(path.key("type"), "ServerSideApply"),
                Patch::add(path.key("serverSideApply"), options),
            ]
        }),
        None => {
            let strategy = json!({"type": "ServerSideApply", "serverSideApply": options});
            work::with_setting(template, manifest, "updateStrategy", strategy)
        }
    }
}

/// The schema allows one entry for each condition, and an autoscaler's field must stay unsent.
pub fn to_on_spoke_change(editable: Editable<'_>, shipped: &Shipped<'_>) -> Option<Patch> {
    let is_alone = shipped.options["ignoreFields"].get(1).is_none() && shipped.autoscaler.is_none();
    let path = own_strategy(editable, shipped).filter(|_| is_alone)?;
    let entry = path.join("serverSideApply.ignoreFields").index(0);
    Some(Patch::add(entry.key("condition"), "OnSpokeChange"))
}
