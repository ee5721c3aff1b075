//! What goes wrong with an object of a template even if nobody changes it.

use serde_json::Value;

use super::forecast::Apply;
use super::ignore_fields::PathFault;
use super::landing::{Outcome, Refusal, land};
use super::shipped::Shipped;
use crate::projects::ocm::api::manifest::Manifest;
use crate::projects::ocm::api::template::{Template, UpdateStrategy, list};

pub const CSI_PROFILE: &str = "security.openshift.io/csi-ephemeral-volume-profile";

pub enum Hazard {
    /// The Update strategy sends a bound claim back without its `volumeName`.
    BoundClaim,
    /// The Update strategy refuses a CSIDriver for ephemeral volumes that lacks an OpenShift label.
    UnlabelledDriver,
    /// The agent sends a number of replicas that is the autoscaler's to set.
    Autoscaled,
    Path(PathFault),
    /// The next apply leaves out these ignored fields, and so removes them.
    Loses(Vec<String>),
    /// The next apply leaves out this ignored field, and so fails.
    LacksRequired(String),
}

impl Hazard {
    pub fn apply(&self) -> Apply {
        match self {
            Self::BoundClaim => Apply::FailsLater,
            Self::UnlabelledDriver | Self::Path(PathFault::Fails(_)) => Apply::Fails,
            _ => Apply::Succeeds,
        }
    }
}

pub fn hazards(shipped: &Shipped<'_>) -> Vec<Hazard> {
    let (object, mut found) = (shipped.manifest.0, Vec::new());
    let spec = &object["spec"];
    if shipped.strategy == UpdateStrategy::Update {
        let is_unnamed = spec["volumeName"].as_str().is_none_or(str::is_empty);
        if shipped.is("", "PersistentVolumeClaim") && is_unnamed {
            found.push(Hazard::BoundClaim);
        }
        if shipped.is("storage.k8s.io", "CSIDriver")
            && list(&spec["volumeLifecycleModes"]).any(|mode| mode == "Ephemeral")
            && object["metadata"]["labels"][CSI_PROFILE].is_null()
        {
            found.push(Hazard::UnlabelledDriver);
        }
    }
    if overrules_autoscaler(shipped) {
        found.push(Hazard::Autoscaled);
    }
    if shipped.ignores_fields() {
        found.extend(shipped.sent().1.into_iter().map(Hazard::Path));
        // On its creation the object is sent whole, as it is where nothing is ignored.
        let mut whole = shipped.options.clone();
        whole["ignoreFields"].take();
        let created = Shipped {
            options: &whole,
            ..*shipped
        };
        let next = land(Some(&created), shipped, false);
        if let Outcome::Refused(Refusal::Required(field) | Refusal::Immutable(field)) = next.outcome
        {
            found.push(Hazard::LacksRequired(field));
        } else if !next.lost.is_empty() {
            found.push(Hazard::Loses(next.lost));
        }
    }
    found
}

fn overrules_autoscaler(shipped: &Shipped<'_>) -> bool {
    let Some(autoscaler) = shipped.autoscaler else {
        return false;
    };
    let replicas = match shipped.strategy {
        UpdateStrategy::Update => shipped.manifest.0["spec"]["replicas"].as_i64().or(Some(1)),
        UpdateStrategy::ServerSideApply => shipped.sent().0["spec"]["replicas"].as_i64(),
        UpdateStrategy::CreateOnly | UpdateStrategy::ReadOnly => None,
    };
    let limits = &autoscaler.0["spec"];
    let is_pinned = limits["maxReplicas"].as_i64() == replicas
        && limits["minReplicas"].as_i64().or(Some(1)) == replicas;
    replicas.is_some() && !is_pinned
}

fn executor(template: &Template) -> &Value {
    &template.0["executor"]["subject"]["serviceAccount"]
}

fn binds(manifest: Manifest<'_>, account: &Value) -> bool {
    let is_account = |subject: &Value| {
        let namespace = subject["namespace"]
            .as_str()
            .unwrap_or(manifest.namespace());
        subject["kind"] == "ServiceAccount"
            && subject["name"] == account["name"]
            && account["namespace"] == namespace
    };
    ["RoleBinding", "ClusterRoleBinding"].contains(&manifest.kind())
        && list(&manifest.0["subjects"]).any(is_account)
}

/// The binding by which the template gives rights to its own executor.
pub fn executor_binding(template: &Template) -> Option<Manifest<'_>> {
    let mut written = template.manifests();
    written.find(|it| {
        binds(*it, executor(template)) && template.update_strategy(*it) != UpdateStrategy::ReadOnly
    })
}

/// Whether the executor is to get its rights from a template that it has no right to apply.
/// Whoever had given it rights in another way would have created its account too.
pub fn locks_out_executor(held: Option<&Template>, template: &Template) -> bool {
    let account = executor(template);
    let is_account = |it: Manifest<'_>| {
        it.kind() == "ServiceAccount"
            && account["name"] == it.name()
            && account["namespace"] == it.namespace()
    };
    let has_rights = |held: &Template| {
        executor(held) == account || held.manifests().any(|it| binds(it, account))
    };
    executor_binding(template).is_some()
        && template.manifests().any(is_account)
        && !held.is_some_and(has_rights)
}
