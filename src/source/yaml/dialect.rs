//! Bridges the places where kubectl's YAML 1.1 has another grammar than the parser's YAML 1.2.

use std::borrow::Cow;
use std::ops::Range;

use granit_parser::{ErrorKind, Parser, ScalarStyle, ScanError, Span};

use super::split::UNICODE_BREAKS;
use crate::source::limits;
use crate::source::syntax::{Limit, SyntaxError, SyntaxErrorKind};

const NEXT_LINE: char = '\u{85}';

/// Why the parser did not reach the end.
pub enum Halt {
    Fault(SyntaxError),
    /// kubectl reads these bytes as the parser would read that text.
    Respell(Range<usize>, String),
}

pub struct Text<'t> {
    content: Cow<'t, str>,
    /// What ended each line, if the text has Unicode line breaks. The parser sees line feeds.
    line_ends: Vec<char>,
}

impl<'t> Text<'t> {
    pub fn new(text: &'t str) -> Self {
        if text.is_ascii() || !text.contains(UNICODE_BREAKS) {
            let (content, line_ends) = (text.into(), Vec::new());
            return Self { content, line_ends };
        }
        let text = text.replace("\r\n", "\n").replace(['\r', NEXT_LINE], "\n");
        let is_end = |c: &char| *c == '\n' || UNICODE_BREAKS.contains(c);
        Self {
            line_ends: text.chars().filter(is_end).collect(),
            content: text.replace(UNICODE_BREAKS, "\n").into(),
        }
    }

    pub fn as_str(&self) -> &str {
        &self.content
    }

