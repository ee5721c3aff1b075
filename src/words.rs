//! Small phrases that messages share: counts, lists of names and spans of time.

use jiff::{SignedDuration, Timestamp};

/// `1 cluster`, `2 clusters`.
pub fn count(n: usize, noun: &str) -> String {
    format!("{n} {noun}{}", if n == 1 { "" } else { "s" })
}

/// The form of a verb or a pronoun for so many.
pub fn agree<'w>(n: usize, one: &'w str, several: &'w str) -> &'w str {
    if n == 1 { one } else { several }
}

/// The first `most` names, then how many more there are.
pub fn list<S: AsRef<str>>(names: &[S], most: usize) -> String {
    let shown: Vec<&str> = names.iter().take(most).map(AsRef::as_ref).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// A few names, to stand in a sentence.
pub fn few<S: AsRef<str>>(names: &[S]) -> String {
    list(names, 3)
}

/// Whether `word` is one of the space-separated `words`.
pub fn lists(words: &str, word: &str) -> bool {
    words.split_ascii_whitespace().any(|it| it == word)
}

/// Whether a selector, an expression or a template has the label's key as a whole word.
pub fn names_label(text: &str, key: &str) -> bool {
    let is_inner = |it: char| it.is_alphanumeric() || "-_/".contains(it);
    text.match_indices(key).any(|(at, _)| {
        !text[..at].ends_with(is_inner) && !text[at + key.len()..].starts_with(is_inner)
    })
}

pub fn capitalise(text: &str) -> String {
    let mut chars = text.chars();
    chars
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(chars)
        .collect()
}

/// At most `most` characters, and an ellipsis if there were more.
pub fn clip(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The two largest units, as kubectl prints ages: `45s`, `3h12m`, `2d4h`.
pub fn span(duration: SignedDuration) -> String {
    const UNITS: [(i64, char); 4] = [(86_400, 'd'), (3_600, 'h'), (60, 'm'), (1, 's')];
    let seconds = duration.as_secs().max(0);
    for (&(big, unit), &(small, next)) in UNITS.iter().zip(&UNITS[1..]) {
        if seconds >= big {
            return match seconds % big / small {
                0 => format!("{}{unit}", seconds / big),
                rest => format!("{}{unit}{rest}{next}", seconds / big),
            };
        }
    }
    format!("{seconds}s")
}

/// `2026-09-14T12:05:00Z (in 5m)` or `… (3h ago)`.
pub fn moment(time: Timestamp, now: Timestamp) -> String {
    if time > now {
        format!("{time:.0} (in {})", span(time.duration_since(now)))
    } else {
        format!("{time:.0} ({} ago)", span(now.duration_since(time)))
    }
}

/// The candidate that `word` was most likely meant to be.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = word.to_lowercase().chars().take(100).collect();
    candidates
        .into_iter()
        .map(|candidate| {
            (
                strsim::damerau_levenshtein(&word, &candidate.to_lowercase()),
                candidate,
            )
        })
        .filter(|(distance, candidate)| *distance <= (candidate.len() / 3).max(1))
        .min()
        .map(|(_, candidate)| candidate)
}

/// Whether a terminal would act on the character, or reorder the text around it.
pub fn is_unsafe(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_keep_two_units() {
        let spans = [-5, 59, 60, 90, 11_525, 187_200].map(|s| span(SignedDuration::from_secs(s)));
        assert_eq!(spans, ["0s", "59s", "1m", "1m30s", "3h12m", "2d4h"]);
    }

    #[test]
    fn only_near_words_are_suggested() {
        assert_eq!(closest("Cannary", ["prod", "canary"]), Some("canary"));
        assert_eq!(closest("staging", ["prod", "canary"]), None);
    }
}
