//! The inputs that one reader may refuse while the other accepts them.
//!
//! Each must show in the input itself, as a broken reader could give any message. None lets two
//! readers accept an input and read it differently.

use serde_json::Value;

use super::json_as_yaml;
use crate::problem::{Problem, ProblemKind};
use crate::source::decode::JOINED;
use crate::source::stream::{self, ReadMode};
use crate::source::syntax::SyntaxErrorKind;
use crate::source::{limits, yaml};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exception {
    /// Either reader refuses. A limit applies to what is parsed at once: an item, or a whole List.
    Limit,
    /// A List repeats a key of its own, or is an object that has `items`, as after `cat a b`.
    /// YAML lets the last key win, but the items before it have been handed on by then.
    JoinedList,
    /// Quotes or brackets stay open over a line that looks like the end of an item. Only a
    /// parser could tell, and kubectl indents such lines.
    OpenAcrossCut,
    /// The end of a List names an anchor inside its items, which are no longer there.
    AliasAfterItems,
    /// NEL, LS or PS ends a line for the parser, but not for the splitter.
    UnicodeLineBreak,
    /// A large file starts as JSON, but is not JSON with objects for items. Trying it again as
    /// YAML would mean keeping all of it.
    NoSecondTry,
}

impl Exception {
    pub fn for_fast_refusal(text: &str, mode: ReadMode, problems: &[Problem]) -> Option<Self> {
        let is_joined = |problem: &Problem| problem.hint == JOINED;
        let unknown_anchor = SyntaxErrorKind::UnknownAnchor.to_string();
        let lacks_anchor = |problem: &Problem| problem.message.ends_with(&unknown_anchor);
        if is_over_limit(text, problems) {
            Some(Self::Limit)
        } else if text.len() < mode.whole_list_bytes() {
            None
        } else if stream::starts_as_json(text.as_bytes()) && !is_sound_json(text) {
            Some(Self::NoSecondTry)
        } else if problems.iter().any(is_joined) && may_be_joined(text) {
            Some(Self::JoinedList)
        } else if text.contains(['\u{85}', '\u{2028}', '\u{2029}']) {
            Some(Self::UnicodeLineBreak)
        } else if documents(text).iter().any(|lines| is_open_at_cut(lines)) {
            Some(Self::OpenAcrossCut)
        } else if problems.iter().any(lacks_anchor) && has_alias_after_items(text) {
            Some(Self::AliasAfterItems)
        } else {
            None
        }
    }

    pub fn for_plain_refusal(text: &str, problems: &[Problem]) -> Option<Self> {
        is_over_limit(text, problems).then_some(Self::Limit)
    }
}

/// No limit is within reach of a short text, unless it has aliases.
fn is_over_limit(text: &str, problems: &[Problem]) -> bool {
    let openers = text.matches(['[', '{', '-', '?', ':']).count();
    let is_within_reach = openers >= 128 || text.contains('*') || text.len() > limits::OBJECT_BYTES;
    let is_limit = |problem: &Problem| problem.kind == ProblemKind::OverLimit;
    is_within_reach && problems.iter().all(is_limit)
}

fn is_sound_json(text: &str) -> bool {
    let has_only_objects = |list: Value| {
        let mut items = list["items"].as_array().into_iter().flatten();
        items.all(Value::is_object)
    };
    let mut values = serde_json::Deserializer::from_str(text)
        .into_iter::<Value>()
        .map_while(Result::ok);
    json_as_yaml(text).is_some()
        && text.matches("\"items\"").count() < 2
        && values.all(has_only_objects)
}

/// Whether `items` stands twice, or beside a kind that is no List.
fn may_be_joined(text: &str) -> bool {
    let kinds = text.lines().filter(|line| line.starts_with("kind:"));
    let is_no_list = |lines: &Vec<&str>| {
        let document = yaml::parse(&lines.join("\n")).unwrap_or_default();
        document.get("items").is_some() && document["kind"] != "List"
    };
    text.matches("items").count() > 1 || kinds.count() > 1 || documents(text).iter().any(is_no_list)
}

/// The lines of each document.
fn documents(text: &str) -> Vec<Vec<&str>> {
    let lines = text.split(['\n', '\r']);
    let lines: Vec<&str> = lines
        .map(|line| line.trim_start_matches('\u{feff}'))
        .collect();
    let documents = lines.split(|line| line.starts_with("---"));
    documents.map(Vec::from).collect()
}

fn is_at_margin(line: &str) -> bool {
    !line.is_empty() && !line.starts_with([' ', '\t', '#'])
}

/// What comes before a line of a sound document parses, unless quotes or brackets are open there.
fn is_open_at_cut(lines: &[&str]) -> bool {
    let may_be_cut = |line: &str| is_at_margin(line) || line.trim_start().starts_with('-');
    let mut cuts = (1..lines.len()).filter(|&at| may_be_cut(lines[at]));
    cuts.any(|at| yaml::parse(&lines[..at].join("\n")).is_err())
}

fn has_alias_after_items(text: &str) -> bool {
    documents(text).iter().any(|lines| {
        let is_key = |line: &&&str| is_at_margin(line) && line.split(' ').next() != Some("-");
        let from_items = lines.iter().skip_while(|line| !line.contains("items"));
        let mut after = from_items.skip(1).skip_while(|line| !is_key(line));
        after.any(|line| line.contains('*'))
    })
}
