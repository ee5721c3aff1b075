//! Every place where the `cel` crate differs from cel-go and mwrs makes up for it.
//!
//! Each test also pins what the bare crate answers. If an upgrade fails that half with cel-go's
//! answer, the workaround can go.

use std::borrow::Cow;
use std::mem::take;
use std::sync::LazyLock;

use kube_cel::cel::common::ast::operators::{
    EQUALS, IN, INDEX, LOGICAL_AND, LOGICAL_NOT, LOGICAL_OR, NOT_EQUALS, OPT_INDEX, OPT_SELECT,
};
use kube_cel::cel::common::ast::{CallExpr, ComprehensionExpr, Expr, LiteralValue, SelectExpr};
use kube_cel::cel::extractors::This;
use kube_cel::cel::{
    Context, ExecutionError, FunctionContext, IdedExpr, ParseErrors, ResolveResult, Value,
};
use regex::{Captures, Regex};

use super::outcome::{Error, Failure, SETTLE};
use super::tree::{self, call, node, wrap};
use super::types::{MISMATCH, is_optional};
use crate::words::lists;

pub const EXISTS_ONE: &str = "existsOne";
const AMONG: &str = "@among";
const SAME: &str = "@same";
const SPELL: &str = "@spell";
const COUNT: &str = "@count";
const STRINGS: &str = "@strings";
const STEP: &str = "@step";

// A value cannot be an error, so these stand for one in a quantifier's accumulator.
const FAILED: Value = Value::Null;
const DOUBTFUL: Value = Value::Int(0);

/// Rewrites one node, if the crate would evaluate it otherwise than cel-go.
pub fn rewrite(expression: &mut IdedExpr) {
    match &mut expression.expr {
        Expr::Select(select) if !select.test => *expression = select_by_index(select),
        Expr::Select(select) if is_optional(&select.operand) => *expression = has_value(select),
        Expr::Call(call) if compares_loosely(call) => *expression = compare_contents(call),
        Expr::Call(call) if call.func_name == IN && !call.args.iter().any(is_textual) => {
            call.func_name = AMONG.into()
        }
        Expr::Call(call) if call.func_name == OPT_SELECT => select_optional_by_index(call),
        Expr::Call(call) if call.func_name == "join" => {
            call.target.iter_mut().for_each(|it| wrap(it, STRINGS));
        }
        Expr::Call(call) => {
            let prepare = match call.func_name.as_str() {
                "string" => SPELL,
                "int" => COUNT,
                _ => return,
            };
            call.args.iter_mut().for_each(|it| wrap(it, prepare));
        }
        Expr::Comprehension(each) => defer_errors(each),
        _ => {}
    }
}

/// Adds the functions that the rewrites call, and the standard ones that the crate lacks.
pub fn register(root: &mut Context<'_>) {
    root.add_function(SAME, |left: Value, right: Value| left == right);
    root.add_function(AMONG, among);
    root.add_function("bool", to_bool);
    root.add_function("dyn", |value: Value| -> ResolveResult { Ok(value) });
    root.add_function("size", size);
    root.add_function(SPELL, spell);
    root.add_function(COUNT, count);
    root.add_function(STRINGS, strings);
    root.add_function(STEP, step);
    root.add_function(SETTLE, settle);
}

/// The crate counts the bytes of a string.
fn size(This(value): This<Value>) -> ResolveResult {
    let size = match value {
        Value::String(text) => text.chars().count(),
        Value::Bytes(bytes) => bytes.len(),
        Value::List(items) => items.len(),
        Value::Map(map) => map.map.len(),
        _ => return Err(ExecutionError::NoSuchOverload),
    };
    Ok(Value::Int(size as i64))
}

/// The crate's `string` takes no boolean, and writes times in another form.
fn spell(value: Value) -> ResolveResult {
    Ok(match value {
        Value::Bool(flag) => flag.to_string().into(),
        Value::Timestamp(time) => time.to_rfc3339().replace("+00:00", "Z").into(),
        Value::Duration(span) => format!("{}s", span.as_seconds_f64()).into(),
        other => other,
    })
}

/// The crate's `join` takes items of any type.
fn strings(list: Value) -> ResolveResult {
    match &list {
        Value::List(items) if !items.iter().all(|it| matches!(it, Value::String(_))) => {
            Err(ExecutionError::function_error("join", "not a string"))
        }
        _ => Ok(list),
    }
}

