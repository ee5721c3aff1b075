//! Flags that several commands share.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::values::{Offering, parse_name};
use crate::catalog;
use crate::controller::Scope;
use crate::problem::Problem;
use crate::report::FailOn::{Changes, Deletes, Errors, Failed, Stuck, Unknown, Warnings};
use crate::report::{Code, FailOn, Gates, Limit, Waiver};
use crate::words;

/// The gates of a command that plans, but compares no two templates.
pub const PLAN_GATES: &[FailOn] = &[Changes, Deletes, Failed, Stuck, Unknown, Errors, Warnings];
pub const PLACEMENT_GATES: &[FailOn] = &[Changes, Deletes, Unknown, Errors, Warnings];
pub const FINDING_GATES: &[FailOn] = &[Unknown, Errors, Warnings];

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Table,
    Wide,
    Json,
    Yaml,
    Markdown,
    Github,
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    #[arg(
        short = 'o',
        long = "output",
        value_name = "FORMAT",
        default_value = "table",
        help = "The output format; wide has every row, markdown is for a pull request, and github adds annotations"
    )]
    pub format: Format,
    /// Write the same report to a file too, as in markdown=report.md; can be repeated
    #[arg(long, value_name = "FORMAT=FILE", value_parser = parse_copy)]
    pub also: Vec<(Format, PathBuf)>,
    /// The size limit for Markdown; the result, failed gates and deletions are never cut
    #[arg(long, value_name = "CHARACTERS", default_value_t = 65_536)]
    pub max_size: usize,
    // `usage.rs` lists the gates that each command takes.
    #[arg(
        long,
        value_name = "GATE",
        value_delimiter = ',',
        hide_possible_values = true
    )]
    #[arg(value_parser = Offering::new(parse_gate, gate_names()))]
    pub fail_on: Vec<FailOn>,
    /// Ignore findings with this code in gates; CODE=KIND, as in not-judged=Policy, does so for one kind
    #[arg(
        long,
        value_name = "CODE",
        value_delimiter = ',',
        hide_possible_values = true
    )]
    #[arg(value_parser = Offering::new(parse_waiver, code_names()))]
    pub waive: Vec<Waiver>,
}

/// The flags of a command that plans waves.
#[derive(Args)]
pub struct WaveArgs {
    /// Exit 1 if a wave is larger than N or N% of the selected targets
    #[arg(long, value_name = "N|N%", help_heading = "Output")]
    pub max_wave: Option<Limit>,
}

impl OutputArgs {
    /// Refuses a named gate that the command does not compute, as it would always pass.
    pub fn gates(&self, computed: &[FailOn]) -> Result<Gates, Problem> {
        let applies = |gate: &&FailOn| gate.is_about_findings() || computed.contains(gate);
        match self.fail_on.iter().find(|gate| !applies(gate)) {
            Some(gate) => Err(cannot_apply(&format!("--fail-on {}", gate.name()))),
            None => Ok(Gates {
                fail_on: self.fail_on.clone(),
                ..Gates::default()
            }),
        }
    }

    pub fn plan_gates(&self, waves: &WaveArgs) -> Result<Gates, Problem> {
        Ok(Gates {
            max_wave: waves.max_wave,
            ..self.gates(PLAN_GATES)?
        })
    }
}

pub fn cannot_apply(flag: &str) -> Problem {
    Problem::new(
        format!("{flag} cannot apply to this command, which does not compute what it asks about"),
        "Give it to `mwrs diff`.",
    )
}

#[derive(Args)]
pub struct NameArg {
    /// One rollout, as NAME, NAMESPACE/NAME or KIND/NAME [default: all in scope]
    #[arg(value_name = "NAME", value_parser = parse_name)]
    scope: Option<Scope>,
}

impl NameArg {
    pub fn scope(&self) -> Scope {
        self.scope.clone().unwrap_or_default()
    }
}

fn parse_copy(text: &str) -> Result<(Format, PathBuf), &'static str> {
    let (format, file) = (text.split_once('='))
        .filter(|(_, file)| !["", "-"].contains(file))
        .ok_or("give a format and a file, as in markdown=report.md; -o is for stdout")?;
    let format = Format::from_str(format, false).map_err(|_| "give a format that -o takes")?;
    Ok((format, file.into()))
}

fn code_names() -> Vec<&'static str> {
    catalog::codes().into_iter().map(|code| code.0).collect()
}

fn gate_names() -> Vec<&'static str> {
    [FailOn::NAMED.map(FailOn::name).to_vec(), code_names()].concat()
}

fn parse_code(text: &str) -> Result<Code, String> {
    let codes = catalog::codes();
    codes
        .iter()
        .copied()
        .find(|code| code.0 == text)
        .ok_or_else(|| {
            match words::closest(
                text,
                codes
                    .iter()
                    .map(|code| code.0)
                    .chain(FailOn::NAMED.map(FailOn::name)),
            ) {
                Some(near) => format!("did you mean {near}?"),
                None => "see --help, and docs/findings.md for the finding codes".into(),
            }
        })
}

fn parse_waiver(text: &str) -> Result<Waiver, String> {
    let (code, kind) = text
        .split_once('=')
        .map_or((text, None), |(code, kind)| (code, Some(kind)));
    if kind.is_some_and(|kind| kind.is_empty() || !kind.chars().all(|c| c.is_ascii_alphanumeric()))
    {
        return Err("give a kind after the =, as in not-judged=Policy".into());
    }
    Ok(Waiver {
        code: parse_code(code)?,
        kind: kind.map(str::to_owned),
    })
}

fn parse_gate(text: &str) -> Result<FailOn, String> {
    FailOn::NAMED
        .into_iter()
        .find(|gate| gate.name() == text)
        .map_or_else(|| parse_code(text).map(FailOn::Code), Ok)
}
