//! `plan`, `explain` and `check`: each rollout as it stands, and its next wave.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};

use super::{agreement, findings, phase, ways_out};
use crate::controller::LiveObject;
use crate::controller::{
    Assessment, Context, Controller, LoadedRollout, Patience, Refusal, Reviews, Wording,
    is_written_by_hand, kinds_with_role,
};
use crate::controller::{Rules, version, wording};
use crate::engine::{Engine, Subject, TargetId, Wave, Write};
use crate::k8s::{FieldPath, Kind, Object, Role};
use crate::merge::NotJudged;
use crate::problem::Problem;
use crate::report::{Action, Finding, Model, Next, Outcome, Phase, Rollout, Severity, Target};
use crate::rules::common::admission::of_admission;
use crate::rules::common::{in_progress_too_long, not_judged};

/// The flags that bear on an answer, and that no controller is told.
#[derive(Clone, Copy)]
pub struct Settings<'a> {
    /// How long a target that says nothing still counts as in flight.
    pub stuck_after: SignedDuration,
    /// The target whose story is wanted.
    pub focus: Option<&'a str>,
    pub show_secrets: bool,
    /// What makes a suggested `kubectl` command reach the same hub. Each flag follows a space.
    pub kubectl_flags: &'a str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stance {
    /// The answer is about a hub, so whatever is missing or unreadable stands in its way.
    Predict,
    /// The answer is about the files, and lists every fault in them.
    Check,
}

/// One controller over one store.
pub struct Planner<'a, L> {
    pub controller: &'a dyn Controller,
    pub loader: L,
    pub cx: Context<'a>,
    pub settings: Settings<'a>,
    pub stance: Stance,
    pub model: Model,
    /// The edited sets, bindings and budgets that the API server would not store.
    refused: Vec<(&'a Arc<Object>, FieldPath)>,
}

/// One rollout at one moment.
pub struct Judged<'r, R: LoadedRollout> {
    pub state: Assessment<'r, R::Engine>,
    pub findings: Vec<Finding>,
}

