//! Builds one YAML document's value and lines from the parser's events, by kubectl's rules.

use std::collections::HashMap;

use granit_parser::{Event, Parser, ScalarStyle, Span, StrInput, StructureStyle, Tag};
use serde_json::{Map, Value};

use super::dialect::{Halt, Text};
use super::scalar;
use crate::k8s::Lines;
use crate::source::limits;
use crate::source::syntax::{Limit, SyntaxError, SyntaxErrorKind};

const NODE_COST: usize = 32;
const MAP_COST: usize = 640;

pub fn parse(text: &str) -> Result<Value, SyntaxError> {
    parse_with_lines(text, None).map(|(value, _)| value)
}

/// Lines are kept only if it is known on which line of its file the text starts.
pub fn parse_with_lines(
    text: &str,
    first_line: Option<usize>,
) -> Result<(Value, Lines), SyntaxError> {
    SyntaxError::check_size(text)?;
    let room = text.len().saturating_mul(1000).saturating_add(256 << 10);
    let options = granit_parser::options! {
        emit_comments: false,
        bom_inside_document_as_content: true,
        block_scalar_eof_without_line_feed: true,
    };
    let root = Text::new(text).read(|text| {
        let builder = Builder {
            text,
            events: Parser::new_from_str_with_options(text.as_str(), options.clone()),
            first_line,
            anchors: HashMap::new(),
            room: room.min(limits::EXPANDED_BYTES),
            line: 1,
            brackets: 0,
        };
        builder.document()
    })?;
    Ok((root.value, root.lines))
}

#[derive(Default)]
struct Node {
    value: Value,
    lines: Lines,
    /// How many levels of maps and lists it has.
    height: usize,
}

struct Anchored {
    value: Value,
    height: usize,
    cost: usize,
}

struct Builder<'t> {
    text: &'t Text<'t>,
    events: Parser<'t, StrInput<'t>>,
    first_line: Option<usize>,
    /// By the parser's number, which is new each time that a name is defined.
    anchors: HashMap<usize, Anchored>,
    /// The memory that the value may still take.
    room: usize,
    /// Of the latest event.
    line: usize,
    /// How many are open.
    brackets: usize,
}

impl<'t> Builder<'t> {
    fn document(mut self) -> Result<Node, Halt> {
        let mut root = None;
        loop {
            match self.next()? {
                (Event::StreamEnd, _) => return Ok(root.unwrap_or_default()),
                (Event::DocumentStart(..), _) if root.is_some() => {
                    return Err(self.fault(SyntaxErrorKind::TextAfterEnd));
                }
                first if first.0.is_node() => root = Some(self.node(first, 0)?),
                _ => {}
            }
        }
    }

    fn next(&mut self) -> Result<(Event<'t>, Span), Halt> {
        let next = self.events.next_event().transpose();
        let next = next.map_err(|error| self.text.halt(&error))?;
        let (event, span) = next.unwrap_or((Event::StreamEnd, Span::default()));
        self.line = span.start.line();
        match event {
            Event::SequenceStart(StructureStyle::Flow, ..)
            | Event::MappingStart(StructureStyle::Flow, ..) => self.brackets += 1,
            Event::SequenceEnd | Event::MappingEnd => {
                self.brackets = self.brackets.saturating_sub(1)
            }
            _ => {}
        }
        Ok((event, span))
    }

    fn fault(&self, kind: SyntaxErrorKind) -> Halt {
        let line = self.line;
        Halt::Fault(SyntaxError { line, kind })
    }

    fn spend(&mut self, bytes: usize) -> Result<(), Halt> {
        let left = self.room.checked_sub(bytes);
        self.room = left.ok_or_else(|| self.fault(SyntaxErrorKind::OverLimit(Limit::Expansion)))?;
        Ok(())
    }

    fn check_depth(&self, depth: usize) -> Result<(), Halt> {
        match depth > limits::DEPTH {
            true => Err(self.fault(SyntaxErrorKind::OverLimit(Limit::Depth))),
            false => Ok(()),
        }
    }

