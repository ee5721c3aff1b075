//! Which lines of a file may show a Secret's value.

use std::collections::HashSet;
use std::ops::Range;

use serde_json::Value;

use super::lines::is_comment;
use super::tree::{Form, Node, Tree};
use super::{Document, documents};
use crate::k8s::redact::Known;
use crate::k8s::secret;

pub fn holds_secret(file: &str) -> bool {
    secret_lines(file, &Known::default()).contains(&true)
}

/// One answer for each line, where lines end at `\n`.
pub fn secret_lines(file: &str, known: &Known) -> Vec<bool> {
    let lines: Vec<&str> = file.split_inclusive('\n').collect();
    let breaks: Vec<usize> = memchr::memchr_iter(b'\n', file.as_bytes()).collect();
    let line_of = |at: usize| breaks.partition_point(|end| *end < at);
    let mut hidden = Vec::from_iter(lines.iter().map(|line| known.is_in(line)));
    let mut start = 0;
    for document in documents(file) {
        start += document.lead.len();
        for range in ranges(&document) {
            let last = line_of(start + range.end.saturating_sub(1).max(range.start));
            let from_first = hidden.iter_mut().take(last + 1);
            (from_first.skip(line_of(start + range.start))).for_each(|line| *line = true);
        }
        start += document.text.len();
    }
    // A comment may hold the value before this one, or a whole Secret.
    let is_filler = |line: &str| is_comment(line) || line.trim().is_empty();
    let mut first: usize = 0;
    for run in lines.chunk_by(|one, next| is_filler(one) && is_filler(next)) {
        let end = first + run.len();
        let is_hidden = |line: Option<usize>| line.and_then(|it| hidden.get(it)) == Some(&true);
        if run.iter().any(|line| is_comment(line))
            && (is_hidden(first.checked_sub(1))
                || is_hidden(Some(end))
                || spells_secret(&run.concat().replace('#', " ")))
        {
            (hidden.iter_mut().take(end).skip(first)).for_each(|line| *line = true);
        }
        first = end;
    }
    hidden
}

fn spells_secret(text: &str) -> bool {
    let text = Value::from(text);
    secret::masked(&text) != text
}

fn ranges(document: &Document) -> Vec<Range<usize>> {
    let whole = || Vec::from_iter(Some(0..document.text.len()));
    let Some(value) = &document.value else {
        return whole();
    };
    let masked = secret::masked(value);
    if masked == *value && !spells_secret(&document.text) {
        return Vec::new();
    }
    let Some(tree) = document.tree() else {
        return whole();
    };
    let mut ranges = Vec::new();
    differences(0, &tree.root, value, &masked, &mut ranges);
    out_of_sight(tree, &tree.root, &mut ranges);
    ranges
}

/// Takes the whole of a map that has a secret value, or whose keys cannot all be followed.
/// `start` is that of its key.
fn differences(
    start: usize,
    node: &Node,
    value: &Value,
    masked: &Value,
    ranges: &mut Vec<Range<usize>>,
) {
    if value == masked {
        return;
    }
    let children = node.entries.iter().enumerate().map(|(index, entry)| {
        let (value, masked) = match entry.name() {
            Some(key) => (value.get(key)?, masked.get(key)?),
            None => (value.get(index)?, masked.get(index)?),
        };
        (value == masked || !masked.is_string()).then_some((entry, value, masked))
    });
    match children.collect::<Option<Vec<_>>>() {
        Some(children) if matches!(node.form, Form::Map(_) | Form::List(_)) => {
            for (child, value, masked) in children {
                differences(child.start, &child.value, value, masked, ranges);
            }
        }
        _ => ranges.push(start..node.end),
    }
}

/// What an alias may bring into a Secret, and what a repeated key keeps out of the value.
fn out_of_sight(tree: &Tree, node: &Node, ranges: &mut Vec<Range<usize>>) {
    let mut later = HashSet::new();
    for entry in node.entries.iter().rev() {
        let is_overridden = entry.name().is_some_and(|key| !later.insert(key));
        if is_overridden || tree.is_shared(&entry.value) {
            ranges.push(entry.start..entry.value.end);
        } else {
            out_of_sight(tree, &entry.value, ranges);
        }
    }
}
