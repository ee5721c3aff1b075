//! `mwrs plan --watch`.

use std::io::{self, IsTerminal as _};
use std::time::{Duration, Instant};

use indicatif::ProgressBar;

use super::args::{Format, OutputArgs};
use super::follow::{self, TICK};
use super::input::Input;
use super::input_args::InputArgs;
use super::{Exit, ui};
use crate::controller::{Purpose, Scope};
use crate::k8s::Store;
use crate::problem::Problem;
use crate::render::progress::{self, Paces};
use crate::source::hub::{Follower, News};

/// The longest that one list may take.
const LIST_TIME: Duration = Duration::from_secs(300);

/// Ends only with an error, with Ctrl-C, or when the reader has gone.
pub fn run(args: &InputArgs, scope: Scope, output: &OutputArgs) -> anyhow::Result<Exit> {
    if !matches!(output.format, Format::Table | Format::Wide) {
        return Err(Problem::new(
            "--watch prints only text",
            "Leave out -o, or use `mwrs wait -o json`.",
        )
        .into());
    }
    let (started, nothing) = (Instant::now(), Store::default());
    let mut input = Input::new(args, scope, Purpose::Plan, true)?;
    input.source.scope_hub(&nothing);
    let Some(hub) = &input.source.hub else {
        return Ok(Exit::Error);
    };
    let silent = ProgressBar::hidden();
    let request = input.source.request(&nothing, &silent);
    let reading = hub.read(request)?;
    reading.warnings.iter().for_each(|it| ui::warn(it));
    let (_, first) = follow::look(&input, &reading.store, follow::now(args, started))?;
    input.require(&reading.store, first.rollouts.len(), "rollout")?;

    let mut follower = Follower::new(hub, request, reading);
    let (mut news, mut paces, mut log) = (News::Current, Paces::default(), follow::Log::default());
    let mut drawn = String::new();
    loop {
        let now = follow::now(args, started);
        let (_, outcome) = follow::look(&input, follower.store(), now)?;
        let report = input.report(outcome, output);
        let notices = follow::notices(&news, follower.polling);
        paces.observe(&report.rollouts, now);
        let is_read = match io::stdout().is_terminal() {
            true => ui::redraw(
                &progress::status(&notices, &report.rollouts, &paces, now),
                &mut drawn,
            ),
            false => (log.news(notices, &report.rollouts, &paces).iter())
                .all(|it| ui::log(&follow::clock(now), it)),
        };
        if !is_read {
            return Ok(Exit::Done);
        }
        news = follower.advance(TICK, LIST_TIME);
    }
}
