//! How far a release gets if it fails everywhere.

use super::clock::Run;
use super::plan::Planner;
use super::{Scenario, findings, phase, simulate};
use crate::controllers::{LoadedRollout, Loader, Patience, Wording};
use crate::engine::{Engine, Step};
use crate::report::{BlastRadius, Code, ModelSource, Rollout};

/// `run` is that of `scenario`, a bad release.
pub fn add<'a, L: Loader<'a>>(
    planner: &Planner<'a, L>,
    loaded: &L::Rollout,
    run: &Run<<L::Rollout as LoadedRollout>::Engine>,
    scenario: &Scenario,
    rollout: &mut Rollout,
) {
    let mut blast = radius(loaded, run, rollout.selected());
    let is_assumed = planner.model.source == ModelSource::Assumed && blast.reached > 0;
    if let Some(flag) = planner
        .controller
        .release_flags()
        .first()
        .filter(|_| is_assumed)
    {
        let patience = Patience::StuckAfter(planner.settings.stuck_after);
        let others = loaded.other_releases().map(|(release, engine)| {
            let start = phase::assess(&engine, planner.cx.now, patience);
            let run = simulate::run(planner.cx.store, loaded, &start, scenario);
            (release, reached(&run))
        });
        let worse: Vec<_> = others.filter(|(_, other)| *other > blast.reached).collect();
        if let Some((release, most)) = worse.iter().max_by_key(|(_, reached)| reached) {
            blast.message += &format!(
                " That rests on an assumed release: on {} {release} it would reach {most}.",
                planner.model.controller
            );
            let is_said = (rollout.findings.iter()).any(|f| f.code == Code::RELEASE_ASSUMED);
            let releases = worse.iter().map(|(release, _)| release.clone()).collect();
            let finding = findings::assumed(planner, loaded, flag.name, releases);
            rollout.findings.extend((!is_said).then_some(finding));
        }
    }
    rollout.blast_radius = Some(blast);
}

fn reached<E: Engine>(run: &Run<E>) -> usize {
    run.reached.iter().filter(|reached| **reached).count()
}

fn radius<R: Wording>(loaded: &R, run: &Run<R::Engine>, selected: usize) -> BlastRadius {
    let reached = reached(run);
    let at_end = R::Engine::targets(&Step::take(&run.engine, run.now));
    let spares_some = at_end.iter().any(|target| target.is_queued());
    let mut message = match (reached, spares_some) {
        (0, _) => format!("No {} is about to get the template.", R::NOUN),
        (_, true) => "A bad release stops there.".into(),
        (_, false) => "Nothing stops a bad release on its way.".into(),
    };
    let blind_spot = loaded.blind_spot();
    if let Some(why) = blind_spot.filter(|_| reached > 0) {
        message += &format!(" The hub would not even notice: {why}.");
    }
    BlastRadius {
        reached,
        selected,
        noticed: blind_spot.is_none(),
        message,
    }
}