/// The crate's `int` takes no time.
fn count(value: Value) -> ResolveResult {
    Ok(match value {
        Value::Timestamp(time) => Value::Int(time.timestamp()),
        Value::Duration(span) => span.num_nanoseconds().map_or(value, Value::Int),
        other => other,
    })
}

/// The crate reads `!!a` as `!a` and `--a` as `-a`, so each pair outside a string or a comment is
/// blanked. A minus that follows an operand is a subtraction, and no part of a pair.
pub fn without_double_negation(source: &str) -> Cow<'_, str> {
    const TOKEN: &str = r#"(?sx) (!\s*!) | //[^\n]*
        | (?: ^ | [-+*/%(\[{,:?<>=&|] | \bin ) ((?:\s*-\s*-)+)
        | [rR] (?: '''.*?''' | """.*?""" | '[^']*' | "[^"]*" )
        | '''(?:\\.|.)*?''' | """(?:\\.|.)*?""" | '(?:\\.|[^'])*' | "(?:\\.|[^"])*" "#;
    static TOKENS: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(TOKEN).ok());
    let is_doubled = |sign| (source.split(sign).skip(1)).any(|after| after.trim().is_empty());
    let has_pair = is_doubled('!') || is_doubled('-');
    let Some(tokens) = has_pair.then(|| TOKENS.as_ref()).flatten() else {
        return source.into();
    };
    tokens.replace_all(source, |token: &Captures<'_>| {
        let pairs = token.get(1).or(token.get(2)).map_or(0, |it| it.len());
        format!(
            "{}{}",
            &token[0][..token[0].len() - pairs],
            " ".repeat(pairs)
        )
    })
}

fn to_bool(value: Value) -> ResolveResult {
    match &value {
        Value::Bool(_) => Ok(value),
        Value::String(text) if lists("1 t T true True TRUE", text) => Ok(true.into()),
        Value::String(text) if lists("0 f F false False FALSE", text) => Ok(false.into()),
        _ => Err(ExecutionError::function_error("bool", "not a boolean")),
    }
}

/// The crate keeps the backticks as part of a field's name.
pub fn unquote_field(expression: &mut IdedExpr) {
    match &mut expression.expr {
        Expr::Select(select) => select.field.retain(|letter| letter != '`'),
        Expr::Call(call) if call.func_name == OPT_SELECT => {
            if let Some(Expr::Literal(LiteralValue::String(field))) =
                call.args.last_mut().map(|it| &mut it.expr)
            {
                *field = field.inner().trim_matches('`').into();
            }
        }
        _ => {}
    }
}

/// The crate expands this macro, which cel-go lacks, and leaves no trace of the name. Under
/// another name it stays a call, so the tree has fewer loops.
pub fn calls_exists_one(
    source: &str,
    expression: &mut IdedExpr,
    parse: fn(&str) -> Result<IdedExpr, Error>,
) -> bool {
    fn loops(expression: &mut IdedExpr) -> usize {
        let own = usize::from(matches!(expression.expr, Expr::Comprehension(_)));
        own + tree::children(expression)
            .into_iter()
            .map(loops)
            .sum::<usize>()
    }
    source.contains(EXISTS_ONE)
        && parse(&source.replace(EXISTS_ONE, "renamed"))
            .is_ok_and(|mut renamed| loops(&mut renamed) < loops(expression))
}

/// The crate tells too deep a nesting from bad syntax only in words.
pub fn is_too_deep(errors: &ParseErrors) -> bool {
    let mut messages = errors.errors.iter().map(|error| &error.msg);
    messages.any(|message| message.contains("Recursion limit of"))
}

/// `a.b` is false when `a` is no map, even an optional that holds one. `a['b']` is right.
fn select_by_index(select: &mut SelectExpr) -> IdedExpr {
    let key = LiteralValue::String(select.field.as_str().into());
    let operand = take(&mut *select.operand);
    call(INDEX, vec![operand, node(Expr::Literal(key))])
}

/// `has(a.?b.c)` is always false. `a.?b.c.hasValue()` is right.
fn has_value(select: &mut SelectExpr) -> IdedExpr {
    node(Expr::Call(CallExpr {
        func_name: "hasValue".into(),
        target: Some(Box::new(select_by_index(select))),
        args: Vec::new(),
    }))
}

