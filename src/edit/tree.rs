//! Where each node of a document stands in its text.

use std::collections::HashSet;

use granit_parser::{Event, Parser, ScalarStyle, Span, StructureStyle};

use super::lines::{between, line_end, next_sign};
use crate::k8s::Segment;

/// The reader's own limit.
const MOST_DEPTH: usize = 128;

pub struct Tree {
    pub root: Node,
    /// The anchors that have an alias.
    aliased: HashSet<usize>,
}

/// Its range leaves out its anchor and tag, and any comment after it.
pub struct Node {
    pub start: usize,
    pub end: usize,
    pub form: Form,
    pub entries: Vec<Entry>,
    anchor: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Scalar(ScalarStyle),
    Alias,
    Map(StructureStyle),
    List(StructureStyle),
}

/// A key with its value, or an item.
pub struct Entry {
    /// Of the key or the dash, or else of the value.
    pub start: usize,
    /// The key, and where it ends.
    pub key: Option<(String, usize)>,
    /// Just after the colon or the dash.
    pub slot: usize,
    pub value: Node,
}

impl Tree {
    pub fn parse(text: &str) -> Option<Self> {
        let mut builder = Builder {
            text,
            events: Parser::new_from_str(text).map_while(Result::ok),
            cursor: 0,
            aliased: HashSet::new(),
        };
        let first = builder.next()?;
        Some(Self {
            root: builder.node(first, 0)?,
            aliased: builder.aliased,
        })
    }

    /// Outside the scalars, a `#` starts a comment.
    pub fn count_comments(&self, text: &str) -> usize {
        let (mut scalars, mut pending) = (vec![(text.len(), text.len())], vec![&self.root]);
        while let Some(node) = pending.pop() {
            match node.form {
                Form::Scalar(ScalarStyle::Literal | ScalarStyle::Folded) => {
                    scalars.push((line_end(text, node.start), node.end));
                }
                Form::Scalar(_) => scalars.push((node.start, node.end)),
                _ => {}
            }
            for entry in &node.entries {
                scalars.extend(entry.key.as_ref().map(|(_, end)| (entry.start, *end)));
                pending.push(&entry.value);
            }
        }
        scalars.sort_unstable();
        let ends = std::iter::once(0).chain(scalars.iter().map(|(_, end)| *end));
        let gaps = ends
            .zip(&scalars)
            .map(|(end, (start, _))| between(text, end, *start));
        let lines = gaps.flat_map(|gap| gap.split(['\n', '\r']));
        lines.filter(|line| line.contains('#')).count()
    }

    /// Whether a change to the node would show in another place too.
    pub fn is_shared(&self, node: &Node) -> bool {
        node.form == Form::Alias || self.aliased.contains(&node.anchor)
    }
}

impl Node {
    pub fn is_flow(&self) -> bool {
        use StructureStyle::Flow;
        matches!(self.form, Form::Map(Flow) | Form::List(Flow))
    }

    pub fn is_block(&self) -> bool {
        use StructureStyle::Block;
        matches!(self.form, Form::Map(Block) | Form::List(Block))
    }

    /// Of two equal keys, the last counts.
    pub fn position(&self, step: &Segment) -> Option<usize> {
        match (step, self.form) {
            (Segment::Key(key), _) => (self.entries.iter()).rposition(|it| it.name() == Some(key)),
            (Segment::Index(index), Form::List(_)) => self.entries.get(*index).map(|_| *index),
            (Segment::Index(_), _) => None,
        }
    }

    pub fn entry(&self, step: &Segment) -> Option<&Entry> {
        self.entries.get(self.position(step)?)
    }

    pub fn has_merge_key(&self) -> bool {
        self.entries.iter().any(|entry| entry.name() == Some("<<"))
    }
}

impl Entry {
    pub fn name(&self) -> Option<&str> {
        self.key.as_ref().map(|(name, _)| name.as_str())
    }
}

