//! Finds the fields that an expression can see, so that no others are decoded for each input.

use std::collections::BTreeMap;

use kube_cel::cel::IdedExpr;
use kube_cel::cel::common::ast::operators::{INDEX, OPT_INDEX, OPT_SELECT};
use kube_cel::cel::common::ast::{Expr, LiteralValue};
use serde::{Serialize, Serializer};
use serde_json::Value as Json;
use serde_json::value::RawValue;

use super::tree;

/// The part of a value that is read. At the top, the fields are the variables.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reads {
    Whole,
    Fields(BTreeMap<String, Reads>),
    /// A loop goes through it, and reads this of each item.
    Items(Box<Reads>),
}

impl Reads {
    pub fn of(expression: &mut IdedExpr) -> Self {
        let mut reads = Self::nothing();
        reads.collect(expression);
        reads
    }

    fn nothing() -> Self {
        Self::Fields(BTreeMap::new())
    }

    fn collect(&mut self, expression: &mut IdedExpr) {
        if let Some(path) = constant_path(expression) {
            return self.add(&path, Self::Whole);
        }
        if let Expr::Comprehension(each) = &mut expression.expr
            && each.iter_var2.is_none()
            && let Some(range) = constant_path(without_empty_default(&each.iter_range))
        {
            let mut body = Self::of(&mut each.loop_cond);
            body.collect(&mut each.loop_step);
            let item = match &mut body {
                Self::Fields(variables) => variables.remove(&each.iter_var),
                Self::Whole | Self::Items(_) => Some(Self::Whole),
            };
            self.add(
                &range,
                Self::Items(item.unwrap_or_else(Self::nothing).into()),
            );
            self.merge(body);
            self.collect(&mut each.accu_init);
            return self.collect(&mut each.result);
        }
        for child in tree::children(expression) {
            self.collect(child);
        }
    }

    fn add(&mut self, path: &[&str], end: Self) {
        let wrap = |inner, key: &&str| Self::Fields([((*key).into(), inner)].into());
        self.merge(path.iter().rev().fold(end, wrap));
    }

    fn merge(&mut self, other: Self) {
        match (&mut *self, other) {
            (Self::Fields(own), Self::Fields(others)) => {
                for (key, other) in others {
                    match own.get_mut(&key) {
                        Some(own) => own.merge(other),
                        None => drop(own.insert(key, other)),
                    }
                }
            }
            (Self::Items(own), Self::Items(other)) => own.merge(*other),
            _ => *self = Self::Whole,
        }
    }

    /// `None` if nothing of the field is read.
    pub fn field(&self, key: &str) -> Option<&Self> {
        match self {
            Self::Whole | Self::Items(_) => Some(&Self::Whole),
            Self::Fields(fields) => fields.get(key),
        }
    }

    /// What [`Self::decode`] would give, as text.
    pub fn encode(&self, value: &Json) -> String {
        serde_json::to_string(&Seen(self, value)).unwrap_or_default()
    }

    /// The JSON, less the fields that are not read. What is not JSON is null.
    pub fn decode(&self, json: &str) -> Json {
        if let Self::Fields(wanted) = self
            && let Ok(present) = serde_json::from_str::<BTreeMap<String, &RawValue>>(json)
        {
            let decode_field = |(key, raw): (String, &RawValue)| {
                let value = wanted.get(&key)?.decode(raw.get());
                Some((key, value))
            };
            return Json::Object(present.into_iter().filter_map(decode_field).collect());
        }
        if let Self::Items(item) = self
            && let Ok(items) = serde_json::from_str::<Vec<&RawValue>>(json)
        {
            return items.iter().map(|raw| item.decode(raw.get())).collect();
        }
        serde_json::from_str(json).unwrap_or_default()
    }
}

struct Seen<'a>(&'a Reads, &'a Json);

impl Serialize for Seen<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Self(Reads::Fields(wanted), Json::Object(present)) => out.collect_map(
                (wanted.iter()).filter_map(|(key, it)| Some((key, Seen(it, present.get(key)?)))),
            ),
            Self(Reads::Items(item), Json::Array(items)) => {
                out.collect_seq(items.iter().map(|it| Seen(item, it)))
            }
            Self(_, whole) => whole.serialize(out),
        }
    }
}

