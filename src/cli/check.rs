//! `mwrs check`.

use super::args::{Format, OutputArgs, WaveArgs};
use super::input::Input;
use super::input_args::InputArgs;
use super::tally::Tally;
use super::{Exit, ui};
use crate::controller::{Purpose, Scope};
use crate::render;
use crate::report::{FailOn, Gates};
use crate::rules::common::not_judged;
use crate::source::{Folders, Repository, Unread};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    waves: WaveArgs,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let gates = args.output.plan_gates(&args.waves)?;
    let mut input = Input::new(
        &args.input,
        Scope::default(),
        Purpose::Plan,
        args.input.reads_hub(),
    )?;
    input.source.options.collects_problems = true;
    input.source.options.folders = Folders::Repository;
    let mut files = Repository::load(
        &mut input.source,
        args.input.feeds(),
        args.input.allow_empty,
    )?;
    let mut skipped = Unread::default();
    let Tally {
        mut outcome,
        store,
        checked,
        unjudged,
        problems: faults,
    } = Tally::skipping(&mut files, &input, &mut skipped)?;
    input.source.unread.append(&mut skipped);
    input.source.tell_skipped();
    let unrendered = &input.source.unread.kustomizations;
    outcome
        .findings
        .extend(not_judged::of_unrendered(unrendered));
    let problems = [input.source.problems.clone(), faults].concat();

    problems.iter().for_each(ui::problem);
    if checked == 0 && !problems.is_empty() {
        if args.output.format == Format::Github {
            let annotations = String::from_iter(problems.iter().map(render::github::problem));
            ui::write(|out| Ok(out.write_all(annotations.as_bytes())?))?;
        }
        return Ok(Exit::Error);
    }
    input.require(&store, checked + unjudged, "rollout or Placement to check")?;
    let mut gates = Gates {
        findings_suffice: true,
        ..gates
    };
    gates.fail_on.insert(0, FailOn::Errors);
    let mut printer = input.printer("check", &args.output);
    printer.problems = &problems;
    let exit = printer.report(
        input.report(outcome, &args.output),
        &gates,
        |report, view| {
            render::check::page(
                report,
                &render::check::verdict(report, checked, problems.len()),
                view,
            )
        },
    )?;
    Ok(if problems.is_empty() {
        exit
    } else {
        Exit::Error
    })
}
