//! `mwrs health`.

use std::path::PathBuf;

use clap::ValueHint;

use super::Exit;
use super::args::{FINDING_GATES, NameArg, OutputArgs};
use super::input::Input;
use super::input_args::InputArgs;
use crate::controller::{LiveObject, Purpose};
use crate::k8s::Manifests;
use crate::problem::Problem;
use crate::render;
use crate::report::Gates;
use crate::rules::common::not_judged;
use crate::source::{self, Folders};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    name: NameArg,
    /// Also run the rules on these live objects, as `kubectl get -o yaml` prints them on a managed cluster
    #[arg(long, value_name = "PATH", value_hint = ValueHint::FilePath)]
    object: Vec<PathBuf>,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let gates = Gates {
        findings_suffice: true,
        ..args.output.gates(FINDING_GATES)?
    };
    let mut given = Vec::new();
    for path in &args.object {
        let objects = source::whole_objects(path)?.into_iter();
        given.extend(objects.map(|object| LiveObject {
            file: path.display().to_string(),
            object,
        }));
    }
    let mut input = Input::new(
        &args.input,
        args.name.scope(),
        Purpose::Plan,
        args.input.reads_hub(),
    )?;
    input.source.options.folders = Folders::Manifests;
    let mut store = (input.source).load(args.input.feeds(), args.input.allow_empty)?;
    store.manifests = Manifests::Unapplied;
    let cx = input.context(&store);
    let mut outcome = input.gather(|controller| controller.health(cx, input.settings(), &given))?;
    input.require(&store, outcome.rollouts.len(), "ManifestWorkReplicaSet")?;
    let mut moments = outcome
        .rollouts
        .iter()
        .flat_map(|it| it.health.iter().flatten());
    if !args.object.is_empty() && moments.all(|it| it.moment.is_some()) {
        return Err(Problem::new(
            "--object holds no object that a template has a rule for",
            "Give the live object of a manifest, with the same kind, namespace and name.",
        )
        .into());
    }
    let unrendered = &input.source.unread.kustomizations;
    outcome
        .findings
        .extend(not_judged::of_unrendered(unrendered));
    let report = input.report(outcome, &args.output);
    input
        .printer("health", &args.output)
        .report(report, &gates, render::health::page)
}
