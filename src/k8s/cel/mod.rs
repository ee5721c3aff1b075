//! CEL with Kubernetes' libraries, evaluated within limits that do not depend on the machine.

mod checker;
mod compile;
mod cost;
mod guard;
mod inference;
mod library;
mod matches;
mod memo;
mod outcome;
mod reads;
mod signatures;
mod tree;
mod types;
mod value;
mod workarounds;

#[cfg(test)]
mod tests;

use std::borrow::Cow;

pub use library::{Argument, CallError, Function};
pub use memo::Memo;
pub use outcome::{Error, Limit, Outcome};
pub use value::Variable;

use self::compile::Program;
use self::cost::Budget;

/// What an expression may name, besides the standard functions and Kubernetes' libraries.
pub struct Environment<const VARIABLES: usize> {
    pub variables: [Variable; VARIABLES],
    pub functions: Vec<Function>,
}

impl<const VARIABLES: usize> Environment<VARIABLES> {
    /// Whether the expression compiles.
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
