//! Compares a rollout before and after a merge, for any controller.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::{Context, Controller, fields, rollout_kinds};
use crate::k8s::{Edit, Object, Store};
use crate::problem::Problem;
use crate::report::{
    Action, Change, ChangeKind, Finding, Group, Merge, Outcome, Phase, Regrouped, Rollout, Status,
    Target, Verb, Wave,
};

/// A diff that plans both sides, and lists the edited objects field by field.
pub fn by_replanning(
    controller: &(impl Controller + ?Sized),
    before: &Context<'_>,
    after: &Context<'_>,
    incoming: &Store,
) -> Result<Outcome, Problem> {
    let (old, new) = (controller.plan(before)?, controller.plan(after)?);
    let mut rollouts = Vec::new();
    for mut rollout in new.rollouts {
        let namespace = rollout.namespace.clone().unwrap_or_default();
        let mut kinds = rollout_kinds(controller).filter(|kind| kind.name == rollout.kind);
        let Some(object) = kinds.find_map(|kind| after.store.get(kind, &namespace, &rollout.name))
        else {
            continue;
        };
        let edits = after
            .store
            .edits
            .after(&before.store.edits)
            .iter()
            .filter(|edit| edit.is_of(object) || controller.concerns(object, edit.object()));
        if controller.deletes_targets_with_rollout()
            && edits
                .clone()
                .any(|edit| matches!(edit, Edit::Removed(_)) && edit.is_of(object))
        {
            let delete = |target: &Target| {
                Action::new(Verb::Delete, &target.name).because("the rollout is deleted")
            };
            rollout.actions = rollout.targets.iter().map(delete).collect();
        }
        let changes = edits
            .map(|edit| object_change(edit, after.show_secrets))
            .collect::<Result<_, _>>()?;
        let wave = Wave {
            actions: rollout.actions.clone(),
            start: after.now,
            end: None,
            groups: Vec::new(),
        };
        rollout.waves = Some(
            Some(wave)
                .filter(|wave| !wave.actions.is_empty())
                .into_iter()
                .collect(),
        );
        rollout
            .assumptions
            .push("Only the next wave is predicted for this controller.".into());
        let earlier = old
            .rollouts
            .iter()
            .find(|old| old.kind == rollout.kind && old.id() == rollout.id());
        let edit = Edited {
            changes,
            rewrites_targets: false,
            is_named: incoming.version_of(object).is_some(),
        };
        rollouts.extend(compare(earlier, rollout, edit));
    }
    Ok(Outcome {
        rollouts,
        findings: split_findings(new.findings, &old.findings).0,
        notes: new.notes,
    })
}

/// What a merge does to the objects behind one rollout.
pub struct Edited {
    pub changes: Vec<Change>,
    /// Every create and update now carries something else, so none was "pending anyway".
    pub rewrites_targets: bool,
    /// The merge's files name the rollout, so it is reported even if nothing changes.
    pub is_named: bool,
}

