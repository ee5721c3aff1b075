//! Finds the field that an unknown one was meant to be.

use std::cmp::Reverse;

use serde_json::Value;

use super::Meant;
use super::node::{Change, Field, Node, Shape};
use crate::k8s::FieldPath;
use crate::words;

/// So many maps have these that one which is not next door is no evidence.
pub const COMMON_NAMES: [&str; 12] = [
    "name",
    "namespace",
    "type",
    "kind",
    "group",
    "version",
    "key",
    "value",
    "labels",
    "annotations",
    "metadata",
    "spec",
];

/// A map that the walk is inside.
pub struct Scope {
    pub node: &'static Node,
    pub path: FieldPath,
    /// Its `type`, which tends to name the block that counts.
    pub r#type: Option<String>,
    pub keys: Vec<&'static str>,
}

/// `scopes` ends with the map that has the key.
pub fn find(scopes: &[Scope], key: &str, value: &Value) -> Option<Meant> {
    let (here, outer) = scopes.split_last()?;
    let advice = here.node.changes.iter().find_map(|change| match change {
        Change::Mistaken(name, advice) if name.eq_ignore_ascii_case(key) => Some(*advice),
        _ => None,
    });
    if let Some(advice) = advice {
        return Some(Meant::Rewritten(advice));
    }
    match misspelt(here.node.fields(), key) {
        Some(field) if here.keys.contains(&field.name) => Some(Meant::Present(field.name)),
        Some(field) => Some(Meant::Sibling(field.name)),
        None => misplaced(here, outer, key, value),
    }
}

pub fn was_called(field: &Field, key: &str) -> bool {
    let is_former = |change: &Change| matches!(change, Change::Formerly(name) if name.eq_ignore_ascii_case(key));
    field.of.changes.iter().any(is_former)
}

fn misspelt<'f>(fields: &'f [Field], key: &str) -> Option<&'f Field> {
    let renamed = fields.iter().find(|field| was_called(field, key));
    renamed.or_else(|| {
        let near = words::closest(key, fields.iter().map(|field| field.name))?;
        let field = fields.iter().find(|field| field.name == near);
        field.filter(|_| !is_opposite(key, near))
    })
}

/// `minAvailable` is spelt much like `maxUnavailable`, but its number means the reverse.
fn is_opposite(one: &str, other: &str) -> bool {
    let sense = |name: &str| {
        let name = name.to_lowercase();
        let rest = name.strip_prefix("min").or(name.strip_prefix("max"))?;
        Some((name.starts_with("min"), rest.starts_with("av")))
    };
    sense(one)
        .zip(sense(other))
        .is_some_and(|(one, other)| one != other)
}

/// A right name at the wrong depth. The search widens from its own map outwards.
fn misplaced(here: &Scope, outer: &[Scope], key: &str, value: &Value) -> Option<Meant> {
    let is_common = COMMON_NAMES.contains(&key);
    let inside = home(here, key, value);
    if let Some(home) = inside.as_ref().filter(|home| home.depth == 1) {
        return Some(home.meant(&FieldPath::default()));
    }
    if let Some(field) = outer.last().and_then(|parent| parent.node.field(key)) {
        return Some(Meant::Outside(field.name));
    }
    if is_common {
        return None;
    }
    let further_out = |scope: &Scope| Some(home(scope, key, value)?.meant(&scope.path));
    let inside = inside.map(|home| home.meant(&FieldPath::default()));
    inside.or_else(|| outer.iter().rev().find_map(further_out))
}

/// A place for a stray field, as seen from some map.
#[derive(Clone, Default)]
struct Home {
    parent: String,
    name: &'static str,
    depth: usize,
    takes_value: bool,
    is_chosen_by_type: bool,
    likeliness: usize,
}

impl Home {
    fn meant(&self, start: &FieldPath) -> Meant {
        let parent = format!("{start}{}", self.parent);
        Meant::Inside {
            parent: parent.trim_start_matches('.').to_owned(),
            name: self.name,
        }
    }

    fn rank(&self) -> impl Ord + use<> {
        let signs = (self.takes_value, self.is_chosen_by_type, self.likeliness);
        (self.depth <= 1, signs, Reverse(self.depth))
    }
}

/// The best place at any depth, unless two are as good.
fn home(scope: &Scope, key: &str, value: &Value) -> Option<Home> {
    let mut search = Search {
        key,
        value,
        r#type: scope.r#type.as_deref().unwrap_or_default(),
        homes: Vec::new(),
    };
    search.visit(scope.node, &Home::default());
    search.homes.sort_by_key(Home::rank);
    let best = search.homes.pop()?;
    let rival = search.homes.last();
    rival
        .is_none_or(|rival| rival.rank() < best.rank())
        .then_some(best)
}

struct Search<'s> {
    key: &'s str,
    value: &'s Value,
    r#type: &'s str,
    homes: Vec<Home>,
}

impl Search<'_> {
    fn visit(&mut self, node: &Node, way: &Home) {
        if let Shape::List(item) = &node.shape {
            let parent = format!("{}[]", way.parent);
            return self.visit(
                item,
                &Home {
                    parent,
                    ..way.clone()
                },
            );
        }
        for field in node.fields() {
            if field.name.eq_ignore_ascii_case(self.key) || was_called(field, self.key) {
                self.homes.push(Home {
                    name: field.name,
                    takes_value: field.of.takes(self.value),
                    ..way.clone()
                });
            }
            if matches!(field.of.shape, Shape::Map(_) | Shape::List(_)) {
                self.visit(&field.of, &self.enter(field, way));
            }
        }
    }

    fn enter(&self, field: &Field, way: &Home) -> Home {
        let mut changes = field.of.changes.iter();
        let is_likeliest = changes.any(|change| matches!(change, Change::Likeliest));
        Home {
            parent: format!("{}.{}", way.parent, field.name),
            depth: way.depth + 1,
            is_chosen_by_type: way.is_chosen_by_type
                || field.name.eq_ignore_ascii_case(self.r#type),
            likeliness: way.likeliness + usize::from(is_likeliest),
            ..Home::default()
        }
    }
}