    /// `depth` is how many maps and lists are open around it.
    fn node(&mut self, (event, span): (Event<'t>, Span), depth: usize) -> Result<Node, Halt> {
        let (room, anchor) = (self.room, event.anchor_id());
        let mut node = Node::default();
        node.lines.line = (self.first_line).map_or(0, |first| first + span.start.line() - 1);
        self.spend(NODE_COST)?;
        match event {
            Event::Scalar(content, style, _, tag) => {
                self.spend(content.len())?;
                let content = self.text.scalar(content, style, span, self.brackets > 0)?;
                let value = scalar::value(content, style == ScalarStyle::Plain, tag.as_deref());
                node.value = value.map_err(|kind| self.fault(kind))?;
            }
            Event::SequenceStart(..) => self.list(&mut node, depth + 1)?,
            Event::MappingStart(..) => self.map(&mut node, depth + 1)?,
            Event::Alias(anchor) => self.alias(&mut node, anchor, depth)?,
            _ => return Err(self.fault(SyntaxErrorKind::Grammar("a value is missing".into()))),
        }
        if let Some(anchor) = anchor {
            let (cost, height) = (room - self.room, node.height);
            self.spend(cost)?;
            let value = node.value.clone();
            self.anchors.insert(
                anchor,
                Anchored {
                    value,
                    height,
                    cost,
                },
            );
        }
        Ok(node)
    }

    fn alias(&mut self, node: &mut Node, anchor: usize, depth: usize) -> Result<(), Halt> {
        let Some(&Anchored { height, cost, .. }) = self.anchors.get(&anchor) else {
            return Err(self.fault(SyntaxErrorKind::AliasInsideAnchor));
        };
        self.check_depth(depth + height)?;
        self.spend(cost)?;
        (node.value, node.height) = (self.anchors[&anchor].value.clone(), height);
        Ok(())
    }

    fn list(&mut self, node: &mut Node, depth: usize) -> Result<(), Halt> {
        self.check_depth(depth)?;
        node.height = 1;
        let mut items = Vec::new();
        loop {
            let item = match self.next()? {
                (Event::SequenceEnd, _) => break,
                first => self.node(first, depth)?,
            };
            if self.first_line.is_some() {
                (node.lines.children).insert(items.len().to_string(), item.lines);
            }
            node.height = node.height.max(item.height + 1);
            items.push(item.value);
        }
        node.value = Value::Array(items);
        Ok(())
    }

    fn map(&mut self, node: &mut Node, depth: usize) -> Result<(), Halt> {
        self.check_depth(depth)?;
        self.spend(MAP_COST)?;
        node.height = 1;
        let mut fields = Map::new();
        loop {
            let first = match self.next()? {
                (Event::MappingEnd, _) => break,
                (key, _) if is_merge_key(&key) => {
                    self.merge(node, &mut fields, depth)?;
                    continue;
                }
                first => first,
            };
            let key = self.node(first, depth)?;
            let name = scalar::key(key.value).map_err(|kind| self.fault(kind))?;
            let first = self.next()?;
            let mut child = self.node(first, depth)?;
            if self.first_line.is_some() {
                // An object in JSON is found at its first key, not at its brace.
                if node.lines.children.is_empty() {
                    node.lines.line = key.lines.line;
                }
                child.lines.line = key.lines.line;
                node.lines.children.insert(name.clone(), child.lines);
            }
            node.height = node.height.max(child.height + 1);
            fields.insert(name, child.value);
        }
        node.value = Value::Object(fields);
        Ok(())
    }

    /// kubectl merges in document order, and the first of several maps wins.
    fn merge(
        &mut self,
        node: &mut Node,
        fields: &mut Map<String, Value>,
        depth: usize,
    ) -> Result<(), Halt> {
        let first = self.next()?;
        let is_alias = first.0.is_alias();
        let merged = self.node(first, depth)?;
        node.height = node.height.max(merged.height);
        let sources = match merged.value {
            Value::Array(sources) if !is_alias => sources,
            source => vec![source],
        };
        for source in sources.into_iter().rev() {
            let Value::Object(source) = source else {
                return Err(self.fault(SyntaxErrorKind::MergeOfNoMap));
            };
            fields.extend(source);
        }
        Ok(())
    }
}

fn is_merge_key(key: &Event<'_>) -> bool {
    let allows = |tag: &Tag| {
        let (handle, suffix) = tag.parts();
        [handle, suffix].concat() == "!" || scalar::standard_name(tag).as_deref() == Some("merge")
    };
    key.scalar().is_some_and(|(content, style)| {
        content == "<<" && key.tag().map_or(style == ScalarStyle::Plain, allows)
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::SyntaxErrorKind::*;
    use super::{Limit, Value, parse, parse_with_lines};

    #[test]
    fn scalars_mean_what_they_mean_to_kubectl() {
        for (yaml, want) in [
            (
                "[yes, No, ON, off, y, N, yEs]",
                json!([true, false, true, false, true, false, "yEs"]),
            ),
            (
                "['yes', \"no\", !!str on, '0644']",
                json!(["yes", "no", "on", "0644"]),
            ),
            (
                "[0644, 1_000, 0x1F, 0b11, 089, -0o7]",
                json!([420, 1000, 31, 3, 89, -7]),
            ),
            ("[1.0, 1e3, .5, 1_0.5]", json!([1, 1000, 0.5, 10.5])),
            (
                "[123e4567, 2026-01-02, 12:30, 1.2.3]",
                json!(["123e4567", "2026-01-02", "12:30", "1.2.3"]),
            ),
            (
                "[!!binary aGk=, !vault yes, !v 12, <<, ._5]",
                json!(["hi", "yes", "12", "<<", "._5"]),
            ),
            (
                "{on: 1, 2: 2, 'y': 3, a: 1, a: 2}",
                json!({"true": 1, "2": 2, "y": 3, "a": 2}),
            ),
            ("- |-\n  yes\n- 'it''s y'\n", json!(["yes", "it's y"])),
        ] {
            assert_eq!(parse(yaml).unwrap(), want, "{yaml}");
        }
    }

    #[test]
    fn a_tag_holds_wherever_it_stands_before_its_scalar() {
        for (yaml, want) in [
            (
                "[!!str &a yes, *a, &b !!str 1, *b]",
                json!(["yes", "yes", "1", "1"]),
            ),
            (
                "[!!binary &a aGk=, !v &b on, &c on]",
                json!(["hi", "on", true]),
            ),
            ("- !!str\t&a\t0644", json!(["0644"])),
            ("- !!str # why\n  &a\n\n  yes", json!(["yes"])),
            ("- !!str\r\n  yes", json!(["yes"])),
            ("- !<tag:yaml.org,2002:str> yes", json!(["yes"])),
            ("- # not !this\n  yes", json!([true])),
            (
                "a: so !loud\nyes: no",
                json!({"a": "so !loud", "true": false}),
            ),
            ("a: !!map\n  yes: no", json!({"a": {"true": false}})),
        ] {
            assert_eq!(parse(yaml).unwrap(), want, "{yaml}");
        }
    }

    #[test]
    fn merge_keys_apply_in_document_order() {
        let yaml = "a: &a {k: 1}\nb: &b {k: 2}\nc: {k: 0, <<: *a}\nd: {<<: [*a, *b]}\ne: {'<<': 1}";
        let value = parse(yaml).unwrap();
        assert_eq!(
            [&value["c"], &value["d"], &value["e"]],
            [&json!({"k": 1}), &json!({"k": 1}), &json!({"<<": 1})]
        );
    }

    /// Each value is what `kubectl label --local` 1.34 printed, or null where it refused.
    #[test]
    fn recorded_readings_of_kubectl_hold() {
        let recorded = include_str!("../../../testdata/yaml/kubectl.jsonl");
        let differing = Vec::from_iter(recorded.lines().filter_map(|line| {
            let (yaml, want): (String, Value) = serde_json::from_str(line).unwrap();
            let got = parse(&format!("v: {yaml}\n"));
            (got.clone().unwrap_or_default() != want).then(|| format!("{line}: {got:?}"))
        }));
        assert!(differing.is_empty(), "{differing:#?}");
    }

    #[test]
    fn an_alias_means_the_latest_anchor_of_its_name() {
        let value = parse("[&a 1, *a, &a 2, &b 3, *a, *b]").unwrap();
        assert_eq!(value, json!([1, 1, 2, 3, 2, 3]));
    }

    #[test]
    fn aliases_cannot_nest_beyond_the_limit() {
        let wrap = |inner| format!("{}{inner}{}", "[".repeat(100), "]".repeat(100));
        let error = parse(&format!("- &a {}\n- {}", wrap("x"), wrap("*a"))).unwrap_err();
        assert_eq!((error.line, error.kind), (2, OverLimit(Limit::Depth)));
    }

    #[test]
    fn every_key_and_item_has_its_line() {
        let (_, lines) = parse_with_lines("a:\n- 1\n- \"\\'\"\n\non: 2\n", Some(10)).unwrap();
        let (list, on) = (&lines.children["a"], &lines.children["true"]);
        let items = ["0", "1"].map(|index| list.children[index].line);
        assert_eq!((list.line, items, on.line), (10, [11, 12], 14));
    }

    #[test]
    fn errors_give_the_line_and_the_kind_and_never_the_value() {
        let grammar = Grammar("mapping values are not allowed in this context".into());
        for (line, kind) in [
            ("b: !!int hunter2", TagMismatch),
            ("b: hunter2: x", grammar),
            ("b: *hunter2", UnknownAnchor),
            (
                "b: @hunter2",
                Grammar("a character is not allowed there".into()),
            ),
            ("b: .inf", NotFinite),
            ("b: !!binary hunter2", NotBase64),
            (
                &format!("b: {}{}", "[".repeat(200), "]".repeat(200)),
                OverLimit(Limit::Depth),
            ),
        ] {
            let error = parse(&format!("a: 1\n{line}\n")).unwrap_err();
            assert_eq!((error.line, error.kind), (2, kind), "{line}");
        }
        assert_eq!(parse("a: 1\n...\nb: 2\n").unwrap_err().kind, TextAfterEnd);
    }
}
