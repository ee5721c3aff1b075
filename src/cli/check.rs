//! `mwrs check`.

use super::args::{Format, InputArgs, OutputArgs};
use super::input::Input;
use super::{Exit, ui};
use crate::controllers::{Purpose, Scope};
use crate::k8s::Manifests;
use crate::render;
use crate::report::{FailOn, Gates};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let gates = args.output.gates()?;
    let mut input = Input::new(
        &args.input,
        Scope::default(),
        Purpose::Plan,
        args.input.reads_hub(),
    )?;
    input.source.options.collects_problems = true;
    let mut store = input
        .source
        .load(&args.input.files, args.input.allow_empty)?;
    store.manifests = Manifests::Unapplied;
    let cx = input.context(&store);
    let mut problems = input.source.problems.clone();
    let mut outcome = input.accountant().of_files(&store, cx);
    let unjudged = outcome.findings.len();
    for controller in &input.controllers {
        match controller.check(cx, input.settings()) {
            Ok(more) => outcome.extend(more),
            Err(problem) => problems.push(problem),
        }
    }
    let kinds = input
        .controllers
        .iter()
        .flat_map(|controller| controller.kinds());
    let checked = kinds
        .filter(|kind| kind.is_checked())
        .flat_map(|kind| cx.in_scope(kind))
        .count();

    problems.iter().for_each(ui::problem);
    if args.output.format == Format::Github {
        ui::write(|out| {
            Ok(problems
                .iter()
                .try_for_each(|problem| write!(out, "{}", render::github::problem(problem)))?)
        })?;
    }
    if checked == 0 && !problems.is_empty() {
        return Ok(Exit::Error);
    }
    input.require(&store, checked + unjudged, "rollout or Placement to check")?;
    let mut gates = Gates {
        findings_suffice: true,
        ..gates
    };
    gates.fail_on.insert(0, FailOn::Errors);
    let exit = input.printer("check", &args.output).report(
        input.report(outcome, &args.output),
        &gates,
        |report, _| {
            render::check::page(
                report,
                &render::check::verdict(report, checked, problems.len()),
            )
        },
    )?;
    Ok(if problems.is_empty() {
        exit
    } else {
        Exit::Error
    })
}
