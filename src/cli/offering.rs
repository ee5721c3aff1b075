//! A flag's parser, with the values that a shell offers for it.

use std::ffi::OsStr;

use clap::builder::{PossibleValue, TypedValueParser};
use clap::{Arg, Command};

/// Unlike clap's own list of values, it leaves the error message to the parser.
#[derive(Clone)]
pub struct Offering<P> {
    parser: P,
    values: Vec<&'static str>,
}

impl<P> Offering<P> {
    pub fn new(parser: P, values: Vec<&'static str>) -> Self {
        Self { parser, values }
    }
}

impl<P: TypedValueParser> TypedValueParser for Offering<P> {
    type Value = P::Value;

    fn parse_ref(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        value: &OsStr,
    ) -> Result<P::Value, clap::Error> {
        self.parser.parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.values.iter().map(PossibleValue::new)))
    }
}
