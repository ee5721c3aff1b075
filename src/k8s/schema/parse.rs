//! Reads a table: on each line a name, a shape and any options as JSON, indented under its parent.

use std::iter::Peekable;

use serde::Deserialize;
use serde_json::Value;

use super::limits::Limits;
use super::node::{Amendment, Field, Node, Shape};

/// Stands for the name of a list's items, or of a dictionary's values.
const ITEM: &str = "-";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Options {
    required: bool,
    default: Option<Value>,
    #[serde(flatten)]
    limits: Limits,
}

pub fn table(text: &'static str, amendments: &[Amendment]) -> Option<Field> {
    let mut lines = text
        .lines()
        .filter(|line| !line.starts_with('#'))
        .peekable();
    field(&mut lines, "", amendments)
}

fn field(
    lines: &mut Peekable<impl Iterator<Item = &'static str>>,
    parent: &str,
    amendments: &[Amendment],
) -> Option<Field> {
    let line = lines.next()?;
    let mut words = line.trim_start().splitn(3, ' ');
    let (name, shape_name) = (words.next()?, words.next()?);
    let options: Options = match words.next() {
        Some(json) => serde_json::from_str(json).ok()?,
        None => Options::default(),
    };
    let path = match name {
        ITEM => format!("{parent}[]"),
        _ => format!("{parent}.{name}"),
    };
    let mut children = Vec::new();
    while lines.peek().is_some_and(|next| indent(next) > indent(line)) {
        children.push(field(lines, &path, amendments)?);
    }
    let own = amendments.iter().filter(|(end, _)| ends_with(&path, end));
    Some(Field {
        name,
        of: Node {
            shape: shape(shape_name, children)?,
            limits: options.limits.of_shape(shape_name),
            changes: own.map(|(_, change)| *change).collect(),
        },
        is_required: options.required,
        default: options.default,
    })
}

fn shape(name: &str, mut children: Vec<Field>) -> Option<Shape> {
    Some(match name {
        "map" => Shape::Map(children),
        "dictionary" => Shape::Dictionary(Box::new(children.pop()?.of)),
        "list" => Shape::List(Box::new(children.pop()?.of)),
        "string" => Shape::Text,
        "time" => Shape::Time,
        "size" => Shape::Size,
        "int32" | "int64" => Shape::Integer,
        "bool" => Shape::Bool,
        "manifest" => Shape::Manifest,
        "open" => Shape::Open,
        "any" => Shape::Any,
        _ => return None,
    })
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// In whole keys.
pub fn ends_with(path: &str, end: &str) -> bool {
    path.strip_suffix(end)
        .is_some_and(|start| start.is_empty() || start.ends_with('.'))
}
