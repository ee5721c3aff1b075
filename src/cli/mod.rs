//! The command line: one file for each command, and the exit code.

mod args;
mod check;
mod diff;
mod explain;
mod fix;
mod follow;
mod health;
mod hub;
mod input;
mod input_args;
mod made_up;
mod meta;
mod new;
mod placement;
mod plan;
#[cfg(test)]
mod reference;
mod simulate;
mod snapshot;
mod suggest;
mod tally;
mod ui;
mod undo;
mod usage;
mod values;
mod wait;
mod watch;

use std::process::ExitCode;

use clap::{CommandFactory as _, FromArgMatches as _, Parser, Subcommand};

const EXIT_CODES: &str = "`mwrs COMMAND --help` has examples.\nExit codes: 0 done; 1 a gate failed; 2 an error in the flags, the input or the hub.";

/// Plan, diff and explain multi-cluster Kubernetes rollouts, without writing to a cluster
#[derive(Parser)]
#[command(name = "mwrs", version, after_help = EXIT_CODES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Show each cluster's status and the next wave
    Plan(plan::Args),
    /// Explain why a rollout is stuck or waiting, and what to do about it
    Explain(explain::Args),
    /// Print a rollout's manifest with the earlier template that its clusters still have
    Undo(undo::Args),
    /// Wrap an application in a ManifestWorkReplicaSet with a safe strategy; needs no hub
    New(new::Args),
    /// Find what is wrong with manifests, and fail on any error; needs no hub
    Check(check::Args),
    /// Fix findings in manifests: print the edits as a diff, or write them
    Fix(fix::Args),
    /// Show what merging these manifests will do to the clusters
    Diff(diff::Args),
    /// Predict every wave to the end, also with clusters that fail or are slow
    Simulate(simulate::Args),
    /// Test whether a template's health rules stop a bad release; needs no hub
    Health(health::Args),
    /// Show which clusters a Placement selects, and why it leaves others out
    Placement(placement::Args),
    /// Follow a live rollout until it ends or is stuck
    Wait(wait::Args),
    /// Save the hub's state as one YAML file that the other commands can read
    Snapshot(snapshot::Args),
    /// Print a shell's completion script
    Completions(meta::CompletionsArgs),
    /// Print the JSON Schema of `-o json`
    Schema(meta::SchemaArgs),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Exit {
    Done = 0,
    GateFailed = 1,
    Error = 2,
}

impl Exit {
    fn unless_failed(passed: bool) -> Self {
        if passed { Self::Done } else { Self::GateFailed }
    }
}

fn program() -> clap::Command {
    usage::add(Cli::command())
}

/// Runs the command that the process's arguments name.
pub fn run() -> ExitCode {
    let parsed = Cli::from_arg_matches(&program().get_matches());
    let result = match parsed.unwrap_or_else(|error| error.exit()).command {
        Command::Plan(args) => plan::run(&args),
        Command::Explain(args) => explain::run(&args),
        Command::Undo(args) => undo::run(&args),
        Command::New(args) => new::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Fix(args) => fix::run(&args),
        Command::Diff(args) => diff::run(&args),
        Command::Simulate(args) => simulate::run(&args),
        Command::Health(args) => health::run(&args),
        Command::Placement(args) => placement::run(&args),
        Command::Wait(args) => wait::run(&args),
        Command::Snapshot(args) => snapshot::run(&args),
        Command::Completions(args) => meta::completions(&args),
        Command::Schema(args) => meta::schema(&args),
    };
    ExitCode::from(result.unwrap_or_else(|error| {
        ui::error(&error);
        Exit::Error
    }) as u8)
}
