//! Turns one operation into the pieces of text that have to change.

use std::ops::Range;

use granit_parser::ScalarStyle;
use serde_json::{Value, json};

use super::lines::{
    after, between, column, ends_line, is_comment, line, line_end, line_start, margin,
    next_line_start, next_sign, past_blanks, previous_line_end, starts_line,
};
use super::style::{Style, position_for};
use super::tree::{Entry, Form, Node, Tree};
use super::{Unsafe, patched};
use crate::k8s::Segment;
use crate::report::{Operation, Patch};
use crate::source::yaml::is_block;

/// A range, and what takes its place.
pub type Splice = (Range<usize>, String);
type Splices = Result<Vec<Splice>, Unsafe>;

fn insertion(at: usize, text: String) -> Splice {
    (at..at, text)
}

fn deletion(range: Range<usize>) -> Splice {
    (range, String::new())
}

/// `None` if two of them overlap.
pub fn spliced(text: &str, mut splices: Vec<Splice>) -> Option<String> {
    splices.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut out, mut copied) = (String::with_capacity(text.len()), 0);
    for (range, new) in splices {
        out += text.get(copied..range.start)?;
        out += &new;
        copied = range.end;
    }
    Some(out + text.get(copied..)?)
}

pub struct Splicer<'d> {
    pub text: &'d str,
    pub tree: &'d Tree,
    pub value: &'d Value,
    pub style: Style,
}

/// An entry, with the map or list that it is in.
#[derive(Clone, Copy)]
struct Spot<'d> {
    parent: &'d Node,
    index: usize,
    entry: &'d Entry,
}

impl<'d> Splicer<'d> {
    /// An `Add` or a `Move` must not be onto a key that exists.
    pub fn splices(&self, patch: &Patch) -> Splices {
        let path = patch.path.segments();
        match &patch.operation {
            Operation::Add { value } => self.add(path, value, None),
            Operation::Replace { value } => self.replace(path, value),
            Operation::Remove => self.remove(path),
            Operation::Move { from } => self.relocate(from.segments(), path),
        }
    }