/// `a` for `a.orValue([])`.
fn without_empty_default(range: &IdedExpr) -> &IdedExpr {
    if let Expr::Call(call) = &range.expr
        && let (Some(optional), [default]) = (&call.target, call.args.as_slice())
        && call.func_name == "orValue"
        && matches!(&default.expr, Expr::List(list) if list.elements.is_empty())
    {
        return optional;
    }
    range
}

/// `["a", "b", "c"]` for `a.b['c']`, for its optional forms, and for `has(a.b.c)`.
fn constant_path(mut expression: &IdedExpr) -> Option<Vec<&str>> {
    let mut path = Vec::new();
    loop {
        if let Expr::Ident(variable) = &expression.expr {
            path.push(variable.as_str());
            path.reverse();
            return Some(path);
        }
        let (operand, key) = constant_step(expression)?;
        path.push(key);
        expression = operand;
    }
}

fn constant_step(expression: &IdedExpr) -> Option<(&IdedExpr, &str)> {
    match &expression.expr {
        Expr::Select(select) => Some((&select.operand, &select.field)),
        Expr::Call(call) if [INDEX, OPT_INDEX, OPT_SELECT].contains(&call.func_name.as_str()) => {
            let [operand, key] = call.args.as_slice() else {
                return None;
            };
            match &key.expr {
                Expr::Literal(LiteralValue::String(key)) => Some((operand, key.inner())),
                _ => None,
            }
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::super::tests::{VARIABLE, outcome_on};
    use super::super::{compile, guard};
    use super::*;

    fn object() -> Json {
        json!({"a": {"b": 1, "c": [{"d": 2, "f": 3}], "k\"": "b"}, "e": "text"})
    }

    fn decoded(source: &str) -> Option<Json> {
        let program = || Ok(compile::program(source, &[VARIABLE], &[])?.reads);
        let reads = guard::run(source, program).unwrap();
        let reads = reads.field("object")?;
        let decoded = reads.decode(&object().to_string());
        assert_eq!(reads.encode(&object()), decoded.to_string());
        Some(decoded)
    }

    #[test]
    fn only_what_is_read_is_decoded() {
        let only_b = json!({"a": {"b": 1}});
        let all_of_a = json!({"a": object()["a"]});
        for (source, expected) in [
            ("object.a.b", &only_b),
            ("object['a'][?'b']", &only_b),
            ("object.?a.?b", &only_b),
            ("has(object.a.b)", &only_b),
            ("object.a.missing", &json!({"a": {}})),
            ("object.e.missing", &json!({"e": "text"})),
            ("object.a.b == size(object.a)", &all_of_a),
            ("size(object.a) == object.a.b", &all_of_a),
            ("object.a[object.a['k\"']]", &all_of_a),
            ("[object][0].a", &object()),
            (
                "object.?a.?c.orValue([]).all(x, x.d == 2)",
                &json!({"a": {"c": [{"d": 2}]}}),
            ),
            (
                "object.a.c.all(object, object.f == 3)",
                &json!({"a": {"c": [{"f": 3}]}}),
            ),
            ("object.a.all(key, true)", &all_of_a),
        ] {
            assert_eq!(decoded(source).as_ref(), Some(expected), "{source}");
        }
        assert_eq!(decoded("true"), None);
    }

    #[test]
    fn the_outcome_is_that_of_the_whole_object() {
        let steps = [
            ".a", ".?a", "['b']", "[?'c']", "[0]", ".c", ".e", ".x", "['k\"']",
        ];
        let uses = [
            "# == 1",
            "has(#.b)",
            "#.hasValue()",
            "size(#) == 3",
            "#.all(x, x != 'b')",
            "#.exists(x, x.d == 2 && #[0].f == 3)",
            "#.orValue([]).exists(x, has(x.f))",
            "#.filter(x, x.d == 2)[0].f == 3",
            "size(#.map(x, 1)) == 3",
        ];
        let mut paths = vec![String::new()];
        paths.extend(steps.map(String::from));
        for first in steps {
            paths.extend(steps.map(|second| format!("{first}{second}")));
        }
        for path in paths {
            for usage in uses {
                let source = usage.replace('#', &format!("object{path}"));
                let reading_all = format!("size(object) < 0 ? false : {source}");
                assert_eq!(
                    outcome_on(&source, &object()),
                    outcome_on(&reading_all, &object()),
                    "{source}"
                );
            }
        }
    }
}
