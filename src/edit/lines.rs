//! Finding one's way around a text by byte offsets. None of these can go out of bounds.

pub const BOM: char = '\u{feff}';
const BREAKS: [char; 2] = ['\n', '\r'];

pub fn between(text: &str, start: usize, end: usize) -> &str {
    text.get(start..end).unwrap_or_default()
}

pub fn after(text: &str, at: usize) -> &str {
    text.get(at..).unwrap_or_default()
}

pub fn line_start(text: &str, at: usize) -> usize {
    between(text, 0, at).rfind(BREAKS).map_or(0, |at| at + 1)
}

/// Before the line break.
pub fn line_end(text: &str, at: usize) -> usize {
    let end = after(text, at).find(BREAKS);
    end.map_or(text.len(), |end| at + end)
}

/// `None` on the first line.
pub fn previous_line_end(text: &str, at: usize) -> Option<usize> {
    let before = between(text, 0, line_start(text, at));
    let without_break = before.strip_suffix("\r\n").or(before.strip_suffix(BREAKS));
    without_break.map(str::len)
}

/// `None` on the last line.
pub fn next_line_start(text: &str, at: usize) -> Option<usize> {
    let rest = after(text, line_end(text, at));
    let without_break = rest.strip_prefix("\r\n").or(rest.strip_prefix(BREAKS));
    without_break.map(|rest| text.len() - rest.len())
}

pub fn line(text: &str, at: usize) -> &str {
    between(text, line_start(text, at), line_end(text, at))
}

pub fn column(text: &str, at: usize) -> usize {
    at - line_start(text, at)
}

/// The blanks at the start of the line.
pub fn margin(text: &str, at: usize) -> &str {
    let line = line(text, at);
    between(line, 0, line.len() - line.trim_ascii_start().len())
}

pub fn starts_line(text: &str, at: usize) -> bool {
    column(text, at) <= margin(text, at).len()
}

/// Whether at most a comment follows.
pub fn ends_line(text: &str, at: usize) -> bool {
    let rest = between(text, at, line_end(text, at)).trim_ascii();
    rest.is_empty() || is_comment(rest)
}

pub fn is_comment(line: &str) -> bool {
    line.trim_ascii_start().starts_with('#')
}

/// Skips blanks and line breaks.
pub fn past_blanks(text: &str, at: usize) -> usize {
    text.len() - after(text, at).trim_ascii_start().len()
}

/// Where `sign` is, if only blanks, comments, anchors and tags stand before it.
pub fn next_sign(text: &str, mut at: usize, sign: &[char]) -> Option<usize> {
    loop {
        at = past_blanks(text, at);
        let rest = after(text, at);
        match rest.chars().next()? {
            '#' => at = line_end(text, at),
            '&' | '!' => at += rest.find(char::is_whitespace)?,
            other => return sign.contains(&other).then_some(at),
        }
    }
}
