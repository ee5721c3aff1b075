//! A way out is run through the engine before it is offered.

use std::cell::LazyCell;

use jiff::SignedDuration;

use super::{Scenario, phase, scenario};
use crate::controller::{Assessment, Patience, Remedy, Wording};
use crate::engine::{Progress, Stall, TargetId, Verb};
use crate::k8s::Store;
use crate::report::{Aim, Finding, Phase, WayOut};
use crate::words;

/// What is written later than this is held by a pause.
const HORIZON: SignedDuration = SignedDuration::from_hours(24 * 365);

/// What a rollout comes to in one run.
struct Prospect {
    /// By target: whether it gets the revision. A write to one that is out of touch does nothing.
    written: Vec<bool>,
    /// How many get it in the next wave.
    at_once: usize,
    phase: Phase,
    /// How many targets are out of touch at the end.
    lost: usize,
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
    let without = LazyCell::new(|| prospect(store, loaded, state, Aim::Continue));
    let rehearse = |remedy: Remedy<R::Engine>| {
        let start = phase::assess(&remedy.engine, state.step.now, state.patience);
        let with = prospect(store, loaded, &start, remedy.aim);
        let is_more = |id: TargetId| {
            with.written[id] && (remedy.aim != Aim::Continue || !without.written[id])
        };
        let more = TargetId::each(loaded.target_names()).filter(|(id, _)| is_more(*id));
        let targets = Vec::from_iter(more.map(|(_, name)| name.clone()));
        let (result, joint) = match remedy.aim {
            Aim::RollBack => (rolled_back::<R>(&targets, &with), " | "),
            Aim::Pause => (paused::<R>(&targets), " && "),
            Aim::Continue => (continued::<R>(&targets, &without, &with)?, " && "),
        };
        let commands = remedy.commands.iter().map(|it| format!("{it}{flags}"));
        Some(WayOut {
            aim: remedy.aim,
            result: Some(result),
            targets,
            final_phase: (remedy.aim != Aim::Pause).then_some(with.phase),
            command: commands.reduce(|all, next| all + joint + &next),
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

/// What is in trouble stays so, and all else succeeds. A pause must hold even if all recovers.
fn prospect<R: Wording>(
    store: &Store,
    loaded: &R,
    start: &Assessment<'_, R::Engine>,
    aim: Aim,
) -> Prospect {
    let scenario = Scenario {
        recover: aim == Aim::Pause,
        ..Scenario::default()
    };
    let run = scenario::run(store, loaded, start, &scenario);
    let mut written = vec![false; loaded.target_names().len()];
    let mut is_lost = written.clone();
    for target in start.targets.iter().filter(|_| !scenario.recover) {
        is_lost[target.id] |= target.is_unreachable || target.progress == Progress::Silent;
    }
    let mut at_once = 0;
    let ticks = run.ticks.iter();
    let soon = ticks.take_while(|it| it.start.duration_since(start.step.now) < HORIZON);
    for (wave, tick) in soon.enumerate() {
        let puts = tick
            .writes
            .iter()
            .filter(|it| it.verb != Verb::Delete && it.is_answered);
        for target in puts
            .filter_map(|write| write.target())
            .filter(|it| !is_lost[*it])
        {
            written[target] = true;
            at_once += usize::from(wave == 0);
        }
    }
    let end = phase::assess(&run.engine, run.now, Patience::RunEnded);
    Prospect {
        written,
        at_once,
        phase: end.phase,
        lost: end
            .targets
            .iter()
            .filter(|it| !it.is_done() && !it.is_queued() && is_lost[it.id])
            .count(),
        lingering: end.targets.iter().filter(|it| !it.is_selected()).count(),
    }
}

fn ending<R: Wording>(with: &Prospect) -> String {
    match with.phase {
        Phase::Stuck if with.lost > 0 => format!(
            "waits for {} that the hub does not hear from",
            words::count(with.lost, R::NOUN)
        ),
        Phase::Stuck => "is still stuck at the end".into(),
        phase => format!("ends as {phase}"),
    }
}

/// `3 more clusters get`.
fn get(count: usize, noun: &str) -> String {
    format!(
        "{} {}",
        words::count(count, noun),
        words::agree(count, "gets", "get")
    )
}

fn rolled_back<R: Wording>(targets: &[String], with: &Prospect) -> String {
    match targets.len() {
        0 => format!(
            "Then no {} goes back for now, and the rollout {}.",
            R::NOUN,
            ending::<R>(with)
        ),
        count => format!(
            "Then {} that version: {}. If all goes well there, the rollout {}.",
            get(count, R::NOUN),
            words::few(targets),
            ending::<R>(with)
        ),
    }
}

fn paused<R: Wording>(targets: &[String]) -> String {
    let noun = R::NOUN;
    match targets.len() {
        0 => format!("Then no other {noun} gets this template, even if the failing ones recover."),
        count => format!(
            "If the failing {noun}s recover, {} this template before the pause holds: {}.",
            get(count, &format!("more {noun}")),
            words::few(targets)
        ),
    }
}

/// `None` if the way out moves nothing.
fn continued<R: Wording>(more: &[String], without: &Prospect, with: &Prospect) -> Option<String> {
    let (noun, ending) = (R::NOUN, ending::<R>(with));
    Some(if !more.is_empty() {
        format!(
            "Then {} this template: {}. If all goes well there, the rollout {ending}.",
            get(more.len(), &format!("more {noun}")),
            words::few(more)
        )
    } else if with.at_once > without.at_once {
        let sooner = get(with.at_once - without.at_once, noun);
        format!("Then {sooner} this template now instead of later.")
    } else if with.phase > without.phase {
        format!("Then the rollout {ending}. No other {noun} changes.")
    } else if with.lingering < without.lingering {
        "Then the deletion finishes on the hub.".into()
    } else {
        return None;
    })
}
