//! `mwrs placement`.

use super::Exit;
use super::args::{InputArgs, NameArg, OutputArgs};
use super::input::Input;
use crate::controllers::Purpose;
use crate::render;
use crate::report::{FORMAT_VERSION, GateResult, Outcome, Placements};

#[derive(clap::Args)]
#[command(mut_arg("scope", |name| name.help("One Placement [default: all in scope]")))]
pub struct Args {
    #[command(flatten)]
    name: NameArg,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let gates = args.output.finding_gates()?;
    let (input, store) = Input::load(&args.input, args.name.scope(), Purpose::Placement)?;
    let (mut placements, mut findings) = (Vec::new(), Vec::new());
    for scheduler in input
        .controllers
        .iter()
        .filter_map(|controller| controller.scheduler())
    {
        let (own, faults) = scheduler.placements(&input.context(&store))?;
        placements.extend(own);
        findings.extend(faults);
    }
    input.require(&store, placements.len(), "Placement")?;

    let report = input.report(
        Outcome {
            findings,
            ..Outcome::default()
        },
        &args.output,
    );
    let unknown = placements
        .iter()
        .filter(|placement| !placement.unknown.is_empty());
    let unknown: Vec<String> = unknown
        .map(|p| format!("{}/{} is Unknown", p.namespace, p.name))
        .collect();
    let fail_closed = |gate: GateResult| {
        if gate.passed {
            GateResult::new(&gate.gate, &unknown)
        } else {
            gate
        }
    };
    let answer = Placements {
        format_version: FORMAT_VERSION,
        now: report.now,
        gates: gates.judge(&report).into_iter().map(fail_closed).collect(),
        findings: report.findings,
        placements,
    };
    input
        .printer("placement", &args.output)
        .print(&answer, answer.findings.iter(), |view| {
            render::placement::page(&answer, view)
        })?;
    Ok(Exit::unless_failed(
        answer.gates.iter().all(|gate| gate.passed),
    ))
}
