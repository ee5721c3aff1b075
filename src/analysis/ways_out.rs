//! A way out is run through the engine before it is offered.

use std::cell::LazyCell;

use super::{Scenario, phase, scenario};
use crate::controller::{Assessment, Patience, Remedy, Wording};
use crate::engine::{Stall, TargetId, Verb};
use crate::k8s::Store;
use crate::report::{Finding, Phase, WayOut};
use crate::words;

/// What a rollout comes to if what is in trouble stays so, and all else succeeds.
struct Prospect {
    /// By target: whether it gets the revision.
    written: Vec<bool>,
    /// How many get it in the next wave.
    at_once: usize,
    phase: Phase,
    /// How many deletions never finish.
    lingering: usize,
}

/// `findings` are those of the stalls, in the same order. `flags` follow each suggested command.
pub fn add<R: Wording>(
    store: &Store,
    flags: &str,
    loaded: &R,
    state: &Assessment<'_, R::Engine>,
    findings: &mut [Finding],
) {
    if state.has_gaps {
        return;
    }
    let without = LazyCell::new(|| prospect(store, loaded, state));
    let rehearse = |remedy: Remedy<R::Engine>| {
        let start = phase::assess(&remedy.engine, state.step.now, state.patience);

        let commands = remedy.commands.iter().map(|it| format!("{it}{flags}"));
        Some(WayOut {
            result: Some(result(loaded, &without, &prospect(store, loaded, &start))?),
            command: commands.reduce(|all, next| format!("{all} && {next}")),
            action: remedy.action,
            cost: remedy.cost,
        })
    };
    let of_stall = |stall: &Stall<_>| {
        let ladders = loaded.remedies(stall, state).into_iter();
        ladders.filter_map(|ladder| ladder.into_iter().find_map(rehearse))
    };
    for (stall, finding) in state.stalls.iter().zip(findings) {
        finding.ways_out.extend(of_stall(stall));
    }
}

fn prospect<R: Wording>(store: &Store, loaded: &R, start: &Assessment<'_, R::Engine>) -> Prospect {
    let run = scenario::run(store, loaded, start, &Scenario::default());
    let mut written = vec![false; loaded.target_names().len()];
    let mut at_once = 0;
    for (wave, tick) in run.ticks.iter().enumerate() {
        let puts = tick
            .writes
            .iter()
            .filter(|it| it.verb != Verb::Delete && it.is_answered);
        for target in puts.filter_map(|write| write.target()) {
            written[target] = true;
            at_once += usize::from(wave == 0);
        }
    }
    let end = phase::assess(&run.engine, run.now, Patience::RunEnded);
    Prospect {
        written,
        at_once,
        phase: end.phase,
        lingering: end.targets.iter().filter(|it| !it.is_selected()).count(),
    }
}

/// `None` if the way out moves nothing.
fn result<R: Wording>(loaded: &R, without: &Prospect, with: &Prospect) -> Option<String> {
    let is_more = |(id, _): &(TargetId, &String)| with.written[*id] && !without.written[*id];
    let more: Vec<&String> = (TargetId::each(loaded.target_names()).filter(is_more))
        .map(|(_, name)| name)
        .collect();
    let get = |count: usize| if count == 1 { "gets" } else { "get" };
    let noun = R::NOUN;
    let ending = match with.phase {
        Phase::Stuck => "is still stuck at the end".into(),
        phase => format!("ends as {phase}"),
    };
    Some(if !more.is_empty() {
        format!(
            "Then {} {} this template: {}. If all goes well there, the rollout {ending}.",
            words::count(more.len(), &format!("more {noun}")),
            get(more.len()),
            words::few(&more)
        )
    } else if with.at_once > without.at_once {
        let sooner = with.at_once - without.at_once;
        format!(
            "Then {} {} this template now instead of later.",
            words::count(sooner, noun),
            get(sooner)
        )
    } else if with.phase > without.phase {
        format!("Then no more {noun}s get this template than otherwise, and the rollout {ending}.")
    } else if with.lingering < without.lingering {
        "Then the deletion finishes on the hub.".into()
    } else {
        return None;
    })
}
