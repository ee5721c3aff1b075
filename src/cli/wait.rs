//! `mwrs wait`.

use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use jiff::{SignedDuration, Timestamp};

use super::args::{NameArg, OutputArgs, WaveArgs};
use super::follow::{self, Log, TICK};
use super::input::Input;
use super::input_args::InputArgs;
use super::values::parse_duration;
use super::{Exit, ui};
use crate::controller::{Context, Purpose, Unproven};
use crate::k8s::{Store, apply};
use crate::merge::Ledger;
use crate::problem::Problem;
use crate::render::{self, progress::Paces};
use crate::report::{GateResult, Outcome, Phase, Rollout};
use crate::rules::common;
use crate::source::hub::{Follower, Hub, News, Polling, Reading, Request};
use crate::source::layers::union;
use crate::words;

/// A list may outlast the timeout by this much, or by twice as long as the first one took.
const LEAST_LIST_TIME: Duration = Duration::from_secs(5);

/// How long a success that the hub cannot prove must last. A member's refusal shows within seconds.
const PROBATION: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
#[command(mut_arg("files", |files| files.help("Also wait until the hub has these manifests, as after a push to GitOps")))]
pub struct Args {
    #[command(flatten)]
    name: NameArg,
    /// Give up after this long; 0 waits forever
    #[arg(long, value_name = "DURATION", default_value = "30m", value_parser = parse_duration)]
    timeout: SignedDuration,
    /// Give up once a rollout has been stuck for this long
    #[arg(long, value_name = "DURATION", default_value = "2m", value_parser = parse_duration)]
    grace: SignedDuration,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    waves: WaveArgs,
}

enum State {
    /// The hub does not have the manifests of `-f` yet.
    NotApplied(String),
    Moving,
    /// It looks done, but this is still lacking.
    Unconfirmed(String),
    /// It looks done, and the hub can show no more than that.
    SeemsDone(Vec<String>),
    /// It will not finish as things stand.
    Halted(String),
    Done,
}

struct Waiter<'a> {
    input: &'a Input<'a>,
    wanted: &'a Store,
    args: &'a Args,
    started: Instant,
    least_list_time: Duration,
    bar: ProgressBar,
    log: Log,
    paces: Paces,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let gates = args.output.plan_gates(&args.waves)?;
    let started = Instant::now();
    let mut input = Input::new(&args.input, args.name.scope(), Purpose::Plan, true)?;
    let files = union(&input.source.read(args.input.feeds(), false)?);
    input.source.tell_skipped();
    let models = input.models();
    let wanted = models.awaited(&files, input.context(&files));
    input.source.scope_hub(&wanted);
    let Some(hub) = &input.source.hub else {
        return Ok(Exit::Error);
    };
    let silent = ProgressBar::hidden();
    let request = input.source.request(&wanted, &silent);
    let (reading, list_time) = args.first_read(hub, request, started)?;
    reading
        .warnings
        .iter()
        .for_each(|warning| ui::warn(warning));
    let on_hub = input.context(&reading.store);
    let awaited = models.awaited(&files, on_hub);
    let account = common::of_ledger(Ledger::of_awaited(&models, &files, on_hub)?);

    let bar = ui::progress("{spinner} [{bar:24}] {pos}/{len} done\n{msg}");
    let mut waiter = Waiter {
        input: &input,
        wanted: &awaited,
        args,
        started,
        least_list_time: LEAST_LIST_TIME.max(2 * list_time),
        bar,
        log: Log::default(),
        paces: Paces::default(),
    };
    if let (State::Halted(_), outcome) = waiter.look(&reading.store)? {
        input.require(&reading.store, outcome.rollouts.len(), "rollout")?;
    }
    let mut follower = Follower::new(hub, request, reading);
    let (mut outcome, breach) = waiter.follow(&mut follower)?;
    let now = waiter.now();
    drop(waiter);

    outcome.extend(account);
    let mut report = input.report_with_causes(outcome, &args.output, follower.store());
    report.now = now;
    report.gates = gates.judge(&report);
    let breaches: Vec<String> = breach.iter().cloned().chain(report.unjudged()).collect();
    report.gates.insert(0, GateResult::new("wait", &breaches));
    input.printer("wait", &args.output).print(
        &report,
        report.all_findings(),
        |view| match breach {
            Some(_) => render::explain::page(&report, None, view),
            None => render::plan::page(&report, view),
        },
    )?;
    Ok(Exit::unless_failed(report.passed()))
}

