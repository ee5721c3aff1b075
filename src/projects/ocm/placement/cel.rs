//! CEL selectors: what the hub's scheduler declares, and what it makes of an outcome.

use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::clusters::AllScores;
use crate::k8s::Object;
use crate::k8s::cel::{Argument, CallError, Environment, Error, Function, Outcome, Variable};

const CLUSTER: Variable = Variable {
    name: "managedCluster",
    always_present: &[&["spec"], &["status", "version"]],
};
// These names are common elsewhere in Kubernetes, but are not in the hub's libraries.
const ABSENT_NAMESPACES: [&str; 5] = ["base64", "jsonpatch", "lists", "math", "sets"];
const ABSENT_FUNCTIONS: [&str; 4] = ["distinct", "flatten", "slice", "sort"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The hub would not compile it, and so selects nobody.
    Invalid(String),
    /// The hub may well run it.
    Unsupported(String),
    OverLimit(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Holds,
    DoesNotHold,
    /// The expression fails as it would on the hub, such as on a missing key.
    Fails(String),
    /// The expression fails here, but the hub's interpreter may accept it.
    Doubtful,
}

pub fn check(source: &str) -> Result<(), Refusal> {
    Ok(environment(Arc::default()).check(source)?)
}

/// The expression's verdict on each cluster.
pub fn evaluate(
    source: &str,
    clusters: &[&Object],
    scores: &Arc<AllScores>,
) -> Result<Vec<Verdict>, Refusal> {
    let inputs = clusters.iter().map(|cluster| [cluster.json()]);
    let outcomes = environment(scores.clone()).evaluate(source, inputs)?;
    Ok(outcomes.into_iter().map(Verdict::from).collect())
}

fn environment(all: Arc<AllScores>) -> Environment<1> {
    Environment {
        variables: [CLUSTER],
        functions: vec![
            Function::new("parseJSON", parse_json),
            Function::new("scores", move |arguments| scores(&all, arguments)),
        ],
    }
}

fn parse_json(arguments: &[Argument]) -> Result<Json, CallError> {
    let [text] = arguments else {
        return Err(CallError::NoSuchOverload);
    };
    let text = text.text().ok_or(CallError::NoSuchOverload)?;
    let mut json = serde_json::from_str(text).map_err(|_| CallError::Failed)?;
    make_doubles(&mut json);
    Ok(json)
}

/// Go reads every JSON number as a double.
fn make_doubles(json: &mut Json) {
    match json {
        Json::Number(number) => *json = number.as_f64().into(),
        Json::Array(items) => items.iter_mut().for_each(make_doubles),
        Json::Object(fields) => fields.values_mut().for_each(make_doubles),
        Json::Null | Json::Bool(_) | Json::String(_) => {}
    }
}

fn scores(all: &AllScores, arguments: &[Argument]) -> Result<Json, CallError> {
    let [cluster, name] = arguments else {
        return Err(CallError::NoSuchOverload);
    };
    let name = name.text().ok_or(CallError::NoSuchOverload)?;
    let cluster = cluster.text_at(&["metadata", "name"]);
    let key = (cluster.ok_or(CallError::Failed)?.into(), name.into());
    let found = all.get(&key).ok_or(CallError::Failed)?;
    let items = found.scores.iter();
    Ok(items
        .map(|score| json!({"name": score.name, "value": score.value}))
        .collect())
}

fn is_absent_from_hub(function: &str) -> bool {
    match function.split_once('.') {
        Some((namespace, _)) => ABSENT_NAMESPACES.contains(&namespace),
        None => ABSENT_FUNCTIONS.contains(&function),
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let words = error.to_string();
        match error {
            Error::Syntax { .. } | Error::OptionalAsValue => Self::Invalid(words),
            Error::UndeclaredVariable(_) => {
                Self::Invalid(format!("{words}, but only {} is declared", CLUSTER.name))
            }
            Error::UnknownFunction(name) if is_absent_from_hub(&name) => {
                Self::Invalid(format!("{words}, which the hub does not have"))
            }
            Error::NormalizingSemver(_) => Self::Invalid(format!(
                "{words}, and the hub has only the form with one argument"
            )),
            Error::UnknownFunction(_)
            | Error::TypeName(_)
            | Error::MessageLiteral
            | Error::InterpreterStopped => Self::Unsupported(words),
            Error::OverLimit(_) => Self::OverLimit(words),
        }
    }
}

impl From<Outcome> for Verdict {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Boolean(true) => Self::Holds,
            Outcome::Boolean(false) | Outcome::NotBoolean => Self::DoesNotHold,
            Outcome::Doubtful => Self::Doubtful,
            Outcome::Fails(failure) => Self::Fails(failure.to_string()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::clusters::{Named, Scores};
    use super::*;

    fn verdict(source: &str) -> Verdict {
        let usage = Scores {
            scores: vec![Named {
                name: "cpu".into(),
                value: 7,
            }],
            valid_until: None,
        };
        let all = Arc::new([(("c1".into(), "usage".into()), usage)].into());
        let cluster = [r#"{"metadata": {"name": "c1"}}"#.into()];
        let outcomes = environment(all).evaluate(source, [cluster].into_iter());
        outcomes.unwrap().remove(0).into()
    }

    #[test]
    fn the_hub_has_its_own_functions_and_empty_fields() {
        for source in [
            "managedCluster.scores('usage') == [{'name': 'cpu', 'value': 7}]",
            r#"'{"a": [1]}'.parseJSON().a[0] / 2.0 == 0.5"#,
            "has(managedCluster.spec) && !has(managedCluster.status.version.kubernetes)",
        ] {
            assert_eq!(verdict(source), Verdict::Holds, "{source}");
        }
    }

    #[test]
    fn a_bad_value_fails_and_a_bad_call_is_doubtful() {
        let fails = |why: &str| Verdict::Fails(why.into());
        for (source, expected) in [
            ("managedCluster.scores('other')", fails("scores fails")),
            ("'{'.parseJSON()", fails("parseJSON fails")),
            ("managedCluster.scores(1)", Verdict::Doubtful),
            ("managedCluster.scores()", Verdict::Doubtful),
            ("'true'.parseJSON(1)", Verdict::Doubtful),
        ] {
            assert_eq!(verdict(source), expected, "{source}");
        }
    }

    #[test]
    fn only_what_the_hub_is_known_to_lack_is_invalid() {
        let absent = |name| Refusal::Invalid(format!("calls {name}, which the hub does not have"));
        assert_eq!(check("math.abs(1)"), Err(absent("math.abs")));
        assert_eq!(check("[1].sort()"), Err(absent("sort")));
        let unknown = Refusal::Unsupported("calls dyn".into());
        assert_eq!(check("dyn(1)"), Err(unknown));
    }
}
