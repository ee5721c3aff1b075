//! Turns source into a program whose every name is known.

use kube_cel::cel::common::ast::{CallExpr, ComprehensionExpr, Expr};
use kube_cel::cel::parser::Parser;
use kube_cel::cel::{IdedExpr, ParseErrors};

use super::reads::Reads;
use super::{Error, Function, Limit, Variable, cost, library, tree, types, workarounds};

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

/// The expression as it is written, if it names only what is declared.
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
    let parser = Parser::new()
        .enable_optional_syntax(true)
        .max_recursion_depth(MOST_LEVELS);
    let mut expression = parser.parse(source).map_err(parse_error)?;
    let mut scope = Scope {
        variables: variables.iter().map(|each| each.name.into()).collect(),
        functions,
    };
    scope.check(&mut expression)?;
    Ok(expression)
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

struct Scope<'a> {
    variables: Vec<String>,
    functions: &'a [Function],
}

impl Scope<'_> {
    fn check(&mut self, expression: &mut IdedExpr) -> Result<(), Error> {
        match &mut expression.expr {
            Expr::Ident(name) => self.check_identifier(name),
            Expr::Call(call) => self.check_call(call),
            Expr::Comprehension(each) => self.check_loop(each),
            Expr::Struct(_) | Expr::Unspecified => Err(Error::MessageLiteral),
            Expr::Literal(_) | Expr::Select(_) | Expr::List(_) | Expr::Map(_) => {
                self.check_all(tree::children(expression))
            }
        }
    }

    fn check_all<'e>(
        &mut self,
        parts: impl IntoIterator<Item = &'e mut IdedExpr>,
    ) -> Result<(), Error> {
        parts.into_iter().try_for_each(|part| self.check(part))
    }

    fn has_variable(&self, name: &str) -> bool {
        self.variables.iter().any(|variable| variable == name)
    }

    fn has_function(&self, name: &str) -> bool {
        library::has_function(name) || self.functions.iter().any(|each| each.name() == name)
    }

    fn check_identifier(&self, name: &str) -> Result<(), Error> {
        if self.has_variable(name) {
            Ok(())
        } else if library::is_type(name) {
            Err(Error::TypeName(name.into()))
        } else {
            Err(Error::UndeclaredVariable(name.into()))
        }
    }

    fn check_loop(&mut self, each: &mut ComprehensionExpr) -> Result<(), Error> {
        self.check(&mut each.iter_range)?;
        let outer = self.variables.len();
        self.variables.push(each.iter_var.clone());
        self.variables.push(each.accu_var.clone());
        self.check_all([
            &mut each.accu_init,
            &mut each.loop_cond,
            &mut each.loop_step,
            &mut each.result,
        ])?;
        self.variables.truncate(outer);
        Ok(())
    }

    fn check_call(&mut self, call: &mut CallExpr) -> Result<(), Error> {
        if types::misuses_optional(call) {
            return Err(Error::OptionalAsValue);
        }
        let (name, receiver) = match self.namespace(call) {
            Some(namespace) => (format!("{namespace}.{}", call.func_name), None),
            None => (call.func_name.clone(), call.target.as_deref_mut()),
        };
        if matches!(name.as_str(), "semver" | "isSemver") && call.args.len() > 1 {
            return Err(Error::NormalizingSemver(name));
        }
        let is_operator = !name.starts_with(|first: char| first.is_ascii_alphabetic());
        if !is_operator && !self.has_function(&name) {
            return Err(Error::UnknownFunction(name));
        }
        self.check_all(receiver.into_iter().chain(&mut call.args))
    }

    /// The `ip` of `ip.isCanonical(…)`, unless a variable has that name.
    fn namespace<'c>(&self, call: &'c CallExpr) -> Option<&'c str> {
        let Expr::Ident(name) = &call.target.as_ref()?.expr else {
            return None;
        };
        (library::is_namespace(name) && !self.has_variable(name)).then_some(name)
    }
}