impl<'a, L: Reviews<'a>> Planner<'a, L> {
    pub fn new(
        controller: &'a dyn Controller,
        loader: L,
        cx: Context<'a>,
        settings: Settings<'a>,
        stance: Stance,
    ) -> Self {
        let shared: Vec<_> = kinds_with_role(controller, Role::Shared).collect();
        let edits = cx.store.edits.of_any([], &shared).into_iter();
        let refused = edits.filter_map(|edit| {
            let object = cx.store.version_of(edit.object())?;
            Some((object, loader.admit(object).refused?))
        });
        Self {
            refused: refused.collect(),
            model: controller.about().model(&cx),
            controller,
            loader,
            cx,
            settings,
            stance,
        }
    }

    pub fn outcome(&self, is_due: &dyn Fn(&Object) -> bool) -> Result<Outcome, Problem> {
        let (mut rollouts, mut faults) = (Vec::new(), Vec::new());
        for object in self.loader.rollouts().into_iter().filter(|it| is_due(it)) {
            match self.load(object) {
                Ok(loaded) => rollouts.push(self.plan(&loaded).0),
                Err(problem) => faults.extend(self.explain_unloadable(object, problem)?),
            }
        }
        let mut outcome = self.outcome_with(rollouts)?;
        outcome.findings.splice(..0, faults);
        Ok(outcome)
    }

    pub fn health(&self, given: &[LiveObject]) -> Result<Outcome, Problem> {
        let mut rollouts = Vec::new();
        for object in self.loader.rollouts() {
            let loaded = self.load(object)?;
            let Some(check) = loaded.health(given) else {
                continue;
            };
            let (mut rollout, state) = self.plan(&loaded);
            (rollout.findings).extend(check.seen.iter().map(|it| loaded.observation(it, &state)));
            (rollout.health, rollout.assumptions) = (Some(check.moments), check.assumptions);
            rollouts.push(rollout);
        }
        Ok(rollouts.into_iter().collect())
    }

    pub fn outcome_with(&self, rollouts: Vec<Rollout>) -> Result<Outcome, Problem> {
        let mut findings = self.other_findings()?;
        findings.extend(self.left_out());
        Ok(Outcome {
            rollouts,
            findings,
            ..Outcome::default()
        })
    }

    /// Objects in scope that are of a kind of rollout, and yet are not modelled.
    fn left_out(&self) -> impl Iterator<Item = Finding> {
        let kinds = kinds_with_role(self.controller, Role::Rollout);
        let objects = kinds.flat_map(|kind| self.cx.in_scope(kind));
        objects.filter_map(|object| {
            let why = self.controller.leaves_out(object)?.to_owned();
            Some(not_judged::finding(object, &NotJudged::Because(why)))
        })
    }

    pub fn load(&self, object: &'a Arc<Object>) -> Result<L::Rollout, Problem> {
        let loaded = self.loader.load(object)?;
        self.refuse(loaded.faults().unreadable)?;
        Ok(loaded)
    }

    /// `check` lists the faults of an object that is too malformed to plan.
    fn explain_unloadable(
        &self,
        object: &Object,
        problem: Problem,
    ) -> Result<Vec<Finding>, Problem> {
        let findings = of_admission(object, &self.loader.admit(object));
        let is_explained = findings.iter().any(|it| it.severity == Severity::Error);
        match self.stance {
            Stance::Check if is_explained => Ok(findings),
            Stance::Check | Stance::Predict => Err(problem),
        }
    }

    /// Of the objects that are no rollout of this controller, though `check` reads them.
    fn other_admissions(&self) -> Vec<Finding> {
        let identity = |object: &Object| (object.kind.key(), object.key());
        let rollouts: BTreeSet<_> = self
            .loader
            .rollouts()
            .into_iter()
            .map(|object| identity(object))
            .collect();
        let kinds = [Role::Rollout, Role::Shared]
            .into_iter()
            .flat_map(|role| kinds_with_role(self.controller, role));
        let objects = kinds
            .flat_map(|kind| self.cx.in_scope(kind))
            .filter(|object| !rollouts.contains(&identity(object)));
        let is_wanted = |object: &&Arc<Object>| {
            self.stance == Stance::Check || self.cx.store.edits.of_object(object).next().is_some()
        };
        objects
            .filter(is_wanted)
            .flat_map(|object| of_admission(object, &self.loader.admit(object)))
            .collect()
    }

    fn refuse(&self, unreadable: Option<Problem>) -> Result<(), Problem> {
        unreadable
            .filter(|_| self.stance == Stance::Predict)
            .map_or(Ok(()), Err)
    }

    /// Those that belong to no one rollout.
    pub fn other_findings(&self) -> Result<Vec<Finding>, Problem> {
        let mut findings = Vec::new();
        for kind in kinds_with_role(self.controller, Role::Authored) {
            for object in self.to_review(kind) {
                let review = self.loader.review(object)?;
                self.refuse(review.unreadable)?;
                findings.extend(review.findings);
            }
        }
        if self.stance == Stance::Check {
            let objects = self.cx.store.objects();
            let works = objects.filter(|object| is_written_by_hand(self.controller, object));
            let kinds = kinds_with_role(self.controller, Role::Consumer);
            for object in works.chain(kinds.flat_map(|kind| self.cx.in_scope(kind))) {
                findings.extend(self.loader.review(object)?.findings);
            }
        }
        findings.extend(self.other_admissions());
        findings.extend(self.loader.findings());
        Ok(findings)
    }

    /// Those that a rollout in scope uses or a file edits; in `check`, all.
    fn to_review(&self, kind: &Kind) -> Vec<&'a Arc<Object>> {
        let Context { store, scope, .. } = self.cx;
        let mut objects: Vec<_> = store
            .all(kind)
            .filter(|object| scope.covers_namespace(object))
            .collect();
        if self.stance == Stance::Predict {
            let rollouts = self.loader.rollouts().into_iter();
            let used = rollouts.flat_map(|rollout| self.loader.inputs(rollout).objects);
            let edited = store.edits.of_kind(kind).map(|edit| edit.object());
            let wanted: BTreeSet<_> = used
                .chain(edited)
                .filter(|object| object.kind == kind)
                .map(|object| object.key())
                .collect();
            objects.retain(|object| wanted.contains(&object.key()));
        }
        objects
    }

    pub fn judge<'r>(
        &self,
        loaded: &L::Rollout,
        engine: &'r <L::Rollout as LoadedRollout>::Engine,
        now: Timestamp,
        patience: Patience,
    ) -> Judged<'r, L::Rollout> {
        let mut state = phase::assess(engine, now, patience);
        let admission = self.loader.admit(loaded.object());
        // `check` reports the refused field itself, and a deletion needs no valid spec.
        let refusals = match (self.stance, state.phase) {
            (Stance::Check, _) | (_, Phase::Deleting) => Vec::new(),
            _ => self.refusals(loaded, admission.refused.as_ref()),
        };
        let observed = findings::of_observations(loaded, &state, &refusals);
        let mut findings = observed.gaps;
        state.has_gaps = !findings.is_empty();
        // Releases are compared by what their engines do, which no objection changes.
        let assumed =
            findings::release_assumed(self.controller.about(), &self.model, loaded, &state);
        let objections = agreement::weigh(&mut state, observed.objections);
        findings.extend(of_admission(loaded.object(), &admission));

        let mut of_stalls = findings::of_stalls(loaded, &state);
        ways_out::add(
            self.cx.store,
            self.settings.kubectl_flags,
            loaded,
            &state,
            &mut of_stalls,
        );
        findings.extend(of_stalls);
        findings.extend(in_progress_too_long::finding(loaded, &state, &findings));
        let mut hazards = loaded.hazards(&state);
        let ways = hazards.iter_mut().flat_map(|it| &mut it.ways_out);
        (ways.flat_map(|it| &mut it.command)).for_each(|it| *it += self.settings.kubectl_flags);
        findings.extend(hazards);
        findings.extend(observed.risks);
        findings.extend(assumed);
        agreement::add(&mut findings, objections);
        state.is_refused = !refusals.is_empty();
        if state.is_refused {
            state.step.wave = Wave::of(Vec::new());
        }
        Judged { state, findings }
    }

    /// Of the rollout's own object, and of those that it is read from.
    fn refusals<'r>(
        &'r self,
        loaded: &'r L::Rollout,
        own: Option<&'r FieldPath>,
    ) -> Vec<Refusal<'r>> {
        let object = loaded.object();
        let mut refusals = Vec::from_iter(own.map(|field| Refusal { object, field }));
        refusals.extend(loaded.faults().refusals);
        let stored = self.cx.store.version_of(object);
        if let Some(rollout) = stored.filter(|_| !self.refused.is_empty()) {
            let inputs = self.loader.inputs(rollout);
            let read = self.refused.iter().filter(|(other, _)| inputs.has(other));
            refusals.extend(read.map(|(object, field)| Refusal { object, field }));
        }
        refusals
    }

    /// The rollout's part of the report, and the assessment that it was written from.
    pub fn plan<'r>(
        &self,
        loaded: &'r L::Rollout,
    ) -> (
        Rollout,
        Assessment<'r, <L::Rollout as LoadedRollout>::Engine>,
    ) {
        let patience = Patience::StuckAfter(self.settings.stuck_after);
        let Judged { state, findings } = self.judge(loaded, loaded.engine(), self.cx.now, patience);
        let mut rollout = Rollout::new(
            loaded.object(),
            self.model.clone(),
            <L::Rollout as Wording>::NOUN,
        );
        rollout.phase = state.reported_phase();
        rollout.has_gaps = state.has_gaps;
        rollout.findings = findings;
        let overview = loaded.overview(&state);
        rollout.strategy = overview.strategy;
        rollout.rollout_strategies = overview.rollout_strategies;
        rollout.versions = version::report(&overview.versions, loaded.target_names(), &state);
        rollout.target_kind = <L::Rollout as LoadedRollout>::TARGET_KIND;
        rollout.set_targets(self.targets(loaded, &state));
        rollout.actions = actions(loaded, &state.step.wave.writes);
        if state.is_disputed {
            let message = format!(
                "Every {} looks done, but the hub's status does not say so.",
                rollout.noun
            );
            rollout.next = Some(Next::new(message, None));
        } else if rollout.actions.is_empty() {
            rollout.next =
                (overview.waiting).or_else(|| wording::waiting(loaded.target_names(), &state));
        }
        if let Some(next) = &mut rollout.next {
            let awaited = rollout.targets.iter().filter(|it| it.is_in_flight);
            next.targets = awaited.map(|it| it.name.clone()).collect();
        }
        rollout.facts = overview.facts;
        rollout.assumptions = overview.assumptions;
        rollout.hub_status = overview.hub_status;
        if self.stance == Stance::Check {
            keep_to_the_files(&mut rollout);
        }
        (rollout, state)
    }

    fn targets(
        &self,
        loaded: &L::Rollout,
        state: &Assessment<'_, <L::Rollout as LoadedRollout>::Engine>,
    ) -> Vec<Target> {
        let with_story = |target| {
            let mut row = wording::row(loaded, target, state);
            if self.settings.focus == Some(&row.name) {
                row.story = loaded.story(target, state);
            }
            row
        };
        state.targets.iter().map(with_story).collect()
    }
}

