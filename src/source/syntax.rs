//! Why a piece of YAML or JSON does not parse.

use std::fmt;

use super::piece::{Cut, Part};
use super::{limits, unrendered};
use crate::problem::{Origin, Problem, ProblemKind};

/// Never quotes the input, which could be a Secret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    /// Counted from 1 within the text.
    pub line: usize,
    pub kind: SyntaxErrorKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SyntaxErrorKind {
    OverLimit(Limit),
    UnknownAnchor,
    TagMismatch,
    TextAfterEnd,
    NotFinite,
    NotBase64,
    KeyNotScalar,
    MergeOfNoMap,
    TwoItemsOnALine,
    /// In the parser's own words.
    Grammar(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Values,
    Depth,
    Expansion,
    AliasesAcrossItems,
}

impl fmt::Display for SyntaxErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OverLimit(Limit::Values) => "it has too many values",
            Self::OverLimit(Limit::Depth) => "it is nested too deeply",
            Self::OverLimit(Limit::Expansion) => "it is too large once its aliases are expanded",
            Self::OverLimit(Limit::AliasesAcrossItems) => {
                "too many aliases refer to anchors in other items of this List"
            }
            Self::UnknownAnchor => "unknown anchor",
            Self::TagMismatch => "a value does not fit its tag",
            Self::TextAfterEnd => {
                "text follows the end of the document: after `...`, or left of its first key"
            }
            Self::NotFinite => "JSON has no .inf or .nan",
            Self::NotBase64 => "a !!binary value is not base64",
            Self::KeyNotScalar => "a key is null, a list or a map",
            Self::MergeOfNoMap => "`<<` takes a map or a list of maps",
            Self::TwoItemsOnALine => "only a Unicode line separator separates two items",
            Self::Grammar(words) => words,
        })
    }
}

impl SyntaxErrorKind {
    /// Neither parser gives its errors a public type, so this one function reads their text.
    ///
    /// It keeps the parsers' own words, and drops those of serde's messages, which quote values.
    pub fn classify(error: &dyn std::error::Error) -> Self {
        let text = error.to_string();
        if text.contains("invalid value") || text.contains("invalid type") {
            Self::TagMismatch
        } else if text.contains("recursion limit") {
            Self::OverLimit(Limit::Depth)
        } else if text.contains("repetition limit") {
            Self::OverLimit(Limit::Expansion)
        } else if text.contains("more than one document") {
            Self::TextAfterEnd
        } else if text.contains("unknown anchor") {
            Self::UnknownAnchor
        } else {
            let places = [" at line ", " at position "];
            let end = places.iter().filter_map(|place| text.find(place)).min();
            Self::Grammar(text[..end.unwrap_or(text.len())].to_owned())
        }
    }
}

impl SyntaxError {
    pub fn over_limit(limit: Limit, line: usize) -> Self {
        Self {
            line,
            kind: SyntaxErrorKind::OverLimit(limit),
        }
    }

    /// Refuses a text that is too costly to parse.
    pub fn check_size(text: &str) -> Result<(), Self> {
        if limits::has_too_many_values(text) {
            return Err(Self::over_limit(Limit::Values, 1));
        }
        Ok(())
    }

    /// Words the error, which was met in `cut`.
    pub fn problem(&self, part: Part, cut: &Cut, file: &Origin) -> Problem {
        if !part.is_json()
            && let Some(line) = unrendered::in_text(&cut.text)
                .or_else(|| unrendered::at_fault(&cut.text, self.line))
        {
            return unrendered::problem(file.at_line(cut.file_line(line)));
        }
        let language = if part.is_json() { "JSON" } else { "YAML" };
        let message = format!("cannot read this {language}: {}", self.kind);
        let problem = match self.kind {
            SyntaxErrorKind::OverLimit(_) => {
                let hint = "No real object comes near the limits in docs/input.md. Check that this is the right file.";
                Problem::new(message, hint).of_kind(ProblemKind::OverLimit)
            }
            _ => Problem::new(message, hint_near(&cut.text, self.line)),
        };
        problem.at(file.at_line(cut.file_line(self.line)))
    }
}

/// Guesses the mistake from the line and the one before it.
fn hint_near(text: &str, line: usize) -> &'static str {
    let near: Vec<&str> = text.lines().skip(line.saturating_sub(2)).take(2).collect();
    if near.iter().any(|line| line.trim() == "...") {
        "A line contains only `...`: this looks like a shortened example. Fill in what was left out."
    } else if near.iter().any(|line| line.starts_with("```")) {
        "Remove the Markdown fence around it."
    } else if near.iter().any(|line| line.contains('\u{a0}')) {
        "That line or the one before has a no-break space, as text copied from a web page often does. Retype it."
    } else {
        "Check the indentation and quoting there. If this is a dump, it may have been truncated."
    }
}
