//! Refuses what cel-go's type checker refuses, even in a branch that never runs.

use kube_cel::cel::IdedExpr;
use kube_cel::cel::common::ast::operators::{CONDITIONAL, INDEX, OPT_INDEX, OPT_SELECT};
use kube_cel::cel::common::ast::{
    CallExpr, ComprehensionExpr, EntryExpr, Expr, ListExpr, LiteralValue, MapExpr,
};

use super::inference::Inference;
use super::signatures::{self, STANDARD, Signature, Signatures, Type};
use super::{Error, Function, Limit, Variable, library, types};

/// Also has each call test the operands whose types are known only when it runs.
pub fn check(
    expression: &mut IdedExpr,
    variables: &[Variable],
    functions: &[Function],
) -> Result<(), Error> {
    let own = signatures::read(functions.iter().map(Function::signature));
    let declare = |it: &Variable| (it.name.to_owned(), Type::parse(it.of_type));
    let mut checker = Checker {
        variables: variables.iter().map(declare).collect(),
        own: &own,
        inference: Inference::default(),
        lacking: None,
        has_looped: false,
    };
    let checked = checker.type_of(expression);
    if checker.inference.is_exhausted() {
        return Err(Error::OverLimit(Limit::Cost));
    }
    checked?;
    checker.lacking.map_or(Ok(()), Err)
}

struct Checker<'a> {
    /// The innermost is the last.
    variables: Vec<(String, Type)>,
    own: &'a Signatures,
    inference: Inference,
    /// Valid CEL that the interpreter cannot run. A mistake elsewhere outranks it.
    lacking: Option<Error>,
    /// From the first loop that it enters, cel-go lets numbers of different types be ordered.
    has_looped: bool,
}

impl<'a> Checker<'a> {
    fn type_of(&mut self, expression: &mut IdedExpr) -> Result<Type, Error> {
        match &mut expression.expr {
            Expr::Literal(value) => Ok(literal(value)),
            Expr::Ident(name) => self.identifier(name),
            Expr::Select(select) => {
                let field = self.field(&mut select.operand, false)?;
                Ok(match select.test {
                    true => Type::plain("bool"),
                    false => field,
                })
            }
            Expr::List(list) => self.list(list),
            Expr::Map(map) => self.map(map),
            Expr::Comprehension(each) => self.repetition(each),
            Expr::Call(call) => self.call(call),
            Expr::Struct(message) if !message.type_name.contains("google.protobuf.") => {
                Err(Error::UndeclaredVariable(message.type_name.clone()))
            }
            Expr::Struct(_) | Expr::Unspecified => Ok(self.lacks(Error::MessageLiteral, Type::Dyn)),
        }
    }

    fn settled_type_of(&mut self, expression: &mut IdedExpr) -> Result<Type, Error> {
        let found = self.type_of(expression)?;
        Ok(self.inference.settled(&found))
    }

    fn lacks(&mut self, error: Error, result: Type) -> Type {
        self.lacking.get_or_insert(error);
        result
    }

    fn variable(&self, name: &str) -> Option<&Type> {
        let found = self.variables.iter().rfind(|(own, _)| own == name);
        found.map(|(_, its)| its)
    }

    fn identifier(&mut self, name: &str) -> Result<Type, Error> {
        match self.variable(name) {
            Some(found) => Ok(found.clone()),
            None if library::is_type(name) => {
                Ok(self.lacks(Error::TypeName(name.into()), Type::plain("type")))
            }
            None if name == "google" => {
                Ok(self.lacks(Error::TypeName("google.protobuf".into()), Type::Dyn))
            }
            None => Err(Error::UndeclaredVariable(name.into())),
        }
    }

    /// One of a container's parameters. Using an open type as a container makes it dynamic.
    fn part(&mut self, container: &Type, index: usize) -> Type {
        (self.inference).attempt(&[Type::Dyn], std::slice::from_ref(container));
        (container.parameters().get(index).cloned()).unwrap_or(Type::Dyn)
    }

