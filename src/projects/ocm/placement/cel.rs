//! CEL selectors: what the hub's scheduler declares, and which expressions it refuses.

use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::clusters::AllScores;
use crate::k8s::Object;
use crate::k8s::cel::{Argument, CallError, Environment, Error, Function, Outcome, Variable};

const CLUSTER: Variable = Variable {
    name: "managedCluster",
    of_type: "map(string, dyn)",
    always_present: &[&["spec"], &["status", "version"]],
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The hub would not compile it, and so selects nobody.
    Invalid(String),
    /// The hub may well run it.
    Unsupported(String),
    OverLimit(String),
}

pub fn check(source: &str) -> Result<(), Refusal> {
    Ok(environment(Arc::default()).check(source)?)
}

/// The expression's outcome on each cluster.
pub fn evaluate(
    source: &str,
    clusters: &[&Object],
    scores: &Arc<AllScores>,
) -> Result<Vec<Outcome>, Refusal> {
    let inputs = clusters.iter().map(|cluster| [cluster.json()]);
    Ok(environment(scores.clone()).evaluate(source, inputs)?)
}

fn environment(all: Arc<AllScores>) -> Environment<1> {
    Environment {
        variables: [CLUSTER],
        functions: vec![
            Function::new(".parseJSON : string -> dyn", parse_json),
            Function::new(".scores : dyn, string -> list(dyn)", move |arguments| {
                scores(&all, arguments)
            }),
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

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let words = error.to_string();
        match error {
            Error::Syntax { .. } | Error::Mistyped(_) | Error::OptionalAsValue => {
                Self::Invalid(words)
            }
            Error::UndeclaredVariable(_) => {
                Self::Invalid(format!("{words}, but only {} is declared", CLUSTER.name))
            }
            Error::UnknownFunction(_) => {
                Self::Invalid(format!("{words}, which the hub does not have"))
            }
            Error::LackingFunction(_)
            | Error::TypeName(_)
            | Error::MessageLiteral
            | Error::InterpreterStopped => Self::Unsupported(words),
            Error::OverLimit(_) => Self::OverLimit(words),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::clusters::{Named, Scores};
    use super::*;

    fn outcome(source: &str) -> Outcome {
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
        outcomes.unwrap().remove(0)
    }

    #[test]
    fn the_hub_has_its_own_functions_and_empty_fields() {
        for source in [
            "managedCluster.scores('usage') == [{'name': 'cpu', 'value': 7}]",
            r#"'{"a": [1]}'.parseJSON().a[0] / 2.0 == 0.5"#,
            "has(managedCluster.spec) && !has(managedCluster.status.version.kubernetes)",
        ] {
            assert_eq!(outcome(source), Outcome::Boolean(true), "{source}");
        }
    }

    #[test]
    fn a_bad_value_fails_and_a_bad_call_is_invalid() {
        for (source, expected) in [
            ("managedCluster.scores('other')", "scores fails"),
            ("'{'.parseJSON()", "parseJSON fails"),
        ] {
            let fails =
                matches!(outcome(source), Outcome::Fails(why) if why.to_string() == expected);
            assert!(fails, "{source}");
        }
        for source in [
            "managedCluster.scores(1)",
            "managedCluster[0]",
            "parseJSON('1')",
        ] {
            assert!(
                matches!(check(source), Err(Refusal::Invalid(_))),
                "{source}"
            );
        }
    }

    #[test]
    fn what_compiles_is_what_a_real_scheduler_compiled() {
        let recorded = include_str!("../../../../testdata/cases/ocm-cel/types/selectors.json");
        let recorded: Json = serde_json::from_str(recorded).unwrap();
        for selector in recorded["selectors"].as_array().unwrap() {
            let checked = check(selector["expression"].as_str().unwrap());
            let compiles = !matches!(checked, Err(Refusal::Invalid(_)));
            assert_eq!(selector["compiles"], compiles, "{selector}: {checked:?}");
        }
    }

    #[test]
    fn only_what_the_hub_is_known_to_lack_is_invalid() {
        let absent = |name| Refusal::Invalid(format!("calls {name}, which the hub does not have"));
        assert_eq!(check("math.abs(1)"), Err(absent("math.abs")));
        assert_eq!(check("[1].sort()"), Err(absent("sort")));
        let unknown = Refusal::Unsupported("calls type".into());
        assert_eq!(check("type(1)"), Err(unknown));
    }
}
