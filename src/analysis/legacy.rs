//! The commands, for the controllers that have no engine yet.

use std::sync::Arc;

use super::compare::{self, Edited};
use super::{Analyse, Rehearsal, Scenario, Settings, Sides, changes};
use crate::controllers::legacy::{self, Plans};
use crate::controllers::{Context, Controller, Fetch, Query, rollout_kinds};
use crate::engine::{Revision, Verb};
use crate::k8s::{Edit, Kind, Object};
use crate::problem::Problem;
use crate::report::{Action, Code, Model, Outcome, TimedWave, Vocabulary};

pub struct Legacy<C>(pub C);

impl<C: Plans> Legacy<C> {
    fn run(
        &self,
        inner: Context<'_>,
        Settings {
            stuck_after, focus, ..
        }: Settings<'_>,
        is_check: bool,
    ) -> Result<Outcome, Problem> {
        let mut outcome = self.0.plan(&legacy::Context {
            inner,
            is_check,
            stuck_after,
            focus,
        })?;
        for rollout in &mut outcome.rollouts {
            rollout.has_gaps = rollout.is_incomplete();
            rollout
                .findings
                .retain(|finding| !is_check || finding.code != Code::INPUT_INCOMPLETE);
            rollout
                .actions
                .iter_mut()
                .for_each(|action| action.revision = Some(Revision::of(&action.version)));
        }
        Ok(outcome)
    }
}

impl<C: Plans> Controller for Legacy<C> {
    fn name(&self) -> &'static str {
        self.0.name()
    }
    fn kinds(&self) -> &'static [&'static Kind] {
        self.0.kinds()
    }
    fn vocabulary(&self) -> Vocabulary {
        self.0.vocabulary()
    }
    fn queries(&self, fetch: &Fetch<'_>) -> Vec<Query> {
        self.0.queries(fetch)
    }
    fn model(&self, cx: &Context<'_>) -> Model {
        self.0.model(cx)
    }
    fn needed<'a>(&self, cx: &Context<'a>) -> Vec<&'a Arc<Object>> {
        self.0.needed(cx)
    }
}

impl<C: Plans> Analyse for Legacy<C> {
    fn plan(&self, cx: Context<'_>, settings: Settings<'_>) -> Result<Outcome, Problem> {
        self.run(cx, settings, false)
    }
    fn check(&self, cx: Context<'_>, settings: Settings<'_>) -> Result<Outcome, Problem> {
        self.run(cx, settings, true)
    }

    fn diff(
        &self,
        Sides {
            before,
            after,
            incoming,
        }: Sides<'_>,
        settings: Settings<'_>,
    ) -> Result<Outcome, Problem> {
        let (old, new) = (self.plan(before, settings)?, self.plan(after, settings)?);
        let edits = after.store.edits.since(&before.store.edits);
        let mut rollouts = Vec::new();
        for mut rollout in new.rollouts {
            let namespace = rollout.namespace.clone().unwrap_or_default();
            let Some(object) = rollout_kinds(self)
                .find_map(|kind| after.store.get(kind, &namespace, &rollout.name))
            else {
                continue;
            };
            if self.0.deletes_targets_with_rollout()
                && edits
                    .of_object(object)
                    .any(|edit| matches!(edit, Edit::Removed(_)))
            {
                rollout.actions = rollout
                    .targets
                    .iter()
                    .map(|target| {
                        Action::new(Verb::Delete, &target.name).because("the rollout is deleted")
                    })
                    .collect();
            }
            let own = edits
                .iter()
                .filter(|edit| edit.is_of(object) || self.0.concerns(object, edit.object()));
            let changes = own
                .map(|edit| changes::object_change(edit, settings.show_secrets))
                .collect::<Result<_, _>>()?;
            let wave = TimedWave {
                actions: rollout.actions.clone(),
                start: after.now,
                end: None,
                groups: Vec::new(),
            };
            rollout.waves = Some(Vec::from_iter((!wave.actions.is_empty()).then_some(wave)));
            rollout
                .assumptions
                .push("Only the next wave is predicted for this controller.".into());
            let earlier = old.rollouts.iter().find(|old| old.id() == rollout.id());
            let is_named = incoming.version_of(object).is_some();
            rollouts.extend(compare::compare(
                earlier,
                rollout,
                Edited {
                    changes,
                    has_new_revision: false,
                    is_named,
                },
            ));
        }
        Ok(Outcome {
            rollouts,
            findings: Vec::new(),
            notes: new.notes,
        })
    }

    fn require_whole_run(&self, cx: Context<'_>, command: &str) -> Result<(), Problem> {
        let settings = Settings {
            stuck_after: jiff::SignedDuration::ZERO,
            focus: None,
            show_secrets: false,
        };
        match self.plan(cx, settings)?.rollouts.first() {
            None => Ok(()),
            Some(rollout) => Err(Problem::new(
                format!(
                    "{command} does not work for {} {}: only the next wave of a {} rollout is modelled",
                    rollout.kind,
                    rollout.id(),
                    rollout.model.controller
                ),
                "Use `mwrs plan` or `mwrs explain` for it, and leave it out here with NAME or --controller.",
            )),
        }
    }

    fn rehearse(
        &self,
        _: Context<'_>,
        _: Settings<'_>,
        _: &Scenario,
    ) -> Result<Rehearsal, Problem> {
        Ok(Rehearsal::default())
    }
}
