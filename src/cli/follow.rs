//! What `wait` and `plan --watch` share as they follow a live hub.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use jiff::{SignedDuration, Timestamp};

use super::input::Input;
use super::input_args::InputArgs;
use crate::controller::Context;
use crate::k8s::{Store, duration};
use crate::problem::Problem;
use crate::render::progress::{self, Paces};
use crate::report::{Outcome, Rollout};
use crate::source::hub::{News, Polling};

/// Silence turns into Stuck with no event, so the plan is made again at least this often.
pub const TICK: Duration = Duration::from_secs(2);

pub fn now(args: &InputArgs, started: Instant) -> Timestamp {
    let elapsed = SignedDuration::try_from(started.elapsed()).unwrap_or_default();
    (args.now).map_or_else(Timestamp::now, |start| duration::after(start, elapsed))
}

pub fn clock(time: Timestamp) -> String {
    time.strftime("%H:%M:%SZ").to_string()
}

/// The hub with its credentials hidden, and the plan for it.
pub fn look(input: &Input<'_>, store: &Store, now: Timestamp) -> Result<(Store, Outcome), Problem> {
    let mut store = store.clone();
    input.source.protect([&mut store])?;
    let cx = Context {
        now,
        ..input.context(&store)
    };
    let outcome = input.gather(|controller| controller.plan(cx, input.settings()))?;
    Ok((store, outcome))
}

pub fn notices(news: &News, polling: Option<Polling>) -> Vec<String> {
    let mut lines = Vec::new();
    if let News::Offline(why) = news {
        lines.push(format!("reconnecting: {why}"));
    }
    lines.extend(polling.map(|why| match why {
        Polling::WatchRefused => "polling, because the hub does not allow a watch".into(),
        Polling::TooManyLists => "polling, because there are too many namespaces to watch".into(),
    }));
    lines
}

/// Where there is no terminal, each change gets one line.
#[derive(Default)]
pub struct Log {
    lines: HashSet<String>,
    rollouts: Vec<String>,
}

impl Log {
    pub fn news(
        &mut self,
        mut lines: Vec<String>,
        rollouts: &[Rollout],
        paces: &Paces,
    ) -> Vec<String> {
        let ids = Vec::from_iter(rollouts.iter().map(Rollout::id));
        let present = HashSet::<_>::from_iter(&ids);
        let gone = self.rollouts.iter().filter(|it| !present.contains(it));
        lines.extend(gone.map(|id| format!("{id}  is gone")));
        lines.extend(rollouts.iter().map(|it| progress::line(it, paces)));
        let earlier = std::mem::replace(&mut self.lines, lines.iter().cloned().collect());
        self.rollouts = ids;
        lines.retain(|it| !earlier.contains(it));
        lines
    }
}
