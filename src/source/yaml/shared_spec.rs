//! Cuts the spec out of an object's text, so that thousands of equal specs are parsed once.

use super::split::{UNICODE_BREAKS, column_within, lines_with_ends};

/// Takes the place of the spec. If the rest parses with this as its `spec`, the cut was sound.
const MARK: &str = "mwrs-spec-was-here";

pub struct SpecCut<'a> {
    pub kind: &'a str,
    /// A document with the one key `spec`.
    pub spec: &'a str,
    before: &'a str,
    after: &'a str,
    indent: usize,
}

impl SpecCut<'_> {
    pub fn rest(&self) -> String {
        format!(
            "{}{:indent$}spec: {MARK}\n{}",
            self.before,
            "",
            self.after,
            indent = self.indent
        )
    }

    pub fn is_mark(value: &serde_json::Value) -> bool {
        value == MARK
    }
}

/// `None` unless the text is laid out as kubectl prints it.
pub fn cut_spec(text: &str) -> Option<SpecCut<'_>> {
    if !text.is_ascii() && text.contains(UNICODE_BREAKS) {
        return None;
    }
    let indent = text.len() - text.trim_start_matches([' ', '-']).len();
    let (mut kind, mut start, mut end) = (None, None, text.len());
    let mut at = 0;
    for line in lines_with_ends(text) {
        if let Some(column) = column_within(line, indent)
            && let content = &line[column..]
            && !content.starts_with(['\n', '#'])
        {
            if start.is_some() {
                end = at;
                break;
            } else if column == indent && content == "spec:\n" {
                start = Some(at);
            } else if let Some(name) = content.strip_prefix("kind: ") {
                kind = Some(name.trim_end());
            }
        }
        at += line.len();
    }
    let (before, spec, after) = (&text[..start?], &text[start?..end], &text[end..]);
    // An alias after the spec could name an anchor inside it.
    let is_unsound = (after.contains('*') && spec.contains('&')) || after.contains(MARK);
    (!is_unsound).then_some(SpecCut {
        kind: kind?,
        spec,
        before,
        after,
        indent,
    })
}
