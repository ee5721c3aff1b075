//! What the agent does when a work that has one spec is given another.

use std::collections::BTreeMap;

use serde_json::Value;

use super::evaluation::{AT_REST, Evaluation, Subject};
use super::prune::{Holding, Pruned, deletes_claims};
use super::{COMPLETE, DeltaId, Interpreter, PROGRESSING, immutable};
use crate::k8s::workload::{ReleaseStep, Workload, WorkloadKind};
use crate::projects::ocm::api::manifest::Manifest;
use crate::projects::ocm::api::template::{Template, UpdateStrategy, list};

pub struct Delta {
    /// By the index of the manifest in the new template.
    pub impacts: BTreeMap<usize, Impact>,
    pub pruned: Vec<Pruned>,
    /// The titles of the StatefulSets that are scaled down, and delete the claims of those pods.
    pub shrunk: Vec<String>,
    /// Whether a work that is Complete stays so under the new rules, and so is not applied.
    pub stays_complete: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Impact {
    /// The object starts pods, or is taken to: on its creation, or on an update.
    Moves(ReleaseStep),
    /// The object is written, and starts nothing.
    Written,
    NotApplied,
    /// The named field changes, which Kubernetes refuses.
    Immutable(String),
}

impl Delta {
    pub fn new(
        holding: &Holding,
        (template, evaluation): (&Template, &Evaluation),
        cel: &Interpreter,
    ) -> Self {
        let held = &*holding.spec;
        let before: BTreeMap<_, _> = held.manifests().map(|it| (it.identity(), it)).collect();
        let impact = |(subject, new): (&Subject, Manifest<'_>)| {
            let impact = match before.get(&new.identity()) {
                None => creation(subject),
                Some(old) => update(template, subject, *old, new)
                    .or_else(|| takeover(held.update_strategy(*old), subject))?,
            };
            Some((subject.index, impact))
        };
        let manifests = evaluation.subjects.iter().zip(template.manifests());
        let impacts: BTreeMap<_, _> = manifests.filter_map(impact).collect();
        let is_written =
            |index: &usize| matches!(impacts.get(index), Some(Impact::Written | Impact::Moves(_)));
        let shrunk = template.manifests().enumerate().filter(|(index, new)| {
            let old = before.get(&new.identity());
            is_written(index) && old.is_some_and(|old| drops_claims(template, *old, *new))
        });
        Self {
            shrunk: shrunk.map(|(_, manifest)| manifest.title()).collect(),
            impacts,
            pruned: holding.pruned(template),
            stays_complete: stays_complete(held, template, cel),
        }
    }

    pub fn moving<'e>(
        &self,
        evaluation: &'e Evaluation,
    ) -> impl Iterator<Item = (&'e Subject, ReleaseStep)> {
        self.impacts
            .iter()
            .filter_map(|(index, impact)| match impact {
                Impact::Moves(step) => Some((&evaluation.subjects[*index], *step)),
                _ => None,
            })
    }

    /// The objects that are written, apart from those whose own rule follows them.
    pub fn unseen<'e>(&self, evaluation: &'e Evaluation) -> impl Iterator<Item = &'e Subject> {
        self.impacts.iter().filter_map(|(index, impact)| {
            let subject = &evaluation.subjects[*index];
            let has_rule = subject.rule(PROGRESSING).is_some();
            let is_unseen = matches!(
                (impact, has_rule),
                (Impact::Written, _) | (Impact::Moves(_), false)
            );
            is_unseen.then_some(subject)
        })
    }

    /// The titles of what is written or deleted out of sight of every rule.
    pub fn unseen_titles<'e>(
        &'e self,
        evaluation: &'e Evaluation,
    ) -> impl Iterator<Item = &'e String> {
        let written = self.unseen(evaluation).map(|subject| &subject.title);
        written.chain(self.deleted().map(|pruned| &pruned.title))
    }

    pub fn deleted(&self) -> impl Iterator<Item = &Pruned> {
        self.pruned.iter().filter(|it| it.is_deleted())
    }

    pub fn changes_nothing(&self) -> bool {
        let mut impacts = self.impacts.values();
        impacts.all(|impact| *impact == Impact::NotApplied) && self.deleted().next().is_none()
    }

    /// A change of settings alone cannot be bad, so the next release is asked about in its place.
    pub fn or_next<'d>(&'d self, all: &'d [Self]) -> &'d Self {
        match self.changes_nothing() {
            true => &all[DeltaId::UPDATE.0],
            false => self,
        }
    }

    /// The index of each manifest that changes an immutable field, with the field.
    pub fn immutable_fields(&self) -> impl Iterator<Item = (usize, &String)> {
        self.impacts
            .iter()
            .filter_map(|(index, impact)| match impact {
                Impact::Immutable(field) => Some((*index, field)),
                _ => None,
            })
    }

    pub fn is_refused(&self) -> bool {
        self.immutable_fields().next().is_some()
    }

    /// Whether it changes the cluster, and only in ways that no Progressing rule follows.
    pub fn is_unwatched(&self, evaluation: &Evaluation) -> bool {
        let mut moving = self.moving(evaluation);
        !self.changes_nothing()
            && !self.is_refused()
            && !moving.any(|(subject, _)| subject.rule(PROGRESSING).is_some())
    }

    pub fn loses_data(&self) -> bool {
        self.deleted().any(|pruned| pruned.holds_data) || !self.shrunk.is_empty()
    }
}

