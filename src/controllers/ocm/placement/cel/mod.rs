//! CEL selectors. The interpreter has no cost limit of its own, so one is woven into each expression.

mod compile;
mod repair;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::thread;

use kube_cel::KubeCelExt as _;
use kube_cel::cel::extractors::This;
use kube_cel::cel::objects::Key;
use kube_cel::cel::{Context, ExecutionError, ResolveResult, Value};
use serde_json::{Value as Json, json};

pub use compile::Refusal;

use super::clusters::Scores;
use crate::k8s::Object;

/// The interpreter panics on some input. On a thread of this name, that is caught and not printed.
pub const THREAD: &str = "cel";
const STACK_BYTES: usize = 256 << 20;

const TICK: &str = "@tick";
const METER: &str = "@meter";
const SHORT: &str = "@short";
/// A unit is about one byte built. The budget allows a million loop steps, as the hub's does.
const TICK_COST: i64 = 50;
const BUDGET: i64 = 1_000_000 * TICK_COST;
const BUDGET_PER_CLUSTER: i64 = 200 * TICK_COST;
const MOST_VALUE_BYTES: i64 = 1 << 20;
const MOST_INSERTED_BYTES: i64 = 128;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Holds,
    DoesNotHold,
    /// As it would on the hub: a missing key, say.
    Fails(String),
    /// In a way that may be this interpreter's own.
    Doubtful,
}

fn isolated<T: Send>(work: impl FnOnce() -> Result<T, Refusal> + Send) -> Result<T, Refusal> {
    thread::scope(|scope| {
        let thread = thread::Builder::new()
            .name(THREAD.into())
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, work);
        thread
            .ok()
            .and_then(|thread| thread.join().ok())
            .unwrap_or_else(|| Err(Refusal::Unsupported("stops the interpreter".into())))
    })
}

pub fn check(source: &str) -> Result<(), Refusal> {
    isolated(|| compile::compile(source).map(drop))
}

/// The expression's verdict on each cluster.
pub fn evaluate(
    source: &str,
    clusters: &[&Object],
    scores: &Arc<BTreeMap<(String, String), Scores>>,
) -> Result<Vec<Verdict>, Refusal> {
    isolated(|| {
        let expression = compile::compile(source)?;
        let budget = Arc::new(AtomicI64::new(
            BUDGET + BUDGET_PER_CLUSTER * clusters.len() as i64,
        ));
        let root = environment(&budget, scores.clone());
        let verdict = |cluster: &&Object| {
            let mut scope = root.new_inner_scope();
            scope.add_variable_from_value("managedCluster", managed_cluster(cluster));
            match scope.resolve(&expression) {
                _ if budget.load(Ordering::Relaxed) < 0 => {
                    Err(Refusal::OverLimit("costs too much to evaluate".into()))
                }
                Ok(Value::Bool(true)) => Ok(Verdict::Holds),
                Ok(_) => Ok(Verdict::DoesNotHold),
                Err(error) => Ok(on_error(&error)),
            }
        };
        clusters.iter().map(verdict).collect()
    })
}

fn on_error(error: &ExecutionError) -> Verdict {
    Verdict::Fails(match error {
        ExecutionError::NoSuchKey(key) => format!("no such key {key}"),
        ExecutionError::FunctionError { function, .. } => format!("{function} fails"),
        ExecutionError::IndexOutOfBounds(_) => "index out of bounds".into(),
        ExecutionError::DivisionByZero(_)
        | ExecutionError::RemainderByZero(_)
        | ExecutionError::Overflow(..) => "arithmetic error".into(),
        _ => return Verdict::Doubtful,
    })
}

fn environment(
    budget: &Arc<AtomicI64>,
    scores: Arc<BTreeMap<(String, String), Scores>>,
) -> Context<'static> {
    let mut root = Context::default().with_all();
    for (name, most) in [
        (TICK, MOST_VALUE_BYTES),
        (METER, MOST_VALUE_BYTES),
        (SHORT, MOST_INSERTED_BYTES),
    ] {
        let budget = budget.clone();
        root.add_function(name, move |value: Value| -> ResolveResult {
            let size = size(&value);
            let cost = if size > most {
                i64::MAX / 4
            } else {
                size.max(TICK_COST)
            };
            match budget.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| {
                (left >= 0).then(|| left - cost)
            }) {
                Ok(left) if left >= cost => Ok(value),
                _ => Err(ExecutionError::function_error(name, "over the limit")),
            }
        });
    }
    repair::register(&mut root);
    root.add_function(
        "parseJSON",
        |This(text): This<Arc<String>>| -> ResolveResult {
            // Go reads every JSON number as a double.
            serde_json::from_str(&text)
                .map(|json| convert(&json, true))
                .map_err(|error| ExecutionError::function_error("parseJSON", error))
        },
    );
    root.add_function(
        "scores",
        move |This(cluster): This<Value>, name: Arc<String>| -> ResolveResult {
            let found =
                match field(&cluster, "metadata").and_then(|metadata| field(metadata, "name")) {
                    Some(Value::String(cluster)) => {
                        scores.get(&(cluster.to_string(), name.to_string()))
                    }
                    _ => None,
                };
            let scores = found
                .ok_or_else(|| ExecutionError::function_error("scores", "not found"))?
                .scores
                .iter();
            Ok(convert(
                &scores
                    .map(|score| json!({"name": score.name, "value": score.value}))
                    .collect(),
                false,
            ))
        },
    );
    root
}

fn field<'a>(value: &'a Value, name: &str) -> Option<&'a Value> {
    match value {
        Value::Map(map) => map.map.get(&Key::from(name.to_owned())),
        _ => None,
    }
}

fn size(value: &Value) -> i64 {
    match value {
        Value::String(text) => text.len() as i64 + 8,
        Value::Bytes(bytes) => bytes.len() as i64 + 8,
        Value::List(items) => items.iter().map(size).sum::<i64>() + 8,
        Value::Map(map) => map.map.values().map(size).sum::<i64>() + 8,
        _ => 8,
    }
}

/// The cluster as Go writes it: some fields are there even when they are empty.
fn managed_cluster(cluster: &Object) -> Value {
    let mut json: Json = cluster.decode().unwrap_or_default();
    let always = [
        ("", "spec", json!({})),
        ("", "status", json!({})),
        ("/status", "version", json!({})),
    ];
    for (parent, key, empty) in always {
        if let Some(Json::Object(fields)) = json.pointer_mut(parent) {
            fields.entry(key).or_insert(empty);
        }
    }
    convert(&json, false)
}

fn convert(json: &Json, only_doubles: bool) -> Value {
    match json {
        Json::Null => Value::Null,
        Json::Bool(flag) => Value::Bool(*flag),
        Json::Number(number) => number
            .as_i64()
            .filter(|_| !only_doubles)
            .map_or_else(|| Value::Float(number.as_f64().unwrap_or(0.0)), Value::Int),
        Json::String(text) => text.as_str().into(),
        Json::Array(items) => items
            .iter()
            .map(|item| convert(item, only_doubles))
            .collect::<Vec<_>>()
            .into(),
        Json::Object(fields) => fields
            .iter()
            .map(|(key, v)| (key.clone(), convert(v, only_doubles)))
            .collect::<HashMap<_, _>>()
            .into(),
    }
}
