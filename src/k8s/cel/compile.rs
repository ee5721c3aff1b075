//! Turns source into a program whose names and types are right.

use kube_cel::cel::parser::Parser;
use kube_cel::cel::{IdedExpr, ParseErrors};

use super::reads::Reads;
use super::{Error, Function, Limit, Variable, checker, cost, tree, workarounds};

pub const MOST_BYTES: usize = 8 << 10;
const MOST_LEVELS: u16 = 48;

#[derive(Clone)]
pub struct Program {
    pub expression: IdedExpr,
    pub reads: Reads,
}

pub fn program(
    source: &str,
    variables: &[Variable],
    functions: &[Function],
) -> Result<Program, Error> {
    let mut expression = parse(source, variables, functions)?;
    let reads = Reads::of(&mut expression);
    tree::rewrite(&mut expression, workarounds::rewrite);
    // Last, as the workarounds replace the loop conditions that are metered.
    tree::rewrite(&mut expression, cost::meter);
    Ok(Program { expression, reads })
}

/// The expression, if it passes the type checker.
pub fn parse(
    source: &str,
    variables: &[Variable],
    functions: &[Function],
) -> Result<IdedExpr, Error> {
    if source.len() > MOST_BYTES {
        return Err(Error::OverLimit(Limit::Length {
            most_bytes: MOST_BYTES,
        }));
    }
    let mut expression = syntax(source)?;
    if workarounds::calls_exists_one(source, &mut expression, syntax) {
        return Err(Error::UnknownFunction(workarounds::EXISTS_ONE.into()));
    }
    tree::rewrite(&mut expression, workarounds::unquote_field);
    checker::check(&mut expression, variables, functions)?;
    Ok(expression)
}

fn syntax(source: &str) -> Result<IdedExpr, Error> {
    let parser = Parser::new()
        .enable_optional_syntax(true)
        .max_recursion_depth(MOST_LEVELS);
    parser
        .parse(&workarounds::without_double_negation(source))
        .map_err(parse_error)
}

fn parse_error(errors: ParseErrors) -> Error {
    if workarounds::is_too_deep(&errors) {
        return Error::OverLimit(Limit::Nesting {
            most_levels: MOST_LEVELS,
        });
    }
    Error::Syntax {
        column: errors.errors.first().map(|error| error.pos.1),
    }
}
