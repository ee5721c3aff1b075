//! The terminal: results go to stdout, everything else to stderr.

use std::fs::File;
use std::io::{self, BufWriter, IsTerminal as _, Write};
use std::time::Duration;

use anstream::ColorChoice;
use anstyle::{AnsiColor, Style};
use anyhow::Context as _;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;
use terminal_size::{Height, Width};

use super::Exit;
use super::args::{Format, OutputArgs};
use crate::problem::{Problem, Problems};
use crate::render::{self, Page, View, github, plain};
use crate::report::{Finding, GateResult, Gates, Placements, Report};
use crate::source::Observer;

/// A workflow's runner reads commands from stderr too, whatever the output's format.
fn harmless(text: &str) -> String {
    github::without_old_commands(&plain(text))
}

fn say(label: &str, style: Style, text: &str) {
    // If stderr is gone there is nobody to tell.
    writeln!(
        anstream::stderr(),
        "{style}{label}:{style:#} {}",
        harmless(text)
    )
    .ok();
}

pub fn status(clock: &str, text: &str) {
    writeln!(anstream::stderr(), "{clock}  {}", harmless(text)).ok();
}

/// A line of `--watch`. Returns whether anybody still reads.
pub fn log(clock: &str, text: &str) -> bool {
    writeln!(io::stdout(), "{clock}  {}", harmless(text)).is_ok()
}

/// Replaces the screen, unless it has that text already. Returns whether anybody still reads.
pub fn redraw(page: &Page, drawn: &mut String) -> bool {
    const HOME_AND_CLEAR: &str = "\x1b[H\x1b[J";
    let rows =
        terminal_size::terminal_size_of(io::stdout()).map_or(usize::MAX, |(_, it)| it.0.into());
    let text = terminal_text(page);
    let text: String = text.split_inclusive('\n').take(rows.max(2) - 1).collect();
    std::mem::replace(drawn, text) == *drawn
        || write!(io::stdout(), "{HOME_AND_CLEAR}{drawn}").is_ok()
}

pub fn note(text: &str) {
    say("note", Style::new().bold(), text);
}

pub fn warn(text: &str) {
    say("warning", AnsiColor::Yellow.on_default().bold(), text);
}

/// Passes on what happens while the input is loaded.
pub struct Stderr;

impl Observer for Stderr {
    fn note(&self, text: &str) {
        note(text);
    }

    fn warn(&self, text: &str) {
        warn(text);
    }

    fn hub_progress(&self) -> ProgressBar {
        progress("{spinner} reading the hub: {pos} objects")
    }
}

pub fn problem(problem: &Problem) {
    say(
        "error",
        AnsiColor::Red.on_default().bold(),
        &problem.to_string(),
    );
    say("  try", Style::new().bold(), &problem.hint);
}

pub fn error(error: &anyhow::Error) {
    match (
        error.downcast_ref::<Problems>(),
        error.downcast_ref::<Problem>(),
    ) {
        (Some(Problems(problems)), _) => problems.iter().for_each(problem),
        (_, Some(one)) => problem(one),
        _ => say(
            "error",
            AnsiColor::Red.on_default().bold(),
            &format!("{error:#}"),
        ),
    }
}

/// Draws nothing unless stderr is a terminal.
pub fn progress(template: &str) -> ProgressBar {
    let bar = ProgressBar::no_length().with_finish(ProgressFinish::AndClear);
    if let (Ok(style), false) = (ProgressStyle::with_template(template), bar.is_hidden()) {
        bar.set_style(style);
        bar.enable_steady_tick(Duration::from_millis(120));
    }
    bar
}

/// A reader that has gone away, as `head` does, is no error.
pub fn write(fill: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>) -> anyhow::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match fill(&mut out).and_then(|()| Ok(out.flush()?)) {
        Err(error)
            if error
                .downcast_ref::<io::Error>()
                .is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe) =>
        {
            Ok(())
        }
        result => result.context("cannot write the output"),
    }
}

/// For a command whose stdout is taken by data.
pub fn aside(page: &Page) {
    let text = render::terminal::render(page, None);
    write!(anstream::stderr(), "{}", github::inert(&text)).ok();
}

fn terminal_text(page: &Page) -> String {
    let stdout = io::stdout();
    let width = terminal_size::terminal_size_of(&stdout).filter(|_| stdout.is_terminal());
    styled(page, width, anstream::AutoStream::choice(&stdout))
}

