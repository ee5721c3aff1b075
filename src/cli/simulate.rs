//! `mwrs simulate`.

use jiff::SignedDuration;

use super::args::{NameArg, OutputArgs, WaveArgs};
use super::input::Input;
use super::input_args::InputArgs;
use super::made_up::ClustersArg;
use super::values::parse_duration;
use super::{Exit, suggest};
use crate::analysis::{self, Pattern, Scenario};
use crate::catalog::scaffold::made_up::Running;
use crate::controller::Purpose;
use crate::render;
use crate::report::{Gates, Limit};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    name: NameArg,
    /// How long a target (a cluster or a machine) takes to report
    #[arg(long, value_name = "DURATION", default_value = "5m", value_parser = parse_duration)]
    duration: SignedDuration,
    /// These targets fail: a name, a glob or a label selector
    #[arg(long, value_name = "CLUSTERS")]
    fail: Vec<Pattern>,
    /// These targets never report
    #[arg(long, value_name = "CLUSTERS")]
    offline: Vec<Pattern>,
    /// These targets take longer to report
    #[arg(long, value_name = "CLUSTERS=DURATION", value_parser = parse_slow)]
    slow: Vec<(Pattern, SignedDuration)>,
    /// Let the release fail on every target that gets it, to see how far it spreads
    #[arg(long)]
    bad_release: bool,
    /// Let targets that are failing, silent or unavailable now succeed too
    #[arg(long)]
    recover: bool,
    /// Exit 1 if a bad release reaches more than N or N% of the selected targets
    #[arg(long, value_name = "N|N%")]
    max_blast: Option<Limit>,
    /// Exit 1 if a good release takes longer than this, or does not finish
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    max_duration: Option<SignedDuration>,
    /// List strategies for a ManifestWorkReplicaSet that meet --max-blast, --max-duration and --max-wave
    #[arg(long)]
    suggest: bool,
    #[command(flatten)]
    clusters: ClustersArg,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    waves: WaveArgs,
}

fn parse_slow(text: &str) -> Result<(Pattern, SignedDuration), String> {
    let (clusters, duration) = text
        .rsplit_once('=')
        .ok_or("give CLUSTERS=DURATION, such as 'edge-*=30m'")?;
    Ok((clusters.parse()?, parse_duration(duration)?))
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let gates = args.output.plan_gates(&args.waves)?;
    let Args {
        duration,
        bad_release,
        recover,
        ..
    } = *args;
    let scenario = Scenario {
        duration,
        bad_release,
        recover,
        fail: args.fail.clone(),
        offline: args.offline.clone(),
        slow: args.slow.clone(),
        runs_both: args.suggest || args.max_blast.is_some() || args.max_duration.is_some(),
        ..Scenario::default()
    };
    let (input, mut store) = Input::load(&args.input, args.name.scope(), Purpose::Plan)?;
    args.clusters
        .add_to(&mut store, &input, Running::EarlierRelease)?;
    let cx = input.context(&store);
    let mut outcome = analysis::simulate(&input.controllers, cx, input.settings(), &scenario)?;
    input.require(&store, outcome.rollouts.len(), "rollout")?;
    let gates = Gates {
        max_blast: args.max_blast,
        max_duration: args.max_duration,
        ..gates
    };
    if args.suggest {
        suggest::add(&mut outcome, (&input, &store), &scenario, &gates)?;
    }
    input.printer("simulate", &args.output).report(
        input.report(outcome, &args.output),
        &gates,
        render::simulate::page,
    )
}
