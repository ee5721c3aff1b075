//! The functions that an expression may call.

use std::sync::Arc;

use kube_cel::KubeCelExt as _;
use kube_cel::cel::objects::Key;
use kube_cel::cel::{Context, ExecutionError, FunctionContext, ResolveResult, Value};
use serde_json::Value as Json;

use super::value;
use crate::words::lists;

/// Declared, but not run. Before adding one, have `cost` meter what it can make grow.
const LACKING: &str = "first format last optional.unwrap type unwrapOpt";
/// Those of absent libraries too, so that `sets.contains(…)` is not taken for a variable's method.
const NAMESPACES: &str = "base64 cel format ip jsonpatch lists math optional sets strings";
const TYPES: &str = "bool bytes double int list map null_type optional_type string type uint";

pub fn is_lacking(name: &str) -> bool {
    lists(LACKING, name)
}

pub fn is_namespace(name: &str) -> bool {
    lists(NAMESPACES, name)
}

pub fn is_type(name: &str) -> bool {
    lists(TYPES, name)
}

/// The libraries, and the environment's own functions.
pub fn context(functions: &[Function]) -> Context<'static> {
    let mut root = Context::default().with_all();
    for function in functions {
        let own = function.clone();
        root.add_function(function.name(), move |call: &FunctionContext<'_, '_>| {
            own.call(call)
        });
    }
    root
}

type Body = dyn Fn(&[Argument]) -> Result<Json, CallError> + Send + Sync;

/// A function that an environment adds. In `x.f(y)` its arguments are `x` and `y`.
#[derive(Clone)]
pub struct Function {
    signature: &'static str,
    body: Arc<Body>,
}

pub enum CallError {
    /// The arguments are of the wrong types, or too many or too few.
    NoSuchOverload,
    Failed,
}

pub struct Argument(Value);

impl Function {
    /// The signature is written as in `signatures.rs`, such as `.trim : string -> string`.
    pub fn new(
        signature: &'static str,
        body: impl Fn(&[Argument]) -> Result<Json, CallError> + Send + Sync + 'static,
    ) -> Self {
        Self {
            signature,
            body: Arc::new(body),
        }
    }

    pub(super) fn signature(&self) -> &'static str {
        self.signature
    }

    fn name(&self) -> &'static str {
        let mut words = self.signature.trim_start_matches('.').split(' ');
        words.next().unwrap_or_default()
    }

    fn call(&self, call: &FunctionContext<'_, '_>) -> ResolveResult {
        let mut arguments = Vec::from_iter(call.this.clone().map(Argument));
        for argument in call.args {
            arguments.push(Argument(call.ptx.resolve(argument)?));
        }
        match (self.body)(&arguments) {
            Ok(json) => Ok(value::of_json(json)),
            Err(CallError::NoSuchOverload) => Err(ExecutionError::NoSuchOverload),
            Err(CallError::Failed) => Err(ExecutionError::function_error(self.name(), "failed")),
        }
    }
}

impl Argument {
    pub fn text(&self) -> Option<&str> {
        self.text_at(&[])
    }

    /// Whether this is a map that has a list with an item under the key.
    pub fn has_items_at(&self, key: &str) -> bool {
        let Value::Map(map) = &self.0 else {
            return false;
        };
        matches!(map.map.get(&Key::from(key)), Some(Value::List(items)) if !items.is_empty())
    }

    /// The string under these keys of nested maps.
    pub fn text_at(&self, path: &[&str]) -> Option<&str> {
        let mut value = &self.0;
        for key in path {
            let Value::Map(map) = value else { return None };
            value = map.map.get(&Key::from(*key))?;
        }
        match value {
            Value::String(text) => Some(text),
            _ => None,
        }
    }
}
