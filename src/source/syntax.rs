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
    AliasInsideAnchor,
    LineSeparator,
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
    Respellings,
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
            Self::OverLimit(Limit::Respellings) => {
                "too many places need YAML 1.1, such as `\\'` or a tab inside brackets"
            }
            Self::AliasInsideAnchor => "an alias is inside its own anchor",
            Self::LineSeparator => {
                "a Unicode line separator is in a `>` block or beside an escape: write it as \\L or \\P in double quotes"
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

impl SyntaxError {
    /// serde_json tells its faults apart only in words, which never quote a `Value`.
    pub fn of_json(error: &serde_json::Error) -> Self {
        let text = error.to_string();
        let kind = match text.split(" at line ").next().unwrap_or_default() {
            "recursion limit exceeded" => SyntaxErrorKind::OverLimit(Limit::Depth),
            words => SyntaxErrorKind::Grammar(words.to_owned()),
        };
        let line = error.line();
        Self { line, kind }
    }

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
