//! `mwrs plan`.

use super::Exit;
use super::args::{NameArg, OutputArgs, WaveArgs};
use super::input::Input;
use super::input_args::InputArgs;
use crate::controller::Purpose;
use crate::render;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    name: NameArg,
    /// Follow the live hub until Ctrl-C; with no terminal, print a line for each change
    #[arg(long, conflicts_with_all = ["files", "kustomize", "render", "fail_on", "max_wave", "also"])]
    watch: bool,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    waves: WaveArgs,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    if args.watch {
        return super::watch::run(&args.input, args.name.scope(), &args.output);
    }
    let gates = args.output.plan_gates(&args.waves)?;
    let (input, store) = Input::load(&args.input, args.name.scope(), Purpose::Plan)?;
    let outcome =
        input.gather(|controller| controller.plan(input.context(&store), input.settings()))?;
    input.require(&store, outcome.rollouts.len(), "rollout")?;
    let report = input.report_with_causes(outcome, &args.output, &store);
    input
        .printer("plan", &args.output)
        .report(report, &gates, render::plan::page)
}
