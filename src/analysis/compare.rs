//! Compares a rollout with and without a merge.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::engine::{Revision, TargetStatus, Verb};
use crate::report::{Action, Change, Finding, Group, Merge, Phase, Regrouped, Rollout};

/// What a merge does to the objects behind one rollout.
pub struct Edited {
    pub changes: Vec<Change>,
    pub has_new_revision: bool,
    /// The merge's files name the rollout, so it is reported even if nothing changes.
    pub is_named: bool,
}

fn changes_only_replicas(rollout: &Rollout) -> bool {
    let is_count = |change: &crate::report::Change| {
        !change.fields.is_empty() && change.fields.iter().all(|it| it.path.ends_with("replicas"))
    };
    (rollout.changes.as_ref()).is_some_and(|all| !all.is_empty() && all.iter().all(is_count))
}

/// `None` if the merge does not affect the rollout.
pub fn compare(before: Option<&Rollout>, mut after: Rollout, edited: Edited) -> Option<Rollout> {
    let causes_writes = mark_caused(before, &mut after);
    let phase_before = before.map(|before| before.phase);
    let old_findings = before.map_or(&[][..], |before| &before.findings);
    let (mut findings, mut existing_findings) =
        split_findings(std::mem::take(&mut after.findings), old_findings);
    findings.extend(existing_findings.extract_if(.., |it| is_released(it, &after)));
    let mut merge = Merge {
        phase_before,
        strategy_before: before.map(|before| before.strategy.clone()),
        restarts: edited.has_new_revision
            && !after.phase.is_done()
            && matches!(phase_before, Some(Phase::Progressing | Phase::Stuck)),
        returns_to: (after.versions.iter())
            .find(|it| edited.has_new_revision && it.current && it.targets.len() > it.failed.len())
            .map(|it| it.name.clone()),
        only_scales: phase_before.is_some_and(Phase::is_done)
            && ((!edited.has_new_revision
                && after.actions.iter().all(|it| it.action != Verb::Update))
                || changes_only_replicas(&after)),
        existing_findings,
        ..Merge::default()
    };
    if after.phase != Phase::Unknown && phase_before != Some(Phase::Unknown) {
        compare_targets(before, &after, &mut merge);
    }
    let moves_targets =
        !(merge.added.is_empty() && merge.removed.is_empty() && merge.regrouped.is_empty());
    let is_affected = phase_before != Some(after.phase)
        || !edited.changes.is_empty()
        || causes_writes
        || moves_targets
        || findings.iter().any(|finding| finding.side_effect.is_some());
    (after.findings, after.changes, after.merge) = (findings, Some(edited.changes), Some(merge));
    (is_affected || (edited.is_named && after.phase != Phase::Unknown)).then_some(after)
}

/// Whether the merge lets a write go ahead that the finding had only warned of.
fn is_released(finding: &Finding, after: &Rollout) -> bool {
    finding.comes_with_writes
        && (after.all_waves().into_iter().flatten())
            .filter(|action| action.caused_by_merge == Some(true))
            .filter_map(|action| action.target.as_ref())
            .any(|target| finding.targets.binary_search(target).is_ok())
}

/// Marks each action that only the merge causes, and tells whether there is one.
fn mark_caused(before: Option<&Rollout>, after: &mut Rollout) -> bool {
    let old_waves = before.map(Rollout::all_waves).unwrap_or_default();
    // A write that the merge brings forward into the next wave is its doing.
    let mut due_now = Pending::of(old_waves.iter().take(1).copied().flatten());
    let mut due_ever = Pending::of(old_waves.iter().copied().flatten());
    let mut causes_any = false;
    for (index, wave) in after.waves.iter_mut().flatten().enumerate() {
        wave.actions.sort_by(Action::order);
        for action in &mut wave.actions {
            let is_caused = match index {
                0 => !due_now.take(action),
                _ => !due_ever.take(action),
            };
            // Writes without a target are told apart only by their number, so none may count twice.
            if index == 0 && action.target.is_none() {
                due_ever.take(action);
            }
            action.caused_by_merge = Some(is_caused);
            causes_any |= is_caused;
        }
        if index == 0 {
            after.actions.clone_from(&wave.actions);
        }
    }
    causes_any
}

/// The verb, the target, the kind of object there, and what is written.
type WriteKey = (Verb, Option<String>, Option<&'static str>, Option<Revision>);

/// Counted, because actions without a target can repeat.
struct Pending(HashMap<WriteKey, usize>);

impl Pending {
    fn key(action: &Action) -> WriteKey {
        (
            action.action,
            action.target.clone(),
            action.object,
            action.revision,
        )
    }

    fn of<'a>(actions: impl Iterator<Item = &'a Action>) -> Self {
        let mut counts = HashMap::new();
        actions.for_each(|action| *counts.entry(Self::key(action)).or_default() += 1);
        Self(counts)
    }

    /// Whether the same write was pending, which it then no longer is.
    fn take(&mut self, action: &Action) -> bool {
        match self.0.get_mut(&Self::key(action)) {
            Some(left @ 1..) => *left -= 1,
            _ => return false,
        }
        true
    }
}

/// Those that the merge causes, and those that were there before.
pub fn split_findings(after: Vec<Finding>, before: &[Finding]) -> (Vec<Finding>, Vec<Finding>) {
    let mut earlier: BTreeMap<_, Vec<&Finding>> = BTreeMap::new();
    for finding in before {
        earlier
            .entry((finding.code, finding.object.clone()))
            .or_default()
            .push(finding);
    }
    let is_new = |finding: &Finding| {
        let alike = earlier.get(&(finding.code, finding.object.clone()));
        !alike
            .into_iter()
            .flatten()
            .any(|earlier| finding.repeats(earlier))
    };
    after.into_iter().partition(is_new)
}

/// The targets that join, leave or change a group.
pub fn moved_targets(before: &Rollout, after: &Rollout) -> BTreeSet<String> {
    fn homes(rollout: &Rollout) -> BTreeSet<(&String, &Group)> {
        let targets = rollout.targets.iter();
        targets
            .filter_map(|target| Some((&target.name, target.group.as_ref()?)))
            .collect()
    }
    let (before, after) = (homes(before), homes(after));
    before
        .symmetric_difference(&after)
        .map(|(name, _)| (*name).clone())
        .collect()
}

fn compare_targets(before: Option<&Rollout>, after: &Rollout, merge: &mut Merge) {
    fn selected(rollout: &Rollout) -> BTreeMap<&String, Option<&Group>> {
        let targets = rollout
            .targets
            .iter()
            .filter(|target| target.status != TargetStatus::Removing);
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
