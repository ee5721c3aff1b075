//! Errors and failures in words that hold for any environment.

use std::fmt;

use super::{Error, Failure, Limit};

/// The words follow "the expression".
impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Syntax { column: None } => f.write_str("has a syntax error"),
            Self::Syntax {
                column: Some(column),
            } => write!(f, "has a syntax error at column {column}"),
            Self::UndeclaredVariable(name) => write!(f, "names {name}"),
            Self::UnknownFunction(name) => write!(f, "calls {name}"),
            Self::NormalizingSemver(name) => write!(f, "calls {name} with two arguments"),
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
            Self::Types => f.write_str("an operator does not take these types"),
        }
    }
}
