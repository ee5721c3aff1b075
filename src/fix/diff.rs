//! An edited file as a unified diff.

use std::path::Path;

use similar::{Algorithm, DiffOp, DiffTag};

use super::Edited;
use crate::edit;
use crate::k8s::redact::Known;
use crate::k8s::secret::HIDDEN;
use crate::source::texts::Medium;
use crate::words;

/// Lines of context, in the order in which they are tried. `git apply` takes no hunk without any.
const CONTEXTS: [usize; 3] = [3, 2, 1];

pub struct Diff {
    pub text: String,
    /// Whether a line was withheld, so that it cannot be applied.
    pub hides_lines: bool,
}

/// As `patch` counts them: a carriage return alone ends none.
fn lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

fn operations(file: &Edited) -> Vec<DiffOp> {
    similar::capture_diff_slices(Algorithm::Myers, &lines(&file.old), &lines(&file.new))
}

/// For each line of the new text, the nearest of the old one, counted from 1.
pub fn old_lines(file: &Edited) -> Vec<usize> {
    let (mut numbers, mut passed) = (Vec::new(), 0);
    for operation in operations(file) {
        let (old, new) = (operation.old_range().len(), operation.new_range().len());
        numbers.extend((1..=new).map(|offset| (passed + offset.min(old)).max(1)));
        passed += old;
    }
    numbers
}

/// `./` suits both `patch -p0` and `git apply`, which strips one step. Neither follows a link.
fn header_name(file: &Edited) -> String {
    let here = Path::new(".").canonicalize().ok();
    let inside = match (&file.medium, here) {
        (Medium::File(real), Some(here)) => real.strip_prefix(here).ok(),
        _ => None,
    };
    let name = inside.map_or(file.name.clone(), |path| format!("./{}", path.display()));
    if name.contains(words::is_unsafe) {
        return format!("{name:?}");
    }
    // Without a tab, `patch` takes a blank for the end of the name.
    if name.contains(' ') {
        name + "\t"
    } else {
        name
    }
}

/// A line of the old or the new text, with whether it may show a Secret.
type Line<'t> = (&'t str, bool);

fn marked<'t>(text: &'t str, known: Option<&Known>) -> Vec<Line<'t>> {
    let hidden = known.map(|known| edit::secret_lines(text, known));
    let hidden = hidden.unwrap_or_default();
    let hidden = hidden.into_iter().chain(std::iter::repeat(false));
    lines(text).into_iter().zip(hidden).collect()
}

/// Every line of both texts in the order of the diff, each with its sign.
fn rows<'f>(file: &'f Edited, known: Option<&Known>) -> Vec<(char, Line<'f>)> {
    let mut old = marked(&file.old, known).into_iter();
    let mut new = marked(&file.new, known).into_iter();
    let mut rows = Vec::new();
    for operation in operations(file) {
        let old = old.by_ref().take(operation.old_range().len());
        let new = new.by_ref().take(operation.new_range().len());
        if operation.tag() == DiffTag::Equal {
            rows.extend((old.zip(new)).map(|(old, new)| (' ', (old.0, old.1 || new.1))));
        } else {
            rows.extend(old.map(|line| ('-', line)));
            rows.extend(new.map(|line| ('+', line)));
        }
    }
    rows
}

impl Diff {
    /// Gives up context where that keeps a Secret out. `known` is `None` if secrets are to be shown.
    pub fn of(file: &Edited, known: Option<&Known>) -> Self {
        let rows = rows(file, known);
        let shown = |context: usize| -> Vec<bool> {
            let near = |at: usize| {
                rows.iter()
                    .take(at + context + 1)
                    .skip(at.saturating_sub(context))
            };
            let is_shown = |at| near(at).any(|(sign, _)| *sign != ' ');
            (0..rows.len()).map(is_shown).collect()
        };
        let is_clean = |shown: &Vec<bool>| {
            let mut rows = rows.iter().zip(shown);
            !rows.any(|((_, (_, is_secret)), is_shown)| *is_secret && *is_shown)
        };
        let clean = CONTEXTS.into_iter().map(shown).find(is_clean);
        let hides_lines = clean.is_none();
        let rows: Vec<_> = rows.iter().zip(clean.unwrap_or_else(|| shown(3))).collect();
        let name = header_name(file);
        let mut text = format!("--- {name}\n+++ {name}\n");
        let (mut old_start, mut new_start) = (1, 1);
        for hunk in rows.chunk_by(|one, next| one.1 == next.1) {
            let without = |other| hunk.iter().filter(|(row, _)| row.0 != other).count();
            let (old, new) = (without('+'), without('-'));
            if hunk.iter().all(|(_, is_shown)| *is_shown) {
                text += &format!("@@ -{old_start},{old} +{new_start},{new} @@\n");
                text.extend(hunk.iter().map(|((sign, line), _)| row(*sign, *line)));
            }
            (old_start, new_start) = (old_start + old, new_start + new);
        }
        Self { text, hides_lines }
    }
}

fn row(sign: char, (line, is_secret): Line<'_>) -> String {
    if is_secret {
        let margin: String = line.chars().take_while(|c| *c == ' ').collect();
        format!("{sign}{margin}{HIDDEN}\n")
    } else if line.ends_with('\n') {
        format!("{sign}{line}")
    } else {
        format!("{sign}{line}\n\\ No newline at end of file\n")
    }
}
