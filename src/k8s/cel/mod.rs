//! CEL with Kubernetes' libraries, evaluated within limits that do not depend on the machine.

mod compile;
mod cost;
mod guard;
mod library;
mod matches;
mod memo;
mod reads;
mod tree;
mod types;
mod value;
mod wording;
mod workarounds;

#[cfg(test)]
mod tests;

use std::borrow::Cow;

use kube_cel::cel::{ExecutionError, ResolveResult, Value};

pub use library::{Argument, CallError, Function};
pub use memo::Memo;

use self::compile::Program;
use self::cost::Budget;

/// What an expression may name, besides the standard functions and Kubernetes' libraries.
pub struct Environment<const VARIABLES: usize> {
    pub variables: [Variable; VARIABLES],
    pub functions: Vec<Function>,
}

pub struct Variable {
    pub name: &'static str,
    /// The paths of the structs that Go writes even when they are empty.
    pub always_present: &'static [&'static [&'static str]],
}

/// Why an expression has no outcome for any input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    Syntax {
        column: Option<isize>,
    },
    UndeclaredVariable(String),
    UnknownFunction(String),
    /// A call of `semver` or `isSemver` with the argument that only later libraries have.
    NormalizingSemver(String),
    /// An optional stands where its value is wanted, as in `a.?b < 3`.
    OptionalAsValue,
    /// Valid CEL, but the interpreter has no types as values.
    TypeName(String),
    /// Valid CEL, but the interpreter has no messages.
    MessageLiteral,
    /// The interpreter panicked, or its thread did not start.
    InterpreterStopped,
    OverLimit(Limit),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Length { most_bytes: usize },
    Nesting { most_levels: u16 },
    Cost,
}

/// What an expression gives for one input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Boolean(bool),
    NotBoolean,
    /// As it would under cel-go.
    Fails(Failure),
    /// Fails in a way that may be this interpreter's own, such as a type error.
    Doubtful,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    NoSuchKey(String),
    Function(String),
    /// The test of `exists` or `all` fails on an element, and no other element decides.
    Element,
    IndexOutOfBounds,
    Arithmetic,
    /// An operator has operands that it does not take.
    Types,
}

impl<const VARIABLES: usize> Environment<VARIABLES> {
    /// Whether the expression compiles. Its types are not checked.
    pub fn check(&self, source: &str) -> Result<(), Error> {
        guard::run(source, || {
            compile::parse(source, &self.variables, &self.functions).map(drop)
        })
    }

    /// The outcome for each input, which is the JSON of each variable in the order declared.
    ///
    /// One compilation, one thread and one budget serve all the inputs, so pass them together.
    pub fn evaluate<'a>(
        &self,
        source: &str,
        inputs: impl ExactSizeIterator<Item = [Cow<'a, str>; VARIABLES]> + Send,
    ) -> Result<Vec<Outcome>, Error> {
        guard::run(source, || {
            let program = compile::program(source, &self.variables, &self.functions)?;
            self.run(&program, inputs)
        })
    }

    /// To be called inside the guard.
    fn run<'a>(
        &self,
        program: &Program,
        inputs: impl ExactSizeIterator<Item = [Cow<'a, str>; VARIABLES]>,
    ) -> Result<Vec<Outcome>, Error> {
        let budget = Budget::for_inputs(inputs.len());
        let mut root = library::context(&self.functions);
        matches::register(&mut root);
        workarounds::register(&mut root);
        types::register(&mut root);
        budget.register(&mut root);

        let mut outcomes = Vec::with_capacity(inputs.len());
        for input in inputs {
            let mut scope = root.new_inner_scope();
            for (variable, json) in self.variables.iter().zip(input) {
                let value = value::of_variable(variable, &json, &program.reads);
                scope.add_variable_from_value(variable.name, value);
            }
            let result = scope.resolve(&program.expression);
            // `|| true` absorbs the budget's error, so the result does not show it.
            if budget.is_spent() {
                return Err(Error::OverLimit(Limit::Cost));
            }
            outcomes.push(Outcome::of(&result));
        }
        Ok(outcomes)
    }
}

impl Outcome {
    fn of(result: &ResolveResult) -> Self {
        match result {
            Ok(Value::Bool(answer)) => Self::Boolean(*answer),
            Ok(_) => Self::NotBoolean,
            Err(error) => Failure::of(error).map_or(Self::Doubtful, Self::Fails),
        }
    }
}

impl Failure {
    /// `None` unless cel-go is known to fail too.
    fn of(error: &ExecutionError) -> Option<Self> {
        Some(match error {
            ExecutionError::NoSuchKey(key) => Self::NoSuchKey(key.to_string()),
            ExecutionError::FunctionError { function, .. } => match function.as_str() {
                workarounds::SETTLE => Self::Element,
                types::MISMATCH => Self::Types,
                _ => Self::Function(function.clone()),
            },
            ExecutionError::IndexOutOfBounds(_) => Self::IndexOutOfBounds,
            ExecutionError::DivisionByZero(_)
            | ExecutionError::RemainderByZero(_)
            | ExecutionError::Overflow(..) => Self::Arithmetic,
            _ => return None,
        })
    }
}
