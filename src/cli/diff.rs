//! `mwrs diff`.

use std::path::PathBuf;

use clap::ValueHint;

use super::Exit;
use super::args::{InputArgs, OutputArgs};
use super::input::{Input, union};
use crate::controllers::{Purpose, Scope};
use crate::k8s::{Role, Store, apply};
use crate::problem::Problem;
use crate::render;
use crate::report::{Gates, Limit};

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
    let mut base = input.read(&args.base, args.input.allow_empty)?;
    let mut new = input.read(
        &args.input.files,
        args.input.allow_empty || !args.previous.is_empty(),
    )?;
    // A first commit has no previous manifests.
    let previous = union(&input.read(&args.previous, true)?);
    if input.hub.is_some() {
        base.push(input.read_hub(&union(new.iter().chain([&previous])))?);
    }
    input.protect(base.iter_mut().chain(&mut new))?;
    let before = input.stack(base)?;
    let incoming = union(&new);
    let mut after = before.clone();
    for layer in &new {
        input.overlay(&mut after, layer, &previous)?;
    }
    input.refuse_flaws(&after)?;
    let mut notes = Vec::new();
    for object in previous
        .objects()
        .filter(|object| incoming.version_of(object).is_none())
    {
        if before.version_of(object).is_none() && object.kind.is_authored() {
            notes.push(format!(
                "{} was removed, but is not in the base, so what that deletes is not known.",
                object.title()
            ));
        }
        apply::delete(&mut after, object, input.now())?;
    }
    notes.extend(limits(args, &input, &before, &after));

    let (old, new) = (input.context(&before), input.context(&after));
    let mut report = input.report(
        input.gather(|controller| controller.diff(&old, &new, &incoming))?,
        &args.output,
    );
    report.notes.extend(notes);
    let gates = Gates {
        max_blast: args.max_blast,
        ..args.output.gates()
    };
    input
        .printer("diff", &args.output)
        .report(report, &gates, render::diff::page)
}

/// What this run did not look at.
fn limits(args: &Args, input: &Input<'_>, before: &Store, after: &Store) -> Vec<String> {
    let mut notes = Vec::new();
    if args.previous.is_empty() {
        notes.push("Removed objects were not looked for: that needs --previous.".into());
    }
    let mut edits = after
        .edits
        .after(&before.edits)
        .iter()
        .map(|edit| edit.object().kind);
    if let Some(namespaces) = input
        .scope
        .namespaces
        .as_ref()
        .or(before.namespaces.as_ref())
        && edits.any(|kind| !kind.namespaced && kind.role != Role::Rollout)
    {
        let namespaces = namespaces.iter().cloned().collect::<Vec<_>>().join(", ");
        notes.push(format!(
            "Cluster-scoped objects change, but only rollouts in {namespaces} were looked at."
        ));
    }
    notes
}
