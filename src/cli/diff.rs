//! `mwrs diff`.

use std::fs;
use std::path::PathBuf;

use anyhow::Context as _;
use clap::ValueHint;
use clap::builder::NonEmptyStringValueParser;

use super::Exit;
use super::args::{OutputArgs, WaveArgs};
use super::input::Input;
use super::input_args::InputArgs;
use crate::controller::{Purpose, Scope};
use crate::merge::{Ledger, Sides};
use crate::problem::Problem;
use crate::render;
use crate::report::{Approval, FailOn, Gates, Limit};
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
    /// Accept the deletions and gaps whose keys are in this file; -o json then gives this report's keys
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    approved: Option<PathBuf>,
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
    let approved = args.approved.as_ref().map(|path| {
        fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
    });
    let approval = approved.transpose()?.as_deref().map(Approval::parse);
    let has_no_base = args.has_no_base();
    let mut input = Input::new(
        &args.input,
        Scope::default(),
        Purpose::Change,
        args.base.is_empty() && !has_no_base,
    )?;
    let paths = MergePaths {
        base: &args.base,
        new: args.input.feeds(),
        before: args.before(),
        may_be_empty: args.input.allow_empty,
    };
    let mut merge = paths.load(&mut input.source)?;
    if has_no_base {
        let note = "No hub was read, because there is no kubeconfig and no --base: only the manifests were compared.";
        merge.notes.insert(0, note.into());
    }
    let sides = Sides {
        merge: &merge,
        before: input.context(&merge.before),
        after: input.context(&merge.after),
    };
    let mut ledger = Ledger::of_merge(&input.models(), sides)?;
    let predicted =
        input.gather(|controller| controller.diff(sides, &mut ledger, input.settings()))?;
    let mut outcome = common::of_ledger(ledger);
    outcome.extend(predicted);
    let mut report = input.report(outcome, &args.output);
    let gates = Gates {
        max_blast: args.max_blast,
        max_wave: args.waves.max_wave,
        ..args.output.gates(&FailOn::NAMED)?
    };
    match approval {
        Some(approval) => approval.judge(&gates, &mut report),
        None => report.gates = gates.judge(&report),
    }
    (input.printer("diff", &args.output)).judged(&report, render::diff::page)
}