    /// Only the parser can tell `\'` in quotes from the same in a script, so it starts again after
    /// each place that it points out.
    pub fn read<T>(
        mut self,
        parse: impl Fn(&Text<'_>) -> Result<T, Halt>,
    ) -> Result<T, SyntaxError> {
        let mut room = (self.content.len().saturating_mul(1000)).min(limits::REPARSED_BYTES);
        loop {
            let (range, spelling) = match parse(&self) {
                Ok(parsed) => return Ok(parsed),
                Err(Halt::Fault(error)) => return Err(error),
                Err(Halt::Respell(range, spelling)) => (range, spelling),
            };
            let left = room.checked_sub(self.content.len());
            room = left.ok_or(SyntaxError::over_limit(Limit::Respellings, 1))?;
            self.content.to_mut().replace_range(range, &spelling);
        }
    }

    pub fn halt(&self, error: &ScanError) -> Halt {
        self.respelling(error).unwrap_or_else(|| {
            let kind = match error.kind() {
                ErrorKind::UnknownAnchor => SyntaxErrorKind::UnknownAnchor,
                ErrorKind::RecursionLimitExceeded => SyntaxErrorKind::OverLimit(Limit::Depth),
                ErrorKind::ExpectedDocumentStart => SyntaxErrorKind::TextAfterEnd,
                // The parser's words would quote it.
                ErrorKind::UnexpectedCharacter { .. } => {
                    SyntaxErrorKind::Grammar("a character is not allowed there".into())
                }
                other => SyntaxErrorKind::Grammar(other.to_string()),
            };
            let line = error.marker().line();
            Halt::Fault(SyntaxError { line, kind })
        })
    }

    fn respelling(&self, error: &ScanError) -> Option<Halt> {
        let at = error.marker().byte_offset()?;
        let rest = self.content.get(at..)?;
        let (length, spelling) = match error.kind() {
            ErrorKind::UnknownQuotedScalarEscape => without_escaped_apostrophes(rest)?,
            ErrorKind::CommentNotSeparated if rest.starts_with('#') => (0, " ".into()),
            ErrorKind::PlainScalarStartsWithDashFlowIndicator if rest.starts_with('-') => {
                (1, "'-'".into())
            }
            // To kubectl, the name in `*name: value` ends before the colon.
            ErrorKind::UnknownAnchor | ErrorKind::SimpleKeyExpected => {
                let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
                let after = rest.strip_prefix('*')?.trim_start_matches(is_in_name);
                let alias = &rest[..rest.len() - after.len()];
                after
                    .starts_with(':')
                    .then(|| (alias.len(), format!("{alias} ")))?
            }
            ErrorKind::TabInBlockIndentation => return self.without_tabs_in_brackets(at),
            _ => return None,
        };
        Some(Halt::Respell(at..at + length, spelling))
    }

    /// Inside brackets, kubectl takes tabs for the indentation that ends at `end`.
    fn without_tabs_in_brackets(&self, end: usize) -> Option<Halt> {
        let before = self.content.get(..end)?.trim_end_matches([' ', '\t']);
        let error = Parser::new_from_str(before).find_map(Result::err)?;
        matches!(error.kind(), ErrorKind::UnclosedFlowCollection { .. })
            .then(|| Halt::Respell(before.len()..end, " ".repeat(end - before.len())))
    }

    /// A scalar's content as kubectl has it.
    pub fn scalar(
        &self,
        content: Cow<'_, str>,
        style: ScalarStyle,
        span: Span,
        is_in_brackets: bool,
    ) -> Result<String, Halt> {
        let range = span.byte_range().unwrap_or_default();
        let source = self.content.get(range.clone()).unwrap_or_default();
        if style == ScalarStyle::Plain && source.is_empty() {
            return Ok(String::new());
        }
        // To kubectl, `[?a]` holds a key.
        if style == ScalarStyle::Plain && is_in_brackets && source.starts_with('?') {
            return Err(Halt::Respell(range.start..range.start + 1, "? ".into()));
        }
        // To kubectl, the colon in `{a:, b}` is part of the word.
        let after = self.content.as_bytes().get(range.end..);
        if style == ScalarStyle::Plain && matches!(after, Some([b':', b',' | b']' | b'}', ..])) {
            let quoted = format!("'{}:'", source.replace('\'', "''"));
            return Err(Halt::Respell(range.start..range.end + 1, quoted));
        }
        let line = span.start.line();
        let blank_lines = match style {
            ScalarStyle::Literal | ScalarStyle::Folded => {
                content.bytes().take_while(|byte| *byte == b'\n').count()
            }
            _ => 0,
        };
        let lines = line.saturating_sub(blank_lines + 1)..span.end.line().saturating_sub(1);
        let ends = self.line_ends.get(lines).unwrap_or_default();
        if ends.iter().all(|end| *end == '\n') {
            return Ok(content.into_owned());
        }
        with_separators(&content, source, style, ends).ok_or(Halt::Fault(SyntaxError {
            line,
            kind: SyntaxErrorKind::LineSeparator,
        }))
    }
}

/// The length and the new spelling of the double-quoted scalar that starts `text`, if it has `\'`.
fn without_escaped_apostrophes(text: &str) -> Option<(usize, String)> {
    let mut spelling = String::from('"');
    let mut characters = text.strip_prefix('"')?.chars();
    loop {
        match characters.next()? {
            '"' => break,
            '\\' => match characters.next()? {
                '\'' => spelling.push('\''),
                other => spelling.extend(['\\', other]),
            },
            other => spelling.push(other),
        }
    }
    let length = text.len() - characters.as_str().len() - 1;
    (spelling.len() < length).then_some((length, spelling))
}

/// kubectl keeps a line or paragraph separator in a scalar, and never folds it into a space.
fn with_separators(
    content: &str,
    source: &str,
    style: ScalarStyle,
    ends: &[char],
) -> Option<String> {
    let inner = || source.get(1..source.len().checked_sub(1)?);
    match style {
        ScalarStyle::Literal => {
            let mut ends = ends.iter().copied();
            let restore = |c| {
                if c == '\n' {
                    ends.next().unwrap_or(c)
                } else {
                    c
                }
            };
            Some(content.chars().map(restore).collect())
        }
        ScalarStyle::Plain => Some(fold(source, ends)),
        ScalarStyle::SingleQuoted => Some(fold(inner()?, ends).replace("''", "'")),
        ScalarStyle::DoubleQuoted if !source.contains('\\') => Some(fold(inner()?, ends)),
        _ => None,
    }
}

fn fold(source: &str, ends: &[char]) -> String {
    const BLANKS: [char; 2] = [' ', '\t'];
    let mut lines = source.split('\n');
    let mut folded = String::from(lines.next().unwrap_or_default());
    let mut follows_text = true;
    for (index, (line, &end)) in lines.zip(ends).enumerate() {
        let line = line.trim_start_matches(BLANKS);
        let has_text = !line.is_empty() || index + 1 == ends.len();
        folded.truncate(folded.trim_end_matches(BLANKS).len());
        match end {
            '\n' if follows_text => folded.extend(has_text.then_some(' ')),
            _ => folded.push(end),
        }
        folded.push_str(line);
        follows_text = has_text;
    }
    folded
}