    fn field(&mut self, operand: &mut IdedExpr, is_optional: bool) -> Result<Type, Error> {
        let outer = self.settled_type_of(operand)?;
        let holder = outer.content().unwrap_or(&outer);
        if holder.name().is_some_and(|name| name != "map") {
            return Err(mistyped(format!("reads a field of {holder}")));
        }
        let value = self.part(holder, 1);
        Ok(match is_optional || outer.content().is_some() {
            true => Type::of("optional", [value]),
            false => value,
        })
    }

    /// An item of a literal. One that is marked with `?` must be an optional.
    fn item(&mut self, item: &mut IdedExpr, is_optional: bool) -> Result<Type, Error> {
        let found = self.type_of(item)?;
        match found.content() {
            Some(content) if is_optional => Ok(content.clone()),
            None if is_optional && found != Type::Dyn => {
                Err(mistyped(format!("uses {found} as an optional")))
            }
            _ => Ok(found),
        }
    }

    fn list(&mut self, list: &mut ListExpr) -> Result<Type, Error> {
        let mut items = None;
        for (index, item) in list.elements.iter_mut().enumerate() {
            let item = self.item(item, list.optional_indices.binary_search(&index).is_ok())?;
            items = Some(self.inference.join(items, item));
        }
        let items = items.unwrap_or_else(|| self.inference.open());
        Ok(Type::of("list", [items]))
    }

    fn map(&mut self, map: &mut MapExpr) -> Result<Type, Error> {
        let (mut keys, mut values) = (None, None);
        for entry in &mut map.entries {
            if let EntryExpr::MapEntry(entry) = &mut entry.expr {
                let key = self.type_of(&mut entry.key)?;
                keys = Some(self.inference.join(keys, key));
                let value = self.item(&mut entry.value, entry.optional)?;
                values = Some(self.inference.join(values, value));
            }
        }
        let parts = [keys, values].map(|it| it.unwrap_or_else(|| self.inference.open()));
        Ok(Type::of("map", parts))
    }

    /// The parser has turned `exists`, `map` and the other macros into these loops.
    fn repetition(&mut self, each: &mut ComprehensionExpr) -> Result<Type, Error> {
        let range = self.settled_type_of(&mut each.iter_range)?;
        if range.content().is_some() {
            return Err(Error::OptionalAsValue);
        } else if !matches!(range.name(), None | Some("list" | "map")) {
            return Err(mistyped(format!("loops over {range}")));
        }
        let (item, so_far) = (self.part(&range, 0), self.type_of(&mut each.accu_init)?);
        self.has_looped = true;
        let outer = self.variables.len();
        self.variables.push((each.accu_var.clone(), so_far.clone()));
        self.variables.push((each.iter_var.clone(), item));
        let step = self.type_of(&mut each.loop_step)?;
        self.inference.attempt(&[step], &[so_far]);
        let result = self.settled_type_of(&mut each.result);
        self.variables.truncate(outer);
        result
    }

    /// `optMap` and `optFlatMap` are macros that the parser leaves as calls.
    fn optional_macro(&mut self, call: &mut CallExpr) -> Result<Type, Error> {
        let (
            Some(target),
            [
                IdedExpr {
                    expr: Expr::Ident(variable),
                    ..
                },
                body,
            ],
        ) = (&mut call.target, call.args.as_mut_slice())
        else {
            return Err(Error::UnknownFunction(call.func_name.clone()));
        };
        let target = self.settled_type_of(target)?;
        if target.name().is_some_and(|name| name != "optional") {
            return Err(mistyped(format!("uses {target} as an optional")));
        }
        let content = self.part(&target, 0);
        self.has_looped = true;
        self.variables.push((variable.clone(), content));
        let content = self.item(body, call.func_name == "optFlatMap")?;
        self.variables.pop();
        let lacking = Error::LackingFunction(call.func_name.clone());
        Ok(self.lacks(lacking, Type::of("optional", [content])))
    }

