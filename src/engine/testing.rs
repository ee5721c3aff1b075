//! What the unit tests of engines share.

use jiff::{SignedDuration, Timestamp};

use super::{Effect, Engine, Step, Verb, Wave};

/// So many minutes after a fixed moment.
pub fn at(minutes: i64) -> Timestamp {
    Timestamp::UNIX_EPOCH + SignedDuration::from_mins(1_000_000 + minutes)
}

/// The verb and the index of each named target, in the order of writing.
pub fn written<Cause>(wave: &Wave<Cause>) -> Vec<(Verb, usize)> {
    let named = wave
        .writes
        .iter()
        .filter_map(|write| Some((write.verb, write.target()?.0)));
    named.collect()
}

pub fn reasons<E: Engine>(engine: &E) -> Vec<E::Reason> {
    let targets = E::targets(&Step::take(engine, at(0)));
    targets.iter().map(|target| target.reason).collect()
}

pub fn stalls<E: Engine>(engine: &E) -> Vec<(E::Stall, Effect)> {
    let step = Step::take(engine, at(0));
    let stalls = E::stalls(&step, &E::targets(&step));
    stalls
        .into_iter()
        .map(|stall| (stall.kind, stall.effect))
        .collect()
}

/// The wave at `at(0)`. A wave is all that the passes write, so a second reconcile must add nothing.
pub fn settle<E: Engine>(engine: &mut E) -> Wave<E::Cause> {
    let wave = engine.reconcile(at(0));
    assert!(engine.clone().reconcile(at(0)).is_empty());
    wave
}
