//! What stands inside a string in place of a credential: a prefix and a digest.

use std::ops::Range;

use sha2::{Digest as _, Sha256};

use super::HIDDEN;

const PREFIX: &str = "mwrs-hidden-";
const DIGEST_BYTES: usize = 16;
/// Follows the marker of a value that was no string.
pub const NUMBER: &str = "-number";

pub fn new(digest: &[u8]) -> String {
    let digits = digest.iter().take(DIGEST_BYTES);
    digits.fold(PREFIX.to_owned(), |text, byte| {
        text + &format!("{byte:02x}")
    })
}

/// For comparing in memory. It has no salt, and must not be printed.
pub fn plain(credential: &str) -> String {
    new(&Sha256::digest(credential))
}

pub fn is_in(text: &str) -> bool {
    text.contains(PREFIX)
}

pub fn is_number(text: &str) -> bool {
    text.strip_suffix(NUMBER)
        .is_some_and(|it| spans(it).next() == Some(0..it.len()))
}

pub fn spans(text: &str) -> impl Iterator<Item = Range<usize>> {
    let starts = text.match_indices(PREFIX).map(|(at, _)| at);
    starts.filter_map(|at| {
        let end = at + PREFIX.len() + 2 * DIGEST_BYTES;
        let digits = text.get(at + PREFIX.len()..end)?;
        digits
            .bytes()
            .all(|it| it.is_ascii_hexdigit())
            .then_some(at..end)
    })
}

/// As it is printed.
pub fn shown(text: &str) -> String {
    match is_number(text) {
        true => HIDDEN.into(),
        false => replace(text, spans(text), &mut |_| HIDDEN.into()),
    }
}

/// Covers each span, where those that overlap count as one. A marker is not covered again.
pub fn splice(
    text: &str,
    mut spans: Vec<Range<usize>>,
    cover: &mut dyn FnMut(&str) -> String,
) -> String {
    spans.retain(|span| !span.is_empty());
    spans.sort_by_key(|span| span.start);
    spans.dedup_by(|next, kept| {
        let overlaps = next.start < kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });
    replace(
        text,
        spans,
        &mut |part| match self::spans(part).next() == Some(0..part.len()) {
            true => part.to_owned(),
            false => cover(part),
        },
    )
}

/// The spans are in order, and do not overlap.
pub fn replace(
    text: &str,
    spans: impl IntoIterator<Item = Range<usize>>,
    with: &mut dyn FnMut(&str) -> String,
) -> String {
    let (mut out, mut from) = (String::new(), 0);
    for span in spans {
        out.extend([&text[from..span.start], &with(&text[span.clone()])]);
        from = span.end;
    }
    out + &text[from..]
}
