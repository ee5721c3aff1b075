//! One cluster's ManagedClusterAddOn, and the works that were rendered for it.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::Deserialize;

use super::api::config::{ConfigName, StoredReference};
use super::api::kinds::{CONFIG_HASHES, HOSTING_CLUSTER};
use super::engine::{Configs, Progressing, Readiness, Reference, Verdict, Works};
use crate::k8s::{Condition, Conditions, Ignored, Meta, Object, OnlyConditions, View};
use crate::problem::Problem;

pub struct ManagedAddOn {
    pub meta: Meta,
    pub own: Vec<ConfigName>,
    pub status: Status,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Spec {
    configs: Vec<ConfigName>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Status {
    pub conditions: Conditions,
    pub config_references: Vec<StoredReference>,
    /// Only their kinds are set.
    pub supported_configs: Vec<ConfigName>,
}

/// An add-on that cannot be read has no configs.
pub fn own_configs(add_on: &Object) -> Vec<ConfigName> {
    add_on.decode_spec::<Spec>().unwrap_or_default().configs
}

impl ManagedAddOn {
    pub fn new(object: &Object) -> Result<Self, Problem> {
        let head: View<Ignored, Status> = object.decode_head()?;
        Ok(Self {
            meta: head.metadata,
            own: object.decode_spec::<Spec>()?.configs,
            status: head.status,
        })
    }

    pub fn references(&self) -> Vec<Reference> {
        let reference = |stored: &StoredReference| {
            let (name, hash) = stored.desired()?;
            Some(Reference {
                desired: name.with_hash(hash),
                applied: stored.applied().map(|(name, hash)| name.with_hash(hash)),
            })
        };
        let all = self.status.config_references.iter();
        all.filter_map(reference).collect()
    }

    pub fn stored_hash(&self, config: &ConfigName) -> Option<&str> {
        let mut all = (self.status.config_references.iter()).filter_map(StoredReference::desired);
        all.find(|(name, _)| name == config).map(|(_, hash)| hash)
    }

    pub fn progressing(&self) -> Option<Progressing> {
        let condition = self.status.conditions.get("Progressing")?;
        let verdict = match condition.reason.as_str() {
            "Progressing" => Verdict::Progressing,
            "Completed" => Verdict::Completed,
            "ConfigurationUnsupported" => Verdict::Unsupported,
            "Failed" => Verdict::Failed,
            _ => Verdict::Waiting,
        };
        let since = condition.last_transition_time.unwrap_or_default();
        Some(Progressing { verdict, since })
    }

    /// Whether its works have been reported on at all, well or badly.
    pub fn has_first_report(&self) -> bool {
        let has = |kind| self.status.conditions.get(kind).is_some();
        let hosting = self.meta.annotations.get(HOSTING_CLUSTER);
        has("ManifestApplied")
            && (hosting.is_none_or(String::is_empty) || has("HostingManifestApplied"))
    }

    /// What its own conditions tell of works that are not loaded.
    pub fn presumed_works(&self, references: &[Reference]) -> Option<Works> {
        let Progressing { verdict, since } = self.progressing()?;
        let applied = self.status.conditions.get("ManifestApplied")?;
        let is_applied = references.iter().all(|it| it.applied == Some(it.desired));
        let readiness = match verdict {
            _ if applied.is_false() => Readiness::Failed {
                since: applied.last_transition_time,
            },
            Verdict::Completed if is_applied => Readiness::Ready,
            Verdict::Progressing => Readiness::Pending { since: Some(since) },
            _ => Readiness::Pending { since: None },
        };
        Some(Works {
            configs: Some(references.iter().map(|it| it.desired).collect()),
            readiness,
        })
    }

    /// The latest time that the add-on shows.
    pub fn last_event(&self) -> Option<Timestamp> {
        let conditions = self.status.conditions.0.iter();
        let times = conditions.filter_map(|it| it.last_transition_time);
        let own = [self.meta.creation_timestamp, self.meta.spec_written()];
        times.chain(own.into_iter().flatten()).max()
    }
}

/// `since` is when the add-on began to wait for its works, if that is known.
pub fn read_works(works: &[&Object], since: Option<Timestamp>) -> Result<Option<Works>, Problem> {
    let mut all: Option<Works> = None;
    for work in works {
        let own = read_work(work, since)?;
        all = Some(match all {
            None => own,
            Some(others) => Works {
                configs: own.configs.filter(|it| Some(it) == others.configs.as_ref()),
                readiness: own.readiness.max(others.readiness),
            },
        });
    }
    Ok(all)
}

fn read_work(work: &Object, since: Option<Timestamp>) -> Result<Works, Problem> {
    let head: View<Ignored, OnlyConditions> = work.decode_head()?;
    let (meta, conditions) = (head.metadata, head.status.conditions);
    let is_current = |it: &&Condition| it.observed_generation == meta.generation;
    let reports = ["Applied", "Available"].map(|kind| conditions.get(kind).filter(is_current));
    let created = meta.creation_timestamp.filter(|_| meta.generation <= 1);
    let readiness = match reports.iter().flatten().find(|it| it.is_false()) {
        Some(failure) => Readiness::Failed {
            since: failure.last_transition_time,
        },
        None if reports.iter().all(|it| it.is_some_and(Condition::is_true)) => Readiness::Ready,
        None => Readiness::Pending {
            since: created.or(meta.spec_written()).max(since),
        },
    };
    let annotation = meta.annotations.get(CONFIG_HASHES);
    Ok(Works {
        configs: annotation.map_or(Some(Configs::default()), |it| rendered_from(it)),
        readiness,
    })
}

fn rendered_from(annotation: &str) -> Option<Configs> {
    let hashes: BTreeMap<String, String> = serde_json::from_str(annotation).ok()?;
    let config = |(key, hash): (&String, &String)| Some(ConfigName::from_key(key)?.with_hash(hash));
    hashes.iter().map(config).collect()
}
