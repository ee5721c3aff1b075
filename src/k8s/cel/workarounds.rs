//! Every place where the `cel` crate differs from cel-go and mwrs makes up for it.
//!
//! Each test also pins what the bare crate answers. If an upgrade fails that half with cel-go's
//! answer, the workaround can go.

use std::mem::take;

use kube_cel::cel::common::ast::operators::{
    EQUALS, INDEX, LOGICAL_AND, LOGICAL_NOT, LOGICAL_OR, NOT_EQUALS, OPT_INDEX, OPT_SELECT,
};
use kube_cel::cel::common::ast::{CallExpr, ComprehensionExpr, Expr, LiteralValue, SelectExpr};
use kube_cel::cel::{
    Context, ExecutionError, FunctionContext, IdedExpr, ParseErrors, ResolveResult, Value,
};

use super::outcome::{Failure, SETTLE};
use super::tree::{call, node, wrap};
use super::types::is_optional;

const SAME: &str = "@same";
const STEP: &str = "@step";

// A value cannot be an error, so these stand for one in a quantifier's accumulator.
const FAILED: Value = Value::Null;
const DOUBTFUL: Value = Value::Int(0);

/// Rewrites one node, if the crate would evaluate it otherwise than cel-go.
pub fn rewrite(expression: &mut IdedExpr) {
    match &mut expression.expr {
        Expr::Select(select) if !select.test => *expression = select_by_index(select),
        Expr::Select(select) if is_optional(&select.operand) => *expression = has_value(select),
        Expr::Call(call) if compares_optionals(call) => *expression = compare_contents(call),
        Expr::Call(call) if call.func_name == OPT_SELECT => select_optional_by_index(call),
        Expr::Comprehension(each) => defer_errors(each),
        _ => {}
    }
}

/// Adds the functions that the rewrites call.
pub fn register(root: &mut Context<'_>) {
    root.add_function(SAME, |left: Value, right: Value| left == right);
    root.add_function(STEP, step);
    root.add_function(SETTLE, settle);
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

fn compares_optionals(call: &CallExpr) -> bool {
    [EQUALS, NOT_EQUALS].contains(&call.func_name.as_str()) && call.args.iter().any(is_optional)
}

/// No optional equals another, unless a function is given both.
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
        assert_repaired("!{'a': 'text'}.a.b", Outcome::Doubtful, TRUE);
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
