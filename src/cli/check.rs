//! `mwrs check`.

use super::args::{Format, InputArgs, OutputArgs};
use super::input::Input;
use super::{Exit, ui};
use crate::controllers::{Purpose, Scope};
use crate::k8s::Role;
use crate::render;
use crate::report::{Code, FailOn, Gates, Outcome};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let (input, store) = Input::load(&args.input, Scope::default(), Purpose::Check)?;
    let cx = input.context(&store);
    let mut problems = input.problems.clone();
    let mut outcome = Outcome::default();
    for controller in &input.controllers {
        controller.plan(&cx).map_or_else(
            |problem| problems.push(problem),
            |more| outcome.extend(more),
        );
    }
    for rollout in &mut outcome.rollouts {
        rollout
            .findings
            .retain(|finding| finding.code != Code::INPUT_INCOMPLETE);
    }
    let kinds = input
        .controllers
        .iter()
        .flat_map(|controller| controller.kinds());
    let others = kinds
        .filter(|kind| kind.role == Role::Authored)
        .flat_map(|kind| cx.in_scope(kind));
    let checked = outcome.rollouts.len() + others.count();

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
    input.require(&store, checked, "rollout or Placement to check")?;
    let mut gates = Gates {
        findings_suffice: true,
        ..args.output.gates()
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
