//! The interpreter has no cost limit, so calls that charge a budget are woven into each expression.
//!
//! A unit of cost is about one byte built. Time plays no part.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use kube_cel::cel::common::ast::Expr;
use kube_cel::cel::common::ast::operators::ADD;
use kube_cel::cel::{Context, ExecutionError, IdedExpr, ResolveResult, Value};

use super::tree::wrap;

// No source can name a function that starts with `@`.
const CHARGE: &str = "@charge";
const CHARGE_INSERTED: &str = "@chargeInserted";

/// The least that a charge costs.
const STEP_COST: i64 = 50;
/// As many as Kubernetes allows one call.
const STEPS: i64 = 1_000_000;
const STEPS_PER_INPUT: i64 = 200;
const MOST_VALUE_BYTES: i64 = 1 << 20;
const MOST_INSERTED_BYTES: i64 = 128;
const BYTES_PER_VALUE: i64 = 8;

/// The functions that can make a value grow.
const GROWING: [&str; 5] = [ADD, "replace", "join", "split", "findAll"];

/// Makes one node pay for each step of its loop, or for the value that it builds.
pub fn meter(expression: &mut IdedExpr) {
    match &mut expression.expr {
        Expr::Comprehension(each) => wrap(&mut each.loop_cond, CHARGE),
        Expr::List(_) | Expr::Map(_) => wrap(expression, CHARGE),
        Expr::Call(call) if GROWING.contains(&call.func_name.as_str()) => {
            // What one call inserts many times must be short, as the result is measured only after.
            let inserted = match call.func_name.as_str() {
                "replace" => call.args.get_mut(1),
                "join" => call.args.first_mut(),
                _ => None,
            };
            if let Some(text) = inserted {
                wrap(text, CHARGE_INSERTED);
            }
            wrap(expression, CHARGE);
        }
        _ => {}
    }
}

/// What is left to spend. Below zero, it is spent for good.
#[derive(Clone)]
pub struct Budget(Arc<AtomicI64>);

impl Budget {
    pub fn for_inputs(count: usize) -> Self {
        let steps = STEPS + STEPS_PER_INPUT * count as i64;
        Self(Arc::new(AtomicI64::new(steps * STEP_COST)))
    }

    pub fn is_spent(&self) -> bool {
        self.0.load(Ordering::Relaxed) < 0
    }

    pub fn register(&self, root: &mut Context<'_>) {
        for (name, most_bytes) in [
            (CHARGE, MOST_VALUE_BYTES),
            (CHARGE_INSERTED, MOST_INSERTED_BYTES),
        ] {
            let budget = self.clone();
            root.add_function(name, move |value: Value| -> ResolveResult {
                budget.charge(size(&value), most_bytes);
                if budget.is_spent() {
                    return Err(ExecutionError::function_error(name, "over the limit"));
                }
                Ok(value)
            });
        }
    }

    fn charge(&self, bytes: i64, most_bytes: i64) {
        if bytes > most_bytes {
            self.0.store(-1, Ordering::Relaxed);
        } else {
            self.0.fetch_sub(bytes.max(STEP_COST), Ordering::Relaxed);
        }
    }
}

fn size(value: &Value) -> i64 {
    let content = match value {
        Value::String(text) => text.len() as i64,
        Value::Bytes(bytes) => bytes.len() as i64,
        Value::List(items) => items.iter().map(size).sum(),
        Value::Map(map) => map.map.values().map(size).sum(),
        _ => 0,
    };
    BYTES_PER_VALUE + content
}
