use crate::engine::TargetId;
use crate::projects::ocm::api::kinds;
use crate::projects::ocm::replica_set::engine::RefId;
use crate::projects::ocm::replica_set::rollout::{LoadedReplicaSet, ref_path};
use crate::report::{Code, Finding, Fix, Rule};
use crate::words;

pub const RULE: Rule = Rule {
    code: Code("placement-missing"),
    cause: "The Placement does not exist, so the controller stops at that ref. From 1.1, a renamed ref first deletes every work",
    fix: "Correct the name; orphan any works first",
};

pub fn finding(rollout: &LoadedReplicaSet<'_>, id: RefId, deleted: &[TargetId]) -> Finding {
    let (name, namespace) = (rollout.ref_name(id), &rollout.set.object.namespace);
    let is_certain = rollout.is_surely_missing(id);
    let all = rollout.inventory.cx.store.all(&kinds::PLACEMENT);
    let elsewhere: Vec<&String> = (all.filter(|placement| placement.name == name))
        .map(|placement| &placement.namespace)
        .collect();
    let mut message = match is_certain {
        _ if !elsewhere.is_empty() => format!(
            "There is a Placement {name} in {}, but none in {namespace}, and a placementRef cannot point to another namespace. The controller stops at this placementRef.",
            words::few(&elsewhere)
        ),
        true => format!(
            "Placement {name} does not exist, so the controller stops at this placementRef."
        ),
        false => format!(
            "Placement {name} is not in the input. It may only have been left out; if it does not exist, the controller stops at this placementRef."
        ),
    };
    if !deleted.is_empty() {
        message += &format!(
            " Before that, it deletes the ManifestWorks of the old placementRef on {}.",
            words::count(deleted.len(), "cluster")
        );
    }
    let neighbours = rollout
        .inventory
        .cx
        .store
        .in_namespace(&kinds::PLACEMENT, namespace)
        .map(|placement| placement.name.as_str());
    let unused = neighbours.filter(|other| rollout.set.refs.iter().all(|own| own.name != *other));
    let mut works = rollout.engine.works.iter().flatten();
    let advice = match works.any(|work| work.is_live() && work.reference == Some(id)) {
        true => format!(
            "Creating the Placement again in namespace {namespace}, or naming another, makes the hub delete the ManifestWorks that exist. To keep their workloads, first patch deleteOption.propagationPolicy: Orphan into each (`kubectl get manifestworks -A -l {}`).",
            rollout.owner_selector()
        ),
        false => format!("Correct the name, or create the Placement in namespace {namespace}."),
    };
    let fix = match words::closest(name, unused) {
        Some(near) => Fix::Respell {
            near: near.into(),
            otherwise: Some(advice),
        },
        None => Fix::Advice(advice),
    };
    let finding = RULE
        .error(message, fix)
        .targets(rollout.names(deleted))
        .particular_to((name, is_certain, deleted.len()))
        .presumed_if(!is_certain && deleted.is_empty());
    finding.at(&rollout.set.object, ref_path(id).key("name"))
}
