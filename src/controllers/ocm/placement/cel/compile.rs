//! Decides whether the hub would compile an expression, and whether mwrs can run it.

use kube_cel::cel::IdedExpr;
use kube_cel::cel::common::ast::{CallExpr, EntryExpr, Expr};
use kube_cel::cel::parser::Parser;

use super::{METER, SHORT, TICK, repair};

const MOST_BYTES: usize = 8 << 10;
const MOST_NESTING: u16 = 48;

/// What both the hub and mwrs have.
const SUPPORTED: &str = "bytes contains double duration endsWith int matches size startsWith string timestamp uint \
    getDate getDayOfMonth getDayOfWeek getDayOfYear getFullYear getHours getMilliseconds getMinutes getMonth getSeconds \
    optional.none optional.of optional.ofNonZeroValue hasValue or orValue value \
    charAt indexOf join lastIndexOf lowerAscii replace reverse split strings.quote substring trim upperAscii \
    isSorted max min sum find findAll \
    getEscapedPath getHost getHostname getPort getQuery getScheme isURL url \
    add asApproximateFloat asInteger compareTo isGreaterThan isInteger isLessThan isQuantity quantity sign sub \
    family ip ip.isCanonical isGlobalUnicast isIP isLinkLocalMulticast isLinkLocalUnicast isLoopback isUnspecified \
    cidr containsCIDR containsIP isCIDR masked prefixLength \
    format.byte format.date format.datetime format.dns1035Label format.dns1035LabelPrefix format.dns1123Label \
    format.dns1123LabelPrefix format.dns1123Subdomain format.dns1123SubdomainPrefix format.labelValue format.named \
    format.qualifiedName format.uri format.uuid validate \
    isSemver major minor patch semver parseJSON scores";
/// Common elsewhere in Kubernetes, but not among the hub's libraries.
const NOT_ON_HUB: [&str; 9] = [
    "sets.",
    "math.",
    "base64.",
    "lists.",
    "jsonpatch.",
    "distinct",
    "flatten",
    "slice",
    "sort",
];
const NAMESPACES: [&str; 9] = [
    "optional",
    "strings",
    "ip",
    "format",
    "sets",
    "math",
    "base64",
    "lists",
    "jsonpatch",
];
const TYPES: [&str; 10] = [
    "bool",
    "bytes",
    "double",
    "int",
    "list",
    "map",
    "null_type",
    "string",
    "type",
    "uint",
];
/// These can make a value grow, so their results are measured.
const GROWING: [&str; 5] = ["_+_", "replace", "join", "split", "findAll"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The hub would not compile it, and so selects nobody.
    Invalid(String),
    /// The hub may well run it.
    Unsupported(String),
    OverLimit(String),
}

/// The expression, with calls woven in that bound its cost.
pub fn compile(source: &str) -> Result<IdedExpr, Refusal> {
    if source.len() > MOST_BYTES {
        return Err(Refusal::OverLimit(format!(
            "is longer than {MOST_BYTES} bytes"
        )));
    }
    let parser = Parser::new()
        .enable_optional_syntax(true)
        .max_recursion_depth(MOST_NESTING);
    let mut expression = parser
        .parse(source)
        .map_err(|errors| match errors.errors.first() {
            _ if errors.to_string().contains("ecursion") => {
                Refusal::OverLimit(format!("is nested more than {MOST_NESTING} deep"))
            }
            Some(error) => {
                Refusal::Invalid(format!("has a syntax error at column {}", error.pos.1))
            }
            None => Refusal::Invalid("has a syntax error".into()),
        })?;
    visit(&mut expression, &mut vec!["managedCluster".to_owned()])?;
    Ok(expression)
}

fn wrap(expression: &mut IdedExpr, function: &str) {
    *expression = repair::call(function, vec![std::mem::take(expression)]);
}

fn visit(expression: &mut IdedExpr, variables: &mut Vec<String>) -> Result<(), Refusal> {
    let mut grows = false;
    match &mut expression.expr {
        Expr::Literal(_) => {}
        Expr::Ident(name) if variables.contains(name) => {}
        Expr::Ident(name) if TYPES.contains(&name.as_str()) => {
            return Err(Refusal::Unsupported(format!("uses the type {name}")));
        }
        Expr::Ident(name) => {
            return Err(Refusal::Invalid(format!(
                "names {name}, but only managedCluster is declared"
            )));
        }
        Expr::Select(select) => visit(&mut select.operand, variables)?,
        Expr::List(list) => {
            grows = true;
            list.elements
                .iter_mut()
                .try_for_each(|element| visit(element, variables))?;
        }
        Expr::Map(map) => {
            grows = true;
            for entry in &mut map.entries {
                if let EntryExpr::MapEntry(entry) = &mut entry.expr {
                    visit(&mut entry.key, variables)?;
                    visit(&mut entry.value, variables)?;
                }
            }
        }
        Expr::Comprehension(each) => {
            visit(&mut each.iter_range, variables)?;
            let outer = variables.len();
            variables.extend([each.iter_var.clone(), each.accu_var.clone()]);
            for part in [
                &mut each.accu_init,
                &mut each.loop_cond,
                &mut each.loop_step,
                &mut each.result,
            ] {
                visit(part, variables)?;
            }
            variables.truncate(outer);
            repair::quantifier(each);
            wrap(&mut each.loop_cond, TICK);
        }
        Expr::Call(call) => {
            grows = GROWING.contains(&call.func_name.as_str());
            visit_call(call, variables)?;
        }
        Expr::Struct(_) | Expr::Unspecified => {
            return Err(Refusal::Unsupported("builds a message".into()));
        }
    }
    repair::selection(&mut expression.expr);
    if grows {
        wrap(expression, METER);
    }
    Ok(())
}

fn visit_call(call: &mut CallExpr, variables: &mut Vec<String>) -> Result<(), Refusal> {
    let namespace = match call.target.as_ref().map(|target| &target.expr) {
        Some(Expr::Ident(name))
            if NAMESPACES.contains(&name.as_str()) && !variables.contains(name) =>
        {
            Some(name.clone())
        }
        _ => None,
    };
    let name = namespace.as_ref().map_or_else(
        || call.func_name.clone(),
        |space| format!("{space}.{}", call.func_name),
    );
    let is_operator = !name.starts_with(|c: char| c.is_ascii_alphabetic());
    if NOT_ON_HUB
        .iter()
        .any(|absent| name == *absent || (absent.ends_with('.') && name.starts_with(absent)))
    {
        return Err(Refusal::Invalid(format!(
            "calls {name}, which the hub does not have"
        )));
    } else if matches!(name.as_str(), "semver" | "isSemver") && call.args.len() > 1 {
        return Err(Refusal::Invalid(format!(
            "calls {name} with two arguments, and the hub has only the form with one"
        )));
    } else if !is_operator
        && !SUPPORTED
            .split_whitespace()
            .any(|supported| supported == name)
    {
        return Err(Refusal::Unsupported(format!("calls {name}")));
    }
    let target = call.target.as_deref_mut().filter(|_| namespace.is_none());
    target
        .into_iter()
        .chain(&mut call.args)
        .try_for_each(|part| visit(part, variables))?;
    // What is inserted many times in one step must be short, as the result is measured only after.
    let inserted = match name.as_str() {
        "replace" => call.args.get_mut(1),
        "join" => call.args.first_mut(),
        _ => None,
    };
    inserted.into_iter().for_each(|text| wrap(text, SHORT));
    Ok(())
}
