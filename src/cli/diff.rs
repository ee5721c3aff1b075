//! `mwrs diff`.

use std::collections::HashSet;
use std::path::PathBuf;

use clap::ValueHint;
use clap::builder::NonEmptyStringValueParser;

use super::Exit;
use super::args::{InputArgs, OutputArgs};
use super::input::Input;
use crate::analysis::Sides;
use crate::controller::{Purpose, Scope};
use crate::problem::Problem;
use crate::render;
use crate::report::{Finding, Gates, Limit};
use crate::source::{Before, Doubt, Merge, MergePaths, hub};
use crate::words;

#[derive(clap::Args)]
#[command(mut_arg("files", |arg| arg.help("The manifests after the change: a file, a folder or - for stdin")))]
pub struct Args {
    /// Compare with these files or this snapshot [default: the live hub]
    #[arg(long, value_name = "PATH", value_hint = ValueHint::AnyPath, conflicts_with = "live")]
    base: Vec<PathBuf>,
    /// The manifests before the change; objects that are no longer in -f count as deleted
    #[arg(long, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    previous: Vec<PathBuf>,
    /// Like --previous, with the same -f, -k and --render at the merge base of REV and HEAD
    #[arg(long, value_name = "REV", conflicts_with = "previous")]
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    since: Option<String>,
    /// Exit 1 if a bad release would reach more than N or N% of the selected clusters
    #[arg(long, value_name = "N|N%")]
    max_blast: Option<Limit>,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl Args {
    fn before(&self) -> Before<'_> {
        match (&self.since, self.previous.as_slice()) {
            (Some(revision), _) => Before::Since(revision),
            (None, []) => Before::Unknown,
            (None, paths) => Before::Files(paths),
        }
    }

    /// Whether two commits are all that there is. A hub that is named and fails is an error.
    fn has_no_base(&self) -> bool {
        let flags = &self.input.hub;
        let names_hub = self.input.live || flags.kubeconfig.is_some() || flags.names_a_cluster();
        self.since.is_some() && self.base.is_empty() && !names_hub && hub::is_unconfigured()
    }
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    if args.input.feeds().is_empty() {
        return Err(Problem::new(
            "diff needs the new manifests",
            "Name them with -f, -k or --render.",
        )
        .into());
    }
    let has_no_base = args.has_no_base();
    let mut input = Input::new(
        &args.input,
        Scope::default(),
        Purpose::Change,
        args.base.is_empty() && !has_no_base,
    )?;
    let paths = MergePaths {
        base: &args.base,
        new: args.input.feeds(),
        before: args.before(),
        may_be_empty: args.input.allow_empty,
    };
    let merge = Merge::load(&mut input.source, &paths)?;
    let sides = Sides {
        before: input.context(&merge.before),
        after: input.context(&merge.after),
        incoming: &merge.incoming,
        previous: &merge.previous,
    };
    let mut outcome = input.accountant().of_merge(sides)?;
    outcome.extend(input.gather(|controller| controller.diff(sides, input.settings()))?);
    if has_no_base {
        outcome.findings.extend(unseen_effect(&merge));
        let note = "No hub was read, because there is no kubeconfig and no --base: only the manifests were compared.";
        outcome.notes.push(note.into());
    }
    outcome.findings.extend(merge.doubts.iter().map(of_doubt));
    outcome.notes.extend(merge.notes);
    let report = input.report(outcome, &args.output);
    let gates = Gates {
        max_blast: args.max_blast,
        ..args.output.merge_gates()
    };
    input
        .printer("diff", &args.output)
        .report(report, &gates, render::diff::page)
}

/// Manifests are never the whole of a hub, so no edit of them may pass for harmless.
fn unseen_effect(merge: &Merge) -> Option<Finding> {
    let edits = merge.after.edits.since(&merge.before.edits);
    let objects = edits.iter().map(|edit| edit.object());
    let objects = objects.filter(|object| !object.kind.is_commonplace());
    let mut changed = Vec::from_iter(objects.map(|it| (it.title(), &it.origin)));
    // A Namespace takes with it whatever the hub has there.
    let kept = HashSet::<_>::from_iter(merge.incoming.unmodelled.iter().map(|it| it.key()));
    let namespaces = (merge.previous.unmodelled.iter()).filter(|it| it.kind == "Namespace");
    let removed = namespaces.filter(|it| !kept.contains(&it.key()));
    changed.extend(removed.map(|it| (it.title(), &it.origin)));
    let titles = Vec::from_iter(changed.iter().map(|(title, _)| title));
    let finding = Finding::incomplete(
        format!(
            "The merge changes {}, and without a hub its effect on clusters is not known.",
            words::few(&titles)
        ),
        "Name the hub with --context or --kubeconfig, or give --base a file from `mwrs snapshot -A`.",
    );
    let (title, origin) = changed.first()?;
    Some(finding.at_origin(title.clone(), origin))
}

fn of_doubt(doubt: &Doubt) -> Finding {
    let (message, fix) = match doubt {
        Doubt::Unnamed(files) => (
            format!(
                "The change deletes or moves {}, which no -f or -k names, so what it held was not compared.",
                words::few(files)
            ),
            "Name the old path too, or give the folder in place of its files. If it is unrelated, pass --waive input-incomplete.",
        ),
        Doubt::EmptyRender(label) => (
            format!("{label} produced no object at the merge base, so nothing counts as removed."),
            "Check that the command works in a copy that has only the tracked files, and no .git. If there was nothing then, pass --waive input-incomplete.",
        ),
        Doubt::Shadowed(titles) => (
            format!(
                "The merge edits or removes {} in one input, but another -f, -k or --render replaces that version, so the edit was not judged.",
                words::few(titles)
            ),
            "If the inputs are for different hubs, run mwrs once for each hub. If one is meant to replace the other, pass --waive input-incomplete.",
        ),
        Doubt::StaleBase(titles) => (
            format!(
                "The merge edits or removes {}, and the base does not have the earlier version. The base may be older than the target branch, so the report may miss updates and deletions.",
                words::few(titles)
            ),
            "Use the live hub, or take a new snapshot. Check that --base is the state of the hub, and not a file that the change edits. If the base is right, pass --waive input-incomplete.",
        ),
    };
    Finding::incomplete(message, fix)
}
