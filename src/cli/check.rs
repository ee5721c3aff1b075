//! `mwrs check`.

use std::collections::HashSet;

use super::args::{Format, InputArgs, OutputArgs};
use super::input::Input;
use super::{Exit, ui};
use crate::controllers::{Purpose, Scope};
use crate::k8s::{Manifests, Store};
use crate::problem::{Problem, Problems};
use crate::render;
use crate::report::{FailOn, Finding, Gates, Outcome, Rollout};
use crate::source::{Folders, Pass, Repository};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let gates = args.output.gates()?;
    let mut input = Input::new(
        &args.input,
        Scope::default(),
        Purpose::Plan,
        args.input.reads_hub(),
    )?;
    input.source.options.collects_problems = true;
    input.source.options.folders = Folders::Repository;
    let mut files = Repository::load(
        &mut input.source,
        args.input.feeds(),
        args.input.allow_empty,
    )?;
    let Tally {
        mut outcome,
        store,
        checked,
        unjudged,
        problems: faults,
    } = loop {
        let tally = Tally::of(&files, &input)?;
        let skipped = Vec::from_iter(tally.problems.iter().filter_map(|it| files.skip(it)));
        if skipped.is_empty() {
            break tally;
        }
        input.source.unread.files.extend(skipped);
    };
    input.source.tell_skipped();
    let unrendered = &input.source.unread.kustomizations;
    outcome.extend(input.accountant().of_unrendered(unrendered));
    let problems = [input.source.problems.clone(), faults].concat();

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
    input.require(&store, checked + unjudged, "rollout or Placement to check")?;
    let mut gates = Gates {
        findings_suffice: true,
        ..gates
    };
    gates.fail_on.insert(0, FailOn::Errors);
    let exit = input.printer("check", &args.output).report(
        input.report(outcome, &args.output),
        &gates,
        |report, view| {
            render::check::page(
                report,
                &render::check::verdict(report, checked, problems.len()),
                view,
            )
        },
    )?;
    Ok(if problems.is_empty() {
        exit
    } else {
        Exit::Error
    })
}

/// What the passes over a repository come to.
#[derive(Default)]
struct Tally {
    outcome: Outcome,
    /// That of the main pass.
    store: Store,
    checked: usize,
    unjudged: usize,
    problems: Vec<Problem>,
}

impl Tally {
    fn of(files: &Repository, input: &Input<'_>) -> Result<Self, Problems> {
        let mut tally = Self::default();
        for pass in files.passes() {
            let mut store = files.store(&pass, &input.source)?;
            store.manifests = Manifests::Unapplied;
            tally.add(&pass, &store, input);
            if pass.is_main() {
                tally.store = store;
            }
        }
        Ok(tally)
    }

    fn add(&mut self, pass: &Pass, store: &Store, input: &Input<'_>) {
        let cx = input.context(store);
        let is_due = |finding: &Finding| {
            let title = finding.object.as_deref().unwrap_or_default();
            pass.answers_for(finding.input().map(String::as_str), title)
        };
        let mut outcome = input.accountant().of_files(store, cx);
        self.unjudged += outcome.findings.iter().filter(|it| is_due(it)).count();
        for controller in &input.controllers {
            match controller.check(cx, input.settings()) {
                Ok(more) => outcome.extend(more),
                Err(problem) if self.problems.contains(&problem) => {}
                Err(problem) => self.problems.push(problem),
            }
        }
        let objects = input.accountant().checked(cx).into_iter();
        let (own, others): (Vec<_>, Vec<_>) = objects.partition(|object| pass.holds(object));
        self.checked += own.len();
        let others = HashSet::<_>::from_iter(others.iter().map(|it| it.title()));
        let is_own = |it: &Rollout| !others.contains(&format!("{} {}", it.kind, it.id()));
        outcome.rollouts.retain(is_own);
        outcome.findings.retain(is_due);
        if !pass.is_main() {
            outcome.notes.clear();
            outcome.passed_over.clear();
        }
        self.outcome.extend(outcome);
    }
}
