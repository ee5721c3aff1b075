//! `mwrs explain`.

use super::Exit;
use super::args::{NameArg, OutputArgs, WaveArgs};
use super::input::Input;
use super::input_args::InputArgs;
use crate::analysis::Settings;
use crate::controller::Purpose;
use crate::problem::Problem;
use crate::report::Rollout;
use crate::{catalog, render, words};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    name: NameArg,
    /// Show everything about one cluster, machine or worker
    #[arg(long, visible_alias = "target", value_name = "NAME")]
    cluster: Option<String>,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    waves: WaveArgs,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let gates = args.output.plan_gates(&args.waves)?;
    let focus = args.cluster.as_deref();
    let mut scope = args.name.scope();
    scope.demand.is_for_advice = true;
    let (input, store) = Input::load(&args.input, scope, Purpose::Plan)?;
    let settings = Settings {
        focus,
        ..input.settings()
    };
    let mut outcome =
        input.gather(|controller| controller.plan(input.context(&store), settings))?;
    if outcome.rollouts.is_empty() {
        outcome.rollouts = catalog::lone_works(input.context(&store), settings.stuck_after)?;
    }
    if input
        .controllers
        .iter()
        .any(|it| it.about().name == "karmada")
    {
        outcome
            .rollouts
            .extend(catalog::bindings(input.context(&store)));
    }
    input.require(&store, outcome.rollouts.len(), "rollout")?;
    if let Some(name) = focus.filter(|name| {
        !outcome
            .rollouts
            .iter()
            .flat_map(known_names)
            .any(|known| known == *name)
    }) {
        let near = words::closest(name, outcome.rollouts.iter().flat_map(known_names));
        let near = near
            .map(|near| format!("Did you mean {near}? "))
            .unwrap_or_default();
        let hint = format!("{near}`mwrs placement` shows why a Placement leaves a cluster out.");
        return Err(Problem::new(format!("no rollout in scope selects {name}"), hint).into());
    }
    outcome.rollouts.sort_by_key(|rollout| rollout.phase);
    let report = input.report_with_causes(outcome, &args.output, &store);
    input
        .printer("explain", &args.output)
        .report(report, &gates, |report, view| {
            render::explain::page(report, focus, view)
        })
}

fn known_names(rollout: &Rollout) -> impl Iterator<Item = &str> {
    let in_findings = rollout.findings.iter().flat_map(|finding| &finding.targets);
    rollout
        .targets
        .iter()
        .map(|target| &target.name)
        .chain(in_findings)
        .map(String::as_str)
}
