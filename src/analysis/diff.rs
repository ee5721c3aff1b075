//! `diff`: each rollout is run with and without the merge.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::changes::Touched;
use super::compare::{self, Edited};
use super::order::{self, Mixes};
use super::plan::Planner;
use super::{Scenario, blast, scenario, simulate};
use crate::controller::delivery::MergeFiles;
use crate::controller::{Load, LoadedRollout, Reviews};
use crate::engine::{Deletion, Engine, Verb};
use crate::k8s::{Edit, Edits, Object, Role};
use crate::merge::{Ledger, Sides};
use crate::problem::Problem;
use crate::report::{Action, Change, Code, Finding, Outcome, Phase, Rollout};

pub fn outcome<'a, L: Reviews<'a>>(
    controller: &impl Load,
    before: &Planner<'a, L>,
    after: &Planner<'a, L>,
    sides: Sides<'_>,
    ledger: &mut Ledger,
) -> Result<Outcome, Problem> {
    let edits = after.cx.store.edits.since(&before.cx.store.edits);
    let kinds = after.controller.about().kinds.iter();
    // Only of what people write does a rollout list every object that can affect it.
    let may_affect_all = kinds
        .filter(|kind| !kind.is_authored())
        .any(|kind| edits.of_kind(kind).next().is_some())
        || ledger.has_copies(after.controller.about().name);
    let identity = |object: &Object| (object.kind.key(), object.key());
    let existed: BTreeSet<_> = before
        .loader
        .rollouts()
        .into_iter()
        .map(|object| identity(object))
        .collect();
    let objects = after.loader.rollouts();
    let mut exposed = Vec::new();
    for &object in &objects {
        let earlier = before
            .cx
            .store
            .version_of(object)
            .filter(|earlier| existed.contains(&identity(earlier)));
        let touched = Touched::new(
            &edits,
            object,
            after.loader.inputs(object),
            earlier.map(|earlier| before.loader.inputs(earlier)),
        );
        let is_named = sides.merge.incoming.version_of(object).is_some();
        if is_named || may_affect_all || touched.is_any {
            exposed.push((earlier, object, touched, is_named));
        }
    }
    let objects = Vec::from_iter(exposed.iter().map(|(_, object, ..)| *object));
    let mixes = Mixes::new(controller, (before, after), &objects)?;
    let mut rollouts = Vec::new();
    for (earlier, object, touched, is_named) in exposed {
        let found = one(
            before,
            after,
            (earlier, object),
            (&touched, &mixes),
            is_named,
        )?;
        if let Some((rollout, gap)) = found {
            rollouts.push(rollout);
            gap.into_iter().for_each(|why| ledger.doubt(object, why));
        }
        ledger.ran(object);
    }
    let mut earlier = before.other_findings()?;
    earlier.extend(findings_before_edits(before, &edits));
    // It puts this prediction in doubt, however long it has been so.
    earlier.retain(|finding| finding.code != Code::RELEASE_TOO_NEW);
    let (mut findings, _) = compare::split_findings(after.other_findings()?, &earlier);
    let files = MergeFiles {
        incoming: &sides.merge.incoming,
        previous: &sides.merge.previous,
        has_hub: sides.merge.has_hub,
        show_secrets: after.settings.show_secrets,
        edited_metadata: ledger.claimed_metadata(),
        edited_inputs: ledger.followed_inputs(after.settings.show_secrets),
        copies: ledger.copies(after.controller.about().name),
        commits: sides.merge.commits.as_deref(),
    };
    let unstaged = after.loader.unstaged(&before.loader, &files)?;
    ledger.ran_deliveries(after.controller, unstaged.gaps);
    findings.extend(unstaged.findings);
    findings.extend(mixes.findings());
    Ok(Outcome {
        rollouts,
        findings,
        placements: unstaged.placements,
        deliveries: unstaged.deliveries,
        ..Outcome::default()
    })
}

/// What was already wrong with the edited objects, which no rollout need use.
fn findings_before_edits<'a, L: Reviews<'a>>(
    before: &Planner<'a, L>,
    edits: &Edits,
) -> Vec<Finding> {
    let edited = edits.iter().map(Edit::object);
    let own = edited.filter(|it| {
        it.kind.role == Role::Authored && before.controller.about().kinds.contains(&it.kind)
    });
    let reviews = own.filter_map(|it| before.loader.review(before.cx.store.version_of(it)?).ok());
    reviews.flat_map(|review| review.findings).collect()
}

