//! `mwrs diff`.

use std::fs;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use anyhow::Context as _;
use clap::ValueHint;
use clap::builder::NonEmptyStringValueParser;
use jiff::{SignedDuration, Timestamp};

use super::Exit;
use super::args::{OutputArgs, WaveArgs};
use super::input::Input;
use super::input_args::InputArgs;
use super::values::parse_duration;
use crate::controller::{Purpose, Scope};
use crate::k8s::Store;
use crate::merge::{Ledger, Merge, Sides};
use crate::problem::Problem;
use crate::render;
use crate::report::{Approval, FailOn, Gates, History, Limit, Outcome, Report, Shown};
use crate::rules::common;
use crate::source::{Before, MergePaths, hub};

#[derive(clap::Args)]
#[command(mut_arg("files", |arg| arg.help("The manifests after the change: a file, a folder or - for stdin")))]
pub struct Args {
    /// Compare with these files or this snapshot [default: the live hub]
    #[arg(long, value_name = "PATH", value_hint = ValueHint::AnyPath, conflicts_with = "live")]
    base: Vec<PathBuf>,
    /// The manifests before the change; objects that are no longer in -f count as deleted
    #[arg(long, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    previous: Vec<PathBuf>,
    /// Like --previous, with the same -f, -k and --render at the merge base of REV and HEAD
    #[arg(long, value_name = "REV", conflicts_with = "previous")]
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    since: Option<String>,
    /// Exit 1 if a bad release would reach more than N or N% of the selected clusters
    #[arg(long, value_name = "N|N%")]
    max_blast: Option<Limit>,
    /// Exit 1 if a good release takes longer than this, at 5m for each cluster, or does not finish
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    max_duration: Option<SignedDuration>,
    /// Accept the deletions and gaps whose keys are in this file; -o json then gives this report's keys
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    approved: Option<PathBuf>,
    /// What earlier reports listed, and since when: history.shown of the last -o json
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    shown: Option<PathBuf>,
    /// Accept the deletions and gaps that --shown lists as published before this time
    #[arg(long, value_name = "TIME", requires = "shown")]
    approved_at: Option<Timestamp>,
    /// In a merge queue, accept the deletions and gaps that the manifests at REV already cause
    #[arg(long, value_name = "REV", requires = "since")]
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    ahead: Option<String>,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    waves: WaveArgs,
}

impl Args {
    fn before(&self) -> Before<'_> {
        match (&self.since, self.previous.as_slice()) {
            (Some(revision), _) => Before::Since(revision),
            (None, []) => Before::Unknown,
            (None, paths) => Before::Files(paths),
        }
    }

    /// Whether two commits are all that there is. A hub that is named and fails is an error.
    fn has_no_base(&self) -> bool {
        let flags = &self.input.hub;
        let names_hub = self.input.live || flags.kubeconfig.is_some() || flags.names_a_cluster();
        self.since.is_some() && self.base.is_empty() && !names_hub && hub::is_unconfigured()
    }
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    if args.input.feeds().is_empty() {
        return Err(Problem::new(
            "diff needs the new manifests",
            "Name them with -f, -k or --render.",
        )
        .into());
    }
    let approved = args.approved.as_deref().map(read).transpose()?;
    let shown = args.shown.as_deref().map(read_shown).transpose()?;
    let has_no_base = args.has_no_base();
    let mut input = Input::new(
        &args.input,
        Scope::default(),
        Purpose::Change,
        args.base.is_empty() && !has_no_base,
    )?;
    let gates = Gates {
        max_blast: args.max_blast,
        max_duration: args.max_duration,
        max_wave: args.waves.max_wave,
        ..args.output.gates(&FailOn::NAMED)?
    };
    let mut hub = None;
    let mut report = predict(args, &mut input, &mut hub, None)?;
    let ahead = args.ahead.as_deref().map(|revision| {
        // The requests ahead cannot be judged alone if, say, this one brings the first manifest.
        let Ok(mut ahead) = predict(args, &mut input, &mut hub, Some(revision)) else {
            let note = "The requests ahead could not be judged alone, so all that the queue does counts here.";
            report.notes.push(note.into());
            return String::new();
        };
        Approval::parse("").judge(&gates, &mut ahead);
        keys(&ahead).join(" ")
    });
    let seen = (shown.as_ref()).map(|shown| Shown::before(shown, args.approved_at).join(" "));
    let approves = seen.as_ref().is_some_and(|keys| !keys.is_empty());
    let accepted = Vec::from_iter([approved, seen, ahead].into_iter().flatten());
    match accepted.is_empty() {
        true => report.gates = gates.judge(&report),
        false => Approval::parse(&accepted.join(" ")).judge(&gates, &mut report),
    }
    report.history = shown.map(|earlier| History {
        shown: Shown::next(earlier, keys(&report)),
        approves,
    });
    (input.printer("diff", &args.output)).judged(&report, render::diff::page)
}

fn read(path: &Path) -> anyhow::Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

fn read_shown(path: &Path) -> anyhow::Result<Vec<Shown>> {
    serde_json::from_str(&read(path)?).with_context(|| format!("cannot read {}", path.display()))
}

fn keys(report: &Report) -> &[String] {
    report.approval.as_ref().map_or(&[], |it| &it.keys)
}

/// What the merge does, or its part up to a revision.
fn predict(
    args: &Args,
    input: &mut Input<'_>,
    hub: &mut Option<Store>,
    until: Option<&str>,
) -> anyhow::Result<Report> {
    let paths = MergePaths {
        base: &args.base,
        new: args.input.feeds(),
        before: args.before(),
        may_be_empty: args.input.allow_empty,
        until,
    };
    let mut merge = ManuallyDrop::new(paths.load(&mut input.source, hub)?);
    if args.has_no_base() {
        let note = "No hub was read, because there is no kubeconfig and no --base: only the manifests were compared.";
        merge.notes.insert(0, note.into());
    }
    Ok(input.report(outcome(input, &merge)?, &args.output))
}

pub fn outcome(input: &Input<'_>, merge: &Merge) -> anyhow::Result<Outcome> {
    let sides = Sides {
        merge,
        before: input.context(&merge.before),
        after: input.context(&merge.after),
    };
    let mut ledger = Ledger::of_merge(&input.models(), sides)?;
    let predicted =
        input.gather(|controller| controller.diff(sides, &mut ledger, input.settings()))?;
    let mut outcome = common::of_ledger(ledger);
    outcome.extend(predicted);
    Ok(outcome)
}
