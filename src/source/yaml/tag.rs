//! Finds a scalar's tag in the text before it, since serde does not pass it on.

/// Each alias looks again, so the search must be short.
const REACH: usize = 512;
const BLANKS: [char; 2] = [' ', '\t'];

/// The tag of the scalar that stands between the two texts.
pub fn between<'t>(before: &'t str, after: &str) -> Option<&'t str> {
    let before = &before[before.ceil_char_boundary(before.len().saturating_sub(REACH))..];
    let before = before.strip_suffix(['"', '\'']).unwrap_or(before);
    // A tag on a line above a key is the map's.
    let after = after.strip_prefix(['"', '\'']).unwrap_or(after);
    let is_key = after.trim_start_matches(BLANKS).starts_with(':');
    let (mut earlier, mut word) = last_word(before, is_key);
    if word.starts_with('&') && !word.ends_with(':') {
        (earlier, word) = last_word(earlier, is_key);
    }
    if word.ends_with('>') && earlier.ends_with("!<tag:yaml.org,") {
        return before.get(earlier.rfind('!')?..earlier.len() + word.len());
    }
    (word.starts_with('!') && !word.ends_with(':')).then_some(word)
}

/// The text up to its last word, and that word.
fn last_word(text: &str, on_this_line: bool) -> (&str, &str) {
    let mut text = text.trim_end_matches(BLANKS);
    while let Some(above) = text.strip_suffix(['\n', '\r']).filter(|_| !on_this_line) {
        text = without_last_comment(above).trim_end_matches(BLANKS);
    }
    let separator = text.rfind([' ', '\t', '\n', '\r', '[', '{', ',']);
    text.split_at(separator.map_or(0, |at| at + 1))
}

fn without_last_comment(text: &str) -> &str {
    let line = text.rfind('\n').map_or(0, |at| at + 1);
    let mut hashes = text[line..].match_indices('#').map(|(at, _)| line + at);
    let comment = hashes.find(|&at| at == line || text[..at].ends_with(BLANKS));
    &text[..comment.unwrap_or(text.len())]
}