    fn signatures(&self, name: &str) -> Option<&'a [Signature]> {
        (self.own.get(name).or_else(|| STANDARD.get(name))).map(Vec::as_slice)
    }

    /// The whole name in `ip.isCanonical(…)`, where what stands before the dot is no receiver.
    fn qualified_name(&self, call: &CallExpr) -> Option<String> {
        let Expr::Ident(prefix) = &call.target.as_ref()?.expr else {
            return None;
        };
        let name = format!("{prefix}.{}", call.func_name);
        let is_namespace = library::is_namespace(prefix) && self.variable(prefix).is_none();
        (is_namespace || self.signatures(&name).is_some()).then_some(name)
    }

    fn call(&mut self, call: &mut CallExpr) -> Result<Type, Error> {
        match (call.func_name.as_str(), call.args.first_mut()) {
            (OPT_SELECT, Some(operand)) => return self.field(operand, true),
            ("optMap" | "optFlatMap", _) => return self.optional_macro(call),
            _ => {}
        }
        let (name, receiver) = match self.qualified_name(call) {
            Some(name) => (name, None),
            None => (call.func_name.clone(), call.target.as_deref_mut()),
        };
        let Some(declared) = self.signatures(&name) else {
            return Err(Error::UnknownFunction(name));
        };
        let is_method = receiver.is_some();
        // The receiver is checked last, which matters to `has_looped`.
        let mut operands = Vec::from_iter(call.args.iter_mut().chain(receiver));
        let mut given = Vec::new();
        for operand in &mut operands {
            given.push(self.type_of(operand)?);
        }
        operands.rotate_right(is_method.into());
        given.rotate_right(is_method.into());
        let (mut result, mut fitting) = (None, Vec::new());
        for signature in declared.iter().filter(|it| it.is_method == is_method) {
            if let Some(own) = self.inference.apply(signature, &given) {
                let is_ambiguous = result.is_some_and(|other| other != own);
                result = Some(if is_ambiguous { Type::Dyn } else { own });
                fitting.push(signature);
            }
        }
        let given = Vec::from_iter(given.iter().map(|it| self.inference.settled(it)));
        let is_number = |it: &Type| matches!(it.name(), Some("int" | "uint" | "double"));
        if self.has_looped
            && types::ORDERING.contains(&name.as_str())
            && given.iter().all(is_number)
        {
            return Ok(Type::plain("bool"));
        }
        let result = result.ok_or_else(|| no_signature(&name, is_method, &given))?;
        if is_operator(&name) {
            return Ok(result);
        }
        for (index, operand) in operands.into_iter().enumerate() {
            let wanted = fitting.iter().map(|it| it.operands[index].name());
            if let (None, Some(wanted)) = (given[index].name(), wanted.collect::<Option<Vec<_>>>())
            {
                types::expect(operand, &wanted);
            }
        }
        Ok(match library::is_lacking(&name) {
            true => self.lacks(Error::LackingFunction(name), result),
            false => result,
        })
    }
}

fn literal(value: &LiteralValue) -> Type {
    Type::plain(match value {
        LiteralValue::Boolean(_) => "bool",
        LiteralValue::Bytes(_) => "bytes",
        LiteralValue::Double(_) => "double",
        LiteralValue::Int(_) => "int",
        LiteralValue::Null => "null",
        LiteralValue::String(_) => "string",
        LiteralValue::UInt(_) => "uint",
    })
}

fn is_operator(name: &str) -> bool {
    !name.starts_with(|first: char| first.is_ascii_alphabetic())
}

fn mistyped(what: String) -> Error {
    Error::Mistyped(crate::words::clip(&what, 160).to_string())
}

fn no_signature(name: &str, is_method: bool, given: &[Type]) -> Error {
    let list = |types: &[Type]| Vec::from_iter(types.iter().map(Type::to_string)).join(", ");
    let symbol = name.trim_matches(['_', '@']);
    let optionals = given.iter().filter(|it| it.content().is_some()).count();
    mistyped(match (name, given) {
        (INDEX | OPT_INDEX, [container, key]) => format!("indexes {container} with {key}"),
        _ if is_operator(name) && optionals == 1 => return Error::OptionalAsValue,
        (CONDITIONAL, [test, yes, no]) => format!("has the mismatched types {test} ? {yes} : {no}"),
        (_, [left, right]) if is_operator(name) => {
            format!("has the mismatched types {left} {symbol} {right}")
        }
        _ if is_operator(name) => format!("applies {symbol} to {}", list(given)),
        (_, [receiver, rest @ ..]) if is_method => {
            format!(
                "calls {receiver}.{name}({}), which does not exist",
                list(rest)
            )
        }
        _ => format!("calls {name}({}), which does not exist", list(given)),
    })
}
