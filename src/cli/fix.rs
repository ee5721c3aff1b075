//! `mwrs fix`.

use std::cell::Cell;
use std::io::{self, IsTerminal as _};

use super::args::{FINDING_GATES, Format, OutputArgs};
use super::input::Input;
use super::input_args::InputArgs;
use super::tally::Tally;
use super::{Exit, ui};
use crate::controller::{Purpose, Scope};
use crate::fix::{self, Destination, Diff, Edited};
use crate::k8s::redact::Known;
use crate::problem::{Problem, Problems};
use crate::render::{self, View};
use crate::report::Gates;
use crate::rules::common::not_judged;
use crate::source::texts::{Medium, Text};
use crate::source::{Feed, Folders, Repository, Unread};
use crate::{edit, words};

#[derive(clap::Args)]
#[command(mut_arg("files", |arg| arg.help("A file, a folder, or - to print stdin with its fixes")))]
pub struct Args {
    /// Make the edits in the files, instead of printing a diff
    #[arg(long)]
    write: bool,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl Args {
    fn destination(&self) -> Result<Destination, Problem> {
        let has_stdin = self.input.feeds().iter().any(Feed::is_stdin);
        match (self.write, has_stdin) {
            _ if self.input.reads_hub() => Err(Problem::new(
                "fix edits files, and never reads a hub",
                "Name the manifests with -f. --ocm-version names the hub's version.",
            )),
            (true, true) => Err(Problem::new(
                "--write cannot apply to stdin",
                "Leave it out: `mwrs fix -f -` prints the fixed stream.",
            )),
            (true, false) => Ok(Destination::Files),
            (false, true) if self.prints_edits() => Ok(Destination::Stream),
            (false, _) => Ok(Destination::Preview),
        }
    }

    /// Whether stdout is for the diff or the stream, and not for a report.
    fn prints_edits(&self) -> bool {
        !self.write && matches!(self.output.format, Format::Table | Format::Wide)
    }
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let destination = args.destination()?;
    let gates = Gates {
        findings_suffice: true,
        ..args.output.gates(FINDING_GATES)?
    };
    let mut input = Input::new(&args.input, Scope::default(), Purpose::Plan, false)?;
    input.source.options.folders = Folders::Repository;
    let texts = (input.source).read_texts(args.input.feeds(), args.input.allow_empty)?;
    let stdin = texts.iter().find(|text| text.medium == Medium::Stdin);
    let stream = (stdin.filter(|_| destination == Destination::Stream))
        .map(|text| printable(text, args.input.show_secrets))
        .transpose()?;

    let is_first = Cell::new(true);
    let check = |files: &Repository| {
        let mut skipped = Unread::default();
        let mut tally = Tally::skipping(&mut files.clone(), &input, &mut skipped)?;
        Problems::check(tally.problems)?;
        if is_first.replace(false) {
            if let Some(summary) = skipped.take_summary() {
                input.source.options.observer.warn(&summary);
            }
            let found = tally.checked + tally.unjudged;
            input.require(&tally.store, found, "rollout or Placement to fix")?;
        }
        let unrendered = &input.source.unread.kustomizations;
        (tally.outcome.findings).extend(not_judged::of_unrendered(unrendered));
        Ok(input.report(tally.outcome, &args.output))
    };
    let mut fixes = fix::run(&input.source, texts, destination, &check)?;
    fixes.after.gates = gates.judge(&fixes.after);
    fixes.before.gates.clone_from(&fixes.after.gates);
    match destination {
        Destination::Files => fix::save(&fixes.files)?,
        Destination::Preview => fixes.keep_old_lines(),
        Destination::Stream => {}
    }

    let page = |view: &View| render::fix::page(&fixes, destination, view);
    if args.prints_edits() {
        match &stream {
            Some(old) => print(fixes.files.first().map_or(old, |file| file.new.as_bytes()))?,
            None => {
                let known = input.source.known.borrow();
                print_diffs(
                    &fixes.files,
                    Some(&*known).filter(|_| !args.input.show_secrets),
                )?;
            }
        }
        ui::aside(&page(&View {
            wide: args.output.format == Format::Wide,
            ..View::default()
        }));
        let findings = Vec::from_iter(fixes.after.all_findings());
        (input.printer("fix", &args.output)).save(&fixes.before, &findings, page)?;
    } else {
        let printer = input.printer("fix", &args.output);
        printer.print(&fixes.before, fixes.after.all_findings(), page)?;
    }
    Ok(Exit::unless_failed(fixes.after.passed()))
}

/// A stream with its Secrets hidden would overwrite them wherever it is applied.
fn printable(text: &Text, show_secrets: bool) -> Result<Vec<u8>, Problem> {
    match str::from_utf8(&text.bytes) {
        Err(_) => Err(Problem::new(
            "stdin is not in UTF-8, so it cannot be printed with its fixes",
            "Convert it first, as in `iconv -f UTF-16 -t UTF-8`.",
        )),
        Ok(stream) if !show_secrets && edit::holds_secret(stream) => Err(Problem::new(
            "stdin holds a Secret, which the fixed stream would show",
            "Give --show-secrets if the output goes somewhere safe, or fix the file itself with --write.",
        )),
        Ok(_) => Ok(text.bytes.clone()),
    }
}

fn print_diffs(files: &[Edited], known: Option<&Known>) -> anyhow::Result<()> {
    let mut incomplete = Vec::new();
    for file in files {
        let diff = Diff::of(file, known);
        print(diff.text.as_bytes())?;
        incomplete.extend(diff.hides_lines.then_some(&file.name));
    }
    if !incomplete.is_empty() {
        ui::warn(&format!(
            "the diff of {} hides lines that may show a Secret, so it cannot be applied; use --write",
            words::few(&incomplete)
        ));
    }
    Ok(())
}

/// Byte for byte, except to a terminal, which would act on control characters.
fn print(bytes: &[u8]) -> anyhow::Result<()> {
    ui::write(|out| {
        if !io::stdout().is_terminal() {
            return Ok(out.write_all(bytes)?);
        }
        let text = String::from_utf8_lossy(bytes);
        Ok((text.lines()).try_for_each(|line| writeln!(out, "{}", render::plain(line)))?)
    })
}
