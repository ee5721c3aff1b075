//! Rewrites the forms that the interpreter evaluates otherwise than the hub's does.

use std::mem::take;

use kube_cel::cel::common::ast::operators::{
    INDEX, LOGICAL_AND, LOGICAL_OR, NOT_EQUALS, OPT_INDEX, OPT_SELECT,
};
use kube_cel::cel::common::ast::{CallExpr, ComprehensionExpr, Expr, LiteralValue};
use kube_cel::cel::{Context, ExecutionError, FunctionContext, IdedExpr, ResolveResult, Value};

use super::{Verdict, on_error};

const STEP: &str = "@step";
const SETTLE: &str = "@settle";

fn node(expr: Expr) -> IdedExpr {
    IdedExpr { id: 0, expr }
}

pub fn call(function: &str, args: Vec<IdedExpr>) -> IdedExpr {
    node(Expr::Call(CallExpr {
        func_name: function.into(),
        target: None,
        args,
    }))
}

/// `a.b` gives false on an optional, and `a.?b` fails on a missing key. Indexing does neither.
pub fn selection(expr: &mut Expr) {
    match expr {
        Expr::Select(select) if !select.test => {
            let key = node(Expr::Literal(LiteralValue::String(
                select.field.as_str().into(),
            )));
            *expr = call(INDEX, vec![take(&mut *select.operand), key]).expr;
        }
        Expr::Call(select) if select.func_name == OPT_SELECT => select.func_name = OPT_INDEX.into(),
        _ => {}
    }
}

/// `exists` and `all` stop at the first error, where a later element should still be able to decide.
pub fn quantifier(each: &mut ComprehensionExpr) {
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
    each.loop_cond = call(
        NOT_EQUALS,
        vec![node(Expr::Ident(each.accu_var.clone())), decisive],
    );
    each.result = call(SETTLE, vec![take(&mut each.result)]);
}

/// Until an element decides, the accumulator holds an error as null, or as 0 if it is a doubtful one.
pub fn register(root: &mut Context<'_>) {
    root.add_function(STEP, |call: &FunctionContext<'_, '_>| -> ResolveResult {
        let [so_far, predicate, decisive] = call.args else {
            return Err(ExecutionError::NoSuchOverload);
        };
        match call.ptx.resolve(predicate) {
            Ok(value) if value == call.ptx.resolve(decisive)? => Ok(value),
            Ok(Value::Bool(_)) => call.ptx.resolve(so_far),
            Err(error) if on_error(&error) != Verdict::Doubtful => Ok(Value::Null),
            _ => Ok(Value::Int(0)),
        }
    });
    root.add_function(SETTLE, |value: Value| -> ResolveResult {
        match value {
            Value::Bool(_) => Ok(value),
            Value::Null => Err(ExecutionError::function_error("a test on an element", "")),
            _ => Err(ExecutionError::NoSuchOverload),
        }
    });
}
