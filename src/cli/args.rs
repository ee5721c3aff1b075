//! Flags that several commands share.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use jiff::{SignedDuration, Timestamp};

use super::feeds::Feeds;
use super::hub::HubArgs;
use super::offering::Offering;
use super::releases::ReleaseArgs;
use crate::catalog;
use crate::controller::Scope;
use crate::k8s::{LabelSelector, duration};
use crate::problem::Problem;
use crate::report::{Code, FailOn, Gates, Limit, Waiver};
use crate::source::Feed;
use crate::words;

/// The default of `--stuck-after`.
pub const USUAL_STUCK_AFTER: SignedDuration = SignedDuration::from_mins(10);

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct InputArgs {
    #[command(flatten)]
    feeds: Feeds,
    /// Read the live hub, and apply the files on top of it in memory
    #[arg(long)]
    pub live: bool,
    /// Only this namespace; objects that have no namespace get this one
    #[arg(short, long, conflicts_with = "all_namespaces")]
    pub namespace: Option<String>,
    /// Every namespace of the live hub
    #[arg(short = 'A', long)]
    pub all_namespaces: bool,
    /// Only the rollouts with these labels, such as team=shop,tier!=test
    #[arg(short = 'l', long, value_name = "SELECTOR")]
    pub selector: Option<LabelSelector>,
    /// Only these controllers' rollouts
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = controller_names())]
    pub controller: Vec<String>,
    /// Include every OCM add-on of the hub or the snapshot; cma/NAME includes one
    #[arg(long)]
    pub add_ons: bool,
    /// The time to plan for, in RFC 3339 [default: a snapshot's capture time, else the real time]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    pub now: Option<Timestamp>,
    #[command(flatten)]
    pub releases: ReleaseArgs,
    /// How long a target may send no report before it counts as stuck
    #[arg(long, value_name = "DURATION", default_value = "10m", value_parser = parse_duration)]
    pub stuck_after: SignedDuration,
    /// Reject a snapshot that is older than this
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    pub max_age: Option<SignedDuration>,
    /// Succeed even if there is nothing in scope
    #[arg(long)]
    pub allow_empty: bool,
    /// Print Secret values instead of hiding them
    #[arg(long)]
    pub show_secrets: bool,
    #[command(flatten)]
    pub hub: HubArgs,
}

impl InputArgs {
    pub fn feeds(&self) -> &[Feed] {
        &self.feeds.0
    }

    pub fn reads_hub(&self) -> bool {
        self.live || self.feeds().is_empty()
    }
}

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
    /// The size limit for Markdown; the result, failed gates and deletions are never cut
    #[arg(long, value_name = "CHARACTERS", default_value_t = 65_536)]
    pub max_size: usize,
    // `help.rs` lists the gates that each command takes.
    #[arg(
        long,
        value_name = "GATE",
        value_delimiter = ',',
        hide_possible_values = true
    )]
    #[arg(value_parser = Offering::new(parse_gate, gate_names()))]
    pub fail_on: Vec<FailOn>,
    /// Exit 1 if a wave is larger than N or N% of the selected targets
    #[arg(long, value_name = "N|N%")]
    pub max_wave: Option<Limit>,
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

impl OutputArgs {
    /// For `diff`, to which every gate applies.
    pub fn merge_gates(&self) -> Gates {
        Gates {
            fail_on: self.fail_on.clone(),
            max_wave: self.max_wave,
            ..Gates::default()
        }
    }

    /// For a command that compares no two templates.
    pub fn gates(&self) -> Result<Gates, Problem> {
        match self.fail_on.contains(&FailOn::Prunes) {
            true => Err(cannot_apply("--fail-on prunes")),
            false => Ok(self.merge_gates()),
        }
    }

    /// For a command that plans no rollout.
    pub fn finding_gates(&self) -> Result<Gates, Problem> {
        self.finding_gates_and(&[])
    }

    pub fn finding_gates_and(&self, others: &[FailOn]) -> Result<Gates, Problem> {
        let applies = |gate: &&FailOn| {
            gate.is_about_findings() || **gate == FailOn::Unknown || others.contains(gate)
        };
        match self.fail_on.iter().find(|gate| !applies(gate)) {
            Some(gate) => Err(cannot_apply(&format!("--fail-on {}", gate.name()))),
            None if self.max_wave.is_some() => Err(cannot_apply("--max-wave")),
            None => self.gates(),
        }
    }
}

fn cannot_apply(flag: &str) -> Problem {
    Problem::new(
        format!("{flag} cannot apply to this command, which does not compute what it asks about"),
        "Give it to `mwrs diff`.",
    )
}

#[derive(Args)]
pub struct NameArg {
    /// One rollout, as NAME or KIND/NAME [default: all in scope]
    #[arg(value_name = "NAME", value_parser = parse_name)]
    scope: Option<Scope>,
}

impl NameArg {
    pub fn scope(&self) -> Scope {
        self.scope.clone().unwrap_or_default()
    }
}

fn parse_name(text: &str) -> Result<Scope, String> {
    let (kind, name) = text
        .split_once('/')
        .map_or((None, text), |(kind, name)| (Some(kind), name));
    let kinds: Vec<_> = catalog::kinds()
        .into_iter()
        .filter(|kind| kind.is_authored())
        .collect();
    if let Some(word) = kind.filter(|word| !kinds.iter().any(|kind| kind.answers_to(word))) {
        let known: Vec<&str> = kinds
            .iter()
            .map(|kind| kind.aliases.first().copied().unwrap_or(kind.plural))
            .collect();
        return Err(format!(
            "{word} is not a kind ({}). If it is a namespace, use `{name} -n {word}`",
            known.join(", ")
        ));
    }
    Ok(Scope {
        kind: kind.map(str::to_owned),
        name: Some(name.to_owned()).filter(|name| !name.is_empty()),
        ..Scope::default()
    })
}

fn controller_names() -> impl TypedValueParser<Value = String> {
    let mut names = Vec::from_iter(catalog::ALL.iter().map(|controller| controller.name()));
    names.dedup();
    PossibleValuesParser::new(names)
}

fn parse_time(text: &str) -> Result<Timestamp, &'static str> {
    text.parse()
        .map_err(|_| "give a time such as 2026-09-14T12:00:00Z")
}

/// As kubectl takes it: Go's syntax, or a number of seconds. Days are allowed too.
pub fn parse_duration(text: &str) -> Result<SignedDuration, &'static str> {
    let days = || {
        duration::parse(&format!(
            "{}h",
            text.strip_suffix('d')?
                .parse::<u32>()
                .ok()?
                .checked_mul(24)?
        ))
    };
    let seconds = || duration::parse(&format!("{}s", text.parse::<u32>().ok()?));
    (duration::parse(text).or_else(days).or_else(seconds))
        .filter(|duration| !duration.is_negative())
        .ok_or("give a duration such as 90s, 10m or 1h30m")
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
