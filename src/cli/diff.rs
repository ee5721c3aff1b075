//! `mwrs diff`.

use std::path::PathBuf;

use clap::ValueHint;

use super::Exit;
use super::args::{InputArgs, OutputArgs};
use super::input::Input;
use crate::analysis::Sides;
use crate::controllers::{Purpose, Scope};
use crate::problem::Problem;
use crate::render;
use crate::report::{Gates, Limit};
use crate::source::{Merge, MergePaths};

#[derive(clap::Args)]
pub struct Args {
    /// Compare with these files or this snapshot [default: the live hub]
    #[arg(long, value_name = "PATH", value_hint = ValueHint::AnyPath, conflicts_with = "live")]
    base: Vec<PathBuf>,
    /// The manifests before the change; those that -f lacks count as deleted
    #[arg(long, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    previous: Vec<PathBuf>,
    /// Exit 1 if a bad release would reach more than N or N% of the selected clusters
    #[arg(long, value_name = "N|N%")]
    max_blast: Option<Limit>,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    if args.input.files.is_empty() {
        return Err(Problem::new("diff needs the new manifests", "Name them with -f.").into());
    }
    let mut input = Input::new(
        &args.input,
        Scope::default(),
        Purpose::Change,
        args.base.is_empty(),
    )?;
    let paths = MergePaths {
        base: &args.base,
        new: &args.input.files,
        previous: &args.previous,
        may_be_empty: args.input.allow_empty,
    };
    let merge = Merge::load(&mut input.source, &paths)?;
    let sides = Sides {
        before: input.context(&merge.before),
        after: input.context(&merge.after),
        incoming: &merge.incoming,
        previous: &merge.previous,
    };
    let mut outcome = input.accountant().of_merge(sides)?;
    outcome.extend(input.gather(|controller| controller.diff(sides, input.settings()))?);
    outcome.notes.extend(merge.notes);
    let report = input.report(outcome, &args.output);
    let gates = Gates {
        max_blast: args.max_blast,
        ..args.output.merge_gates()
    };
    input
        .printer("diff", &args.output)
        .report(report, &gates, render::diff::page)
}