/// The text under a progress bar.
pub fn for_progress(page: &Page) -> String {
    let stderr = io::stderr();
    let width = terminal_size::terminal_size_of(&stderr);
    let text = styled(page, width, anstream::AutoStream::choice(&stderr));
    text.trim_end().to_owned()
}

fn styled(page: &Page, size: Option<(Width, Height)>, colour: ColorChoice) -> String {
    let text = render::terminal::render(page, size.map(|(width, _)| width.0));
    match colour {
        ColorChoice::Never => anstream::adapter::strip_str(&text).to_string(),
        _ => text,
    }
}

/// What a command prints as JSON.
pub trait Answer: Serialize {
    fn gates(&self) -> &[GateResult];
}

impl Answer for Report {
    fn gates(&self) -> &[GateResult] {
        &self.gates
    }
}

impl Answer for Placements {
    fn gates(&self) -> &[GateResult] {
        &self.gates
    }
}

/// How one command's answer is shown.
pub struct Printer<'a> {
    pub command: &'static str,
    pub output: &'a OutputArgs,
    pub source_flags: Option<String>,
    /// The faults that kept some input out of the answer.
    pub problems: &'a [Problem],
}

impl Printer<'_> {
    /// Judges the gates, then prints the report.
    pub fn report(
        &self,
        mut report: Report,
        gates: &Gates,
        page: impl Fn(&Report, &View) -> Page,
    ) -> anyhow::Result<Exit> {
        report.gates = gates.judge(&report);
        self.judged(&report, page)
    }

    pub fn judged(
        &self,
        report: &Report,
        page: impl Fn(&Report, &View) -> Page,
    ) -> anyhow::Result<Exit> {
        self.print(report, report.all_findings(), |view| page(report, view))?;
        Ok(Exit::unless_failed(report.passed()))
    }

    pub fn print<'f>(
        &self,
        answer: &impl Answer,
        findings: impl Iterator<Item = &'f Finding>,
        page: impl Fn(&View) -> Page,
    ) -> anyhow::Result<()> {
        let findings = Vec::from_iter(findings);
        let format = self.output.format;
        write(|out| Ok(self.render(out, format, answer, &findings, &page, terminal_text)?))?;
        self.save(answer, &findings, page)
    }

    /// Writes the files of `--also`.
    pub fn save(
        &self,
        answer: &impl Answer,
        findings: &[&Finding],
        page: impl Fn(&View) -> Page,
    ) -> anyhow::Result<()> {
        for (format, path) in &self.output.also {
            let save = || {
                let mut out = BufWriter::new(File::create(path)?);
                let text = |page: &Page| styled(page, None, ColorChoice::Never);
                self.render(&mut out, *format, answer, findings, &page, text)?;
                out.flush()
            };
            save().with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(())
    }

    fn render(
        &self,
        out: &mut dyn Write,
        format: Format,
        answer: &impl Answer,
        findings: &[&Finding],
        page: &dyn Fn(&View) -> Page,
        as_text: fn(&Page) -> String,
    ) -> io::Result<()> {
        let view = View {
            wide: format == Format::Wide,
            is_comment: format == Format::Markdown,
            source_flags: self.source_flags.clone(),
        };
        let page = || {
            let mut page = page(&view);
            if !view.wide {
                page.shorten_quotes();
            }
            page
        };
        let max_size = self.output.max_size;
        let text = match format {
            Format::Json => return render::data::json(out, answer),
            Format::Yaml => return render::data::yaml(out, answer),
            Format::Table | Format::Wide => as_text(&page()),
            // GitHub shows only the first ten errors of a step, so the gates precede the findings.
            Format::Github => (self.problems.iter().map(github::problem))
                .chain(answer.gates().iter().filter_map(github::failed_gate))
                .chain(findings.iter().copied().map(github::finding))
                .chain([github::inert(&as_text(&page()))])
                .collect(),
            Format::Markdown => render::markdown::render(&page(), self.command, max_size),
        };
        if format == Format::Markdown && render::markdown::size(&text) > max_size {
            warn(
                "the output is longer than --max-size, because the result, the failed gates and the deletions are never cut",
            );
        }
        out.write_all(text.as_bytes())
    }
}
