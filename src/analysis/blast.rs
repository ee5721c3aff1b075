//! How far a release gets if it fails everywhere.

use super::clock::Run;
use super::plan::Planner;
use super::{Scenario, findings, phase, simulate};
use crate::controllers::{LoadedRollout, Loader, Patience, Vigilance, Wording};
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
    let vigilance = loaded.vigilance(&run.engine, &run.reached);
    let mut blast = radius(loaded, run, &vigilance, rollout.selected());
    if let (Vigilance::Unproven(_, finding), 1..) | (Vigilance::Unbounded(_, finding), _) =
        (vigilance, blast.reached)
    {
        blast.rests_on = Some(finding.code);
        rollout.findings.push(*finding);
    }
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
                " That depends on an assumed release: on {} {release} it would reach {most}.",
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

fn radius<R: Wording>(
    loaded: &R,
    run: &Run<R::Engine>,
    vigilance: &Vigilance,
    selected: usize,
) -> BlastRadius {
    let reached = reached(run);
    let at_end = R::Engine::targets(&Step::take(&run.engine, run.now));
    let spares_some = at_end.iter().any(|target| target.is_queued());
    // The targets that the run creates are among those that it can reach.
    let selected = match run.reached.len() > loaded.target_names().len() {
        true => selected.max(at_end.len()).max(reached),
        false => selected,
    };
    let verdict = match vigilance {
        _ if !spares_some => "Nothing stops a bad release.".into(),
        Vigilance::Sees(_) | Vigilance::Overlooks(_) => "A bad release stops there.".into(),
        Vigilance::Misses(_) => "The rollout stops there with any release, good or bad.".into(),
        Vigilance::Unproven(premise, _) | Vigilance::Unbounded(premise, _) => {
            format!("That is true only if {premise}.")
        }
    };
    let more = match vigilance {
        Vigilance::Sees(caveats) if spares_some => caveats.clone(),
        Vigilance::Overlooks(why) | Vigilance::Misses(why) => {
            vec![format!("The hub would not detect it: {why}.")]
        }
        Vigilance::Sees(_) | Vigilance::Unproven(..) | Vigilance::Unbounded(..) => Vec::new(),
    };
    BlastRadius {
        reached,
        selected,
        rests_on: None,
        noticed: matches!(vigilance, Vigilance::Sees(_)),
        message: match (reached, vigilance) {
            (0, Vigilance::Unbounded(premise, _)) => format!(
                "No {} is about to get {}. That is true only if {premise}.",
                R::NOUN,
                R::RELEASE
            ),
            (0, _) => format!("No {} is about to get {}.", R::NOUN, R::RELEASE),
            _ => [vec![verdict], more].concat().join(" "),
        },
    }
}
