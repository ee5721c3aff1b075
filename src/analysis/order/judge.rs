//! What a rollout does in a mix that it does not do with the whole merge.

use std::collections::{BTreeSet, HashSet};

use super::mixes::{Glimpse, Mixes};
use crate::analysis::plan::Planner;
use crate::analysis::{Scenario, phase, scenario};
use crate::controller::{LoadedRollout, Patience, Reviews, Slip};
use crate::engine::{Engine, Revision, Step, TargetId, TargetStatus, Verb, Workload};
use crate::report::{Action, Rollout, SideEffect, reach};
use crate::rules::common::apply_order;

/// A target and what is written to it. A deletion has no revision.
type Written<'r> = (&'r String, Option<Revision>);

fn written(action: &Action) -> Option<Written<'_>> {
    Some((action.target.as_ref()?, action.revision))
}

/// The writes of a run.
#[derive(Default)]
struct Course<'r> {
    first: HashSet<Written<'r>>,
    ever: HashSet<Written<'r>>,
}

impl<'r> Course<'r> {
    fn of(rollout: &'r Rollout) -> Self {
        let waves = rollout.all_waves();
        let writes = |most| waves.iter().take(most).copied().flatten();
        Self {
            first: writes(1).filter_map(written).collect(),
            ever: writes(usize::MAX).filter_map(written).collect(),
        }
    }
}

/// What a mix is measured against.
struct Baseline<'r> {
    without: Course<'r>,
    with: Course<'r>,
    /// The targets that are selected once the whole merge is in.
    kept: HashSet<&'r String>,
    released: HashSet<Option<Revision>>,
    largest_wave: usize,
    /// What any mix writes, which a later one can delete.
    in_mixes: HashSet<Written<'r>>,
    orphaned: HashSet<&'r String>,
    /// The targets that a race of the whole merge can delete from.
    raced: HashSet<&'r String>,
}

/// What one glimpse does to some targets.
struct Slipped<'g> {
    glimpse: &'g Glimpse,
    slip: Slip,
    target: &'g String,
}

impl<'r> Baseline<'r> {
    fn new(
        (without, with): (Option<&'r Rollout>, &'r Rollout),
        revision: Option<Revision>,
        glimpses: &'r [Glimpse],
    ) -> Self {
        let course = Course::of(with);
        let revisions = course.ever.iter().map(|it| it.1).chain([revision]);
        let kept = (with.targets.iter()).filter(|it| it.status != TargetStatus::Removing);
        let actions = || glimpses.iter().flat_map(|it| &it.actions);
        let orphaned = actions().filter(|it| it.workload == Some(Workload::Orphaned));
        let races =
            (with.findings.iter()).filter(|it| it.side_effect == Some(SideEffect::MayDelete));
        Self {
            raced: races.flat_map(|it| &it.targets).collect(),
            without: without.map(Course::of).unwrap_or_default(),
            released: revisions.filter(Option::is_some).collect(),
            with: course,
            kept: kept.map(|it| &it.name).collect(),
            largest_wave: with.all_waves().into_iter().map(reach).max().unwrap_or(0),
            in_mixes: actions().filter_map(written).collect(),
            orphaned: orphaned.filter_map(|it| it.target.as_ref()).collect(),
        }
    }