impl Args {
    fn time_left(&self, started: Instant) -> Duration {
        if self.timeout.is_zero() {
            return Duration::MAX;
        }
        let timeout = self.timeout.unsigned_abs();
        timeout.saturating_sub(started.elapsed())
    }

    /// Outlasts a hub that is down. Also returns how long the read that succeeded took.
    fn first_read(
        &self,
        hub: &Hub,
        request: Request<'_>,
        started: Instant,
    ) -> anyhow::Result<(Reading, Duration)> {
        let mut outage = None;
        loop {
            let began = Instant::now();
            let limit = self.time_left(started).max(LEAST_LIST_TIME);
            let unread = match hub.read_within(request, limit) {
                Ok(Some(reading)) => return Ok((reading, began.elapsed())),
                Ok(None) => break,
                Err(unread) => unread,
            };
            // A server that is starting can answer 403 or 404 for a while.
            if outage.is_none() && unread.passes_after.is_none() {
                return Err(unread.problems.into());
            }
            let why = unread.why();
            if outage.as_ref() != Some(&why) {
                let clock = follow::clock(follow::now(&self.input, started));
                ui::status(&clock, &format!("reconnecting: {why}"));
            }
            outage = Some(why);
            std::thread::sleep(unread.pause().min(self.time_left(started)));
            if self.time_left(started).is_zero() {
                break;
            }
        }
        let timeout = words::span(self.timeout);
        let why = outage.map(|why| format!(": {why}")).unwrap_or_default();
        Err(Problem::new(
            format!("timed out after {timeout}, before the hub had been read once{why}"),
            "Check the connection and the login with `mwrs plan`, or raise --timeout.",
        )
        .into())
    }
}

