//! What `wait` must see beyond the phase, which goes by versions and can be that of an earlier spec.

use serde_json::Value;

use super::api::fields::{UP_TO_DATE, class_of, count};
use super::api::kinds::{CLASS, WorkerKind};
use super::engine::CONTROL_PLANE;
use super::load::ClusterApiLoader;
use super::rollout::LoadedCluster;
use crate::controller::observation::is_outdated;
use crate::controller::{Context, Loader as _, Unproven};
use crate::k8s::Store;
use crate::problem::Problem;

pub fn unproven(cx: &Context<'_>, wanted: &Store) -> Result<Vec<Unproven>, Problem> {
    let (loader, mut all) = (ClusterApiLoader { cx: *cx }, Vec::new());
    for object in loader.rollouts() {
        let (rollout, cluster) = (loader.load(object)?, object.decode()?);
        if !rollout.engine.topology.is_unmanaged {
            all.extend(of_condition(&rollout, &cluster));
        }
        all.extend(of_class(&rollout, &cluster, wanted)?);
        all.extend(of_targets(&rollout)?.map(Unproven::Unconfirmed));
    }
    Ok(all)
}

fn is_unobserved(object: &Value) -> bool {
    object["status"]["observedGeneration"].as_i64() < object["metadata"]["generation"].as_i64()
}

/// A condition that is current and not True already keeps the rollout from being Complete.
fn of_condition(rollout: &LoadedCluster<'_>, cluster: &Value) -> Option<Unproven> {
    let title = rollout.object.title();
    let is_behind = match &rollout.reconciled {
        None => true,
        // Old-style conditions name no generation.
        Some(condition) if condition.observed_generation == 0 => {
            if !is_unobserved(cluster) {
                return Some(Unproven::Unprovable(format!(
                    "the condition TopologyReconciled of {title} does not say which generation it is about"
                )));
            }
            true
        }
        Some(condition) => is_outdated(rollout.cx.store, rollout.object, condition),
    };
    let why = || format!("the topology controller has not reconciled the current spec of {title}");
    is_behind.then(|| Unproven::NotTakenUp(why()))
}

fn of_class(
    rollout: &LoadedCluster<'_>,
    cluster: &Value,
    wanted: &Store,
) -> Result<Option<Unproven>, Problem> {
    let (namespace, name) = class_of(cluster, &rollout.object.namespace);
    let given = wanted.get(&CLASS, namespace, name);
    let Some(class) = given.and_then(|class| rollout.cx.store.version_of(class)) else {
        return Ok(None);
    };
    let title = class.title();
    Ok(Some(match is_unobserved(&class.decode_head()?) {
        true => Unproven::NotTakenUp(format!(
            "{title} has not been reconciled since its last edit"
        )),
        false => Unproven::Unprovable(format!(
            "the hub does not show whether a Cluster has been reconciled with {title}"
        )),
    }))
}

/// `TopologyReconciled` ignores health, and rollouts that change no version.
fn of_targets(rollout: &LoadedCluster<'_>) -> Result<Option<String>, Problem> {
    let topology = &rollout.engine.topology;
    let entries = topology
        .entries
        .iter()
        .map(|entry| (entry.id, entry.replicas));
    for (id, replicas) in [(CONTROL_PLANE, topology.replicas)]
        .into_iter()
        .chain(entries)
    {
        let part = &rollout.parts[id];
        if let Some(object) = part.object
            && let Some(lack) = lack(&object.decode()?, part.kind, replicas)
        {
            return Ok(Some(format!("{} {lack}", object.title())));
        }
    }
    Ok(None)
}

/// What the target's status lacks, worded to follow its title. `replicas` is what the topology asks of it.
fn lack(target: &Value, kind: Option<WorkerKind>, replicas: Option<i64>) -> Option<String> {
    // A control plane's provider need not report a generation.
    let has_generation = kind.is_some() || target["status"].get("observedGeneration").is_some();
    if has_generation && is_unobserved(target) {
        return Some("has a status that is about an earlier spec".into());
    }
    let wanted = target["spec"]["replicas"].as_i64()?;
    if let Some(asked) = replicas.filter(|asked| *asked != wanted) {
        return Some(format!(
            "has spec.replicas {wanted}, and the topology asks for {asked}"
        ));
    }
    // v1beta1 leaves a zero out, and only a MachineDeployment must report every count.
    let if_absent = (kind == Some(WorkerKind::Deployment)).then_some(0);
    let counts = [
        ("replicas", count(target, &["replicas"]).or(Some(0))),
        ("upToDateReplicas", count(target, UP_TO_DATE).or(if_absent)),
        (
            "availableReplicas",
            count(target, &["availableReplicas", "readyReplicas"]).or(if_absent),
        ),
    ];
    counts.into_iter().find_map(|(field, count)| {
        let count = count.filter(|count| *count != wanted)?;
        Some(format!("has status.{field} {count}, and needs {wanted}"))
    })
}
