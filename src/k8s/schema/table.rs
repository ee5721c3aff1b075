//! A kind's fields: a table derived from its CRD, and what has been written over that by hand.

use std::sync::OnceLock;

use serde_json::Value;

use super::node::{Amendment, Field};
use super::parse;

/// Parsed when it is first used.
pub struct Table {
    source: Source,
    root: OnceLock<Option<Field>>,
}

enum Source {
    Text(&'static str, &'static [Amendment]),
    Part(&'static Table, &'static str),
}

impl Table {
    pub const fn new(text: &'static str, amendments: &'static [Amendment]) -> Self {
        Self {
            source: Source::Text(text, amendments),
            root: OnceLock::new(),
        }
    }

    /// One field of another table.
    pub const fn part(whole: &'static Self, name: &'static str) -> Self {
        Self {
            source: Source::Part(whole, name),
            root: OnceLock::new(),
        }
    }

    /// Only a malformed table has no root, and the tests rule that out.
    pub(super) fn root(&self) -> Option<&Field> {
        match self.source {
            Source::Text(text, amendments) => {
                let root = self.root.get_or_init(|| parse::table(text, amendments));
                root.as_ref()
            }
            Source::Part(whole, name) => whole.root()?.of.field(name),
        }
    }
}

/// Adds defaults, and takes nothing away.
pub fn fill_defaults(table: &Table, value: &mut Value) {
    if let Some(root) = table.root() {
        root.of.fill_defaults(value);
    }
}

#[cfg(test)]
impl Table {
    /// For tables that share their amendments: each parses, each amendment finds a field, and
    /// each of the CRDs' CEL rules has something written for it.
    pub fn assert_sound(tables: &[&Self]) {
        use super::node::{Change, Node, Shape};

        fn visit(node: &Node, path: String, paths: &mut Vec<String>) {
            let judges = |change: &Change| matches!(change, Change::Check(_) | Change::Rule(_));
            let is_covered = node.limits.rules == 0 || node.changes.iter().any(judges);
            assert!(is_covered, "{path} has a CEL rule that nothing stands for");
            assert!(node.limits.compiles(), "{path} has a bad pattern");
            for field in node.fields() {
                visit(&field.of, format!("{path}.{}", field.name), paths);
            }
            if let Shape::List(item) | Shape::Dictionary(item) = &node.shape {
                visit(item, format!("{path}[]"), paths);
            }
            paths.push(path);
        }
        let mut paths = Vec::new();
        for table in tables {
            let root = table.root();
            assert!(root.is_some(), "a table does not parse");
            root.inspect(|root| visit(&root.of, root.name.into(), &mut paths));
        }
        for table in tables {
            if let Source::Text(_, amendments) = table.source {
                for (end, _) in amendments {
                    let is_found = paths.iter().any(|path| parse::ends_with(path, end));
                    assert!(is_found, "no field is at {end}");
                }
            }
        }
    }
}