/// `None` if the merge does not affect the rollout.
pub fn compare(before: Option<&Rollout>, mut after: Rollout, edited: Edited) -> Option<Rollout> {
    let old_waves = before.map(Rollout::all_waves).unwrap_or_default();
    let mut due_now = tally(old_waves.first().into_iter().copied().flatten());
    let mut due_later = tally(old_waves.iter().copied().flatten());
    let mut is_affected =
        before.is_none_or(|before| before.phase != after.phase) || !edited.changes.is_empty();
    for (index, wave) in after.waves.iter_mut().flatten().enumerate() {
        wave.actions.sort_by(Action::order);
        for action in &mut wave.actions {
            let pending = if index == 0 {
                &mut due_now
            } else {
                &mut due_later
            };
            let was_pending = pending.get_mut(&key(action)).is_some_and(|left| {
                left.checked_sub(1)
                    .inspect(|fewer| *left = *fewer)
                    .is_some()
            });
            let caused = !was_pending || (edited.rewrites_targets && action.action != Verb::Delete);
            action.caused_by_merge = Some(caused);
            is_affected |= caused;
        }
        if index == 0 {
            after.actions.clone_from(&wave.actions);
        }
    }
    let old_findings = before.map_or(&[][..], |before| &before.findings);
    let (new, existing_findings) =
        split_findings(std::mem::take(&mut after.findings), old_findings);
    let mut merge = Merge {
        phase_before: before.map(|before| before.phase),
        strategy_before: before.map(|before| before.strategy.clone()),
        restarts: edited.rewrites_targets
            && before
                .is_some_and(|before| matches!(before.phase, Phase::Progressing | Phase::Stuck)),
        existing_findings,
        ..Merge::default()
    };
    if after.phase != Phase::Unknown && before.is_none_or(|before| before.phase != Phase::Unknown) {
        compare_targets(before, &after, &mut merge);
    }
    is_affected |=
        !(merge.added.is_empty() && merge.removed.is_empty() && merge.regrouped.is_empty());
    (after.findings, after.changes, after.merge) = (new, Some(edited.changes), Some(merge));
    (is_affected || (edited.is_named && after.phase != Phase::Unknown)).then_some(after)
}

type ActionKey = (Verb, Option<String>, Option<&'static str>, Option<String>);

fn key(action: &Action) -> ActionKey {
    (
        action.action,
        action.target.clone(),
        action.object,
        action.version.clone(),
    )
}

/// Counted, because actions without a target can repeat.
fn tally<'a>(actions: impl Iterator<Item = &'a Action>) -> BTreeMap<ActionKey, usize> {
    let mut counts = BTreeMap::new();
    actions.for_each(|action| *counts.entry(key(action)).or_default() += 1);
    counts
}

/// Those that the merge brings in, and those that were there before.
pub fn split_findings(after: Vec<Finding>, before: &[Finding]) -> (Vec<Finding>, Vec<Finding>) {
    after
        .into_iter()
        .partition(|finding| !before.iter().any(|earlier| finding.repeats(earlier)))
}

fn compare_targets(before: Option<&Rollout>, after: &Rollout, merge: &mut Merge) {
    fn selected(rollout: &Rollout) -> BTreeMap<&String, Option<&Group>> {
        let targets = rollout
            .targets
            .iter()
            .filter(|target| target.status != Status::Removing);
        targets
            .map(|target| (&target.name, target.group.as_ref()))
            .collect()
    }
    let (old, new) = (before.map(selected).unwrap_or_default(), selected(after));
    for name in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
        match (old.get(name), new.get(name)) {
            (None, _) => merge.added.push(name.to_string()),
            (_, None) => merge.removed.push(name.to_string()),
            (Some(Some(from)), Some(Some(to))) if from != to => merge.regrouped.push(Regrouped {
                target: name.to_string(),
                from: Group::clone(from),
                to: Group::clone(to),
            }),
            _ => {}
        }
    }
}

/// The parts of an object that people write, with defaults filled in.
fn authored_parts(object: &Object) -> Result<Value, Problem> {
    let spec: Value = object.with_defaults()?.decode_spec()?;
    Ok(
        json!({"metadata": {"labels": object.labels, "annotations": object.meta()?.annotations}, "spec": spec}),
    )
}

pub fn object_change(edit: &Edit, show_secrets: bool) -> Result<Change, Problem> {
    let (kind, fields) = match edit {
        Edit::Added(_) => (ChangeKind::Added, Vec::new()),
        Edit::Removed(_) => (ChangeKind::Removed, Vec::new()),
        Edit::Changed { before, after } => (
            ChangeKind::Changed,
            fields::compare(
                &authored_parts(before)?,
                &authored_parts(after)?,
                show_secrets,
            ),
        ),
    };
    Ok(Change::new(edit.object().title(), kind, fields))
}