    /// The targets that get the new release in the mix, if one of them is ahead of its wave.
    fn early(&self, glimpse: &'r Glimpse) -> Vec<&'r String> {
        let all = glimpse.actions.iter().filter_map(written);
        let all = Vec::from_iter(all.filter(|it| self.released.contains(&it.1)));
        let is_ahead = all.iter().any(|it| !self.is_due(it));
        let all = all.into_iter().filter(|_| is_ahead);
        all.map(|it| it.0).collect()
    }

    fn is_due(&self, write: &Written<'_>) -> bool {
        self.with.first.contains(write) || self.without.first.contains(write)
    }

    /// `is_wider` says that the new release gets further in this order.
    fn slip(&self, action: &Action, is_wider: bool) -> Option<Slip> {
        let write = written(action).filter(|it| !self.is_due(it))?;
        let is_planned = self.with.ever.contains(&write);
        let spreads = match action.action {
            Verb::Delete if is_planned || action.workload == Some(Workload::Orphaned) => false,
            Verb::Delete => return Some(Slip::Deletes),
            _ if !self.kept.contains(write.0) => !self.without.ever.contains(&write),
            _ if self.released.contains(&write.1) => is_wider,
            // A cluster that joins may get the earlier release first, as it would have a moment before.
            Verb::Create => false,
            Verb::Update => !self.without.ever.contains(&write),
        };
        Some(match spreads {
            true => Slip::Spreads,
            false => Slip::Reorders,
        })
    }

    fn raced(&self, glimpse: &'r Glimpse) -> impl Iterator<Item = &'r String> {
        (glimpse.raced.iter())
            .filter(|it| !self.raced.contains(it) && !self.with.ever.contains(&(it, None)))
    }

    /// Where targets drop out one by one, those that go first make room for a queued one, which is
    /// then up to date when it drops out itself.
    fn promoted(&self, glimpse: &'r Glimpse) -> impl Iterator<Item = &'r String> {
        let deletes = |it: &Action| self.slip(it, false) == Some(Slip::Deletes);
        let makes_room = glimpse.actions.iter().any(deletes);
        glimpse.unselected.iter().filter(move |target| {
            makes_room
                && self.kept.contains(target)
                && self.without.ever.contains(&(target, glimpse.revision))
        })
    }

    /// The targets that join in the mix, and stay.
    fn joining(&self, glimpse: &'r Glimpse) -> impl Iterator<Item = &'r String> {
        let created = glimpse
            .actions
            .iter()
            .filter(|it| it.action == Verb::Create);
        let new = (created.filter_map(written)).filter(|it| !self.without.first.contains(it));
        new.map(|it| it.0).filter(|it| self.kept.contains(it))
    }

    /// A hub deletes only what is up to date, and an earlier mix can have made it so.
    fn deleted_later(&self, glimpse: &'r Glimpse) -> impl Iterator<Item = &'r String> {
        glimpse.unselected.iter().filter(|target| {
            glimpse.revision.is_some()
                && self.in_mixes.contains(&(target, glimpse.revision))
                && !self.with.ever.contains(&(target, None))
                && !self.orphaned.contains(target)
        })
    }
}

/// Adds the findings, and makes the blast radius that of the worst order.
pub fn add<'a, L: Reviews<'a>>(
    planner: &Planner<'a, L>,
    (loaded, mixes): (&L::Rollout, &Mixes),
    without: Option<&Rollout>,
    rollout: &mut Rollout,
) {
    let (parts, glimpses) = mixes.of(loaded.object());
    if glimpses.is_empty() || rollout.is_unknown() {
        return;
    }
    let baseline = Baseline::new((without, rollout), loaded.engine().revision(), glimpses);
    let planned = rollout.blast_radius.as_ref().map_or(0, |it| it.reached);
    let (mut found, mut worst) = (Vec::new(), planned);
    let repeats_only_in_mix = glimpses.iter().any(|it| !it.repeated.is_empty())
        && !Step::take(loaded.engine(), planner.cx.now)
            .wave
            .never_settles;
    for glimpse in glimpses {
        let early = baseline.early(glimpse);
        let reached = reached_after(planner, loaded, &early);
        worst = worst.max(reached);
        let is_wider = reached > planned || early.len() > baseline.largest_wave;
        let actions = glimpse.actions.iter();
        let slips = actions.filter_map(|it| baseline.slip(it, is_wider).zip(it.target.as_ref()));
        let later = baseline
            .deleted_later(glimpse)
            .chain(baseline.raced(glimpse));
        let later = later.chain(
            baseline
                .promoted(glimpse)
                .filter(|_| mixes.is_piecemeal(glimpse)),
        );
        let repeated = glimpse.repeated.iter().filter(|_| repeats_only_in_mix);
        let has_other_labels = glimpse.labelling != loaded.labelling();
        let relabelled = baseline.joining(glimpse).filter(|_| has_other_labels);
        let slips = (slips.chain(later.map(|target| (Slip::Deletes, target))))
            .chain(repeated.map(|target| (Slip::Repeats, target)))
            .chain(relabelled.map(|target| (Slip::Reorders, target)));
        found.extend(slips.map(|(slip, target)| Slipped {
            glimpse,
            slip,
            target,
        }));
    }
    let mut findings = Vec::new();
    let mut told = BTreeSet::new();
    for slip in [Slip::Deletes, Slip::Spreads, Slip::Repeats, Slip::Reorders] {
        let is_news = |it: &&Slipped<'_>| slip != Slip::Reorders || !told.contains(it.target);
        let own = Vec::from_iter(found.iter().filter(|it| it.slip == slip).filter(is_news));
        let by_glimpse = own.chunk_by(|a, b| std::ptr::eq(a.glimpse, b.glimpse));
        let widest = by_glimpse.rev().max_by_key(|chunk| chunk.len());
        let Some(shown) = widest.and_then(|it| it.first()?.glimpse.mixes.first()) else {
            continue;
        };
        // To delete from a target that leaves anyway is what its own merge should do.
        let is_harmful = |it: &&Slipped<'_>| {
            it.slip <= slip.max(Slip::Spreads)
                && (it.slip != Slip::Deletes || baseline.kept.contains(it.target))
        };
        let harmful = found.iter().filter(is_harmful);
        let harmful = BTreeSet::from_iter(harmful.flat_map(|it| &it.glimpse.mixes).copied());
        let order = mixes.order(parts, *shown, &Vec::from_iter(harmful));
        let targets = BTreeSet::from_iter(own.iter().map(|it| it.target));
        findings.push(apply_order::of_rollout(
            loaded.object(),
            slip,
            &targets,
            &order,
        ));
        told.extend(targets);
    }
    rollout.findings.extend(findings);
    if let Some(blast) = rollout.blast_radius.as_mut().filter(|_| worst > planned) {
        blast.message = apply_order::blast(planned, rollout.noun);
        (blast.reached, blast.selected) = (worst, blast.selected.max(worst));
        blast.in_order = Some(planned);
    }
}

/// How many targets a bad release reaches if these get it before the rest of the merge lands.
fn reached_after<'a, L: Reviews<'a>>(
    planner: &Planner<'a, L>,
    loaded: &L::Rollout,
    early: &[&String],
) -> usize {
    if early.is_empty() {
        return 0;
    }
    let (names, now) = (loaded.target_names(), planner.cx.now);
    let mut reached: HashSet<&String> = early.iter().copied().collect();
    let mut engine = loaded.engine().clone();
    for (target, _) in TargetId::each(names).filter(|(_, name)| reached.contains(name)) {
        engine.write_early(target, now);
    }
    let start = phase::assess(
        &engine,
        now,
        Patience::StuckAfter(planner.settings.stuck_after),
    );
    let bad_release = Scenario {
        bad_release: true,
        ..Scenario::default()
    };
    let run = scenario::run(planner.cx.store, loaded, &start, &bad_release);
    let later = names.iter().zip(&run.reached).filter(|it| *it.1);
    reached.extend(later.map(|(name, _)| name));
    reached.len()
}
