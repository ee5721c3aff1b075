//! CEL selectors: what the hub's scheduler declares, and which expressions it refuses.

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
    fn a_bad_value_fails_and_a_bad_call_is_doubtful() {
        for (source, expected) in [
            ("managedCluster.scores('other')", Some("scores fails")),
            ("'{'.parseJSON()", Some("parseJSON fails")),
            ("managedCluster.scores(1)", None),
            ("managedCluster.scores()", None),
            ("'true'.parseJSON(1)", None),
        ] {
            match outcome(source) {
                Outcome::Fails(why) => assert_eq!(Some(&*why.to_string()), expected, "{source}"),
                other => assert_eq!((other, expected), (Outcome::Doubtful, None), "{source}"),
            }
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
