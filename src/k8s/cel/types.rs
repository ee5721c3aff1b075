//! Type errors that cel-go is sure to have too. The interpreter reports them as it does its own gaps.

use std::mem::take;
use std::sync::Arc;

use kube_cel::cel::common::ast::operators::{
    ADD, CONDITIONAL, DIVIDE, GREATER, GREATER_EQUALS, INDEX, LESS, LESS_EQUALS, LOGICAL_AND,
    LOGICAL_NOT, LOGICAL_OR, MODULO, MULTIPLY, OPT_INDEX, OPT_SELECT, SUBSTRACT,
};
use kube_cel::cel::common::ast::{Expr, LiteralValue};
use kube_cel::cel::{Context, ExecutionError, FunctionContext, IdedExpr, ResolveResult, Value};

use super::tree::{call, node, wrap};
use crate::words::lists;

pub const MISMATCH: &str = "@mismatch";
const EXPECT: &str = "@expect";
const OPERATE: &str = "@operate";
const BOOLEAN: &str = "@boolean";
const CONTAINER: &str = "@container";

const ARITHMETIC: [&str; 5] = [ADD, SUBSTRACT, MULTIPLY, DIVIDE, MODULO];
pub const ORDERING: [&str; 4] = [LESS, LESS_EQUALS, GREATER, GREATER_EQUALS];
const LOGIC: [&str; 3] = [LOGICAL_AND, LOGICAL_OR, LOGICAL_NOT];

/// Whether the form alone shows that the value is an optional.
pub fn is_optional(mut expression: &IdedExpr) -> bool {
    loop {
        expression = match &expression.expr {
            Expr::Select(select) if !select.test => &select.operand,
            Expr::Call(call) => match (call.func_name.as_str(), call.args.first()) {
                (OPT_SELECT | OPT_INDEX | "or", _) => return true,
                (INDEX, Some(operand)) => operand,
                _ => {
                    let target = call.target.as_ref().map(|target| &target.expr);
                    return matches!(target, Some(Expr::Ident(name)) if name == "optional");
                }
            },
            _ => return false,
        };
    }
}

/// Makes an operand fail unless it has one of the types. The interpreter's functions take more
/// than cel-go's do, such as a list for `contains`.
pub fn expect(operand: &mut IdedExpr, types: &[&str]) {
    let types = LiteralValue::String(types.join(" ").as_str().into());
    *operand = call(EXPECT, vec![take(operand), node(Expr::Literal(types))]);
}

/// Makes one node look at the types of its operands first. That is slow, so it is for a second try.
pub fn watch(expression: &mut IdedExpr) {
    let Expr::Call(call) = &mut expression.expr else {
        return;
    };
    let name = call.func_name.clone();
    if ARITHMETIC.contains(&name.as_str()) || ORDERING.contains(&name.as_str()) {
        call.func_name = OPERATE.into();
        let operator = LiteralValue::String(name.as_str().into());
        call.args.push(node(Expr::Literal(operator)));
    } else if LOGIC.contains(&name.as_str()) {
        call.args.iter_mut().for_each(|it| wrap(it, BOOLEAN));
    } else if let Some(first) = call.args.first_mut() {
        match name.as_str() {
            CONDITIONAL => wrap(first, BOOLEAN),
            INDEX => wrap(first, CONTAINER),
            _ => {}
        }
    }
}

pub fn register(root: &mut Context<'_>) {
    root.add_function(EXPECT, |value: Value, types: Arc<String>| {
        unless(
            json_type(&value).is_some_and(|it| !lists(&types, it)),
            value,
        )
    });
    root.add_function(OPERATE, operate);
    root.add_function(BOOLEAN, |value: Value| {
        unless(!matches!(value, Value::Bool(_)), value)
    });
    root.add_function(CONTAINER, |value: Value| {
        let is_container = matches!(value, Value::List(_) | Value::Map(_));
        unless(is_json(&value) && !is_container, value)
    });
}

fn unless(is_mismatch: bool, value: Value) -> ResolveResult {
    match is_mismatch {
        true => Err(ExecutionError::function_error(MISMATCH, "no such overload")),
        false => Ok(value),
    }
}

fn is_number(value: &Value) -> bool {
    matches!(value, Value::Int(_) | Value::UInt(_) | Value::Float(_))
}

fn json_type(value: &Value) -> Option<&'static str> {
    Some(match value {
        Value::Null => "null",
        Value::Bool(_) => "bool",
        Value::Int(_) => "int",
        Value::UInt(_) => "uint",
        Value::Float(_) => "double",
        Value::String(_) => "string",
        Value::List(_) => "list",
        Value::Map(_) => "map",
        _ => return None,
    })
}

fn is_json(value: &Value) -> bool {
    json_type(value).is_some()
}

fn operate(context: &FunctionContext<'_, '_>) -> ResolveResult {
    let [left, right, operator] = context.args else {
        return Err(ExecutionError::NoSuchOverload);
    };
    let Value::String(operator) = context.ptx.resolve(operator)? else {
        return Err(ExecutionError::NoSuchOverload);
    };
    let (left, right) = (context.ptx.resolve(left)?, context.ptx.resolve(right)?);
    let is_same = std::mem::discriminant(&left) == std::mem::discriminant(&right);
    // Numbers of different types can be compared, but not calculated with.
    let fits =
        is_same || (ORDERING.contains(&operator.as_str()) && is_number(&left) && is_number(&right));
    unless(is_json(&left) && is_json(&right) && !fits, Value::Null)?;
    let mut scope = context.ptx.new_inner_scope();
    let operands = [("@left", left), ("@right", right)].map(|(name, value)| {
        scope.add_variable_from_value(name, value);
        node(Expr::Ident(name.into()))
    });
    scope.resolve(&call(&operator, operands.into()))
}
