//! Tests through `Environment`.

use serde_json::{Value as Json, json};

use super::outcome::Failure;
use super::*;

pub const VARIABLE: Variable = Variable {
    name: "object",
    of_type: "dyn",
    always_present: &[],
};
const TRUE: Outcome = Outcome::Boolean(true);
const TOO_COSTLY: Error = Error::OverLimit(Limit::Cost);

fn environment() -> Environment<1> {
    Environment {
        variables: [VARIABLE],
        functions: Vec::new(),
    }
}

fn outcomes(source: &str, objects: &[Json]) -> Result<Vec<Outcome>, Error> {
    let inputs = objects.iter().map(|object| [object.to_string().into()]);
    environment().evaluate(source, inputs)
}

pub fn outcome_on(source: &str, object: &Json) -> Result<Outcome, Error> {
    Ok(outcomes(source, std::slice::from_ref(object))?.remove(0))
}

pub fn outcome(source: &str) -> Result<Outcome, Error> {
    outcome_on(source, &json!({}))
}

#[test]
fn each_input_has_its_own_outcome() {
    let objects = [json!({"a": true}), json!({}), json!({"a": 1})];
    let no_such_key = Outcome::Fails(Failure::NoSuchKey("a".into()));
    assert_eq!(
        outcomes("object.a", &objects),
        Ok(vec![TRUE, no_such_key, Outcome::NotBoolean])
    );
}

#[test]
fn variables_are_bound_in_order_and_filled_in() {
    let old = Variable {
        name: "old",
        of_type: "dyn",
        always_present: &[&["status", "version"]],
    };
    let environment = Environment {
        variables: [VARIABLE, old],
        functions: Vec::new(),
    };
    let source = "object.n - old.n == 1 && has(old.status.version) && !has(object.status)";
    let input = [r#"{"n": 3}"#.into(), r#"{"n": 2}"#.into()];
    let outcomes = environment.evaluate(source, [input].into_iter());
    assert_eq!(outcomes, Ok(vec![TRUE]));
}

#[test]
fn failures_are_told_from_doubt() {
    for (source, expected) in [
        ("[1][1]", Outcome::Fails(Failure::IndexOutOfBounds)),
        ("1 % 0", Outcome::Fails(Failure::Arithmetic)),
        ("int('x')", Outcome::Fails(Failure::Function("int".into()))),
        ("dyn(1) < 'x'", Outcome::Doubtful),
    ] {
        assert_eq!(outcome(source), Ok(expected), "{source}");
    }
}

#[test]
fn two_minus_signs_cancel() {
    for source in [
        "--1 == 1",
        "[2].all(n, --n == 2 && - - -n == -2)",
        "3--1 == 4 && 3---1 == 2",
        "1 in [--1] && '(--'.size() == 3",
    ] {
        assert_eq!(outcome(source), Ok(TRUE), "{source}");
    }
}

#[test]
fn only_strings_are_joined() {
    let fails = Outcome::Fails(Failure::Function("join".into()));
    assert_eq!(
        outcome_on("object.join() != ''", &json!(["a", 1])),
        Ok(fails)
    );
    assert_eq!(
        outcome_on("object.join() == 'ab'", &json!(["a", "b"])),
        Ok(TRUE)
    );
}

#[test]
fn every_library_is_there() {
    for source in [
        "timestamp('2026-09-14T12:00:00Z').getFullYear() == 2026",
        "optional.none().orValue(true)",
        "'a-b'.split('-').join('+').upperAscii() == 'A+B'",
        "[1, 2].sum() == 3",
        "'a12'.find('[0-9]+') == '12'",
        "url('https://example.com:8443').getPort() == '8443'",
        "quantity('1Gi').isGreaterThan(quantity('1G'))",
        "ip.isCanonical('10.0.0.1')",
        "cidr('10.0.0.0/8').containsIP('10.0.0.1')",
        "format.dns1123Label().validate('No').hasValue()",
        "semver('1.30.0').minor() == 30",
    ] {
        assert_eq!(outcome(source), Ok(TRUE), "{source}");
    }
}

#[test]
fn what_does_not_compile_says_why() {
    let too_long = Error::OverLimit(Limit::Length { most_bytes: 8192 });
    for (source, expected) in [
        ("true true", Error::Syntax { column: Some(6) }),
        (
            "[1].all(n, true) && n",
            Error::UndeclaredVariable("n".into()),
        ),
        ("{1: [other]}", Error::UndeclaredVariable("other".into())),
        ("object.f()", Error::UnknownFunction("f".into())),
        ("math.abs(1)", Error::UnknownFunction("math.abs".into())),
        (
            "semver('1', true)",
            Error::Mistyped("calls semver(string, bool), which does not exist".into()),
        ),
        ("object == int", Error::TypeName("int".into())),
        ("google.protobuf.Duration{}", Error::MessageLiteral),
        ("[1].first()", Error::LackingFunction("first".into())),
        (
            "type(1) == int || 0.5 < 1",
            Error::Mistyped("has the mismatched types double < int".into()),
        ),
        (&" ".repeat(8193), too_long),
    ] {
        assert_eq!(environment().check(source), Err(expected), "{source}");
    }
}

#[test]
fn a_type_that_keeps_doubling_is_refused() {
    let source = format!("[1]{}", ".map(a, {a: a})".repeat(40));
    assert_eq!(environment().check(&source), Err(TOO_COSTLY));
}

#[test]
fn a_variable_hides_a_namespace() {
    assert_eq!(outcome("['a'].all(ip, ip.size() == 1)"), Ok(TRUE));
}

#[test]
fn the_deepest_nesting_fits_the_stack() {
    let lists = format!("{}{}", "[".repeat(48), "]".repeat(48));
    assert_eq!(outcome(&lists), Ok(Outcome::NotBoolean));
}

#[test]
fn the_longest_chains_fit_the_stack() {
    assert_eq!(outcome(&format!("0{}>0", "+1".repeat(4094))), Ok(TRUE));
    let no_such_key = Outcome::Fails(Failure::NoSuchKey("a".into()));
    let fields = format!("object{}", ".a".repeat(4093));
    assert_eq!(outcome(&fields), Ok(no_such_key));
}

#[test]
fn a_value_over_the_limit_is_refused_though_its_error_is_absorbed() {
    let half = json!("x".repeat(1 << 19));
    assert_eq!(outcome_on("object + 'x' != ''", &half), Ok(TRUE));
    let doubled = "object + object != '' || true";
    assert_eq!(outcome_on(doubled, &half), Err(TOO_COSTLY));
}

#[test]
fn inserted_text_must_be_short() {
    for source in [
        "'x'.replace('x', object) != ''",
        "['a', 'b'].join(object) != ''",
    ] {
        assert_eq!(outcome_on(source, &json!("x".repeat(120))), Ok(TRUE));
        assert_eq!(outcome_on(source, &json!("x".repeat(121))), Err(TOO_COSTLY));
    }
}

#[test]
fn the_inputs_share_an_exact_budget() {
    // Fifty inputs have 50,500,000 units, and a string costs its length and 8.
    let evaluate = |length| {
        let json = json!("x".repeat(length)).to_string();
        let inputs = std::iter::repeat_n([Cow::from(&json)], 50);
        environment().evaluate("object + '' != ''", inputs)
    };
    assert_eq!(evaluate(1_009_992), Ok(vec![TRUE; 50]));
    assert_eq!(evaluate(1_009_993), Err(TOO_COSTLY));
}
