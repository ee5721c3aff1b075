//! How far a release gets if it fails everywhere.

use super::clock::Run;
use super::plan::Planner;
use super::{Scenario, phase, scenario};
use crate::controller::{Assessment, Detection, LoadedRollout, Patience, Reviews, Rules, Wording};
use crate::engine::{Engine, Step};
use crate::report::{BlastRadius, Finding, ModelSource, Rollout};
use crate::rules::common::release_assumed;

/// `run` is that of `scenario`, a bad release.
pub fn add<'a, L: Reviews<'a>>(
    planner: &Planner<'a, L>,
    loaded: &L::Rollout,
    start: &Assessment<'_, <L::Rollout as LoadedRollout>::Engine>,
    run: &Run<<L::Rollout as LoadedRollout>::Engine>,
    scenario: &Scenario,
    rollout: &mut Rollout,
) {
    let detection = loaded.detection(&run.engine, &run.reached);
    let mut blast = radius(loaded, run, &detection, rollout.selected());
    if let (Detection::Unproven(_, seen), 1..) | (Detection::Unbounded(_, seen), _) =
        (detection, blast.reached)
    {
        let finding = loaded.observation(&seen, start);
        blast.rests_on = Some(finding.code);
        let is_same = |it: &Finding| it.code == finding.code && it.message == finding.message;
        if !rollout.findings.iter().any(is_same) {
            rollout.findings.push(finding);
        }
    }
    let is_assumed = planner.model.source == ModelSource::Assumed && blast.reached > 0;
    if let Some(flag) = planner
        .controller
        .about()
        .release_flags()
        .first()
        .filter(|_| is_assumed)
    {
        let patience = Patience::StuckAfter(planner.settings.stuck_after);
        let others = loaded.other_releases().map(|(release, engine)| {
            let start = phase::assess(&engine, planner.cx.now, patience);
            let run = scenario::run(planner.cx.store, loaded, &start, scenario);
            (release, reached(&run))
        });
        let worse: Vec<_> = others.filter(|(_, other)| *other > blast.reached).collect();
        if let Some((release, most)) = worse.iter().max_by_key(|(_, reached)| reached) {
            blast.message += &format!(
                " That depends on an assumed version: on {} {release} it would reach {most}.",
                planner.model.controller
            );
            let is_said = (rollout.findings.iter()).any(|f| f.code == release_assumed::RULE.code);
            let releases = worse.iter().map(|(release, _)| release.clone()).collect();
            let finding =
                release_assumed::finding(loaded.object(), &planner.model, flag.name, releases);
            rollout.findings.extend((!is_said).then_some(finding));
        }
    }
    rollout.blast_radius = Some(blast);
}

pub fn reached<E: Engine>(run: &Run<E>) -> usize {
    run.reached.iter().filter(|reached| **reached).count()
}

fn radius<R: Wording>(
    loaded: &R,
    run: &Run<R::Engine>,
    detection: &Detection<R::Seen>,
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
    let verdict = match detection {
        _ if !spares_some => "Nothing stops a bad release.".into(),
        Detection::Sees(_) | Detection::Overlooks(_) => "A bad release stops there.".into(),
        Detection::Misses(_) => "The rollout stops there with any release, good or bad.".into(),
        Detection::Unproven(premise, _) | Detection::Unbounded(premise, _) => {
            format!("That is true only if {premise}.")
        }
    };
    let more = match detection {
        Detection::Sees(caveats) if spares_some => caveats.clone(),
        Detection::Overlooks(why) | Detection::Misses(why) => {
            vec![format!("The hub would not detect it: {why}.")]
        }
        Detection::Sees(_) | Detection::Unproven(..) | Detection::Unbounded(..) => Vec::new(),
    };
    BlastRadius {
        reached,
        selected,
        rests_on: None,
        in_order: None,
        reached_if_missed: None,
        noticed: matches!(detection, Detection::Sees(_)),
        message: match (reached, detection) {
            (0, Detection::Unbounded(premise, _)) => format!(
                "No {} is about to get {}. That is true only if {premise}.",
                R::NOUN,
                R::RELEASE
            ),
            (0, _) => format!("No {} is about to get {}.", R::NOUN, R::RELEASE),
            _ => [vec![verdict], more].concat().join(" "),
        },
    }
}
