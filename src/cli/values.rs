//! Parsers for the values of flags.

use std::ffi::OsStr;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Arg, Command};
use jiff::{SignedDuration, Timestamp};

use crate::catalog;
use crate::controller::Scope;
use crate::k8s::duration;

pub fn parse_name(text: &str) -> Result<Scope, String> {
    let (kind, name) = text
        .split_once('/')
        .map_or((None, text), |(kind, name)| (Some(kind), name));
    let is_kind =
        |word: &&str| (catalog::kinds().iter()).any(|it| it.is_named() && it.answers_to(word));
    let namespace = kind.filter(|word| !is_kind(word));
    if namespace == Some("") || name.contains('/') {
        return Err("give NAME, NAMESPACE/NAME or KIND/NAME".into());
    }
    Ok(Scope {
        kind: kind.filter(is_kind).map(str::to_owned),
        namespaces: namespace.map(|it| [it.to_owned()].into()),
        name: Some(name.to_owned()).filter(|name| !name.is_empty()),
        ..Scope::default()
    })
}

pub fn controller_names() -> impl TypedValueParser<Value = String> {
    let mut names = Vec::from_iter(
        catalog::ALL
            .iter()
            .map(|controller| controller.about().name),
    );
    names.dedup();
    PossibleValuesParser::new(names)
}

pub fn parse_time(text: &str) -> Result<Timestamp, &'static str> {
    text.parse()
        .map_err(|_| "give a time such as 2026-09-14T12:00:00Z")
}

/// Takes Go's syntax or a number of seconds, as kubectl does, and also days.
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

/// A parser with the values that a shell offers. Unlike clap's list, it words its own errors.
#[derive(Clone)]
pub struct Offering<P> {
    parser: P,
    values: Vec<&'static str>,
}

impl<P> Offering<P> {
    pub fn new(parser: P, values: Vec<&'static str>) -> Self {
        Self { parser, values }
    }
}

impl<P: TypedValueParser> TypedValueParser for Offering<P> {
    type Value = P::Value;

    fn parse_ref(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        value: &OsStr,
    ) -> Result<P::Value, clap::Error> {
        self.parser.parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.values.iter().map(PossibleValue::new)))
    }
}