    fn node(&self, path: &[Segment]) -> Result<&'d Node, Unsafe> {
        let node = match path {
            [] => &self.tree.root,
            _ => &self.spot(path)?.entry.value,
        };
        match self.tree.is_shared(node) {
            true => Err(Unsafe::Shared),
            false => Ok(node),
        }
    }

    fn spot(&self, path: &[Segment]) -> Result<Spot<'d>, Unsafe> {
        let (last, outer) = path.split_last().ok_or(Unsafe::Layout)?;
        let parent = self.node(outer)?;
        match parent.position(last).zip(parent.entry(last)) {
            Some((index, entry)) => Ok(Spot {
                parent,
                index,
                entry,
            }),
            None if parent.has_merge_key() => Err(Unsafe::Shared),
            None => Err(Unsafe::Layout),
        }
    }

    fn replace(&self, path: &[Segment], new: &Value) -> Splices {
        let (text, style) = (self.text, &self.style);
        let (old, spot) = (self.node(path)?, self.spot(path)?);
        let keeps_flow = spot.parent.is_flow() || (old.is_flow() && !old.entries.is_empty());
        if is_block(new) && !keeps_flow {
            let is_same_form =
                old.is_block() && matches!(old.form, Form::List(_)) == new.is_array();
            let key_column = column(text, spot.entry.start);
            return Ok(if is_same_form {
                let block = style.block(new, column(text, old.start));
                vec![(old.start..line_end(text, old.end), block)]
            } else if spot.entry.key.is_some() {
                self.put_below(spot.entry, style.below(new, key_column))
            } else {
                let block = format!(" {}", style.block(new, key_column + 2));
                vec![(spot.entry.slot..old.end, block)]
            });
        }
        let mut written = match (new, old.form) {
            (Value::String(new), Form::Scalar(quotes)) => style.string(new, quotes),
            _ => style.flow(new, Some(margin(text, spot.entry.start))),
        };
        let slot = spot.entry.slot;
        if old.is_block() && line_end(text, slot) < old.start {
            let lines = line_end(text, slot)..line_end(text, old.end);
            let written = format!(" {written}");
            return Ok(vec![insertion(slot, written), deletion(lines)]);
        }
        if old.start == old.end {
            written.insert(0, ' ');
        }
        Ok(vec![(old.start..old.end, written)])
    }

    /// Takes a key's value away and puts lines under the key, so that a comment stays beside it.
    fn put_below(&self, entry: &Entry, lines: String) -> Vec<Splice> {
        let (key_end, end) = (line_end(self.text, entry.slot), entry.value.end);
        if end > key_end && entry.value.start > key_end {
            return vec![(key_end..line_end(self.text, end), lines)];
        }
        let lines = insertion(line_end(self.text, end), lines);
        vec![deletion(entry.slot..end), lines]
    }

    /// `moved` is an entry in block style whose own text should be used, if it can be.
    fn add(&self, path: &[Segment], value: &Value, moved: Option<&Entry>) -> Splices {
        let (last, outer) = path.split_last().ok_or(Unsafe::Layout)?;
        let parent = self.node(outer)?;
        let (key, index) = match last {
            Segment::Key(key) => {
                let is_metadata =
                    matches!(outer.last(), Some(Segment::Key(it)) if &**it == "metadata");
                (Some(&**key), position_for(key, parent, is_metadata))
            }
            Segment::Index(index) => (None, *index),
        };
        let block = |column| match moved.zip(key) {
            Some((entry, key)) => self.reindented(entry, key, column),
            None => self.style.block_entry(key, value, column),
        };
        if parent.is_block() {
            let written = block(column(self.text, parent.start));
            return Ok(vec![self.insert_in_block(parent, index, written)]);
        }
        if !parent.entries.is_empty() {
            return self.insert_in_flow(parent, index, key, value);
        }
        let holder = self.spot(outer)?;
        match key {
            Some(_) if holder.parent.is_block() && holder.entry.key.is_some() => {
                let column = column(self.text, holder.entry.start) + self.style.map_step;
                let lines = self.style.new_line(column) + &block(column);
                Ok(self.put_below(holder.entry, lines))
            }
            Some(key) => self.replace(outer, &json!({ key: value })),
            None => self.replace(outer, &json!([value])),
        }
    }

    fn insert_in_block(&self, parent: &Node, index: usize, written: String) -> Splice {
        let text = self.text;
        let column = column(text, parent.start);
        let new_line = self.style.new_line(column);
        let Some(previous) = index.checked_sub(1).and_then(|it| parent.entries.get(it)) else {
            // A comment above the first entry is about that entry.
            let mut at = parent.start;
            while let Some(above) = previous_line_end(text, at).filter(|above| {
                starts_line(text, at)
                    && is_comment(line(text, *above))
                    && margin(text, *above).len() == column
            }) {
                at = line_start(text, above) + column;
            }
            return insertion(at, written + &new_line);
        };
        // A comment that stands further in belongs to the entry before.
        let mut at = line_end(text, previous.value.end);
        while let Some(below) = next_line_start(text, at)
            .filter(|below| is_comment(line(text, *below)) && margin(text, *below).len() > column)
        {
            at = line_end(text, below);
        }
        insertion(at, new_line + &written)
    }

    fn insert_in_flow(
        &self,
        parent: &Node,
        index: usize,
        key: Option<&str>,
        value: &Value,
    ) -> Splices {
        let text = self.text;
        let neighbour = parent.entries.get(index.saturating_sub(1));
        let neighbour = neighbour.ok_or(Unsafe::Layout)?;
        let margin = starts_line(text, neighbour.start).then(|| margin(text, neighbour.start));
        let gap = margin.map_or(" ".into(), |it| format!("{}{it}", self.style.line_break));
        let written = self.style.flow_entry(key, value, margin);
        if index == 0 {
            return Ok(vec![insertion(neighbour.start, format!("{written},{gap}"))]);
        }
        let end = neighbour.value.end;
        let comma = next_sign(text, end, &[',']);
        Ok(match comma.map_or(end, |comma| comma + 1) {
            past if margin.is_none() || !ends_line(text, past) => {
                vec![insertion(end, format!(",{gap}{written}"))]
            }
            past if comma.is_some() => {
                vec![insertion(line_end(text, past), format!("{gap}{written},"))]
            }
            past => vec![
                insertion(end, ",".into()),
                insertion(line_end(text, past), gap + &written),
            ],
        })
    }

    fn remove(&self, path: &[Segment]) -> Splices {
        let text = self.text;
        let Spot {
            parent,
            index,
            entry,
        } = self.spot(path)?;
        self.node(path)?;
        if let ([_], Some((_, outer))) = (parent.entries.as_slice(), path.split_last()) {
            let empty = entry.key.as_ref().map_or(json!([]), |_| json!({}));
            return self.replace(outer, &empty);
        }
        let (start, end) = (entry.start, entry.value.end);
        let whole_lines = |end: usize| {
            let above = previous_line_end(text, start)?;
            (starts_line(text, start) && ends_line(text, end)).then(|| above..line_end(text, end))
        };
        if parent.is_block() {
            let up_to_next = start..past_blanks(text, line_end(text, end));
            return Ok(vec![deletion(whole_lines(end).unwrap_or(up_to_next))]);
        }
        if let Some(comma) = next_sign(text, end, &[',']) {
            let up_to_next = start..past_blanks(text, comma + 1);
            return Ok(vec![deletion(whole_lines(comma + 1).unwrap_or(up_to_next))]);
        }
        let previous = index.checked_sub(1).and_then(|it| parent.entries.get(it));
        let comma = previous.and_then(|it| next_sign(text, it.value.end, &[',']));
        let comma = comma.ok_or(Unsafe::Layout)?;
        Ok(match whole_lines(end) {
            None if past_blanks(text, comma + 1) == start => vec![deletion(comma..end)],
            lines => vec![
                deletion(comma..comma + 1),
                deletion(lines.unwrap_or(start..end)),
            ],
        })
    }

    fn relocate(&self, from: &[Segment], to: &[Segment]) -> Splices {
        let Spot { parent, entry, .. } = self.spot(from)?;
        if let (Some((Segment::Key(key), outer)), Some((_, key_end))) =
            (to.split_last(), &entry.key)
            && from.split_last().is_some_and(|(_, same)| same == outer)
        {
            return Ok(vec![(entry.start..*key_end, self.key_like(entry, key))]);
        }
        let value = patched::at(self.value, from).ok_or(Unsafe::Elsewhere)?;
        let is_kept = parent.is_block() && entry.key.is_some();
        let mut splices = self.add(to, value, is_kept.then_some(entry))?;
        splices.extend(self.remove(from)?);
        Ok(splices)
    }

    fn key_like(&self, entry: &Entry, key: &str) -> String {
        let quotes = match after(self.text, entry.start).chars().next() {
            Some('"') => ScalarStyle::DoubleQuoted,
            Some('\'') => ScalarStyle::SingleQuoted,
            _ => ScalarStyle::Plain,
        };
        self.style.string(key, quotes)
    }

    /// The entry's text, with its comments, under another key and for another column.
    fn reindented(&self, entry: &Entry, key: &str, new_column: usize) -> String {
        let old_column = column(self.text, entry.start);
        let key_end = entry.key.as_ref().map_or(entry.start, |(_, end)| *end);
        let rest = between(self.text, key_end, line_end(self.text, entry.value.end));
        let mut out = self.key_like(entry, key);
        for (number, line) in rest.split_inclusive('\n').enumerate() {
            let content = line.trim_start_matches(' ');
            if number == 0 || line.starts_with(['\r', '\n']) {
                out += line;
            } else {
                let column = (line.len() - content.len() + new_column).saturating_sub(old_column);
                out += &" ".repeat(column);
                out += content;
            }
        }
        out
    }
}
