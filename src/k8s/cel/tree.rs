//! Walks and builds the interpreter's syntax tree.

use std::mem::take;

use kube_cel::cel::IdedExpr;
use kube_cel::cel::common::ast::{CallExpr, EntryExpr, Expr};

pub fn node(expr: Expr) -> IdedExpr {
    IdedExpr { id: 0, expr }
}

pub fn call(function: &str, args: Vec<IdedExpr>) -> IdedExpr {
    node(Expr::Call(CallExpr {
        func_name: function.into(),
        target: None,
        args,
    }))
}

/// Turns `expression` into `function(expression)`.
pub fn wrap(expression: &mut IdedExpr, function: &str) {
    *expression = call(function, vec![take(expression)]);
}

/// In the order of evaluation. A message's fields are left out, as no message compiles.
pub fn children(expression: &mut IdedExpr) -> Vec<&mut IdedExpr> {
    match &mut expression.expr {
        Expr::Literal(_) | Expr::Ident(_) | Expr::Struct(_) | Expr::Unspecified => Vec::new(),
        Expr::Select(select) => vec![&mut select.operand],
        Expr::List(list) => list.elements.iter_mut().collect(),
        Expr::Map(map) => {
            let mut parts = Vec::new();
            for entry in &mut map.entries {
                if let EntryExpr::MapEntry(entry) = &mut entry.expr {
                    parts.extend([&mut entry.key, &mut entry.value]);
                }
            }
            parts
        }
        Expr::Call(call) => {
            let target = call.target.as_deref_mut();
            target.into_iter().chain(&mut call.args).collect()
        }
        Expr::Comprehension(each) => vec![
            &mut each.iter_range,
            &mut each.accu_init,
            &mut each.loop_cond,
            &mut each.loop_step,
            &mut each.result,
        ],
    }
}

/// Applies the rewrite to each node, children first, so that it never meets what it has added.
pub fn rewrite(expression: &mut IdedExpr, each: fn(&mut IdedExpr)) {
    for child in children(expression) {
        rewrite(child, each);
    }
    each(expression);
}