fn drops_claims(template: &Template, old: Manifest<'_>, new: Manifest<'_>) -> bool {
    let replicas = |manifest: Manifest<'_>| manifest.0["spec"]["replicas"].as_i64().unwrap_or(1);
    deletes_claims(new, "whenScaled")
        && replicas(new) < replicas(old)
        && !ignored_fields(template, new).contains(&"/spec/replicas".into())
}

fn creation(subject: &Subject) -> Impact {
    match subject.moves(ReleaseStep::Install) {
        true => Impact::Moves(ReleaseStep::Install),
        false if subject.is_written(ReleaseStep::Install) => Impact::Written,
        false => Impact::NotApplied,
    }
}

/// The agent starts to write an object that it has left alone, whatever the cluster has made of it.
fn takeover(before: UpdateStrategy, subject: &Subject) -> Option<Impact> {
    let was_left = matches!(
        before,
        UpdateStrategy::CreateOnly | UpdateStrategy::ReadOnly
    );
    (was_left && subject.is_written(ReleaseStep::Update)).then_some(Impact::Written)
}

/// An object that stays as it is, and is meant to, has no impact.
fn update(
    template: &Template,
    subject: &Subject,
    old: Manifest<'_>,
    new: Manifest<'_>,
) -> Option<Impact> {
    if old.0 == new.0 {
        return None;
    }
    let ignored = ignored_fields(template, new);
    let [old, new] = [old, new].map(|manifest| {
        let mut object = manifest.0.clone();
        for pointer in &ignored {
            object.pointer_mut(pointer).map(Value::take);
        }
        match Workload::new(&object) {
            Some(workload) => (Some(workload.replicas()), workload.into_object()),
            None => (None, object),
        }
    });
    let ((old_replicas, old), (new_replicas, new)) = (old, new);
    if old == new {
        return None;
    }
    if !subject.is_written(ReleaseStep::Update) {
        return Some(Impact::NotApplied);
    }
    // A Job that has removed itself is created anew.
    if subject.kind == Some(WorkloadKind::Job) && !old["spec"]["ttlSecondsAfterFinished"].is_null()
    {
        return Some(creation(subject));
    }
    if let Some(field) = immutable::changed(Manifest(&old), Manifest(&new), subject.strategy) {
        return Some(Impact::Immutable(field));
    }
    let differs = |key: &str| old["spec"][key] != new["spec"][key];
    if subject.kind == Some(WorkloadKind::Job) && differs("suspend") {
        return Some(creation(subject));
    }
    let partition =
        |object: &Value| object["spec"]["updateStrategy"]["rollingUpdate"]["partition"].as_i64();
    let starts_pods = differs("template")
        || differs("paused")
        || new_replicas > old_replicas
        || partition(&new) < partition(&old);
    Some(
        match subject.moves(ReleaseStep::Update) && (starts_pods || subject.kind.is_none()) {
            true => Impact::Moves(ReleaseStep::Update),
            false => Impact::Written,
        },
    )
}

/// The plain paths that server-side apply leaves alone once the object exists, as JSON pointers.
fn ignored_fields(template: &Template, manifest: Manifest<'_>) -> Vec<String> {
    let strategy = template.setting(manifest, "updateStrategy");
    let strategy =
        strategy.filter(|_| template.update_strategy(manifest) == UpdateStrategy::ServerSideApply);
    let entries = strategy
        .into_iter()
        .flat_map(|(_, it)| list(&it["serverSideApply"]["ignoreFields"]));
    let paths = entries
        .filter(|entry| entry["condition"] != "OnSpokeChange")
        .flat_map(|entry| ["jsonPaths", "jsonPointers", "jqPathExpressions"].map(|key| &entry[key]))
        .flat_map(list)
        .filter_map(Value::as_str);
    let pointer = |path: &str| match path.starts_with('/') {
        true => path.to_owned(),
        false => path.replace(['.', '['], "/").replace(']', ""),
    };
    paths.filter(|path| !path.is_empty()).map(pointer).collect()
}

/// The agent runs the new rules on the objects that it last applied.
fn stays_complete(held: &Template, template: &Template, cel: &Interpreter) -> bool {
    let has_rule = |template: &Template| {
        let mut rules = template
            .configs()
            .flat_map(|(_, config)| list(&config["conditionRules"]));
        rules.any(|rule| rule["condition"] == COMPLETE)
    };
    if !has_rule(held) || !has_rule(template) {
        return false;
    }
    let mut mixed = held.clone();
    mixed.0["manifestConfigs"] = template.0["manifestConfigs"].clone();
    let mixed = Evaluation::new(&mixed, cel);
    let mut subjects = mixed.ruled();
    mixed.reports(COMPLETE)
        && subjects.all(|subject| subject.status(COMPLETE, AT_REST) != Some(false))
}
