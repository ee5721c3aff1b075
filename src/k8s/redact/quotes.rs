//! Withholds what a message about a Secret quotes, and keeps the words around it.

use crate::k8s::secret::HIDDEN;

/// What stands before and after a quoted name in an API server's errors.
const NAMES: [(&str, &str); 15] = [
    ("ecret ", " is invalid:"),
    ("ecret ", " not found"),
    ("ecrets ", " is forbidden"),
    ("ecrets ", " not found"),
    ("ecrets ", " already exists"),
    ("namespaces ", " not found"),
    ("in the namespace ", ""),
    ("User ", " cannot "),
    ("resource ", " in API group"),
    ("in API group ", ""),
    ("admission webhook ", ""),
    ("calling webhook ", ""),
    ("for kind ", " in version"),
    ("in version ", ""),
    ("conflict with ", ""),
];
/// A number follows these without quotes.
const BEFORE_VALUE: [&str; 3] = ["Invalid value:", "Unsupported value:", "Duplicate value:"];
/// `v1alpha1` is a word still.
const LONGEST_WITH_DIGITS: usize = 8;
const LONGEST_WORD: usize = 40;

pub fn withhold(message: &str) -> String {
    let mut out = String::new();
    let mut rest = message;
    while let Some((at, closer)) = first_quote(rest) {
        let (before, quote) = rest.split_at(at);
        push_words(&mut out, before);
        let end = match name_length(before, quote) {
            Some(length) => {
                out.push_str(&quote[..length]);
                length
            }
            None => {
                out.push_str(HIDDEN);
                quote_length(quote, closer)
            }
        };
        rest = &quote[end..];
    }
    push_words(&mut out, rest);
    out
}

/// Where it opens, and what closes it.
fn first_quote(text: &str) -> Option<(usize, &'static str)> {
    text.char_indices().find_map(|(at, c)| {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        let starts_word = !before.ends_with(char::is_alphanumeric);
        let lists_bytes = starts_word && after.starts_with(|c: char| c.is_ascii_digit());
        let closer = match c {
            '"' => "\"",
            '`' => "`",
            '“' => "”",
            '{' => "}",
            '\'' if starts_word => "'",
            '[' if before.ends_with("map") || lists_bytes => "]",
            '|' if before.ends_with("...") => "|",
            _ => return None,
        };
        Some((at, closer))
    })
}

fn name_length(before: &str, quote: &str) -> Option<usize> {
    let (name, after) = quote.strip_prefix('"')?.split_once('"')?;
    let is_name = name
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "-.:/".contains(c));
    let fits = |(lead, trail): &(&str, &str)| before.ends_with(lead) && after.starts_with(trail);
    (is_name && NAMES.iter().any(fits)).then_some(name.len() + 2)
}

/// Up to the last closer, since a value can hold one. A quote that was cut short takes the rest.
fn quote_length(quote: &str, closer: &str) -> usize {
    let closed = quote.rsplit_once(closer).filter(|(inside, after)| {
        let ends_word = after.chars().next().is_none_or(|c| " \n:,.;)]".contains(c));
        ends_word && !inside.is_empty() && !inside.ends_with(['\\', ' ', ':'])
    });
    closed.map_or(quote.len(), |(_, after)| quote.len() - after.len())
}

/// Unquoted text, less any word that looks like data.
fn push_words(out: &mut String, text: &str) {
    for piece in text.split_inclusive(char::is_whitespace) {
        let word = piece.trim_end().trim_end_matches([':', ',', '.']);
        let lead = out.strip_suffix(' ').unwrap_or_default();
        let is_value = BEFORE_VALUE.iter().any(|sign| lead.ends_with(sign));
        if !word.is_empty() && (is_value || looks_like_data(word)) {
            out.extend([HIDDEN, &piece[word.len()..]]);
        } else {
            out.push_str(piece);
        }
    }
}

fn looks_like_data(word: &str) -> bool {
    word.split(|c: char| !c.is_alphanumeric()).any(|run| {
        let has_digit = run.contains(|c: char| c.is_ascii_digit());
        run.len() > LONGEST_WORD || (has_digit && run.len() > LONGEST_WITH_DIGITS)
    })
}
