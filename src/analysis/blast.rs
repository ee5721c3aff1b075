//! How far a release gets if it fails everywhere.

use super::clock::Run;
use crate::controllers::Wording;
use crate::engine::{Engine, Step};
use crate::report::BlastRadius;

/// `run` is that of a bad release.
pub fn radius<R: Wording>(loaded: &R, run: &Run<R::Engine>, selected: usize) -> BlastRadius {
    let reached = run.reached.iter().filter(|reached| **reached).count();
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