/// Drops what only says that the files are not a whole hub.
fn keep_to_the_files(rollout: &mut Rollout) {
    if rollout.phase == Phase::Stuck && rollout.cause().is_some_and(|cause| cause.is_presumed) {
        (rollout.phase, rollout.next) = (Phase::Unknown, None);
    }
    rollout.findings.retain_mut(findings::holds_for_files);
}

/// The names of each list of candidates, by its address. Many writes share one, over many waves.
pub type Candidates = HashMap<*const [TargetId], Arc<[String]>>;

pub fn actions<R: Wording>(
    loaded: &R,
    writes: &[Write<<R::Engine as Engine>::Cause>],
) -> Vec<Action> {
    actions_sharing(loaded, writes, &mut Candidates::new())
}

pub fn actions_sharing<R: Wording>(
    loaded: &R,
    writes: &[Write<<R::Engine as Engine>::Cause>],
    candidates: &mut Candidates,
) -> Vec<Action> {
    let action = |write: &Write<_>| {
        let mut action = Action {
            revision: write.revision,
            ..Action::unnamed(write.verb)
        };
        match &write.subject {
            Subject::One(target) => action.target = Some(wording::name(loaded, *target)),
            Subject::AnyOf(targets) => {
                let names = || {
                    targets
                        .iter()
                        .map(|target| wording::name(loaded, *target))
                        .collect()
                };
                let shared = candidates.entry(Rc::as_ptr(targets)).or_insert_with(names);
                action.any_of = Some(shared.clone());
            }
            Subject::Unnamed => {}
        }
        loaded.action(write, action)
    };
    let mut actions: Vec<Action> = writes.iter().map(action).collect();
    actions.sort_by(Action::order);
    actions
}
