//! A ManifestWorkReplicaSet, read through the schema.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::Release;
use super::schema::{self, Conform, Effect, Fault, Issue, Type};
use super::strategy::Strategy;
use super::template::Template;
use crate::controllers::{Context, Purpose};
use crate::k8s::{Conditions, Ignored, Meta, Object, View};
use crate::problem::Problem;
use crate::report::{HubStatus, HubSummary};

pub struct ReplicaSet {
    pub object: Arc<Object>,
    pub meta: Meta,
    pub status: Status,
    pub template: Template,
    pub refs: Vec<PlacementRef>,
    pub spec: Checked,
}

pub struct PlacementRef {
    pub name: String,
    pub strategy: Strategy,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Status {
    pub summary: HubSummary,
    pub conditions: Conditions,
}

/// A spec as the API server would store it, and what is wrong with it as it was written.
pub struct Checked {
    pub value: Value,
    pub issues: Vec<Issue>,
    /// Whether it comes straight from a hub, which has thus accepted it.
    pub is_stored: bool,
}

impl Checked {
    pub fn new(
        cx: &Context<'_>,
        release: Release,
        object: &Object,
        of: &Type,
    ) -> Result<Self, Problem> {
        let written = object
            .authored
            .as_ref()
            .and_then(|authored| authored.written_spec.as_deref());
        let is_stored = object.stored && written.is_none();
        let conform = Conform {
            release,
            keep_unknown: is_stored,
        };
        let mut value: Value = object.decode_spec()?;
        let mut issues = conform.apply(of, &mut value, "spec");
        if let Some(mut written) = written.and_then(|spec| serde_json::from_str(spec).ok()) {
            // A file that is laid over an object need not repeat what is required.
            let own = conform.apply(of, &mut written, "spec");
            issues.retain(|issue| matches!(issue.fault, Fault::Missing));
            issues.extend(
                own.into_iter()
                    .filter(|issue| !matches!(issue.fault, Fault::Missing)),
            );
        }
        let unreadable = issues.iter().find_map(|issue| match &issue.fault {
            Fault::WrongType(wanted) => Some((&issue.path, wanted.as_str())),
            Fault::Overflow(_) => Some((&issue.path, "under 292 years")),
            _ => None,
        });
        match unreadable.filter(|_| cx.purpose != Purpose::Check) {
            Some((path, wanted)) => Err(Problem::new(
                format!("{}: {path} must be {wanted}", object.title()),
                "Correct it. `mwrs check` lists every fault, and what the hub makes of it.",
            )
            .at(object.origin_of(path))),
            None => Ok(Self {
                value,
                issues,
                is_stored,
            }),
        }
    }

    /// The first field for which the API server would refuse it. A lenient client does not help there.
    pub fn refused_field(&self) -> Option<&str> {
        let refuses = |issue: &&Issue| {
            matches!(
                issue.fault,
                Fault::Missing
                    | Fault::Invalid {
                        effect: Effect::Refused,
                        ..
                    }
            )
        };
        self.issues
            .iter()
            .find(refuses)
            .filter(|_| !self.is_stored)
            .map(|issue| issue.path.as_str())
    }

    pub fn conform(&self, release: Release) -> Conform {
        Conform {
            release,
            keep_unknown: self.is_stored,
        }
    }
}

impl ReplicaSet {
    pub fn new(cx: &Context<'_>, release: Release, object: &Arc<Object>) -> Result<Self, Problem> {
        let View::<Ignored, Status> {
            metadata, status, ..
        } = object.decode_head()?;
        let spec = Checked::new(cx, release, object, &schema::REPLICA_SET)?;
        let refs = spec.value["placementRefs"]
            .as_array()
            .into_iter()
            .flatten()
            .map(|reference| PlacementRef {
                name: reference["name"].as_str().unwrap_or_default().to_owned(),
                strategy: Strategy::new(&reference["rolloutStrategy"]),
            });
        Ok(Self {
            object: object.clone(),
            meta: metadata,
            status,
            template: Template::new(
                spec.value["manifestWorkTemplate"].clone(),
                &spec.conform(release),
            ),
            refs: refs.collect(),
            spec,
        })
    }

    pub fn stored_status(&self) -> HubStatus {
        let known = [
            "PlacementVerified",
            "PlacementRolledOut",
            "ManifestworkApplied",
        ];
        let conditions = known
            .iter()
            .filter_map(|kind| self.status.conditions.get(kind));
        HubStatus {
            summary: self.status.summary,
            conditions: conditions
                .map(|c| (c.kind.clone(), c.reason.clone()))
                .collect(),
        }
    }

    /// The path of a setting in the block that a ref's `type` names.
    pub fn setting(&self, reference: usize, key: &str) -> String {
        let block = self
            .refs
            .get(reference)
            .map_or("all", |reference| reference.strategy.style.block());
        format!("spec.placementRefs[{reference}].rolloutStrategy.{block}.{key}")
    }
}

/// The names of the Placements that an object refers to, however malformed it is otherwise.
pub fn placement_names(object: &Object) -> Vec<String> {
    let spec: Value = object.decode_spec().unwrap_or_default();
    let refs = spec["placementRefs"].as_array().into_iter().flatten();
    refs.filter_map(|reference| reference["name"].as_str())
        .map(str::to_owned)
        .collect()
}