/// Whether it is written as a string or a list of them, which the crate compares rightly and faster.
fn is_textual(operand: &IdedExpr) -> bool {
    match &operand.expr {
        Expr::List(list) => list.elements.iter().all(is_textual),
        other => matches!(other, Expr::Literal(LiteralValue::String(_))),
    }
}

fn compares_loosely(call: &CallExpr) -> bool {
    [EQUALS, NOT_EQUALS].contains(&call.func_name.as_str()) && !call.args.iter().any(is_textual)
}

/// `3 in [3.0]` is false, unless a function is given both.
fn among(item: Value, container: Value) -> ResolveResult {
    match container {
        Value::List(items) => Ok(items.contains(&item).into()),
        Value::Map(map) => Ok((map.map.keys().any(|key| Value::from(key) == item)).into()),
        _ => Err(ExecutionError::function_error(MISMATCH, "no such overload")),
    }
}

/// No optional equals another, and no `int` a `double`, unless a function is given both.
fn compare_contents(comparison: &mut CallExpr) -> IdedExpr {
    let mut same = call(SAME, take(&mut comparison.args));
    if comparison.func_name == NOT_EQUALS {
        wrap(&mut same, LOGICAL_NOT);
    }
    same
}

/// `a.?b` fails on a missing key. `a[?'b']` is right.
fn select_optional_by_index(call: &mut CallExpr) {
    call.func_name = OPT_INDEX.into();
}

/// `exists` and `all` stop at the first error, though a later element may still decide.
fn defer_errors(each: &mut ComprehensionExpr) {
    let Expr::Call(step) = &mut each.loop_step.expr else {
        return;
    };
    let decisive = match step.func_name.as_str() {
        LOGICAL_OR => true,
        LOGICAL_AND => false,
        _ => return,
    };
    let decisive = node(Expr::Literal(LiteralValue::Boolean(decisive.into())));
    step.func_name = STEP.into();
    step.args.push(decisive.clone());
    let so_far = node(Expr::Ident(each.accu_var.clone()));
    each.loop_cond = call(NOT_EQUALS, vec![so_far, decisive]);
    wrap(&mut each.result, SETTLE);
}

/// The accumulator after one more element.
fn step(call: &FunctionContext<'_, '_>) -> ResolveResult {
    let [so_far, test, decisive] = call.args else {
        return Err(ExecutionError::NoSuchOverload);
    };
    let so_far = call.ptx.resolve(so_far)?;
    Ok(match call.ptx.resolve(test) {
        Ok(answer) if answer == call.ptx.resolve(decisive)? => answer,
        Ok(Value::Bool(_)) => so_far,
        // Doubt outlasts a failure, or the random order of a map's keys would choose between them.
        Err(error) if Failure::of(&error).is_some() && so_far != DOUBTFUL => FAILED,
        _ => DOUBTFUL,
    })
}

/// Raises the error that no element has overruled.
fn settle(accumulator: Value) -> ResolveResult {
    match accumulator {
        Value::Bool(_) => Ok(accumulator),
        _ if accumulator == FAILED => Err(ExecutionError::function_error(SETTLE, "failed")),
        _ => Err(ExecutionError::NoSuchOverload),
    }
}

#[cfg(test)]
mod tests {
    use kube_cel::cel::parser::Parser;

    use super::super::tests::outcome;
    use super::super::{Error, Limit, Outcome, guard, library};
    use super::*;

    const TRUE: Outcome = Outcome::Boolean(true);
    const FALSE: Outcome = Outcome::Boolean(false);

    fn bare_crate(source: &str) -> Result<Outcome, Error> {
        guard::run(source, || {
            let parser = Parser::new().enable_optional_syntax(true);
            let expression = parser.parse(source).unwrap();
            Ok(Outcome::of(&library::context(&[]).resolve(&expression)))
        })
    }

    #[track_caller]
    fn assert_repaired(source: &str, right: Outcome, bare: Outcome) {
        assert_eq!(outcome(source), Ok(right), "{source}");
        assert_eq!(bare_crate(source), Ok(bare), "the bare crate, on {source}");
    }

    #[test]
    fn a_field_of_an_optional_is_an_optional() {
        for source in [
            "optional.of({'a': 1}).a.orValue(2) == 1",
            "optional.none().a.orValue(2) == 2",
        ] {
            assert_repaired(source, TRUE, Outcome::Doubtful);
        }
    }

