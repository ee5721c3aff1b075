//! An expression that is run on many objects, at different times.

use foldhash::HashMap;
use serde_json::Value;

use super::compile::{self, Program};
use super::reads::Reads;
use super::{Environment, Error, Outcome, guard, tree, types};

/// It is compiled once, and run once for all objects that are alike in what it reads.
pub struct Memo {
    source: String,
    program: Result<Program, Error>,
    outcomes: HashMap<String, Result<Outcome, Error>>,
}

impl Memo {
    pub fn new(environment: &Environment<1>, source: &str) -> Self {
        let Environment {
            variables,
            functions,
        } = environment;
        Self {
            program: guard::run(source, || compile::program(source, variables, functions)),
            source: source.into(),
            outcomes: HashMap::default(),
        }
    }

    /// Why it does not compile.
    pub fn error(&self) -> Option<&Error> {
        self.program.as_ref().err()
    }

    /// Whether it can see this field of the variable.
    pub fn reads(&self, environment: &Environment<1>, field: &str) -> bool {
        let reads = self.program.as_ref().ok().map(|program| &program.reads);
        let own = reads.and_then(|reads| reads.field(environment.variables[0].name));
        own.is_some_and(|reads| reads.field(field).is_some())
    }

    /// Whether it names the map at this path, and can see a key of it that is not known.
    pub fn reads_unknown_key(
        &self,
        environment: &Environment<1>,
        path: &[&str],
        is_known: impl Fn(&str) -> bool,
    ) -> bool {
        let mut reads = self.program.as_ref().ok().map(|program| &program.reads);
        for key in [environment.variables[0].name].iter().chain(path) {
            reads = match reads {
                Some(Reads::Fields(fields)) => fields.get(*key),
                Some(Reads::Whole | Reads::Items(_)) | None => None,
            };
        }
        reads.is_some_and(|reads| match reads {
            Reads::Whole | Reads::Items(_) => true,
            Reads::Fields(keys) => !keys.keys().all(|key| is_known(key)),
        })
    }

    /// Unlike [`Environment::evaluate`], it tells a sure type error from a doubtful one.
    pub fn outcome(
        &mut self,
        environment: &Environment<1>,
        object: &Value,
    ) -> Result<Outcome, Error> {
        let program = self.program.as_ref().map_err(Error::clone)?;
        let reads = program.reads.field(environment.variables[0].name);
        let seen = reads.map_or_else(|| "null".into(), |reads| reads.encode(object));
        let known = self.outcomes.entry(seen);
        let run = |program: &Program, json: &str| {
            let outcomes = environment.run(program, [[json.into()]].into_iter())?;
            Ok(outcomes.into_iter().next().unwrap_or(Outcome::Doubtful))
        };
        let evaluate = |json: &String| {
            guard::run(&self.source, || match run(program, json)? {
                Outcome::Doubtful => {
                    let mut watched = program.clone();
                    tree::rewrite(&mut watched.expression, types::watch);
                    run(&watched, json)
                }
                sure => Ok(sure),
            })
        };
        known.or_insert_with_key(evaluate).clone()
    }
}

impl Drop for Memo {
    /// A syntax tree is dropped by recursion, which needs the guard's stack.
    fn drop(&mut self) {
        let program = std::mem::replace(&mut self.program, Err(Error::InterpreterStopped));
        guard::run(&self.source, || program.map(drop)).ok();
    }
}

#[cfg(test)]
mod tests {
    use super::super::outcome::Failure;
    use super::super::tests::VARIABLE;
    use super::*;

    fn outcome(source: &str) -> Result<Outcome, Error> {
        let environment = Environment {
            variables: [VARIABLE],
            functions: Vec::new(),
        };
        Memo::new(&environment, source).outcome(
            &environment,
            &serde_json::json!({"n": 3, "s": "x", "l": [1]}),
        )
    }

    #[test]
    fn operands_of_the_wrong_type_surely_fail() {
        for source in [
            "object.n * 0.8 > 1.0",
            "object.n < '3'",
            "object.n || false",
            "!object.s",
            "object.n.deeper == 1",
            "object.n ? true : false",
            "false || object.n + 1 < object.s",
        ] {
            let fails = Outcome::Fails(Failure::Types);
            assert_eq!(outcome(source), Ok(fails), "{source}");
        }
    }

    #[test]
    fn what_cel_go_takes_is_no_type_error() {
        for source in [
            "object.n < 3.5",
            "double(object.n) * 0.8 > 2.0",
            "object.n * 0.8 > 1.0 || true",
            "object.n != 'x'",
        ] {
            assert_eq!(outcome(source), Ok(Outcome::Boolean(true)), "{source}");
        }
    }

    #[test]
    fn an_optional_is_not_its_value() {
        for source in ["object.?n < 3", "object.?s != 'x'", "!object.?a.b"] {
            assert_eq!(outcome(source), Err(Error::OptionalAsValue), "{source}");
        }
    }
}
