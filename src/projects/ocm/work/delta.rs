//! What the agent does when a work that has one spec is given another.

use std::collections::{BTreeMap, BTreeSet};

use super::evaluation::{AT_REST, Evaluation, Subject};
use super::hazards::locks_out_executor;
use super::landing::{Landing, Outcome, Refusal, landings};
use super::prune::{Holding, Pruned};
use super::{COMPLETE, DeltaId, Interpreter, PROGRESSING};
use crate::k8s::workload::ReleaseStep;
use crate::projects::ocm::api::template::{Template, UpdateStrategy, list};

pub struct Delta {
    /// By the index of the manifest in the new template.
    pub impacts: BTreeMap<usize, Impact>,
    /// By the same index. There are none where the earlier spec is not known.
    pub landings: Vec<Landing>,
    /// Whether the executor lacks the right to apply anything.
    pub is_forbidden: bool,
    pub pruned: Vec<Pruned>,
    /// The indexes of the manifests whose change, if any, asks for no other pods.
    pub same_pods: BTreeSet<usize>,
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
    Refused,
}

impl Delta {
    pub fn new(
        holding: &Holding,
        (template, evaluation): (&Template, &Evaluation),
        cel: &Interpreter,
    ) -> Self {
        let held = &*holding.spec;
        let subjects = &evaluation.subjects;
        let landings = landings(held, template, |index| subjects[index].completes());
        let before: BTreeMap<_, _> = held.manifests().map(|it| (it.identity(), it)).collect();
        let landed = || subjects.iter().zip(&landings);
        let impacts = landed()
            .zip(template.manifests())
            .filter_map(|((subject, landing), new)| {
                let was = before
                    .get(&new.identity())
                    .map(|old| held.update_strategy(*old));
                Some((subject.index, impact(subject, landing, was)?))
            });
        let shrunk = landed().filter(|(_, landing)| landing.deletes_claims);
        Self {
            shrunk: shrunk.map(|(subject, _)| subject.title.clone()).collect(),
            impacts: impacts.collect(),
            landings,
            is_forbidden: locks_out_executor(Some(held), template),
            same_pods: (template.manifests().enumerate())
                .filter(|(_, new)| {
                    let old = before.get(&new.identity());
                    old.is_some_and(|old| !super::pods::asks_for_other_pods(*old, *new))
                })
                .map(|(index, _)| index)
                .collect(),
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
        let landings = self.landings.iter().enumerate();
        landings.filter_map(|(index, landing)| match &landing.outcome {
            Outcome::Refused(Refusal::Immutable(field)) => Some((index, field)),
            _ => None,
        })
    }

    pub fn is_refused(&self) -> bool {
        self.is_forbidden || self.impacts.values().any(|it| *it == Impact::Refused)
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

/// `was` is the object's earlier strategy. An object that is meant to stay as it is has no impact.
fn impact(subject: &Subject, landing: &Landing, was: Option<UpdateStrategy>) -> Option<Impact> {
    let written = |step, starts_pods: bool| match starts_pods && subject.moves(step) {
        true => Impact::Moves(step),
        false => Impact::Written,
    };
    // The agent starts to write an object that it has left alone, whatever has become of that.
    let is_taken_over = matches!(
        was,
        Some(UpdateStrategy::CreateOnly | UpdateStrategy::ReadOnly)
    ) && subject.is_written(ReleaseStep::Update);
    Some(match landing.outcome {
        Outcome::Refused(_) => Impact::Refused,
        Outcome::Created => written(ReleaseStep::Install, true),
        Outcome::Updated { starts_pods } => written(ReleaseStep::Update, starts_pods),
        Outcome::LeftAlone if is_taken_over => Impact::Written,
        Outcome::LeftAlone if was.is_none() || landing.missed.is_some() => Impact::NotApplied,
        Outcome::LeftAlone => return None,
    })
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
