//! What an expression comes to, and that in words which hold for any environment.

use std::fmt;

use kube_cel::cel::{ExecutionError, ResolveResult, Value};

use super::types;

pub const SETTLE: &str = "@settle";

/// Why an expression has no outcome for any input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    Syntax {
        column: Option<isize>,
    },
    UndeclaredVariable(String),
    UnknownFunction(String),
    /// The types do not fit. The text follows "the expression".
    Mistyped(String),
    /// An optional stands where its value is wanted, as in `a.?b < 3`.
    OptionalAsValue,
    /// Valid CEL, but the interpreter does not have the function.
    LackingFunction(String),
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
    /// The expression fails under cel-go too.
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
    /// An operator or a function has operands that it does not take.
    Types,
}

impl Outcome {
    pub(super) fn of(result: &ResolveResult) -> Self {
        match result {
            Ok(Value::Bool(answer)) => Self::Boolean(*answer),
            Ok(_) => Self::NotBoolean,
            Err(error) => Failure::of(error).map_or(Self::Doubtful, Self::Fails),
        }
    }
}

impl Failure {
    /// An error is a failure only if cel-go is known to fail too.
    pub(super) fn of(error: &ExecutionError) -> Option<Self> {
        Some(match error {
            ExecutionError::NoSuchKey(key) => Self::NoSuchKey(key.to_string()),
            ExecutionError::FunctionError { function, .. } => match function.as_str() {
                SETTLE => Self::Element,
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

/// The words follow "the expression".
impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Syntax { column: None } => f.write_str("has a syntax error"),
            Self::Syntax {
                column: Some(column),
            } => write!(f, "has a syntax error at column {column}"),
            Self::UndeclaredVariable(name) => write!(f, "names {name}"),
            Self::UnknownFunction(name) | Self::LackingFunction(name) => write!(f, "calls {name}"),
            Self::Mistyped(what) => f.write_str(what),
            Self::OptionalAsValue => {
                f.write_str("uses an optional as a value, without .orValue(…)")
            }
            Self::TypeName(name) => write!(f, "uses the type {name}"),
            Self::MessageLiteral => f.write_str("builds a protobuf message"),
            Self::InterpreterStopped => f.write_str("crashes the CEL interpreter"),
            Self::OverLimit(Limit::Length { most_bytes }) => {
                write!(f, "is longer than {most_bytes} bytes")
            }
            Self::OverLimit(Limit::Nesting { most_levels }) => {
                write!(f, "is nested more than {most_levels} levels deep")
            }
            Self::OverLimit(Limit::Cost) => f.write_str("costs too much to evaluate"),
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSuchKey(key) => write!(f, "no such key: {key}"),
            Self::Function(name) => write!(f, "{name} fails"),
            Self::Element => f.write_str("a test on an element fails"),
            Self::IndexOutOfBounds => f.write_str("index out of bounds"),
            Self::Arithmetic => f.write_str("arithmetic error"),
            Self::Types => f.write_str("an operator or a function does not take these types"),
        }
    }
}
