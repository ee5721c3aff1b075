//! `mwrs placement`.

use super::Exit;
use super::args::{NameArg, OutputArgs, PLACEMENT_GATES, cannot_apply};
use super::input::Input;
use super::input_args::InputArgs;
use crate::catalog;
use crate::controller::Purpose;
use crate::render;
use crate::report::{FORMAT_VERSION, FailOn, GateResult, Harm, Outcome, Placement, Placements};

/// The gates that compare what is selected now with the stored decisions.
const COMPARING: [FailOn; 2] = [FailOn::Changes, FailOn::Deletes];

#[derive(clap::Args)]
#[command(mut_arg("scope", |name| name.help("One Placement [default: all in scope]")))]
pub struct Args {
    #[command(flatten)]
    name: NameArg,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    output: OutputArgs,
    // Accepted only to be refused with the name of the command that judges it.
    #[arg(long, hide = true)]
    max_wave: Option<String>,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let gates = args.output.gates(PLACEMENT_GATES)?;
    if args.max_wave.is_some() {
        return Err(cannot_apply("--max-wave").into());
    }
    let (input, store) = Input::load(&args.input, args.name.scope(), Purpose::Placement)?;
    let (placements, findings) = catalog::placements(&input.context(&store))?;
    input.require(&store, placements.len(), "Placement")?;

    let report = input.report(
        Outcome {
            findings,
            placements: (placements.iter())
                .filter_map(|placement| placement.change.clone())
                .collect(),
            ..Outcome::default()
        },
        &args.output,
    );
    let fail_closed = |gate: GateResult| {
        let compares = COMPARING.iter().any(|it| it.name() == gate.gate);
        let doubts = placements.iter().filter_map(|it| doubt(it, compares));
        match gate.passed {
            true => GateResult::new(&gate.gate, &doubts.collect::<Vec<_>>()),
            false => gate,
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

/// Why a gate cannot be judged for the Placement.
fn doubt(placement: &Placement, compares: bool) -> Option<String> {
    let why = if !placement.unknown.is_empty() {
        "is Unknown"
    } else if compares && placement.change.is_none() {
        "has no stored decisions to compare with"
    } else if compares && may_lose_by_regrouping(placement) {
        "moves clusters between groups, and only `mwrs diff` tells what that deletes"
    } else {
        return None;
    };
    Some(format!("{}/{} {why}", placement.namespace, placement.name))
}

fn may_lose_by_regrouping(placement: &Placement) -> bool {
    let mut changes = placement.change.iter();
    changes.any(|change| !change.regrouped.is_empty())
        && (placement.consumers.iter()).any(|consumer| consumer.harm > Harm::Harmless)
}