/// The rollout, and what is not known of its waves. `None` if the merge does not affect it.
fn one<'a, L: Reviews<'a>>(
    before: &Planner<'a, L>,
    after: &Planner<'a, L>,
    (earlier, object): (Option<&'a Arc<Object>>, &'a Arc<Object>),
    (touched, mixes): (&Touched<'_>, &Mixes),
    is_named: bool,
) -> Result<Option<(Rollout, Option<String>)>, Problem> {
    let old = earlier.map(|earlier| before.load(earlier)).transpose()?;
    let new = after.load(object)?;
    let without_merge = old.as_ref().map(|old| without_merge(before, old));
    let mut with_merge = with_merge(after, &new, touched.is_removed());
    order::add(
        after,
        (&new, mixes),
        without_merge.as_ref(),
        &mut with_merge,
    );
    let has_new_revision = old.as_ref().is_some_and(|old| {
        let revisions = old.engine().revision().zip(new.engine().revision());
        revisions.is_some_and(|(old, new)| old != new)
    });
    let moved = without_merge
        .as_ref()
        .map(|old| compare::moved_targets(old, &with_merge));
    let mut changes = touched.own_changes(old.as_ref(), &new, after.settings.show_secrets)?;
    let is_unknown = with_merge.phase == Phase::Unknown;
    changes.extend(touched.shared_changes::<L::Rollout>(
        &moved.unwrap_or_default(),
        is_unknown,
        after.settings.show_secrets,
    )?);
    let rollout = compare::compare(
        without_merge.as_ref(),
        with_merge,
        Edited {
            changes,
            has_new_revision,
            is_named,
        },
    );
    Ok(rollout.map(|mut rollout| {
        let prunes = new.prunes(&updated_targets(&rollout));
        add_prunes(prunes.changes, &mut rollout);
        let gap = why_waves_are_unknown(prunes.unknown, &rollout);
        (rollout, gap)
    }))
}

fn caused_actions(rollout: &Rollout) -> impl Iterator<Item = &Action> {
    let actions = rollout.all_waves().into_iter().flatten();
    actions.filter(|it| it.caused_by_merge == Some(true))
}

fn updated_targets(rollout: &Rollout) -> BTreeSet<&String> {
    let updates = caused_actions(rollout).filter(|it| it.action == Verb::Update);
    updates.filter_map(|it| it.target.as_ref()).collect()
}

/// The state at the start is known, but not all that the merge's writes lead to.
fn why_waves_are_unknown(of_prunes: Option<String>, rollout: &Rollout) -> Option<String> {
    if rollout.is_unknown() || caused_actions(rollout).next().is_none() {
        return None;
    }
    match rollout.final_phase() {
        Phase::Unknown => {
            Some("only its first waves are known, and `mwrs simulate` says why".into())
        }
        _ => of_prunes,
    }
}

/// A merge that only lets a rollout go on still deletes what an earlier one took out of the template.
fn add_prunes(mut prunes: Vec<Change>, rollout: &mut Rollout) {
    let changes = rollout.changes.get_or_insert_default();
    let takings = prunes.iter().filter(|it| it.deletes_claims());
    let takings: BTreeMap<_, _> = takings.map(|it| (&it.subject, &it.takes)).collect();
    for change in changes.iter_mut().filter(|it| it.workload.is_none()) {
        if let Some(takes) = takings.get(&change.subject) {
            change.takes.clone_from(takes);
        }
    }
    let told: BTreeSet<&String> = changes.iter().map(|change| &change.subject).collect();
    prunes.retain(|prune| !told.contains(&prune.subject));
    changes.extend(prunes);
}

fn without_merge<'a, L: Reviews<'a>>(planner: &Planner<'a, L>, loaded: &L::Rollout) -> Rollout {
    let (mut rollout, start) = planner.plan(loaded);
    let run = scenario::run(planner.cx.store, loaded, &start, &Scenario::default());
    rollout.waves = Some(simulate::waves(loaded, &run));
    rollout
}

fn with_merge<'a, L: Reviews<'a>>(
    planner: &Planner<'a, L>,
    loaded: &L::Rollout,
    is_removed: bool,
) -> Rollout {
    let (mut rollout, start) = planner.plan(loaded);
    if is_removed && <L::Rollout as LoadedRollout>::Engine::DELETION == Deletion::Cascades {
        let targets = rollout.targets.iter();
        rollout.actions = targets
            .map(|target| Action::new(Verb::Delete, &target.name).because("the rollout is deleted"))
            .collect();
    }
    if start.is_refused {
        rollout.waves = Some(Vec::new());
        return rollout;
    }
    simulate::rehearse(planner, loaded, &start, &Scenario::default(), &mut rollout);
    if rollout.phase != Phase::Unknown {
        let bad_release = Scenario {
            bad_release: true,
            ..Scenario::default()
        };
        let run = scenario::run(planner.cx.store, loaded, &start, &bad_release);
        blast::add(planner, loaded, &start, &run, &bad_release, &mut rollout);
    }
    rollout
}
