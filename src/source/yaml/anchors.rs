//! Resolves aliases whose anchors stand in earlier items of a List that was cut up.

use std::collections::{BTreeSet, HashMap};

use serde_json::Value;

use super::split::last_item;
use super::value::parse;
use crate::source::limits;
use crate::source::piece::Cut;
use crate::source::syntax::{Limit, SyntaxError};

#[derive(Default)]
pub struct Anchors {
    /// The List up to its first item.
    header: String,
    items: Vec<Cut>,
    /// For each name, the items that may define it. Text in a string can look like an anchor.
    definers: HashMap<String, Vec<usize>>,
    spent: usize,
}

fn names(text: &str, sigil: u8) -> impl Iterator<Item = &str> {
    memchr::memchr_iter(sigil, text.as_bytes()).filter_map(|at| {
        let starts_token = text[..at].ends_with([' ', '\t', '\n', '[', '{', ',', ':', '?']);
        let rest = &text[at + 1..];
        let end = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '-');
        Some(&rest[..end.unwrap_or(rest.len())]).filter(|name| starts_token && !name.is_empty())
    })
}

impl Anchors {
    pub fn new(header: &str) -> Self {
        Self {
            header: header.to_owned(),
            ..Self::default()
        }
    }

    /// Keeps the item if it may define an anchor.
    pub fn note(&mut self, item: &Cut) {
        let defined: BTreeSet<&str> = names(&item.text, b'&').collect();
        if defined.is_empty() || self.spent > limits::ANCHOR_BYTES / 2 {
            return;
        }
        for name in defined {
            self.definers
                .entry(name.to_owned())
                .or_default()
                .push(self.items.len());
        }
        self.spent += item.text.len();
        self.items.push(item.clone());
    }

    /// Parses `item` again, behind the earlier items that it needs.
    pub fn resolve(&mut self, item: &Cut) -> Result<Value, SyntaxError> {
        let mut needed = BTreeSet::new();
        let mut seen = BTreeSet::new();
        let mut wanted: Vec<&str> = names(&item.text, b'*').collect();
        while let Some(name) = wanted.pop() {
            let definers = self.definers.get(name).filter(|_| seen.insert(name));
            for &index in definers.into_iter().flatten() {
                if self.items[index].line < item.line && needed.insert(index) {
                    wanted.extend(names(&self.items[index].text, b'*'));
                }
            }
        }
        let mut text = self.header.clone();
        text.extend(needed.iter().map(|&index| self.items[index].text.as_str()));
        let lines_before = text.matches('\n').count();
        text.push_str(&item.text);
        self.spent += text.len();
        if self.spent > limits::ANCHOR_BYTES || text.len() > limits::OBJECT_BYTES {
            return Err(SyntaxError::over_limit(Limit::AliasesAcrossItems, 1));
        }
        let mut list = parse(&text).map_err(|error| SyntaxError {
            line: error.line.saturating_sub(lines_before).max(1),
            ..error
        })?;
        let items = list.get_mut("items").map(Value::take);
        last_item(items.unwrap_or_default(), needed.len() + 1)
    }
}