impl Waiter<'_> {
    fn now(&self) -> Timestamp {
        follow::now(&self.args.input, self.started)
    }

    fn time_left(&self) -> Duration {
        self.args.time_left(self.started)
    }

    /// The last outcome, and why the wait failed, if it did.
    fn follow(
        &mut self,
        follower: &mut Follower<'_>,
    ) -> Result<(Outcome, Option<String>), Problem> {
        let (mut halted_since, mut seems_done_since) = (None, None);
        let mut news = News::Current;
        // Each kind has its own watch, and one can lag. So an end is believed only of a fresh list.
        let mut is_fresh = false;
        let mut was_last_list = false;
        loop {
            let (mut state, mut outcome) = self.look(follower.store())?;
            seems_done_since = seems_done_since
                .or(Some(Instant::now()))
                .filter(|_| matches!(state, State::SeemsDone(_)));
            if let State::SeemsDone(doubts) = &state
                && seems_done_since.is_some_and(|since| since.elapsed() >= PROBATION)
            {
                let note = |why| {
                    format!(
                        "Success is assumed, because nothing failed for {}s: {why}.",
                        PROBATION.as_secs()
                    )
                };
                outcome.notes.extend(doubts.iter().map(note));
                state = State::Done;
            }
            self.show(&state, &outcome, &news, follower.polling);
            let is_online = matches!(news, News::Current);
            halted_since = halted_since
                .or(Some(Instant::now()))
                .filter(|_| matches!(state, State::Halted(_)));
            let is_over =
                halted_since.is_some_and(|since| since.elapsed() >= self.args.grace.unsigned_abs());
            let limit = self.time_left().max(self.least_list_time);
            let seems_ended = is_online && (is_over || matches!(state, State::Done));
            match state {
                State::Done if is_online && is_fresh => return Ok((outcome, None)),
                State::Halted(why) if is_over && is_online && is_fresh => {
                    return Ok((outcome, Some(why)));
                }
                _ if was_last_list => return Ok((outcome, Some(self.timed_out(news, state)))),
                _ if seems_ended || self.time_left().is_zero() => {
                    (news, is_fresh) = (follower.refresh(limit), true);
                    was_last_list = self.time_left().is_zero();
                }
                _ => (news, is_fresh) = (follower.advance(self.pause(&outcome), limit), false),
            }
        }
    }

    /// Until the plan must be made again, if no event comes.
    fn pause(&self, outcome: &Outcome) -> Duration {
        let rollouts = outcome.rollouts.iter();
        let timers = rollouts.filter_map(|rollout| rollout.next.as_ref()?.at);
        timers
            .map(|at| at.duration_since(self.now()).unsigned_abs())
            .fold(TICK.min(self.time_left()), Duration::min)
    }

    fn timed_out(&self, news: News, state: State) -> String {
        let why = match (news, state) {
            (News::Offline(why), _) => format!(", and the hub cannot be read: {why}"),
            (_, State::NotApplied(why) | State::Unconfirmed(why) | State::Halted(why)) => {
                format!(", and {why}")
            }
            (_, State::SeemsDone(_)) => ", too soon after it looked done to assume success".into(),
            _ => String::new(),
        };
        format!("timed out after {}{why}", words::span(self.args.timeout))
    }

    fn look(&self, store: &Store) -> Result<(State, Outcome), Problem> {
        let now = self.now();
        let (store, outcome) = follow::look(self.input, store, now)?;
        let cx = Context {
            now,
            ..self.input.context(&store)
        };
        let mut merged = store.clone();
        apply::overlay(&mut merged, self.wanted, &Store::default())?;
        let pending = merged.edits.iter().next().map(|edit| {
            let title = edit.object().title();
            Unproven::NotTakenUp(format!("the hub does not match the files for {title}"))
        });
        let mut unproven = Vec::from_iter(pending);
        for controller in &self.input.controllers {
            unproven.extend(controller.unproven(&cx, self.wanted)?);
        }
        Ok((self.state(&outcome.rollouts, unproven), outcome))
    }

    fn state(&self, rollouts: &[Rollout], unproven: Vec<Unproven>) -> State {
        let (mut unconfirmed, mut unprovable) = (None, Vec::new());
        for each in unproven {
            match each {
                Unproven::NotTakenUp(why) => return State::NotApplied(why),
                Unproven::Unconfirmed(why) => unconfirmed = unconfirmed.or(Some(why)),
                Unproven::Unprovable(why) => unprovable.push(why),
            }
        }
        let is_halted = |it: &&Rollout| !it.phase.is_done() && it.phase != Phase::Progressing;
        if let Some(rollout) = rollouts.iter().find(is_halted) {
            State::Halted(format!("{} is {}", rollout.id(), rollout.phase))
        } else if rollouts.is_empty() && !self.args.input.allow_empty {
            State::Halted("the rollout is gone".into())
        } else if !rollouts.iter().all(|rollout| rollout.phase.is_done()) {
            State::Moving
        } else if let Some(why) = unconfirmed {
            State::Unconfirmed(why)
        } else if unprovable.is_empty() {
            State::Done
        } else {
            State::SeemsDone(unprovable)
        }
    }

    /// A bar on a terminal; otherwise one line for each change.
    fn show(&mut self, state: &State, outcome: &Outcome, news: &News, polling: Option<Polling>) {
        let (mut notices, now) = (follow::notices(news, polling), self.now());
        if let State::NotApplied(why) | State::Unconfirmed(why) = state {
            notices.push(format!("waiting: {why}"));
        }
        let shown = self
            .input
            .report(outcome.clone(), &self.args.output)
            .rollouts;
        self.paces.observe(&shown, now);
        if self.bar.is_hidden() {
            let lines = self.log.news(notices, &shown, &self.paces);
            return lines
                .iter()
                .for_each(|line| ui::status(&follow::clock(now), line));
        }
        let status = render::progress::status(&notices, &shown, &self.paces, now);
        self.bar.set_message(ui::for_progress(&status));
        let is_done = |rollout: &Rollout| {
            if rollout.phase.is_done() {
                rollout.selected()
            } else {
                rollout.summary.succeeded
            }
        };
        self.bar.set_length(
            outcome
                .rollouts
                .iter()
                .map(Rollout::selected)
                .sum::<usize>() as u64,
        );
        self.bar
            .set_position(outcome.rollouts.iter().map(is_done).sum::<usize>() as u64);
    }
}