struct Builder<'t, Events> {
    text: &'t str,
    events: Events,
    /// The end of what has been read. The parser gives no place for colons and dashes.
    cursor: usize,
    aliased: HashSet<usize>,
}

impl<'t, Events: Iterator<Item = (Event<'t>, Span)>> Builder<'t, Events> {
    fn next(&mut self) -> Option<(Event<'t>, Span)> {
        self.events.find(|(event, _)| {
            matches!(
                event,
                Event::Scalar(..)
                    | Event::Alias(_)
                    | Event::MappingStart(..)
                    | Event::MappingEnd
                    | Event::SequenceStart(..)
                    | Event::SequenceEnd
            )
        })
    }

    fn node(&mut self, (event, span): (Event<'t>, Span), depth: usize) -> Option<Node> {
        let range = span.byte_range().filter(|_| depth <= MOST_DEPTH)?;
        let (form, anchor) = match event {
            Event::Scalar(_, style, anchor, _) => (Form::Scalar(style), anchor),
            Event::MappingStart(style, anchor, _) => (Form::Map(style), anchor),
            Event::SequenceStart(style, anchor, _) => (Form::List(style), anchor),
            Event::Alias(anchor) => {
                self.aliased.insert(anchor);
                (Form::Alias, 0)
            }
            _ => return None,
        };
        let mut node = Node {
            start: range.start,
            end: range.end,
            form,
            entries: Vec::new(),
            anchor,
        };
        match form {
            Form::Map(_) | Form::List(_) => self.fill(&mut node, depth)?,
            Form::Scalar(ScalarStyle::Literal | ScalarStyle::Folded) => {
                node.start = next_sign(self.text, self.cursor, &['|', '>'])?;
                let content = between(self.text, 0, range.end).trim_ascii_end();
                node.end = line_end(self.text, content.len().max(node.start));
            }
            _ if range.is_empty() => (node.start, node.end) = (self.cursor, self.cursor),
            _ => {}
        }
        self.cursor = node.end;
        Some(node)
    }

    fn fill(&mut self, node: &mut Node, depth: usize) -> Option<()> {
        let has_brackets = node.is_flow() && node.end > node.start;
        if has_brackets {
            self.cursor = node.end;
        }
        loop {
            let (event, span) = self.next()?;
            if matches!(event, Event::MappingEnd | Event::SequenceEnd) {
                if has_brackets {
                    node.end = span.byte_range()?.start + 1;
                } else {
                    (node.start, node.end) = (node.entries.first()?.start, self.cursor);
                }
                return Some(());
            }
            let entry = match node.form {
                Form::Map(_) => self.pair((event, span), depth + 1)?,
                _ => self.item((event, span), node.is_block(), depth + 1)?,
            };
            node.entries.push(entry);
        }
    }

    fn pair(&mut self, first: (Event<'t>, Span), depth: usize) -> Option<Entry> {
        let name = match &first.0 {
            Event::Scalar(name, ..) => name.to_string(),
            _ => String::new(),
        };
        let key = self.node(first, depth)?;
        let slot = next_sign(self.text, key.end, &[':']).map_or(key.end, |colon| colon + 1);
        self.cursor = slot;
        let value = self.next()?;
        Some(Entry {
            start: key.start,
            key: Some((name, key.end)),
            slot,
            value: self.node(value, depth)?,
        })
    }

    fn item(&mut self, first: (Event<'t>, Span), has_dash: bool, depth: usize) -> Option<Entry> {
        let dash = match has_dash {
            true => Some(next_sign(self.text, self.cursor, &['-'])?),
            false => None,
        };
        self.cursor = dash.map_or(self.cursor, |dash| dash + 1);
        let value = self.node(first, depth)?;
        Some(Entry {
            start: dash.unwrap_or(value.start),
            key: None,
            slot: dash.map_or(value.start, |dash| dash + 1),
            value,
        })
    }
}