    /// cel-go fails here. Doubt is the nearest outcome, and is never taken for an answer.
    #[test]
    fn a_field_of_a_scalar_is_not_false() {
        assert_repaired("!{'a': 'text', 'b': 1}.a.b", Outcome::Doubtful, TRUE);
    }

    #[test]
    fn an_optional_field_may_be_missing() {
        let no_such_key = Outcome::Fails(Failure::NoSuchKey("b".into()));
        assert_repaired("{'a': 1}.?b.orValue(2) == 2", TRUE, no_such_key);
    }

    #[test]
    fn an_optional_can_have_a_field() {
        assert_repaired("has({'a': {'b': 1}}[?'a'].b)", TRUE, FALSE);
        assert_eq!(outcome("has({'a': {}}.?a.b) || has({}.?a.b)"), Ok(FALSE));
    }

    #[test]
    fn optionals_are_equal_if_their_contents_are() {
        assert_repaired("optional.of(1) == optional.of(1)", TRUE, FALSE);
        assert_repaired("optional.none() != optional.none()", FALSE, TRUE);
        assert_eq!(outcome("{'a': 1}.?a == optional.of(2)"), Ok(FALSE));
    }

    #[test]
    fn numbers_of_two_types_can_be_equal() {
        assert_repaired("[3, 'x'][0] == 3.0", TRUE, FALSE);
        assert_repaired("3 in [3.0, 'x']", TRUE, FALSE);
    }

    #[test]
    fn two_negations_cancel() {
        assert_repaired("!!true && size('!!') == 2", TRUE, FALSE);
    }

    #[test]
    fn a_size_counts_letters() {
        assert_repaired("size('é') == 1", TRUE, FALSE);
    }

    #[test]
    fn booleans_and_times_convert() {
        let fails = |name: &str| Outcome::Fails(Failure::Function(name.into()));
        assert_repaired("string(true) == 'true'", TRUE, fails("string"));
        assert_repaired(
            "int(timestamp('1970-01-01T00:01:00Z')) == 60",
            TRUE,
            fails("int"),
        );
    }

    #[test]
    fn backticks_are_no_part_of_a_name() {
        assert_repaired("has({'a/b': 1}.`a/b`)", TRUE, FALSE);
    }

    #[test]
    fn exists_one_has_one_spelling() {
        let source = "[1].existsOne(n, true)";
        assert_eq!(
            outcome(source),
            Err(Error::UnknownFunction(EXISTS_ONE.into()))
        );
        assert_eq!(bare_crate(source), Ok(TRUE));
    }

    #[test]
    fn a_later_element_overrules_an_error() {
        let fails = Outcome::Fails(Failure::Arithmetic);
        assert_repaired("[0, 1].exists(n, 1 / n == 1)", TRUE, fails.clone());
        assert_repaired("[0, 1].all(n, 1 / n == 2)", FALSE, fails);
    }

    #[test]
    fn an_error_stands_if_no_element_decides() {
        for source in ["[0, 1].exists(n, 1 / n == 2)", "[1, 0].all(n, 1 / n == 1)"] {
            let fails = Outcome::Fails(Failure::Element);
            assert_eq!(outcome(source), Ok(fails), "{source}");
        }
    }

    #[test]
    fn doubt_about_an_element_stands_in_either_order() {
        for source in ["[0, 'x'].all(n, 1 / n == 1)", "['x', 0].all(n, 1 / n == 1)"] {
            assert_eq!(outcome(source), Ok(Outcome::Doubtful), "{source}");
        }
    }

    #[test]
    fn deep_nesting_is_told_from_bad_syntax() {
        let nested = format!("{}true{}", "(".repeat(60), ")".repeat(60));
        let too_deep = Error::OverLimit(Limit::Nesting { most_levels: 48 });
        assert_eq!(outcome(&nested), Err(too_deep));
        let bare = guard::run(&nested, || {
            let parsed = Parser::new().max_recursion_depth(48).parse(&nested);
            Ok(parsed.unwrap_err().errors.remove(0).msg)
        });
        assert!(bare.unwrap().starts_with("Syntax error"));
        let bad_syntax = Error::Syntax { column: Some(13) };
        assert_eq!(outcome("'recursion' true"), Err(bad_syntax));
    }
}
