//! The edits of a Cluster that the webhook refuses because of what the hub has. It follows
//! <https://github.com/kubernetes-sigs/cluster-api/blob/ae7ff047db/core/webhooks/admission/cluster.go>

use serde_json::Value;

use crate::controller::admission::before_edit;
use crate::controller::{Admission, Context};
use crate::k8s::{Condition, Meta, Object};
use crate::projects::cluster_api::api::fields::{control_plane_of, has_plan_extension, list, text};
use crate::projects::cluster_api::api::hooks::{Hook, HookStatus, Hooks};
use crate::projects::cluster_api::api::kinds;
use crate::projects::cluster_api::api::version::Version;
use crate::projects::cluster_api::engine::CONTROL_PLANE;
use crate::projects::cluster_api::reader::Reader;
use crate::words;

const NO_VERSION_CHECK: &str = "unsafe.topology.cluster.x-k8s.io/disable-update-version-check";
const NO_CLASS_CHECK: &str = "unsafe.topology.cluster.x-k8s.io/disable-update-class-name-check";
const VERSION: &str = "spec.topology.version";

pub fn check(cx: &Context<'_>, object: &Object, admission: &mut Admission) -> Option<()> {
    // A later dump shows what the hub has accepted.
    let before = before_edit(cx, object).filter(|_| object.written_spec().is_some())?;
    let (old, new): (Value, Value) = (before.decode().ok()?, object.decode().ok()?);
    let meta = object.meta().ok()?;
    let has_topology = |cluster: &Value| cluster["spec"].get("topology").is_some();
    let (field, why, fix) = match (has_topology(&old), has_topology(&new)) {
        (true, false) => (
            "spec",
            "spec.topology cannot be removed from an existing Cluster".into(),
            "Keep spec.topology.".into(),
        ),
        (false, true) if !meta.annotations.contains_key(NO_CLASS_CHECK) => (
            "spec.topology",
            "an existing Cluster cannot be given a class".into(),
            "Leave spec.topology out, or create a new Cluster from the class.".into(),
        ),
        (true, true)
            if !meta.annotations.contains_key(NO_VERSION_CHECK)
                && admission.refused != Some(VERSION.into()) =>
        {
            let version = |cluster| Version::parse(text(cluster, "/spec/topology/version")?);
            let (from, to) = (version(&old)?, version(&new)?);
            if from == to {
                return None;
            }
            let class = kinds::class(cx.store, &new, &object.namespace);
            let (why, fix) = bad_step(&class, &from, &to).or_else(|| {
                let what = unfinished(cx, (before, &old), meta)?;
                Some((
                    format!("the version cannot change until the Cluster has reached {from}, and {what}"),
                    format!("Keep {from} for now, and change it once the Cluster has reached it. `mwrs explain` says what it waits for."),
                ))
            })?;
            (VERSION, why, fix)
        }
        _ => return None,
    };
    admission.refuse_update(object, field.into(), &why, &fix);
    Some(())
}

/// Why the webhook refuses the step between two versions, and the fix.
fn bad_step(class: &Value, from: &Version, to: &Version) -> Option<(String, String)> {
    if to.numbers() < from.numbers() {
        return Some((
            format!("the version cannot be lowered from {from} to {to}"),
            format!("Keep {from}, or go to a later version."),
        ));
    }
    let [major, minor, _] = from.numbers();
    // A class that was not loaded may have steps.
    let may_have_steps = class.is_null()
        || list(class, "/spec/kubernetesVersions").next().is_some()
        || has_plan_extension(class);
    (!may_have_steps && to.numbers() >= [major, minor + 2, 0]).then(|| {
        (
            format!("going from {from} to {to} skips a minor version, and the ClusterClass has no steps for that"),
            format!("Upgrade to v{major}.{} first, or list the steps in the class's kubernetesVersions.", minor + 1),
        )
    })
}

/// What shows that the hub's version is not through yet. What was not loaded shows nothing.
fn unfinished(cx: &Context<'_>, (before, old): (&Object, &Value), meta: Meta) -> Option<String> {
    if before.stored && control_plane_of(old).is_none() {
        return Some("its control plane does not exist yet".into());
    }
    let mut reader = Reader::new(*cx, before, old);
    let topology = reader.topology(&meta, &Condition::default(), Hooks::default());
    let topology = topology.ok()??;
    let plane = (topology.control_plane.iter())
        .filter(|plane| plane.version != topology.target || plane.is_busy())
        .map(|_| CONTROL_PLANE);
    let workers = (topology.workers.iter())
        .filter(|worker| worker.version != topology.target || worker.has_old_machines())
        .map(|worker| worker.id);
    let behind: Vec<&String> = plane.chain(workers).map(|id| &reader.names[id]).collect();
    let hooks = HookStatus {
        annotations: meta.annotations,
        ..HookStatus::default()
    };
    match behind[..] {
        [] => (hooks.is_pending(Hook::AfterClusterUpgrade))
            .then(|| "the hook AfterClusterUpgrade has not passed yet".into()),
        [one] => Some(format!("{one} has not reached it yet")),
        _ => Some(format!("{} have not reached it yet", words::few(&behind))),
    }
}
